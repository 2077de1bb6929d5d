"""The card table, and the other widgets of the notebooks."""

from cardlab.widgets.dashboards.page import dashboard
from cardlab.widgets.table.kinds import beliefs, play_page, review, search_tree
from cardlab.widgets.table.widget import TableWidget
