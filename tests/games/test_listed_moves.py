"""A view knows the moves that it listed, and no other view takes its word for them."""

import pytest

import cardlab
from cardlab.core.errors import IllegalMove


@pytest.fixture(params=["deckbuilder", "trader"])
def state(request):
    """A position whose first move spends a card that the hand has only once."""
    if request.param == "deckbuilder":
        return cardlab.DeckBuilder().position(hand="9C 2D", lineup="7C 8C")
    return cardlab.StrategicTrader().position(hands="red raid swap veto veto rps")


def test_a_move_that_was_listed_is_refused_once_its_card_has_gone(state):
    move = state.moves()[0]
    with pytest.raises(IllegalMove):
        state.play(move).play(move)


def test_a_changed_copy_of_a_view_lists_and_checks_afresh(state):
    view = state.view(0)
    move = view.moves()[0]
    bare = view.but(hand=())
    with pytest.raises(IllegalMove):
        bare.check(move)
    assert list(map(str, bare.moves())) == ["end"]


def test_changing_the_list_of_moves_makes_nothing_legal(state):
    move = state.moves()[0]
    after = state.play(move)
    after.moves().append(move)
    with pytest.raises(IllegalMove):
        after.play(move)
