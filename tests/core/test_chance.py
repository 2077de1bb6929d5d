"""What a seed gives is pinned here with literal values, which must never be changed."""

import copy
import hashlib
import pickle
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardlab import CardlabError
from cardlab.core.cards import DECK, Cards
from cardlab.core.chance import (
    MAX_SEED,
    Stream,
    bot_stream,
    check_seed,
    digest,
    digests,
    fresh_seed,
    read_seed,
    shuffled,
)

CHI_SQUARED_23 = 49.7  # exceeded once in a thousand by 24 equally likely counts


def unevenness(draws):
    counts = Counter(draws)
    assert len(counts) == 24
    each = counts.total() / 24
    return sum((count - each) ** 2 / each for count in counts.values())


def test_a_digest_is_shake_128_of_the_key():
    assert digest(1, 7, "items").hex() == "afbfc2c65cfccf79"
    assert digest(3, 7, "items") == hashlib.shake_128(b"7/items").digest(24)
    assert digests(2, [7, MAX_SEED], "a") == digest(2, 7, "a") + digest(2, MAX_SEED, "a")


def test_shuffles_are_pinned():
    assert str(Cards(shuffled(DECK, 7, "items")[:8])) == "5C QC 4D 5S 7H 3D KS 7S"
    assert str(Cards(shuffled(DECK, MAX_SEED, "items 1")[:4])) == "3H 2S QH 7S"


def test_streams_are_pinned():
    stream, order = Stream(7, "hint"), list(range(8))
    assert stream.random() == 0.7719246742147464
    assert stream.getrandbits(70) == 243491804688903154836
    assert stream.choice(range(1000)) == 542
    stream.shuffle(order)
    assert order == [1, 7, 3, 4, 2, 0, 5, 6]
    assert bot_stream(7, 1, 3).getrandbits(64) == 16930455969971704185


def test_a_stream_counts_as_splitmix64_does():
    stream = Stream()
    stream.setstate((0, None))
    assert [stream.getrandbits(64) for _ in "12"] == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4]


@given(st.lists(st.sampled_from(DECK), unique=True), st.integers(0, MAX_SEED))
def test_any_cards_in_any_order_fall_as_they_would_within_the_whole_deck(cards, seed):
    whole = shuffled(DECK, seed, "deck")
    assert shuffled(cards, seed, "deck") == [card for card in whole if card in cards]


def test_every_order_of_a_shuffle_is_as_likely():
    by_seed = (tuple(shuffled(DECK[:4], seed, "deck")) for seed in range(4800))
    by_name = (tuple(shuffled(DECK[:4], 7, which)) for which in range(4800))
    assert max(unevenness(by_seed), unevenness(by_name)) < CHI_SQUARED_23


def test_streams_are_even():
    stream = Stream("even")

    def order():
        things = list("abcd")
        stream.shuffle(things)
        return tuple(things)

    assert unevenness(order() for _ in range(4800)) < CHI_SQUARED_23
    assert unevenness(int(24 * stream.random()) for _ in range(4800)) < CHI_SQUARED_23
    assert unevenness(stream.randrange(24) for _ in range(4800)) < CHI_SQUARED_23
    assert unevenness(bot_stream(7, 0, n).choice(range(24)) for n in range(4800)) < CHI_SQUARED_23


def test_each_deal_seat_and_decision_has_its_own_stream():
    keys = [(seed, seat, decision) for seed in (1, 2) for seat in (0, 1) for decision in (0, 1)]
    streams = [bot_stream(*key) for key in keys]
    assert len({stream.random() for stream in streams for _ in range(10)}) == 80


def test_a_copied_stream_goes_on_alike():
    stream = Stream(7)
    stream.gauss()
    streams = [stream, copy.deepcopy(stream), pickle.loads(pickle.dumps(stream))]
    assert len({(each.gauss(), each.random()) for each in streams}) == 1


def test_seeding_starts_a_stream_again():
    stream = Stream("old")
    stream.seed(5)
    assert stream.random() == Stream(5).random()


def test_a_stream_gives_no_bits_when_asked_for_none_and_cannot_choose_from_nothing():
    assert Stream(1).getrandbits(0) == 0
    with pytest.raises(IndexError):
        Stream(1).choice([])


def test_a_seed_is_any_whole_number_that_fits_64_bits():
    seeds = list(map(check_seed, [0, np.int64(7), np.uint64(MAX_SEED), fresh_seed()]))
    assert seeds[:3] == [0, 7, MAX_SEED]
    assert set(map(type, seeds)) == {int}


@pytest.mark.parametrize("seed", [-1, MAX_SEED + 1, 7.0, "7", True, None])
def test_anything_else_is_no_seed(seed):
    with pytest.raises(CardlabError, match="whole number"):
        check_seed(seed)


@pytest.mark.parametrize("text", ["1234", " #1234 ", "1,234", "1\u00a0234", "１２３４"])
def test_a_deal_number_is_read_as_people_type_it(text):
    assert read_seed(text) == 1234


@pytest.mark.parametrize("text", ["", "-1", "1.5", "²", "9" * 5000, "1" + " " * 200 + "x"], ids=len)
def test_text_that_is_no_deal_number_is_refused(text):
    with pytest.raises(CardlabError, match="whole number"):
        read_seed(text)


def test_naming_the_size_of_the_deck_changes_no_shuffle():
    assert shuffled(DECK[3:20], 7, "deck", len(DECK)) == shuffled(DECK[3:20], 7, "deck")
