from random import Random

import pytest

from cardlab import DeckBuilder

GAME = DeckBuilder()


def view_at(**parts):
    return GAME.position(**parts).view(0)


def why(move, versus=None, **parts):
    view = view_at(**parts)
    return view.why(view.check(move), versus and view.check(versus))


def test_why_tells_what_a_payment_gains_and_what_it_leaves():
    parts = {"hand": "3C 3D 4C 9H", "lineup": "6C 7H AS KH"}
    assert why("buy 6C with 3C 3D", "buy 7H with 9H", **parts) == (
        "pays exactly, so an ace comes free; "
        "the rest of your hand, worth 13 (against 10), pays exactly for K♥"
    )
    assert why("buy 7H with 9H 4C", **parts).startswith("overpays by 6, so no free card follows")


def test_why_names_a_move_that_strands_an_ace():
    parts = {"hand": "9C", "lineup": "6C AS", "market": ""}
    assert "cannot be won" in why("buy 6C with 9C", **parts)
    assert why("end", "buy 6C with 9C", **parts).endswith("the game stays winnable")


def test_why_gives_the_chance_of_a_draw():
    assert why("draw with JC", hand="JC 2C", deck="KH") == (
        "draws 1 card, with a 10% chance of another face card"
    )


def test_the_shortlist_is_short_varied_and_safe():
    hand = "2C 2D 2H 2S 3C 3D 3H 3S 4C 4D 9H AH JS"
    view = view_at(hand=hand, lineup="KC QD 10H AS")
    short = view.shortlist()
    assert len(short) <= 8 < 100 < len(view.moves())
    assert set(short) <= set(view.moves())
    assert {"buy", "ace", "draw"} <= {move.kind for move in short}
    assert list(map(str, view_at(hand="9C", lineup="6C AS", market="").shortlist())) == ["end"]


@pytest.mark.slow
def test_the_odds_agree_with_dealing_many_times():
    discard = "2D 2H 2S 3C 3D 3H AH QS"
    view = view_at(hand="KC 2C", lineup="6C 7C", discard=discard, deck="JD")
    ends = [view.sample(Random(n)).play("end").view(0) for n in range(2000)]
    draws = [view.sample(Random(n)).play("draw with KC").view(0) for n in range(2000)]
    seen = [
        [any(card.rank > 10 for card in end.hand) for end in ends],
        [any(card.rank == 1 for card in end.hand) for end in ends],
        [any(card.rank == 1 for card in end.lineup) for end in ends],
        [any(card.rank > 10 for card in drawn.hand) for drawn in draws],
    ]
    shares = [sum(hits) / 2000 for hits in seen]
    assert list(view.odds().values()) == pytest.approx(shares, abs=0.035)
