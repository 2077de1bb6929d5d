import re
from functools import cache

import pandas as pd
import plotly.graph_objects as go
import pytest

import cardlab
from cardlab import CardlabError, Merchant, charts, simulate
from cardlab.charts.template import TEMPLATE
from cardlab.core.game import Measure
from cardlab.experiments import rate_interval, summary
from tests.experiments import toys
from tests.experiments.toys import Rolls

NAME = "<b>$5 & $6"


@cache
def merchant(bot):
    return simulate(Merchant(), bot, games=300)


def words(chart):
    return re.sub("<.*?>", " ", chart.layout.title.text).replace("  ", " ")


def test_win_rates_draws_the_summary_and_states_it():
    rows = summary(pd.concat([merchant("random"), merchant("simple")]))
    chart = charts.win_rates(merchant("random"), merchant("simple"))
    dots = chart.data[1]
    assert list(dots.x) == list(rows.win_rate)
    assert list(dots.error_x.array) == pytest.approx(list(rows.win_high - rows.win_rate))
    assert list(dots.error_x.arrayminus) == pytest.approx(list(rows.win_rate - rows.win_low))
    finding = f"simple wins {rows.win_rate[1]:.0%} of games, and random {rows.win_rate[0]:.0%}"
    assert finding in words(chart) and "300 games each" in words(chart)


def test_a_title_claims_no_leader_within_the_noise():
    assert "No clear leader" in words(charts.win_rates(simulate(Rolls(), toys.keeps, games=36)))


def test_a_title_names_the_seat_when_the_rows_are_of_one():
    rows = simulate(cardlab.SpeedTrader(), "simple", games=20)
    assert "simple as Player 2 wins" in words(charts.settling(rows[rows.seat == 1]))
    assert "Player" not in words(charts.settling(merchant("simple")))


def test_a_title_of_two_lines_leaves_no_word_alone():
    chart = charts.bars({"a": 1}, "With hindsight, 86% of deals can be won")
    assert chart.layout.title.text.split("<br>") == ["With hindsight, 86%", "of deals can be won"]


def test_a_distribution_has_the_share_of_each_score():
    bars = charts.outcomes(merchant("random")).data[0]
    shares = merchant("random").score.value_counts(normalize=True)
    assert dict(zip(bars.x, bars.y, strict=True)) == pytest.approx(shares.to_dict())


def test_turns_are_drawn_with_the_win_rate_and_the_capped_games():
    results = simulate(cardlab.DeckBuilder(max_turns=13), games=10)
    chart = charts.outcomes(results)
    assert f"wins {results.won.mean():.0%}" in words(chart)
    assert f"{(~results.won).sum()} capped" in words(chart)
    assert max(chart.data[0].x) <= 13


def test_the_settling_band_ends_at_the_final_interval():
    band, line = charts.settling(merchant("random"), exact=0.39).data
    found = rate_interval(merchant("random").won)
    assert (line.x[-1], line.y[-1]) == (300, found.value)
    assert [y for x, y in zip(band.x, band.y, strict=True) if x == 300] == [found.low, found.high]


def test_a_comparison_says_who_is_ahead_or_what_it_would_take():
    clear = cardlab.compare(Merchant(), "random", "simple", games=200)
    size = f"{-100 * clear.difference[0]:.0f}"
    assert f"random is {size} points below simple" in words(charts.comparison(clear))
    close = cardlab.compare(Merchant(), toys.first_move, "random", games=60)
    assert "games would settle it" in words(charts.comparison(close))


def test_a_sweep_draws_a_line_for_each_value_of_its_second_option():
    results = cardlab.sweep(Merchant(), "random", 50, shop_size=[8, 12], customers=[2, 12])
    chart = charts.sweep(results)
    assert {line.name: list(line.y) for line in chart.data[1::2]} == {
        f"customers={n}": list(results.win_rate[results.customers == n]) for n in (2, 12)
    }
    assert chart.layout.xaxis.title.text == "Cards in the shop"


@pytest.mark.slow
def test_the_coachs_tables_are_drawn():
    explored = cardlab.explore(Merchant().deal(7).view(0), budget=60, later_play="random")
    best = " ".join(card.pretty for card in cardlab.Cards.parse(explored.move[0]))
    assert charts.move_values(explored).layout.yaxis.ticktext[0] == best
    match = cardlab.Match(Merchant(customers=4), seed=3)
    match.play_out("random")
    reviewed = cardlab.review(match, budget=20)
    assert list(charts.chances(reviewed).data[1].y) == [*reviewed.before, reviewed.next.iloc[-1]]


