"""The learning curve of a trained bot."""

from typing import Any

import plotly.graph_objects as go

from cardlab.charts.marks import add_band
from cardlab.charts.template import Chart, styled
from cardlab.core.errors import CardlabError, quote
from cardlab.search.learned import LearnedBot
from cardlab.stats.estimate import Estimate


def learning(bot: Any) -> Chart:
    """How well a bot from `cardlab.train` played, as it went through more games."""
    if not isinstance(bot, LearnedBot):
        raise CardlabError(f"Give a bot from cardlab.train, not {quote(bot)}.")
    figure, curve = go.Figure(), bot.about["curve"]
    found = [Estimate(*(point[name] for name in Estimate._fields)) for point in curve]
    add_band(figure, [point["games"] for point in curve], found, "trained", mode="lines+markers")
    figure.update_layout(
        showlegend=False, yaxis_tickformat="~%" * (bot.about["measure"] == "chance to win")
    )
    title, _, figures = bot.verdict.partition(". ")
    note = f"{figures} The curve is of {found[0].n if found else 0:,} deals, with 95% intervals. "
    note += "Any rivals in it play at random."
    return styled(
        figure, title, "Games played in training", bot.about["measure"].capitalize(), note
    )
