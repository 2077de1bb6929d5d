from math import cos, radians, sin

import pytest

from cardlab import DeckBuilder
from cardlab.games.deckbuilder.scene import HIGHEST

GAME = DeckBuilder()


def scene(*picked, after=(), **parts):
    state = GAME.position(**parts)
    for move in after:
        state = state.play(move)
    return state.view(0).scene(picked)


def zone(scene, name):
    return next(zone for zone in scene.zones if zone.name == name)


def offered(scene):
    return {action.move: action.warning for action in scene.actions if action.move}


@pytest.mark.parametrize(
    ("held", "have", "verdict", "mood"),
    [
        (["3D"], "3", "7 short, needs a ♣", ""),
        (["9D", "3D"], "12", "Needs a ♣", "bad"),
        (["9D", "2C"], "11", "Right suit, 1 over", "good"),
        (["8H", "2C"], "10", "Right suit, exact", "good"),
    ],
)
def test_the_total_tells_the_sum_the_suit_rule_and_exactness(held, have, verdict, mood):
    drawn = scene("10C", *held, hand="2C 3D 8H 9D", lineup="10C 6S")
    assert (drawn.total.have, drawn.total.need) == (have, "10")
    assert (drawn.total.verdict, drawn.total.mood) == (verdict, mood)
    assert bool(drawn.actions[0].move) == (mood == "good")
    assert ("earns a free card" in drawn.prompt) == ("exact" in verdict)


def test_a_second_lineup_pick_replaces_the_first_and_strays_are_dropped():
    assert scene("6S", "2C", "KH", "10C", hand="2C", lineup="10C 6S").picked == ("2C", "10C")


def test_affordable_cards_are_marked():
    def marks(hand):
        lineup = zone(scene(hand=hand, lineup="6C 7C 8C 6H AC"), "lineup")
        return [(face.id, face.badge) for face in lineup.faces if face.mood == "marked"]

    assert marks("4C 3D") == [("6C", ""), ("7C", "exact")]
    assert [name for name, _ in marks("AS")] == ["6C", "7C", "8C", "6H"]


def test_a_draw_and_an_ace_need_no_pick_from_the_hand():
    assert "draw with KS" in offered(scene(hand="JC KS", lineup="6C"))
    assert "draw with JC" in offered(scene("JC", hand="JC KS", lineup="6C"))
    assert "take 6C with AS" in offered(scene("6C", hand="AS 2C", lineup="6C"))


def test_the_primary_button_is_the_thing_to_do_next():
    def primary(hand):
        (label,) = [a.label for a in scene(hand=hand, lineup="6C").actions if a.primary]
        return label

    assert [primary(hand) for hand in ("9C", "QH", "2H")] == [
        "Buy",
        "Draw 2 cards with Q♥",
        "End turn",
    ]


def test_the_piles_list_their_cards_but_not_their_order():
    one, other = (scene(hand="2C", lineup="6C", deck=top) for top in ("9H 3S 7D", "7D 9H 3S"))
    assert one == other
    assert zone(one, "deck").down
    assert {"9H", "3S", "7D"} < {face.id for face in zone(one, "deck").faces}


def test_counters_give_the_turn_and_the_cards_and_aces_left():
    counters = scene(hand="2C", lineup="6C AS", market="AH 7C 8C", turn=9).counters
    assert [counter.value for counter in counters] == [9, 5, 2]


def test_a_move_that_makes_the_game_unwinnable_warns():
    parts = {"hand": "9C 3C 3D", "lineup": "6C 7H AS AH", "market": ""}
    assert "cannot win" in offered(scene("6C", "9C", **parts))["buy 6C with 9C"]
    assert not offered(scene("6C", "3C", "3D", **parts))["buy 6C with 3D 3C"]
    free = {**parts, "after": ["buy 6C with 3C 3D"]}
    assert "2 aces and 1 other card " in offered(scene(**free))["decline"]
    assert "2 aces and 0 other cards" in offered(scene("7H", **free))["take 7H"]
    assert not offered(scene("AS", **free))["take AS"]


def test_ending_a_turn_warns_only_if_it_could_still_buy_safely():
    assert "6♣" in offered(scene(hand="9C", lineup="6C 7H"))["end"]
    assert not offered(scene(hand="2C", lineup="6C 7H"))["end"]
    assert not offered(scene(hand="9C", lineup="6C AS", market=""))["end"]
    assert "6♣" in offered(scene(hand="3C 3D", lineup="6C AS", market=""))["end"]


def test_ending_the_last_turn_allowed_warns():
    assert "last turn" in offered(scene(hand="2C", lineup="6C", turn=100))["end"]


def test_a_hand_of_twenty_lists_only_legal_moves_and_draws():
    hand = "2C 2D 2H 2S 3C 3D 3H 3S 4C 4D 5H 5S 6C 6D 7H 7S 8C 9D AS JH"
    view = GAME.position(hand=hand, lineup="KC KD KH QS QD").view(0)
    moves = view.moves()
    assert len(set(moves)) == len(moves) > 1_000
    assert all(view.check(str(move)) == move for move in moves[::50])
    assert len(zone(view.scene(), "hand").faces) == 20


PIP_RADIUS = 0.12


def pips_showing(under, over):
    """Counts as a player would, and insists that no pip is partly covered."""
    spots = [(x, y) for x in (-0.19, 0.19) for y in (-0.39, 0.39)]
    spots += [(0, 0)] * (under.design.value == "5")
    showing = int(over.design.value or 0)
    turn = radians(over.at[2])
    for x, y in spots:
        x, y = x + under.at[0] - over.at[0], y + under.at[1] - over.at[1]
        across, down = x * cos(turn) + y * sin(turn), y * cos(turn) - x * sin(turn)
        outside = max(abs(across) - 0.5, abs(down) - 0.7)
        assert abs(outside) > PIP_RADIUS
        showing += outside > 0
    return showing


def test_the_pips_of_the_turn_counter_add_up_to_the_turn():
    for turn in range(1, 101):
        counter = zone(scene(turn=turn), "turn")
        tens, ones = pips_showing(*counter.faces[:2]), pips_showing(*counter.faces[2:])
        assert 10 * tens + ones == min(turn, HIGHEST)
        assert str(turn) in counter.label
        assert ("stop at 89" in counter.note) == (turn > HIGHEST)
