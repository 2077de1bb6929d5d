"""Any kit game as numbers for the learner: its piles, and how a move's cards stand to them."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np

from cardlab.core.cards import Card
from cardlab.core.chance import Stream
from cardlab.core.state import Move
from cardlab.kit.cards import first_copy
from cardlab.kit.effort import looks_ahead
from cardlab.kit.moves import parts
from cardlab.kit.own_cards import OwnCard
from cardlab.kit.own_rows import is_number
from cardlab.kit.rules import PileRules
from cardlab.kit.state import PileView
from cardlab.search.coders import Coder
from cardlab.search.network import Array

_CARDS, _WORDS = 8, 4  # of a move, at most
_MOST_LABELS, _MOST_MOVES = 16, 100_000
_COMPARED = 6  # of a card's numbers, with the sums of the move's other cards
_SUITS = "colour", "color", "suit"
_PERIOD = 32  # totals of two or three cards are counted below this
_TOTALS = np.arange(2, 32, dtype=np.float32)


class PileCoder(Coder):
    """Seats are counted on from the viewer's, and all else goes by name.

    So a bot still plays when a card's numbers or copies change, or an option does.
    """

    game: PileRules

    @staticmethod
    def survey(views: Sequence[PileView]) -> Any:
        games = list(dict.fromkeys(view.game for view in views))
        columns = _columns(games[0])
        cards = [_described(card, game, columns) for game in games for card in game._outline.deck]
        groups = [sorted(set(labels)) for labels in zip(*(x for x, _ in cards), strict=True)]
        values: dict[str, set[str]] = {}
        for view in views:
            for name, value in _counters(view).items():
                values.setdefault(name, set()).add(str(value))
        places = [_places(view.game, view.seat or 0) for view in views]
        known = [
            {x for x, at in own.items() if view._known[at]}
            for view, own in zip(views, places, strict=True)
        ]
        hidden = ((view, at) for view in views for at in view.game._outline.hidden[view.seat])
        words = {part for view in views for move in view.moves() for part in parts(move)}
        played = {_described(x, games[0], columns)[0][0] for x in words if isinstance(x, Card)}
        return {
            "columns": columns,
            "groups": [x if not n or len(x) <= _MOST_LABELS else [] for n, x in enumerate(groups)],
            "piles": sorted(set[str]().union(*known)),
            "sizes": sorted(set[str]().union(*places)),
            "counters": {
                x: sorted(seen) * (len(seen) <= _MOST_LABELS) for x, seen in values.items()
            },
            "words": sorted({word for word in words if isinstance(word, str)}),
            "played": sorted(played),
            "advised": _has_a_rule_of_thumb(views),
            "recalls": any(view._known[at] for view, at in hidden),
        }

    def __init__(self, game: PileRules, words: Any) -> None:
        super().__init__(game, words)
        deck = game._outline.deck
        self._none = none = deck[-1].index + 1  # stands for no card
        described = [_described(card, game, words["columns"]) for card in deck]
        indexes = [card.index for card in deck]

        def by_index(rows: Any) -> Array:
            table = np.zeros((none + 1, len(rows[0])), np.float32)
            table[indexes] = rows
            return table

        self._in_deck = by_index([[1]] * len(deck))[:, 0]
        self._kinds, *groups = (
            by_index([[labels[at] == label for label in known] for labels, _ in described])
            for at, known in enumerate(words["groups"])
        )
        self._played = by_index([[labels[0] in words["played"]] for labels, _ in described])[:, 0]
        self._numbers = by_index([numbers or [0] for _, numbers in described])
        groups = [group for group in groups if group.size] or [self._in_deck[:, None]]
        self._groups = np.hstack(groups)
        self._traits, self._suits = np.hstack([self._groups, self._numbers]), groups[-1]
        same, height = [group @ group.T for group in groups], self._numbers[:, 0]
        above = height[None, :] - height[:, None]
        suited = [same[-1] * test for test in (above > 0, above < 0, above == -1)]
        self._relations = np.stack([*same, *suited], 2)  # by one card, another, and relation
        self._same = np.stack([*same, above > 0, above == 1], 2) * self._in_deck[None, :, None]
        turns = np.arange(_PERIOD // 2 + 1) * (2j * np.pi / _PERIOD)
        worths = np.clip(self._numbers[:, -1:].round(), 0, _PERIOD // 3)
        waves = np.hstack([np.exp(-power * worths * turns) for power in (1, 2, 3)])
        self._waves = waves.astype(np.complex64).view(np.float32)
        self._waves_without = [self._waves * (1 - suit[:, None]) for suit in self._suits.T[:4]]
        self._wave = np.fft.rfft(np.eye(_PERIOD)).astype(np.complex64).view(np.float32)
        self._unwave = np.fft.irfft(np.eye(2 * len(turns)).view(complex)).astype(np.float32)
        seats = [_places(game, seat) for seat in range(game.players)]
        self._piles, self._sizes = (
            [[own.get(name) for name in words[part]] for own in seats]
            for part in ("piles", "sizes")
        )
        self._word_numbers = {word: at for at, word in enumerate(words["words"])}
        self._spelled: dict[Move, bytes] = {}
        self.advises = words["advised"]
        self._advice = game.bots.get("simple") if self.advises else None

    def rows(
        self, views: Sequence[PileView], moves: Sequence[Sequence[Move]]
    ) -> tuple[Array, Array]:
        held, ends = self._held(views)
        owners = np.arange(len(views)).repeat(list(map(len, moves)))
        seen = [
            self._summed(held),
            held[..., None, :].reshape(-1, held.shape[-1]) @ self._kinds,
            held[:, :-1] @ self._numbers[:, -1:] >= _TOTALS,
            self._traits[ends],
            np.array([self._plain(view) for view in views], np.float32),
        ]
        of_views = np.hstack([part.reshape(len(views), -1) for part in seen])
        advised = np.array([self._advised(*pair) for pair in zip(views, moves, strict=True)])
        flags = np.zeros((len(owners), 1), np.float32)
        flags[(owners.searchsorted(np.arange(len(views))) + advised)[advised >= 0]] = 1
        return of_views, np.hstack([self._of_moves(moves, owners, held, ends), flags])

    def _advised(self, view: PileView, moves: Sequence[Move]) -> int:
        """The place of the move that the author's own rule of thumb makes, or else -1."""
        if not self._advice:
            return -1
        move = view.check(self._advice(view, Stream("advice", start=view.moves_made << 32)))
        return moves.index(move) if move in moves else -1

    def _held(self, views: Sequence[PileView]) -> tuple[Array, Array]:
        """Flags for the cards of each pile and for those unseen, and each pile's end cards."""
        width, none, recalls = self._none + 1, self._none, self.words["recalls"]
        flat, ends, start = list[int](), list[int](), 0
        for view in views:
            sight, piles = view._piles, view._known if recalls else view._piles
            for at in self._piles[view.seat or 0]:
                if at is not None and (pile := piles[at]) and pile[0]:
                    flat += [start + card.index for card in pile]
                    ends += (pile[0].index, pile[-1].index) if sight[at][0] else (none, none)
                else:
                    ends += none, none
                start += width
            start += width
        held = np.zeros(start, np.float32)
        held[flat] = 1
        piled = held.reshape(len(views), -1, width)
        piled[:, -1] = self._in_deck - piled.sum(1)
        return piled, np.array(ends, np.intp).reshape(len(views), -1)

    def _summed(self, held: Array) -> Array:
        """For sets of cards: the sum of each trait, and whether each group is there at all."""
        sums = held.reshape(-1, held.shape[-1]) @ self._traits
        return np.hstack([sums, np.minimum(sums[:, : self._groups.shape[1]], 1)])

    def _shape(self, sets: Array, unseen: Array, owners: Array) -> Array:
        """What does not hang on which suit is which, and so is learned for every suit at once.

        That is the suits' lengths and sums in order, how they match the unseen cards' suits, the
        groups held twice, and the totals that are in reach when any one suit is left out.
        `unseen` has a row for each view, and `owners` says which view each set is from.
        """
        suits, values = self._suits, self._numbers[:, -1:]
        unseen = unseen * self._played  # the others never come into a hand
        unseen /= np.maximum(1, unseen.sum(1, keepdims=True))
        by_suit, shares = [sets @ suits, sets @ (suits * values)], (unseen @ suits)[owners]
        found = [np.sort(part, 1) for part in by_suit] + [sets @ self._groups > 1]
        found += [(x * y).sum(1, keepdims=True) for x in by_suit for y in (x, 4 * shares)]
        reach = []
        for waves, share in zip(self._waves_without, shares.T, strict=False):
            pairs, triples = np.split(np.minimum(self._totals(sets, waves), 1), 2, axis=1)
            drawn = (unseen @ waves[:, : len(self._unwave)]).view(np.complex64)[owners]
            outs = ((pairs @ self._wave).view(np.complex64) * drawn).view(np.float32) @ self._unwave
            made = np.maximum(triples, np.minimum(2 * outs, 1))
            reach.append(np.hstack([pairs, triples, made]) * (0.5 + 2 * share[:, None]))
        return np.hstack([*found, sum(reach)])

    def _totals(self, sets: Array, waves: Array) -> Array:
        """In about how many ways two cards of each set make each small total, and three do.

        Counting them is multiplying polynomials, which is done at the roots of unity.
        """
        first, second, third = np.split((sets @ waves).view(np.complex64), 3, axis=1)
        pairs = (first * first - second) / 2
        triples = (pairs * first - first * second + third) / 3
        ways = np.hstack([part.view(np.float32) @ self._unwave for part in (pairs, triples)])
        found: Array = np.sqrt(np.clip(ways.round(), 0, 9))
        return found

    def _plain(self, view: PileView) -> list[float]:
        piles, counters = view._piles, _counters(view)
        row: list[float] = [view.moves_made, view.seat or 0, view.game.players]
        row += [0 if at is None else len(piles[at]) for at in self._sizes[view.seat or 0]]
        for name, labels in self.words["counters"].items():
            value: Any = counters.get(name)
            text = str(value)
            row.append(value if isinstance(value, int | float | Real) else 0)  # type: ignore[arg-type]
            row += [text == label for label in labels]
        return row

    def _of_moves(
        self, moves: Sequence[Sequence[Move]], owners: Array, held: Array, ends: Array
    ) -> Array:
        """A move's words and cards, what its last card's pile keeps, and how its first stands."""
        if len(self._spelled) > _MOST_MOVES:
            self._spelled = {}
        known = self._spelled
        spelled = b"".join([known.get(move) or self._spell(move) for own in moves for move in own])
        numbers = np.frombuffer(spelled, np.int16).reshape(len(owners), -1).astype(np.intp)
        cards, words, each = (
            numbers[:, :_CARDS],
            numbers[:, _CARDS:],
            np.arange(len(owners))[:, None],
        )
        said = np.zeros((len(owners), len(self._word_numbers) + 1), np.float32)
        named = np.zeros((len(owners), self._none + 1), np.float32)
        said[each, words] = named[each, cards] = 1
        first, last = cards[:, 0], cards[:, 1]
        kept = np.maximum(held[owners, held.argmax(1)[owners, last]] - named, 0)
        kept *= (last < self._none)[:, None]
        # For every card of every view, which is quicker than for every move.
        flat = held.reshape(-1, held.shape[-1]) @ self._relations.transpose(1, 0, 2).reshape(
            held.shape[-1], -1
        )
        beside = flat.reshape(*held.shape, -1)[owners, :, first].reshape(len(owners), -1)
        at_ends = self._same[first[:, None], ends[owners]].reshape(len(owners), -1)
        own = self._numbers[first, :_COMPARED]
        others = named @ self._numbers[:, :_COMPARED] - own
        spare = (others[:, :, None] - own[:, None, :]).reshape(len(owners), -1)  # as in a payment
        exact = (spare == 0) * (first != last)[:, None]
        of_cards = named @ self._kinds, named @ self._traits, self._traits[first], exact
        of_kept = (
            self._summed(kept),
            self._totals(kept, self._waves),
            self._shape(kept, held[:, -1], owners),
        )
        return np.hstack([said, *of_cards, *of_kept, beside, beside == 0, at_ends])

    def _spell(self, move: Move) -> bytes:
        """A move's first card, its last, its others, and then its words."""
        cards = [part.index for part in parts(move) if isinstance(part, Card)]
        unknown = len(self._word_numbers)
        words = [self._word_numbers.get(x, unknown) for x in parts(move) if isinstance(x, str)]
        cards = [*cards[:1], *cards[-1:], *cards[1:-1], *[self._none] * _CARDS][:_CARDS]
        found = np.array(cards + [*words[-_WORDS:], *[unknown] * _WORDS][:_WORDS], np.int16)
        return self._spelled.setdefault(move, found.tobytes())


