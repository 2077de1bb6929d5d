"""The dashboard: simulations for people who write no code."""

from cardlab.widgets.dashboards.page import dashboard

__all__ = ["dashboard"]
