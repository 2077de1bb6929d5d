"""What every game's `position` checks before the game sees it."""

import numpy as np
import pytest

import cardlab
from tests.games.pile_games import Swaps


@pytest.mark.parametrize("part", [10**5000, "," * 2001], ids=["number", "text"])
def test_a_huge_part_is_refused_by_name(part):
    with pytest.raises(cardlab.CardlabError, match=r"^hands "):
        cardlab.StrategicTrader().position(hands=part)


def test_a_number_from_numpy_is_a_number_and_can_be_saved():
    match = cardlab.Match(cardlab.DeckBuilder().position(turn=np.int64(3)))
    assert cardlab.Match.from_json(match.to_json()).state.view(0).turn == 3


@pytest.mark.parametrize(
    "hands",
    [["red 3 raid", "veto"], [["red", 3, "raid"], ["veto"]], (("Red", "$3", "raid"), "veto")],
)
def test_a_trader_position_takes_a_list_for_each_seat(hands):
    game = cardlab.StrategicTrader()
    state = game.position(hands=hands, deck_out=["tip", "Set Maker"])
    assert state == game.position(hands="red 3 raid / veto", deck_out="tip wild")
    assert cardlab.Match.from_json(cardlab.Match(state).to_json()).state == state


def test_a_trader_position_takes_the_cards_of_a_view():
    game = cardlab.StrategicTrader()
    view = game.position(tables="red red 2 / sky", seed=3).view(0)
    again = game.position(hands=view.hand, tables=view.holdings).view(0)
    assert [card.code for card in again.hand] == [card.code for card in view.hand]
    assert [held.wealth for held in again.holdings] == [held.wealth for held in view.holdings]
    with pytest.raises(cardlab.CardlabError, match="not a Trader card"):
        game.position(hands=[cardlab.Card("7S")])


@pytest.mark.parametrize("joint", [" + ", "+", " and ", "; ", " & ", ", "])
def test_cards_can_be_written_as_a_sum_or_a_list_in_any_game(joint):
    owing = cardlab.StrategicTrader().position(hands="fee", tables="/ 1 2 4").play("fee P2")
    swaps = Swaps().deal(1)
    for state, move in [
        (cardlab.Merchant().position(shop="AH 5C 10D", customer="KS", item="3S"), "{AH 5C 10D}"),
        (cardlab.DeckBuilder().position(hand="2C 4D", lineup="6C"), "buy 6C with {4D 2C}"),
        (owing, "pay {2 1}"),
        (swaps, "{" + str(max(swaps.moves(), key=lambda move: len(str(move)))) + "}"),
    ]:
        verb, cards = move.rstrip("}").split("{")
        assert state.play(verb + cards.replace(" ", joint)) == state.play(verb + cards)
