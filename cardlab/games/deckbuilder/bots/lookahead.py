"""Plays the rest of a turn in many games, and many orders of their decks, at once.

Sets of cards are bits, by their index. The first axis of every array runs over the games.
"""

from typing import NamedTuple

import numpy as np

from cardlab.games.deckbuilder.bots.features import HAND, flags, turns_to_go
from cardlab.games.deckbuilder.bots.hauls import HAULS, NO_CARD, within_reach
from cardlab.search.network import Array, Network

_CUTS = 3  # samples before a draw, in an imagined turn
DEPTH = 20  # cards of the deck imagined
BOLDNESS = 0.45  # the share of what a hand still lacks that one more card is taken to bring
_JACK = 40  # the first face card's index
_THRIFT, _A_CARD = 13, 0.25  # cards left, and turns
_SIZES = np.bitwise_count(HAULS).astype(np.int8)
_PLACES = (HAULS >> np.arange(HAND)[:, None] & 1).astype(np.uint64)


class Positions(NamedTuple):
    """Positions in the middle of a turn, in winnable games with no free card on offer."""

    hand: Array
    lineup: Array
    market: Array
    deck: Array
    discard: Array
    pack: Array  # every card in play

    def take(self, games: Array) -> "Positions":
        return Positions(*(part[games] for part in self))

    def endings(self) -> Array:
        return np.array([self.lineup, self.market, self.deck, self.pack])

    def drawn(self, cards: Array) -> "Positions":
        """The positions after these cards are drawn. Drawing a discard implies a reshuffle."""
        shuffled = self.discard * (cards & self.discard > 0)
        deck, discard = (self.deck | shuffled) & ~cards, self.discard ^ shuffled
        return self._replace(hand=self.hand | cards, deck=deck, discard=discard)


class Choices:
    """Each game's hauls: what they leave in the lineup, and the turns still to go after them."""

    def __init__(self, positions: Positions, network: Network) -> None:
        self.positions, self.network = positions, network
        places, rest = np.empty((len(positions.hand), HAND), np.uint64), positions.lineup.copy()
        for place in places.T:
            place[:] = rest & -rest
            rest ^= place
        self.lineups = np.minimum(np.bitwise_count(places - 1), NO_CARD)
        self.kept = positions.lineup[:, None] - places @ _PLACES
        left = self.kept | positions.market[:, None]
        safe = np.bitwise_count(left) >= 2 * np.bitwise_count(left & 15)
        safe &= 1 << np.bitwise_count(positions.lineup)[:, None] > HAULS
        self.reached = within_reach(positions.hand, self.lineups) & safe
        # Hauls two cards short of the largest get a rough value, unless aces may call for thrift.
        short = (_SIZES * self.reached).max(1, keepdims=True) - _SIZES
        thrift = (left[:, :1] & 15 > 0) & (np.bitwise_count(left[:, :1]) <= _THRIFT)
        wanted = self.reached | safe & (positions.hand >> _JACK > 0)[:, None]
        games, hauls = np.nonzero(wanted & (thrift | (short < 2)))
        self.turns = np.full(safe.shape, np.inf, np.float32)
        after = positions.take(games)._replace(lineup=self.kept[games, hauls])
        self.turns[games, hauls] = turns_to_go(network, after.endings())
        rough = self.now().min(1, keepdims=True) + _A_CARD * short
        self.turns = np.where(wanted & np.isinf(self.turns), rough, self.turns)

    def now(self) -> Array:
        """The turns to go after each haul, or infinity where the hand cannot gain it."""
        return np.where(self.reached, self.turns, np.inf)

    def best_draws(self, keys: Array, cuts: int) -> Array:
        """The face card that each game should draw with, or 0 if it should buy now."""
        positions, samples = self.positions, keys.shape[1] * cuts
        games, faces = _faces(positions.hand * (positions.deck | positions.discard > 0))
        if not len(games):
            return np.zeros_like(positions.hand)
        drawing, at = np.unique(games, return_inverse=True)
        tops = piles(positions.take(drawing), keys[drawing], cuts)[at].reshape(-1, DEPTH + 1)
        ends = self.after_drawing(games.repeat(samples), faces.repeat(samples), tops)
        turns = turns_to_go(self.network, ends.endings()).reshape(-1, samples).mean(1)
        return _best_faces(games, faces, self.now().min(1)[games] - turns, len(positions.hand))

    def after_drawing(self, games: Array, faces: Array, tops: Array) -> Positions:
        """The ends of the turns that start by drawing with `faces` from the piles `tops`.

        It draws again while a face card's likely gain is more than what that card could buy.
        """
        positions, ideal = self.positions.take(games), self.turns.min(1)[games]
        hands, kept = positions.hand.copy(), positions.lineup.copy()
        going, drawn = np.arange(len(games)), np.zeros(len(games), np.intp)
        while len(going):
            drawn[going] = np.minimum(drawn[going] + draws(faces), DEPTH)
            positions.hand[going] |= tops[going, drawn[going]] & ~hands[going]
            hands[going] |= positions.hand[going]
            positions.hand[going] ^= faces
            turns = self._turns(games[going], positions.hand[going])
            kept[going] = self.kept[games[going], turns.argmin(1)]
            best = turns.min(1)
            lack = best - ideal[going]
            at, faces = _faces(positions.hand[going] * (lack > 0))
            loss = (
                self._turns(games[going[at]], positions.hand[going[at]] ^ faces).min(1) - best[at]
            )
            faces = _best_faces(at, faces, BOLDNESS * draws(faces) * lack[at] - loss, len(going))
            going, faces = going[faces > 0], faces[faces > 0]
        return positions.drawn(tops[np.arange(len(games)), drawn])._replace(lineup=kept)

    def _turns(self, games: Array, hands: Array) -> Array:
        return np.where(within_reach(hands, self.lineups[games]), self.turns[games], np.inf)