def _has_a_rule_of_thumb(views: Sequence[PileView]) -> bool:
    simple = views[0].game.bots.get("simple")
    return simple is not None and not any(looks_ahead(simple, view) for view in views[:20])


def _columns(game: PileRules) -> list[list[str]]:
    """An own deck's columns of text, with the likeliest suit last, and its columns of numbers."""
    if not (deck := game._outline.own):
        return [[], []]
    numeric = [x for x in deck.attributes if any(is_number(row[x]) for row in deck.cells.values())]
    texts = sorted({*deck.attributes} - {*numeric}, key=lambda x: (x in _SUITS, x))
    return [texts, numeric]


def _described(card: Card, game: PileRules, columns: Any) -> tuple[list[str], list[float]]:
    """The labels of a card's groups, beginning with itself, and its numbers."""
    if not isinstance(card, OwnCard):
        height = 14 if game.aces_high and card.rank == 1 else card.rank
        return [str(first_copy(card)), str(card.rank), card.suit], [height, min(card.rank, 10)]
    texts, numbers = ([getattr(card, column, "") for column in each] for each in columns)
    return [card.code, *map(str, texts)], [float(x) if is_number(x) else 0 for x in numbers]


def _places(game: PileRules, seat: int) -> dict[str, int]:
    """Each place by its name, with its owner counted on from this seat."""
    return {
        x.name if x.owner is None else f"{x.name} {(x.owner - seat) % game.players}": at
        for at, x in enumerate(game._outline.places)
    }


def _counters(view: PileView) -> dict[str, object]:
    found: dict[str, object] = {}
    for (name, each), count in zip(view.game._outline.counters, view._counts, strict=True):
        if not each:
            found[name] = count
            continue
        turned = count[view.seat :] + count[: view.seat]
        found |= {f"{name} {on}": value for on, value in enumerate(turned)}
        if turned[1:] and all(map(is_number, turned)):
            found[f"{name} lead"] = turned[0] - max(turned[1:])
    return found
