"""The card table, and the other widgets of the notebooks."""

from cardlab.widgets.dashboards import dashboard
from cardlab.widgets.table.kinds import play_page, review
from cardlab.widgets.table.widget import Table

__all__ = ["Table", "dashboard", "play_page", "review"]
