"""The card table, and the other widgets of the notebooks."""

from cardlab.widgets.dashboards import dashboard
from cardlab.widgets.table import Table
from cardlab.widgets.tables import play_page, review

__all__ = ["Table", "dashboard", "play_page", "review"]