@pytest.mark.parametrize(
    "measure", [Measure("odds of a win", is_chance=True), Measure("chances taken")]
)
def test_the_coachs_values_are_percentages_if_they_are_chances_whatever_they_are_called(measure):
    renamed = type("Renamed", (Merchant,), {"measure": measure})
    explored = cardlab.explore(renamed().deal(7).view(0), budget=4, later_play="random")
    assert ("%" in charts.move_values(explored).layout.xaxis.tickformat) == measure.is_chance


@pytest.mark.slow
@pytest.mark.parametrize("games", [1, 4])
@pytest.mark.parametrize("kind", cardlab.GAMES.values())
def test_every_chart_of_every_game_is_titled_and_labelled_even_from_few_games(kind, games):
    game = kind()
    results, option = simulate(game, "random", games), next(iter(game.options))
    drawn = [
        *(draw(results) for draw in (charts.win_rates, charts.outcomes, charts.endings)),
        charts.settling(results),
        charts.settling(results, column="score"),
        charts.comparison(cardlab.compare(game, "random", "simple", games)),
        charts.sweep(cardlab.sweep(game, "random", games, **{option: [game.settings[option]]})),
        *cardlab.report(game, "random", games, skill_games=0).charts(),
    ]
    for chart in drawn:
        assert chart.layout.template == TEMPLATE and chart.layout.xaxis.title.text
        assert not re.search(r"\b(nan|inf)\b", words(chart)), words(chart)


@pytest.mark.slow
def test_removals_and_standings_name_what_matters_most():
    removed = cardlab.sweep(cardlab.StrategicTrader(), games=30, without=["cash", "certificate"])
    assert "Removing cash cards matters most" in words(charts.sweep(removed))
    assert "refuse without=certificate" in words(charts.sweep(removed))
    ranked = cardlab.tournament(Rolls(), [toys.raises_on_six, toys.adds], games=12)
    chart = charts.standings(ranked)
    assert "adds leads" in words(chart) and "1 forfeit" in chart.layout.yaxis.ticktext[1]


def test_a_name_stays_text():
    results = simulate(Rolls(), games=5).assign(bot=NAME, seat=0)
    figures = [draw(results) for draw in (charts.win_rates, charts.outcomes, charts.settling)]
    for chart in [*figures, charts.bars({NAME: 1}, NAME, NAME, NAME)]:
        text = str(chart.to_plotly_json())
        assert "&lt;b&gt;&#36;5" in text and "<b>" not in text and "$" not in text


def test_any_figure_can_take_the_template_and_is_left_as_it_was():
    figure = go.Figure(go.Bar(y=[1, 2]))
    chart = charts.styled(figure, "A long finding " * 6, "Across", "Up")
    assert chart.layout.template == TEMPLATE != figure.layout.template
    assert max(map(len, chart.layout.title.text.split("<br>"))) <= 35


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: charts.win_rates(), "no games"),
        (lambda: charts.win_rates("simple"), "results of a simulation"),
        (lambda: charts.outcomes(merchant("random"), column="scor"), "Did you mean 'score'"),
        (lambda: charts.win_rates(merchant("random"), by="seed"), "100 groups at most"),
        (lambda: charts.standings(merchant("random")), "cardlab.tournament"),
        (lambda: charts.bars({"a": "b"}), "needs a number"),
        (lambda: charts.styled("x"), "a plotly figure"),
        (lambda: charts.win_rates(merchant("random"), by=3), "no column called '3'"),
        (lambda: charts.outcomes(merchant("random"), column=["score"]), "no column of numbers"),
        (lambda: charts.bars([1, 2]), "a dict from labels"),
    ],
)
def test_the_wrong_data_is_explained(call, said):
    with pytest.raises(CardlabError, match=said):
        call()


@pytest.mark.parametrize("scale", [1, 0.37])
def test_no_bar_of_a_distribution_holds_both_gains_and_losses(scale):
    leads = [scale * (3 * n - 74) for n in range(60)]
    results = merchant("random").head(60).assign(lead=leads)
    (bars,) = charts.outcomes(results, column="lead").data
    right = sum(share for middle, share in zip(bars.x, bars.y, strict=True) if middle > 0)
    assert right == pytest.approx((results.lead > 0).mean()) and sum(bars.y) == pytest.approx(1)
