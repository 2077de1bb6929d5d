"""Cards, and the text that names them."""

import copy
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardlab import CardlabError
from cardlab.core.cards import DECK, MAX_TEXT, Card, Cards, in_order, repeated, without


def test_the_deck_is_52_cards_by_rank_and_then_suit():
    assert [card.index for card in DECK] == list(range(52))
    assert [(card.rank, card.suit) for card in DECK] == [
        (rank, suit) for rank in range(1, 14) for suit in "CDHS"
    ]
    mixed = DECK[20:] + DECK[:20]
    assert sorted(mixed) == list(in_order(mixed)) == list(DECK)


def test_cards_print_as_rank_and_suit():
    cards = Cards.parse("7♠ th a♦")
    assert str(cards) == "7S 10H AD"
    assert [card.pretty for card in cards] == ["7♠", "10♥", "A♦"]
    assert repr(cards[0]) == "Card('7S')"


@pytest.mark.parametrize("text", ["7S", "7s", " 7S\n", "7♠", "7♠\ufe0f", "7♠\ufe0e", "7♤"])
def test_a_card_is_read_however_it_is_typed(text):
    assert Card(text) is DECK[27]


@pytest.mark.parametrize(
    "cards",
    ["4H 10C", "4h,tc", " 4♥\ufe0f, 10♣\ufe0f,", "4H\u00a010C", ["4H", Card("10C")], ("4H", "TC")],
)
def test_cards_are_parted_by_spaces_or_commas_or_come_as_a_collection(cards):
    assert Cards.parse(cards) == (Card("4H"), Card("10C"))


@given(st.lists(st.sampled_from(DECK)))
def test_any_cards_read_back(cards):
    assert list(Cards.parse(str(Cards(cards)))) == cards
    assert list(Cards.parse(" ".join(card.pretty for card in cards))) == cards


@pytest.mark.parametrize("text", ["", "7", "S", "1S", "11S", "S7", "7X", "7S 8S", None, 7])
def test_what_is_no_card_is_refused_with_an_example(text):
    with pytest.raises(CardlabError, match="such as 7S"):
        Card(text)


ATOMS = st.none() | st.floats() | st.integers() | st.binary() | st.text() | st.text("170ATKSs♠ ,")


@given(st.recursive(ATOMS, st.lists, max_leaves=4))
def test_the_reader_gives_cards_or_a_cardlab_error(anything):
    try:
        cards = Cards.parse(anything)
    except CardlabError as refusal:
        assert len(str(refusal)) < 500
    else:
        assert set(cards) <= set(DECK)


def test_overlong_text_is_refused():
    with pytest.raises(CardlabError, match="2,000 characters at most"):
        Cards.parse("7S " * MAX_TEXT)


def test_there_is_one_of_each_card_and_it_cannot_change():
    card = Card("QH")
    assert pickle.loads(pickle.dumps(card)) is copy.deepcopy(card) is Card(card) is card
    with pytest.raises(AttributeError):
        card.rank = 13
    with pytest.raises(AttributeError):
        del card.rank


def test_text_can_be_looked_for_among_cards():
    assert "7♠" in Cards.parse("7S 8S")
    assert "9S" not in Cards.parse("7S 8S")


def test_without_keeps_the_order():
    assert str(without(Cards.parse("9S 2C 7H AD"), [Card("2C")], [None, Card("AD")])) == "9S 7H"


def test_repeated_finds_the_first_card_named_twice():
    assert repeated(Cards.parse("2C 3C 3C 2C")) is Card("3C")
    assert repeated(DECK) is None