def next_turns(endings: Array, keys: Array, network: Network) -> tuple[Array, Array]:
    """Plays the turn after each ending, up to the choice of a haul.

    The first order in `keys` is the cards' own, and the others are what the player imagines.
    Gives the ending of every haul, and their turns to go as in `Choices.now`.
    """
    lineup, market, deck, pack = endings
    going, none = np.arange(len(pack)), np.zeros_like(pack)
    keys, imagined = keys[:, :1], keys[:, 1:]
    refill = piles(Positions(none, none, none, market, none, none), keys)[:, 0]
    fresh = refill[going, HAND - np.bitwise_count(lineup)]
    positions = Positions(
        none, lineup | fresh, market - fresh, deck, pack - lineup - market - deck, pack
    )
    tops, drawn = piles(positions, keys)[:, 0], np.full(len(pack), HAND)
    positions = positions.drawn(tops[:, HAND])
    ends = np.empty((4, len(pack), len(HAULS)), np.uint64)
    turns = np.empty(ends.shape[1:], np.float32)
    while len(going):
        choices = Choices(positions, network)
        ends[:, going], turns[going] = positions.endings()[..., None], choices.now()
        ends[0, going] = choices.kept
        faces = choices.best_draws(imagined[going], _CUTS)
        drawing = np.flatnonzero(faces)
        positions, going, faces = positions.take(drawing), going[drawing], faces[drawing]
        before, drawn = drawn[drawing], np.minimum(drawn[drawing] + draws(faces), DEPTH)
        cards = tops[going, drawn] - tops[going, before]
        positions = positions._replace(hand=positions.hand ^ faces).drawn(cards)
    return ends, turns


def draws(faces: Array) -> Array:
    count: Array = np.bitwise_count(faces - 1).astype(np.intp) // 4 - 9
    return count


def piles(positions: Positions, keys: Array, cuts: int = 1) -> Array:
    """For each game and sample, the set of cards that 0, 1, 2 or more draws would bring.

    `keys` orders the cards, by game, order and card. Each order is cut at even steps, so that
    every card comes up about as often.
    """
    orders = keys.shape[1]
    tops = np.zeros((len(positions.deck), orders, cuts, DEPTH + 1), np.uint64)
    depth = np.arange(DEPTH)[None, None, None]
    for cards in (positions.deck, positions.discard):
        size = np.bitwise_count(cards).astype(np.intp)[:, None, None, None]
        ranked = (keys - flags(cards)[:, None]).argsort()[:, :, None]
        places = (depth + np.arange(cuts)[:, None] * size // cuts) % np.maximum(size, 1)
        order = np.take_along_axis(ranked, places, -1).astype(np.uint64)
        tops[..., 1:] |= ((depth >= 0) & (depth < size)).astype(np.uint64) << order
        depth = depth - size
    return tops.cumsum(-1).reshape(len(tops), orders * cuts, DEPTH + 1)


def _faces(hands: Array) -> tuple[Array, Array]:
    """For every face card in these hands, the index of its hand, and its own bit."""
    at, cards = np.nonzero(flags(hands)[:, _JACK:])
    return at, 1 << (cards + _JACK).astype(np.uint64)


def _best_faces(at: Array, faces: Array, gains: Array, hands: int) -> Array:
    """Each hand's face card with the greatest gain, or 0 if none gains."""
    most, best = np.zeros(hands), np.zeros(hands, np.uint64)
    np.maximum.at(most, at, gains)
    np.maximum.at(best, at, faces * ((gains == most[at]) & (gains > 0)))
    return best
