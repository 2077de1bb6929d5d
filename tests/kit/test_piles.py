import inspect
import pickle
import subprocess
import sys
from random import Random

import cloudpickle
import pytest

import cardlab
from cardlab.core.cards import Cards
from cardlab.kit import PileGame, state
from cardlab.testing.promises import PROMISES, hold
from cardlab.testing.walks import random_walk
from tests.games.pile_games import Elevens, Swaps, Tricks


@pytest.mark.slow
@pytest.mark.parametrize("promise", PROMISES)
@pytest.mark.parametrize("kind", [Tricks, Swaps, Elevens])
def test_a_game_of_piles_keeps_the_contract(kind, promise):
    hold(kind(), promise)


def scripted(play=None, moves=lambda table: ["go"], **declared):
    """A three-player game whose rules are given as functions of the table."""

    def start(self, table):
        for hand in table.hand:
            hand.draw(table.stock, 3)

    body = {
        "players": 3,
        "piles": {"stock": "nobody", "market": "everyone"},
        "seat_piles": {"hand": "owner"},
        "counters": {"round": 1},
        "seat_counters": {"points": 0},
        "start": start,
        "moves": lambda self, table: moves(table),
        "play": lambda self, table, move: play and play(table),
    }
    return type("Scripted", (PileGame,), {**body, **declared})()


def test_a_saved_game_opens_with_its_class(tmp_path):
    match = cardlab.Match(random_walk(Swaps(), 4)[-1])
    assert cardlab.Match.load(match.save(tmp_path / "swaps.json"), Swaps).states == match.states


def test_a_deal_number_is_the_same_deal_for_ever():
    assert str(Tricks().deal(3).view(0).hand[0]) == "6S 9C 7C QD 3S"
    assert random_walk(Swaps(), 3)[-1].outcome.scores == (13, 5, 7)


@pytest.mark.slow
def test_a_game_defined_in_a_cell_plays_alike_in_another_process():
    cell = {"__name__": "__main__", "PileGame": PileGame, "cardlab": cardlab}
    exec(inspect.getsource(Tricks), cell)
    match = cardlab.Match(cell["Tricks"](hand_size=3), seed=5)
    match.play_bot()
    program = (
        "import pickle, sys, cardlab\n"
        "match = cardlab.Match(pickle.load(sys.stdin.buffer))\n"
        "match.play_out(['simple', 'expert'])\n"
        "print(match.to_json(), end='')\n"
    )
    sent = cloudpickle.dumps(match.state)
    there = subprocess.check_output([sys.executable, "-c", program], input=sent)
    match.play_out(["simple", "expert"])
    assert there.decode() == match.to_json()


def test_views_pickle():
    view = Swaps().deal(1).view(1)
    assert pickle.loads(pickle.dumps(view)) == view


def holders(view, card):
    """The piles that samples put a card in."""
    worlds = (view.sample(Random(n)) for n in range(60))
    return {next(n for n, pile in enumerate(world.piles) if card in pile) for world in worlds}


def test_a_card_seen_to_enter_a_hand_is_remembered_until_one_leaves_unseen():
    now = Swaps().deal(3)
    mine, taken = now.view(0).hand[0][0], now.view(0).market[0]
    now = now.play(("swap", mine, taken)).play("pass").play("pass")
    assert holders(now.view(2), taken) == {3}
    kept, given = (now.play(("give", card)) for card in (now.view(0).hand[0][0], taken))
    assert kept.view(2) == given.view(2)
    assert kept.view(None) == given.view(None)
    assert holders(kept.view(2), taken) >= {3, 4}
    assert holders(kept.view(1), taken) == {3}
    assert holders(given.view(0), taken) == {4}


def test_the_log_names_only_cards_that_everyone_saw():
    now = Swaps().deal(3)
    card, other = now.view(0).hand[0][0], now.view(0).market[0]
    assert [str(event) for event in now.play(("give", card)).events[-2:]] == [
        "Player 1 chose “give a card”.",
        "1 card went from Player 1's hand to Player 2's hand.",
    ]
    told = str(now.play(("swap", card, other)).events[-3])
    assert told == f"Player 1 chose “swap {card.pretty} {other.pretty}”."


