"""Every game's encoding reaches exactly the listed moves, and shows only what a seat knows."""

import copy
from itertools import permutations
from random import Random

import numpy as np
import pytest

import cardlab
from cardlab.classics import Hearts, LeducPoker
from cardlab.core.encoding import Encoding
from cardlab.envs import aec
from cardlab.envs.decision import DONE, Decision, layout_of
from cardlab.search.gametree import GameTree
from cardlab.testing.walks import moments, random_walk, variants
from tests.envs.games import OWN_DECK
from tests.games.pile_games import Swaps, Tricks

SIX = [kind() for kind in cardlab.GAMES.values()]
OTHERS = [
    *(game for kind in cardlab.GAMES.values() for game in variants(kind)[1:]),
    cardlab.WealthTrader(players=3, deck=OWN_DECK),
    cardlab.PartnerTrader(deck=OWN_DECK),
    Tricks(),
    Swaps(),
]
every_game = pytest.mark.parametrize(
    "game", [*SIX, *(pytest.param(game, marks=pytest.mark.slow) for game in OTHERS)], ids=repr
)


def spelled(view, names):
    layout = layout_of(view.game)
    decision = Decision(layout, view)
    for name in names:
        assert decision.move is None
        decision.take(layout.numbers[name])
    return decision


def reachable(decision):
    """The moves at the end of every path that the masks allow."""
    if decision.move is not None:
        return {decision.move}
    assert decision.legal
    found = set()
    for action in decision.legal:
        further = copy.copy(decision)
        further.take(action)
        found |= reachable(further)
    return found


@every_game
def test_the_masks_lead_to_every_listed_move_and_no_other(game):
    layout = layout_of(game)
    assert len(set(layout.actions)) == len(layout.actions)
    for state in moments(game, seeds=[1], each=30 if game in SIX else 6):
        moves = state.moves()
        longest = max((len(layout.spell(state.view(state.to_move), m)) for m in moves), default=0)
        if moves and longest < 7:  # every order of a longer payment is too many to try
            assert reachable(Decision(layout, state.view(state.to_move))) == set(moves)


@every_game
def test_observations_keep_their_shape_and_their_bounds(game):
    layout = layout_of(game)
    space = layout.observation_space()
    for state in moments(game, seeds=[2], each=10):
        for seat in {0, game.players - 1}:
            view = state.view(seat)
            assert Decision(layout, view).observation() in space
            for name, row in layout.encoding.features(view).items():
                assert len(row) == layout.features[name].stop - layout.features[name].start


@pytest.mark.parametrize("game", SIX, ids=repr)
def test_moving_hidden_cards_moves_no_observation(game, monkeypatch):
    env, moved = aec(game), 0
    env.reset(seed=0)
    for state in moments(game, seeds=[3], each=8):
        for seat, agent in enumerate(env.agents):
            other, seen = state.view(seat).sample(Random(seat)), []
            moved += list(other.cards()) != list(state.cards())
            for world in (state, other):
                monkeypatch.setattr(type(env), "match", cardlab.Match(world.but()))
                seen.append({key: row.tolist() for key, row in env.observe(agent).items()})
            assert seen[0] == seen[1]
    assert moved > 3


@pytest.mark.parametrize("game", SIX, ids=repr)
def test_each_move_changes_what_the_mover_observes(game):
    layout, states = layout_of(game), random_walk(game, 3, most=60)
    for before, after in zip(states, states[1:], strict=False):  # noqa: RUF007
        first, second = (layout.numbers_for(s.view(before.to_move)) for s in (before, after))
        assert not np.array_equal(first, second)


def test_a_trade_is_its_three_cards_in_any_order():
    view = cardlab.Merchant().position(shop="4H 5C 7D", customer="KS", item="3S").view(0)
    for names in permutations(["give 4H", "give 5C", "give 7D"]):
        assert str(spelled(view, names).move) == "4H 5C 7D"


def test_a_purchase_names_its_card_before_its_payment():
    view = cardlab.DeckBuilder().position(hand="9D 2C", lineup="10C").view(0)
    actions = layout_of(view.game).actions
    assert [actions[n] for n in spelled(view, []).legal] == ["get 10C", "end"]
    assert str(spelled(view, ["get 10C", "spend 2C", "spend 9D"]).move) == "buy 10C with 9D 2C"


def test_rivals_are_counted_on_from_the_mover():
    game = cardlab.StrategicTrader(players=3)
    view = game.position(hands=" / swap", tables="sky / red").play("end").view(1)
    move = spelled(view, ["play swap", "rival +2", "theirs sky", "mine red"]).move
    assert str(move) == "swap red P1 sky"


def test_a_payment_counts_the_copies_picked():
    game = cardlab.StrategicTrader()
    view = game.position(hands="fee", tables=" / 1 1 1 2").play("fee P2").view(1)
    layout = layout_of(game)
    picked = spelled(view, ["pay 1"] * 2).observation()["observation"][layout.features["picked"]]
    assert picked[layout.numbers["pay 1"]] == pytest.approx(2 / 6)  # the deck has six
    assert str(spelled(view, ["pay 1"] * 3).move) == "pay 1 1 1"


class Bidding(cardlab.PileGame):
    piles = {"stock": "nobody"}  # noqa: RUF012
    counters = {"call": "none"}  # noqa: RUF012

    def moves(self, table):
        return ["bid", ("bid", "high")]

    def play(self, table, move):
        table.call = str(move)
        table.end([1], winners=[0])


def test_done_ends_a_move_that_could_go_on():
    view = Bidding().deal(0).view(0)
    assert DONE not in spelled(view, []).legal
    assert str(spelled(view, ["bid", "(done)"]).move) == "bid"
    assert str(spelled(view, ["bid", "high"]).move) == "bid high"


@pytest.mark.parametrize(
    ("spelling", "cause"),
    [(None, "until its encoding"), ("go", "alike"), ("stay", "needs the action 'stay'")],
)
def test_a_faulty_encoding_is_explained(spelling, cause):
    class Careless(Encoding):
        actions = ("go",)

        def spell(self, view, move):
            return [spelling]

        def features(self, view):
            return {}

    class Mine(Bidding):
        def encoding(self):
            return spelling and Careless()

    with pytest.raises(cardlab.CardlabError, match=cause):
        spelled(Mine().deal(0).view(0), ["go"])


def test_each_information_set_of_leduc_has_an_observation_of_its_own():
    tree, layout = GameTree(LeducPoker()), layout_of(LeducPoker())
    list(tree.grow())
    assert len({layout.numbers_for(known.view).tobytes() for known in tree.sets}) == 936


def test_hearts_shows_which_suit_was_led():
    views = (Hearts().position(trick=led).view(0) for led in ("5C 5D 5S", "5D 5C 5S"))
    first, second = (layout_of(Hearts()).encoding.features(view) for view in views)
    assert first["first cards"] != second["first cards"]
