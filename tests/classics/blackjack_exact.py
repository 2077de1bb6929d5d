"""Blackjack's exact values under best play, by counting cards. It shares no code with cardlab.

A card is its count, 1 for an ace to 10. A deck holds how many are left of each.
"""

from functools import cache
from itertools import combinations_with_replacement

FULL = (4,) * 9 + (16,)


def less(deck, *cards):
    return tuple(left - cards.count(at + 1) for at, left in enumerate(deck))


def count(hard, has_ace):
    return hard + 10 if has_ace and hard <= 11 else hard


@cache
def dealer(hard, has_ace, deck, barred=0):
    """The chances that the dealer ends on 17 to 21, or busts. The next card is not `barred`."""
    if (now := count(hard, has_ace)) >= 17:
        return tuple(float(min(now, 22) == end) for end in range(17, 23))
    cards = [(card, left) for card, left in enumerate(deck, 1) if left and card != barred]
    ends, size = [0.0] * 6, sum(left for _, left in cards)
    for card, left in cards:
        for at, chance in enumerate(dealer(hard + card, has_ace or card == 1, less(deck, card))):
            ends[at] += chance * left / size
    return tuple(ends)


def barred(up):
    """The card that the peek has shown not to be in the hole."""
    return {1: 10, 10: 1}.get(up, 0)


def draws(hand, up):
    """Each next card and its chance. The hole card is one of the others, and not a barred one."""
    deck = less(FULL, up, *hand)
    size, holes = sum(deck), sum(deck) - (deck[barred(up) - 1] if barred(up) else 0)
    for card, left in enumerate(deck, 1):
        if left:
            in_hole = 0 if card == barred(up) else left / holes
            yield tuple(sorted((*hand, card))), (left - in_hole) / (size - 1)


@cache
def stand(hand, up):
    if sum(hand) > 21:
        return -1.0
    ours, ends = count(sum(hand), 1 in hand), dealer(up, up == 1, less(FULL, up, *hand), barred(up))
    return ends[5] + sum(x * ((ours > end) - (ours < end)) for end, x in enumerate(ends[:5], 17))


@cache
def hit(hand, up):
    return sum(
        chance * (-1 if sum(more) > 21 else max(stand(more, up), hit(more, up)))
        for more, chance in draws(hand, up)
    )


def values(hand, up):
    """Each move's value after the peek, for a sorted hand."""
    found = {"stand": stand(hand, up), "hit": hit(hand, up)}
    if len(hand) == 2:
        found["double"] = 2 * sum(chance * stand(more, up) for more, chance in draws(hand, up))
    return found


def deals():
    """Each starting hand and up card, its chance, and the chance of a dealer's blackjack."""
    for one, two in combinations_with_replacement(range(1, 11), 2):
        for up in range(1, 11):
            ways = FULL[one - 1] * less(FULL, one)[two - 1] * less(FULL, one, two)[up - 1]
            peek = less(FULL, one, two, up)[barred(up) - 1] / 49 if barred(up) else 0
            yield (one, two), up, ways * (1 + (one != two)) / (52 * 51 * 50), peek


def game_value():
    return sum(
        chance * ((1 - peek) * 1.5 if hand == (1, 10) else (1 - peek) * best - peek)
        for hand, up, chance, peek in deals()
        for best in [max(values(hand, up).values())]
    )


def text(cards, suits):
    return " ".join(f"{'A' if x == 1 else x}{suit}" for x, suit in zip(cards, suits, strict=False))