def test_what_the_rules_say_is_told_as_written():
    game = scripted(lambda table: table.say("bid {high}.", seat=2))
    assert str(game.deal(1).play("go").events[-1]) == "Player 3 bid {high}."


def test_piles_run_from_bottom_to_top():
    def play(table):
        top, second = table.stock.top, table.stock[-2]
        assert table.market.draw(table.stock, 2) == (top, second)
        table.market.take(table.market.top, under=True)
        assert table.market == [second, top]
        assert len(table.market + table.hand[0]) == 5
        assert len(table.market.draw(table.stock, 99)) == 41

    assert len(scripted(play).deal(1).play("go").view(1).market) == 43


def test_moves_are_read_as_people_type_them():
    game = scripted(moves=lambda table: [("lay", *Cards.parse("10H 7S")), "pass", 3])
    view = game.deal(1).view(0)
    for text in ["LAY 7♠, th", "lay 10♥️ 7s", ["lay", "7S", "10H"]]:
        assert str(view.check(text)) == "lay 10H 7S"
    assert (view.check(" Pass"), view.check("3")) == ("pass", 3)


def test_order_counts_where_it_tells_moves_apart():
    game = scripted(moves=lambda table: [Cards.parse("AS 2S"), Cards.parse("2S AS"), "from 1 to 2"])
    view = game.deal(1).view(0)
    assert str(view.check("2s as")) == "2S AS"
    with pytest.raises(cardlab.IllegalMove):
        view.check("from 2 to 1")


def test_a_set_of_moves_is_put_in_a_stable_order():
    assert scripted(moves=lambda table: set("cabed")).deal(1).moves() == list("abcde")


@pytest.mark.parametrize(
    ("goal", "ending", "winners", "payoffs"),
    [
        ("win", {"scores": [4, 1, 4]}, (0, 2), (0.5, 0, 0.5)),
        ("win", {"scores": [4, 1, 4], "winners": [1]}, (1,), (0, 1, 0)),
        ("win", {"winners": []}, (), (0, 0, 0)),
        ("high score", {"scores": [4, 1, 2]}, (0,), (4, 1, 2)),
        ("low score", {"scores": [4, 1, 2]}, (1,), (-4, -1, -2)),
    ],
)
def test_the_goal_sets_winners_and_payoffs(goal, ending, winners, payoffs):
    outcome = scripted(lambda table: table.end(**ending), goal=goal).deal(1).play("go").outcome
    assert (outcome.winners, outcome.payoffs) == (winners, payoffs)


def test_the_scene_builds_a_move_from_picked_cards():
    view = Elevens().deal(3).view(0)
    pair, other = view.moves()[:2]
    assert [(action.label, action.move) for action in view.scene().actions] == [("Play", None)]
    assert view.scene(view.picks(pair)).actions[0].move == str(pair)
    assert view.scene([str(pair[0]), str(other[0]), "KS"]).picked == (str(other[0]),)
    pickable = {face.id for zone in view.scene().zones for face in zone.faces if face.pickable}
    assert pickable == {str(card) for move in view.moves() for card in move}


def test_a_scene_is_private_only_when_it_shows_a_secret():
    now = Tricks().deal(1)
    assert now.view(0).scene().private
    assert not now.view(None).scene().private


