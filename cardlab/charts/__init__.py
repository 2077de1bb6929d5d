"""Plotly figures on one template. Each title states what its chart shows to be so."""

from cardlab.charts.marks import bars
from cardlab.charts.simulations import endings, outcomes, settling, win_rates
from cardlab.charts.template import COLOURS, styled

__all__ = ["COLOURS", "bars", "endings", "outcomes", "settling", "styled", "win_rates"]
