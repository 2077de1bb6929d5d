"""Plotly figures on one template. Each title states what its chart shows to be so."""

from cardlab.charts.coaching import chances, move_values
from cardlab.charts.decks import cards
from cardlab.charts.learning import learning
from cardlab.charts.marks import bars
from cardlab.charts.printing import write_sheets
from cardlab.charts.reports import report
from cardlab.charts.simulations import endings, outcomes, settling, win_rates
from cardlab.charts.students import write_pages
from cardlab.charts.summaries import comparison, standings, sweep
from cardlab.charts.template import COLOURS, styled