def test_the_docstring_is_the_rules_panel():
    assert Tricks().rules == (
        Tricks.blurb,
        "The winner of a trick leads the next, and most tricks wins.",
    )


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("table.hand.take(table.stock.top)", r"table.hand\[table.seat\]"),
        ("table.market.take(table.hand)", r"table.hand\[table.seat\]"),
        ("table.market.draw(table.hand)", r"table.hand\[table.seat\]"),
        ("bool(table.hand)", r"table.hand\[table.seat\]"),
        ("table.points += 1", r"table.points\[table.seat\]"),
        ("table.points = 1", r"table.points\[table.seat\]"),
        ("table.points == 3", r"table.points\[table.seat\]"),
        ("table.points >= 3", r"table.points\[table.seat\]"),
        ("table.market.index('7S')", "not in market"),
        ("table.hand[3]", "Seats run from 0 to 2"),
        ("table.next_seat = 3", "Seats run from 0 to 2"),
        ("table.seat = 1", "next_seat"),
        ("table.stok", "Did you mean 'stock'"),
        ("table.score = 1", "no pile or counter called 'score'"),
        ("table.round = []", "a number, a word, a card or None"),
        ("table.stock = []", "piles by take"),
        ("table.hand[0] = []", "piles by take"),
        ("table.stock.pop()", "top, take, draw and shuffle"),
        ("import random; random.shuffle(table.stock)", "shuffle methods"),
        ("table.market.top", "empty"),
        ("table.market[0]", "it holds 0"),
        ("table.market.draw(5)", "a pile and a count"),
        ("table.market.take('7S 7S')", "twice"),
        ("table.end()", "a score for each seat"),
        ("table.end(3)", "a number for each seat"),
        ("table.end([1, 2])", "a number for each seat"),
        ("table.end(winners=0)", "list of seats"),
    ],
)
def test_a_slip_in_play_gets_advice(code, advice):
    with pytest.raises(cardlab.CardlabError, match=advice):
        scripted(lambda table: exec(code, {"table": table})).deal(1).play("go")


@pytest.mark.parametrize(
    ("written", "advice"),
    [
        ({"moves": lambda table: list(table.hand[1])}, "cannot see"),
        ({"moves": lambda table: [table.stock.top]}, "cannot see"),
        ({"moves": lambda table: table.stock.shuffle()}, "only in a game's start and play"),
        ({"moves": lambda table: table.end([1, 2, 3])}, "belongs in"),
        ({"moves": lambda table: setattr(table, "round", 2)}, "cannot be set"),
        ({"moves": lambda table: table.hand}, r"table.hand\[table.seat\]"),
        ({"moves": lambda table: None}, "must return a list"),
        ({"moves": lambda table: []}, "has no move"),
        ({"moves": lambda table: [()]}, "cannot be empty"),
        ({"moves": lambda table: [("lay", [1])]}, "flat"),
        ({"moves": lambda table: [1, "1"]}, "both written"),
        ({"moves": lambda table: range(10**12)}, "Split the turn"),
        ({"play": lambda table: 1}, "next_seat"),
        ({"piles": ["stock"]}, "as a dict"),
        ({"piles": {}}, "as a dict"),
        ({"piles": {"stock": "hidden"}}, "'everyone' or 'nobody'"),
        ({"piles": {"stock": "owner"}}, "belongs in seat_piles"),
        ({"piles": {"draw pile": "nobody"}}, "cannot name"),
        ({"piles": {"draw": "nobody"}}, "taken"),
        ({"counters": {"hand": 0}}, "taken"),
        ({"deck": "7S " * 9}, "8 times at most"),
        ({"players": 9}, "from 1 to 8"),
        ({"goal": "low"}, "low score"),
        ({"deal": lambda self, table: None}, "Rename"),
        ({"start": lambda table: None}, r"def start\(self, table\)"),
        ({"start": lambda self, table: setattr(self, "trumps", "S")}, "Declare trumps"),
        ({"players": 1, "play": lambda table: table.end([3])}, "solitaire was won"),
        ({"deck": "AS", "play": lambda table: table.market.take("2S")}, "not in this game's deck"),
    ],
)
def test_a_slip_in_the_class_gets_advice(written, advice):
    with pytest.raises(cardlab.CardlabError, match=advice):
        scripted(**written).deal(1).play("go")


def test_a_missing_method_is_named():
    with pytest.raises(cardlab.CardlabError, match=r"def moves\(self, table\)"):
        PileGame()


def test_a_game_that_never_ends_is_stopped(monkeypatch):
    monkeypatch.setattr(state, "LONGEST_GAME", 20)
    with pytest.raises(cardlab.CardlabError, match="Give it a limit"):
        cardlab.Match(scripted(), seed=1).play_out("random")
