"""The reason beside a move speaks for the advice, in every game."""

import re
from math import isnan

import pytest

import cardlab
from cardlab.catalogue import catalogue
from cardlab.kit import PileGame
from tests.coach.test_valuation import judged, options, played

NUMBER = r"(-?[\d,]*\.?\d+)"


def pairs(pattern, why):
    return [[float(x.replace(",", "")) for x in found] for found in re.findall(pattern, why)]


def against(why, game):
    """Whether a sentence holds a comparison that the move it is about loses."""
    lower = not game.measure.higher_is_better
    higher_wins = [
        rf"better than “.*” in {NUMBER} of .* worse in {NUMBER}",
        rf"customer is then {NUMBER}%, against {NUMBER}%",
        rf"(?:serves the .*?|wins in this turn) {NUMBER}% of the time, against {NUMBER}%",
        rf"worth {NUMBER} \(against {NUMBER}\)",
        rf"gains {NUMBER} cards? in the rest of this turn.*, against {NUMBER}",
        rf"gains you \${NUMBER}.* instead, that .*gains you \${NUMBER}",
    ]
    found = [pair for pattern in higher_wins for pair in pairs(pattern, why)]
    values = pairs(rf"{game.measure.name} is (?:about )?{NUMBER}.*, against {NUMBER}", why)
    found += [pair[::-1] if lower else pair for pair in values]
    ours, _, theirs = why.partition(" instead, that ")
    lacks = any(gain in theirs and gain not in ours for gain in ("brings you to", "wins the game"))
    return lacks or why.startswith("did worse") or any(a < b for a, b in found)


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{}, {"budget": 12}], ids=str)
@pytest.mark.parametrize(
    "kind",
    [x for x in catalogue().values() if ".examples." not in x.__module__],
    ids=lambda kind: kind.name,
)
def test_no_reason_argues_against_the_hint(kind, settings, monkeypatch):
    monkeypatch.setattr(kind, "playout_speed", 300)
    states = [
        state
        for seed in (5, 6, 7)
        for state in played(kind(), seed, "random").states[:40]
        if state.moves()[1:]
    ]
    assert states
    for state in states[:: len(states) // (12 if settings else 3) + 1]:
        best = options(state, **settings)[0]
        assert not against(best.why, state.game), best.why


@pytest.mark.slow
@pytest.mark.parametrize("kind", [cardlab.Merchant, cardlab.StrategicTrader, catalogue()["hearts"]])
def test_nor_against_the_better_move_of_a_review(kind):
    rows = cardlab.review(played(kind(), 5, "random"), budget=12)
    better = list(rows.why[rows.better.notna()])
    assert better
    assert not [why for why in better if against(why, kind())]


class Lottery(PileGame):
    """A ticket loses 12 times in 13, and is still worth more than the coin."""

    goal, piles = "high score", {"stock": "nobody"}

    def moves(self, table):
        return ["coin", "ticket"]

    def play(self, table, move):
        table.end([1 if move == "coin" else 100 * (table.stock.top.rank == 1)])


def test_a_move_that_leads_by_a_few_large_gains_is_explained_by_its_average():
    ticket, coin = options(Lottery().deal(0), budget=400)
    assert not isnan(coin.value)
    assert re.fullmatch(r"did better than “coin” by [\d.]+ on average, over .*", ticket.why)
    assert coin.why.startswith("did worse than “ticket” by")


@pytest.mark.slow
def test_a_fact_that_favours_the_worse_move_is_left_out():
    state = cardlab.Merchant().deal(7)
    view, reasons = state.view(0), cardlab.coach.reasons.Reasons(state.view(0))
    best, *_, worst = view.shortlist()
    gap = cardlab.experiments.Estimate(0.1, 0.05, 0.15, 10)
    assert against(view.why(worst, best), state.game)
    assert reasons.case(worst, best, gap) is None
    assert judged(state, worst).why
