"""The bots, and what the coach is told."""

from random import Random

import pytest

import cardlab
from cardlab import PartnerTrader, StrategicTrader, WealthTrader
from cardlab.testing.walks import moments

KINDS = [StrategicTrader, WealthTrader, PartnerTrader]
FOUR = StrategicTrader(players=4)


def expert_says(state):
    return str(state.game.bots["expert"](state.view(state.to_move), Random(0)))


def always_pass(view, rng):
    return view.moves()[-1 if view.phase == "play" else 0]


def always_rock(view, rng):
    return next((move for move in view.moves() if move.verb == "rps"), view.moves()[0])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("bot", [always_pass, always_rock])
def test_stubborn_bots_reach_an_end(kind, bot):
    ends = [cardlab.Match(kind(), seed=seed).play_out(bot) for seed in range(3)]
    if bot is always_pass:
        assert {end.outcome.reason for end in ends} == {"stalled"}
    else:
        assert any(event.kind == "coin" for end in ends for event in end.events)


@pytest.mark.slow
@pytest.mark.parametrize(
    "game",
    [StrategicTrader(players=n) for n in range(2, 9)]
    + [PartnerTrader(players=n) for n in (4, 6, 8)],
    ids=repr,
)
def test_simple_bots_reach_the_target(game):
    reasons = [cardlab.Match(game, seed=seed).play_out().outcome.reason for seed in range(60)]
    assert reasons.count("target") >= 57


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "deals"), [(FOUR, 40), (WealthTrader(players=4), 15), (PartnerTrader(), 60)], ids=repr
)
@pytest.mark.parametrize(("better", "worse"), [("expert", "simple"), ("simple", "random")])
def test_expert_beats_simple_beats_random(game, deals, better, worse):
    sides = sorted({game.team(seat) for seat in range(game.players)})
    shares = [
        cardlab.Match(game, seed=seed)
        .play_out([better if seat in side else worse for seat in range(game.players)])
        .outcome.payoffs[side[0]]
        for seed in range(500_000, 500_000 + deals)
        for side in sides
    ]
    fair = 1 / len(sides)
    assert sum(shares) / len(shares) > fair + 2.33 * (fair * (1 - fair) / len(shares)) ** 0.5


def test_the_expert_finds_a_win_three_plays_deep():
    game = StrategicTrader()
    state = game.position(hands="red raid wild 5 5 tip", tables="sky sky pink / red")
    while state.outcome is None and state.view(0).turn == 0:
        state = state.play(expert_says(state) if state.to_move == 0 else "allow")
    assert state.outcome.winners == (0,)


def test_the_expert_vetoes_a_winning_raid_and_not_a_small_dividend():
    state = FOUR.position(hands="raid dividend / veto", tables="sky sky pink pink red / red 1 5")
    assert expert_says(state.play("raid P2 red")) == "veto"
    assert expert_says(state.play("dividend")) == "pay 1"


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("table red", "brings you to 2 sets"),
        ("table blue", "adds a single in blue (3 more unseen)"),
        ("raid P2 red", "brings you to 2 sets, unless it is vetoed"),
        ("takeover P2 pink", "brings you to 2 sets and costs Player 2 a set, unless it is vetoed"),
        ("bank 2", "gains you $2"),
        ("end", "leaves 3 plays unused and keeps 6 cards in hand"),
    ],
)
def test_reasons_are_computed_from_the_position(move, reason):
    state = FOUR.position(hands="red blue raid takeover 2 2", tables="sky sky red / red pink pink")
    view = state.view(0)
    assert view.why(view.check(move), None) == reason


@pytest.mark.parametrize("kind", KINDS)
def test_every_move_has_words_and_the_shortlist_is_legal(kind):
    for state in moments(kind(), seeds=[3], each=20):
        view = state.view(state.to_move)
        assert set(view.shortlist()) <= set(view.moves())
        assert all(0 <= chance <= 1 for chance in view.odds().values())
        for move in view.moves():
            why = view.why(move, view.moves()[0])
            assert why[0].islower()
            assert not why.endswith(".")
            assert view.describe(move)
