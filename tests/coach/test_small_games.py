"""The coach on kit games, and the two panels that show a bot's thinking."""

import random

import pytest

import cardlab
from cardlab.classics import Hearts, KuhnPoker, LeducPoker
from cardlab.coach.beliefs import beliefs
from cardlab.coach.growth import growth
from cardlab.coach.solved import solver_of
from cardlab.core.chance import Stream
from cardlab.search import grow_tree
from cardlab.tables.advice import explore
from tests.games.pile_games import Stick, Tricks
from tests.widgets.clicks import click


def holding(card):
    states = map(KuhnPoker().deal, range(99))
    return next(state for state in states if card in state.view(0).hand[0])


def test_in_kuhn_the_coach_checks_with_the_queen():
    advice = cardlab.explore(holding("QS").view(0))
    assert list(advice.move) == ["check", "bet"]
    assert list(advice.value) == pytest.approx([-1 / 3, -1 / 2], abs=0.01)
    assert "equilibrium" in advice.later_play[0]


def test_a_mix_is_shown_as_a_mix_and_neither_of_its_moves_is_a_slip():
    state = holding("JS")
    advice = cardlab.explore(state.view(0))
    assert advice.value[0] == advice.value[1]
    assert all(advice.why.str.contains(r"mixes “check” \d\d% and “bet” \d\d%"))
    for move in state.moves():
        assert cardlab.review(cardlab.Match(state.play(move))).cost[0] == 0
    assert cardlab.review(cardlab.Match(holding("QS").play("bet"))).verdict[0] == "slip"


def test_a_solitaire_gets_exact_values_and_a_budget_keeps_its_meaning():
    view = Stick().deal(1).view(0)
    assert cardlab.explore(view).value[0] == pytest.approx(cardlab.solve(Stick()).value)
    assert cardlab.explore(view, budget=10).later_play[0] == "the random bot plays on"


@pytest.mark.parametrize(
    ("game", "told"),
    [
        (Hearts(), "the simple bot"),
        (Tricks(), "a search of one playout a move"),
        (Tricks(hand_size=10), "the random bot"),
    ],
    ids=str,
)
def test_a_larger_game_gets_the_strongest_later_play_that_is_quick_enough(game, told):
    state = game.deal(1)
    analysis = cardlab.coach.Analysis(state.view(state.to_move))
    assert analysis.later_play == f"{told} plays on"


def test_the_tree_that_is_shown_is_the_tree_that_the_search_grows():
    view = Tricks().deal(1).view(0)
    steps = [list(growth(view, n, "AB"))[-1] for n in (1, 2, 3, 4, 240, 4)]
    assert [step["phase"] for step in steps[:4]] == ["select", "expand", "play out", "back up"]
    assert [step["playouts"] for step in steps] == [0, 0, 0, 1, 60, 1]
    assert steps[3] == steps[5]
    tallies = grow_tree(view, Stream("growth"), 60)[view]
    shown = {move["words"]: (move["visits"], move["value"]) for move in steps[4]["tree"]["moves"]}
    assert shown == {move.pretty: (tally.visits, tally.mean) for move, tally in tallies.items()}


@pytest.mark.slow
def test_beliefs_show_a_void_and_mark_it_as_the_change():
    hands = "2D 3C / 5S 6S / 4D 7C / 8D 9C"
    before = Hearts().position(hand=hands, won=["AD KD QD", "JD 10D 9D"], seat=0).play("2D")
    *_, found = beliefs(before.play("5S").view(0), before.view(0))
    cells = {
        card["label"]: x
        for card, x in zip(found["cards"], found["rivals"][0]["cells"], strict=True)
    }
    assert {x["chance"] for label, x in cells.items() if "♦" in label} == {0}
    assert cells["7♦"]["was"] > 0
    assert {x["chance"] for y in found["rivals"] for x in y["cells"] if x["was"] is not None} == {0}
    assert sum(x["chance"] for x in cells.values()) == pytest.approx(1)


@pytest.mark.slow
@pytest.mark.parametrize("kind", [*cardlab.GAMES.values(), KuhnPoker])
def test_the_panels_work_in_any_game_and_from_the_view_alone(kind, monkeypatch):
    monkeypatch.setattr("cardlab.coach.beliefs.DEALS", 20)
    view, shown = kind().deal(7).view(0), []
    for n in (1, 2):
        table = cardlab.table(view.sample(random.Random(n)))
        click(table, "think", panel="tree")
        click(table, "grow", playouts=3)
        tree = table.thoughts
        click(table, "think", panel="beliefs")
        shown.append((tree, table.thoughts))
        assert (tree["playouts"], table.error) == (3, "")
    assert shown[0] == shown[1]


@pytest.mark.slow
def test_leduc_comes_solved_and_no_hint_is_given_before_a_move_is_valued(monkeypatch):
    monkeypatch.setattr("cardlab.search.cfr.CFR", None)
    monkeypatch.setattr("cardlab.tables.advice._FIRST_ANSWER", -1)
    monkeypatch.setattr("cardlab.tables.advice.SLICE", 0)
    solver_of.cache_clear()
    answers = filter(None, explore(LeducPoker().deal(3).view(0), "AB"))
    assert next(answers)["moves"][0]["exact"]
    solution = solver_of(LeducPoker()).solution
    assert solution.exploitability < 0.001
    assert solution.value == pytest.approx(-0.0856, abs=0.0002)
