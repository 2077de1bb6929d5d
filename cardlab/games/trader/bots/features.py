"""The features of a position between two turns, which are the master network's input."""

from collections import Counter
from collections.abc import Sequence
from math import log
from typing import NamedTuple

from cardlab.games.trader.cards import HAND, KINDS, Holdings, Pile, Tables
from cardlab.games.trader.rules import TraderView

_PLACE = {kind: place for place, kind in enumerate(KINDS)}
_WILD, _RPS, _RAID, _SWAP, _FEE, _TAKEOVER, _VETO = (
    _PLACE[kind] for kind in ("set maker", "rps", "raid", "swap", "fee", "takeover", "veto")
)
_TURN = 4  # decisions in a usual turn, answers included
_EXPECTED = 94  # where a row tells what a rival is expected to hold
_NO_TABLE = (0.0,) * 13


class _Table(NamedTuple):
    singles: int  # a bit for each colour
    wanted: int  # the colours that would make a set, or free a Set Maker
    row: tuple[float, ...]
    held: Holdings  # kept, so that its id stays its own


class TurnFeatures:
    """Counts the cards that one seat knows. `row` then gives the features of any turn's end."""

    def __init__(self, view: TraderView, starter: int) -> None:
        assert view.seat is not None
        game, unseen = view.game, view.unseen
        self.game, self.seat, self.partner = game, view.seat, view.partner
        self._bit, self._unit = game.colour_bits, game.average_worth
        self._loose = 0
        for card in unseen:
            self._loose |= self._bit[card.colour]
        self._rivals = view.rivals
        self._tables: dict[int, _Table] = {}
        self._held, self._coming = _expected_cards(view, unseen)
        self.vetoes = self._held[_VETO]  # to be expected in one rival's hand
        room = sum([max(0, HAND - view.hand_sizes[s]) for s in view.rivals]) / len(view.rivals)
        wait = (view.seat - starter) % game.players
        self._setting = [
            *[held + room * share for held, share in zip(self._held, self._coming, strict=True)],
            *[3 * share for share in self._coming],
            room / 3,
            min(view.deck_out_size, 40) / 20,
            view.deck_out_size <= room,
            wait == 0,
            wait / game.players,
            starter in view.rivals,
            log(len(view.rivals) / len(game.team(0))),
        ]

    @classmethod
    def between_turns(cls, view: TraderView) -> list[float]:
        """The features of a view at the start of a turn, before its cards are drawn."""
        return cls(view, view.turn).row(view.holdings, view.hand, view.partner_holds, view.elapsed)

    def row(
        self, tables: Tables, hand: Pile, passed: Pile, elapsed: float, vetoed: float = 0.0
    ) -> list[float]:
        """The features. `passed` is cards given to the partner; `vetoed` a rival's used Veto."""
        game, scores = self.game, self.game.scores(tables)
        rivals = self._rivals
        if len(rivals) > 1:
            rivals = tuple(sorted(rivals, key=scores.__getitem__, reverse=True))
        mine, first = self._table(tables[self.seat]), self._table(tables[rivals[0]])
        friend = None if self.partner is None else self._table(tables[self.partner])
        second = self._table(tables[rivals[1]]).row if rivals[1:] else _NO_TABLE
        exposed = sets = 0
        for rival in rivals:
            exposed |= self._table(tables[rival]).singles
            sets += len(tables[rival].sets)
        turns = (game.seconds - elapsed) / (_TURN * game.pace) if game.pace else 30.0
        row = [
            1 / (0.5 + min(turns, 30)) ** 0.5 * 4 if game.sets_to_win is None else 1.0,
            1.0,
            *self._race(scores[self.seat], [scores[rival] for rival in rivals], turns),
            *mine.row,
            *(friend.row if friend else _NO_TABLE),
            *first.row,
            *second,
            *self._hand(hand, mine, friend, exposed, sets),
            *self._gifts(passed, friend),
            *self._setting,
            min(turns, 30) / 15,
            *[max(0.0, 1 - abs(turns - near)) for near in (0, 1, 2, 3)],
        ]
        row[_EXPECTED + _VETO] *= 1 - vetoed
        return row

    def _race(self, ours: int, theirs: list[int], turns: float) -> list[float]:
        best, target = theirs[0], self.game.sets_to_win
        mean = sum(theirs) / len(theirs)
        if target is None:
            lead, scale = (ours - best) / self._unit, 4 * self._unit
            late = lead / (1 + turns)
            near = [max(-1.0, min(1.0, gap)) for gap in (lead, lead / 4, late)]
            return [lead / 3, (ours - mean) / scale, ours / scale / 6, *near, 0, 0, 0, 0]
        we, they = target - ours, target - best
        steps = [we <= 1, we <= 2, we <= 3, they <= 1, they <= 2, they <= 3]
        return [they - we, (target - mean) / 3, we / 3, theirs.count(best) / 2, *steps]

    def _table(self, held: Holdings) -> _Table:
        found = self._tables.get(id(held))
        if found is None:
            found = self._tables[id(held)] = self._table_features(held)
        return found

    def _table_features(self, held: Holdings) -> _Table:
        bit, unit = self._bit, self._unit
        singles = joined = dearest = 0
        for card in held.singles:
            singles |= bit[card.colour]
        for one, other in held.sets:
            dearest = max(dearest, one.value + other.value)
            if not other.colour:
                joined |= bit[one.colour]
        values, notes = [card.value for card in held.singles], [card.value for card in held.bank]
        cash = sum(notes) / unit
        row = (
            min(len(held.sets), 6) / 3,
            min(len(values), 6) / 3,
            bool(values),
            (singles & self._loose).bit_count() / 3,
            (joined & self._loose).bit_count(),
            joined.bit_count(),
            len(held.waiting),
            min(cash, 1),
            min(cash, 4) / 4,
            min(sum([note < unit for note in notes]), 4) / 4,
            sum(values) / unit / 4,
            max(values, default=0) / unit / 2,
            dearest / unit / 4,
        )
        return _Table(singles, singles | joined, row, held)

    def _hand(
        self, hand: Pile, mine: _Table, friend: _Table | None, exposed: int, sets: int
    ) -> list[float]:
        kinds, colours, pairs, money = [0] * len(KINDS), 0, 0, 0
        for card in hand:
            kinds[_PLACE[card.kind]] += 1
            if card.colour or card.kind == "cash":
                bit = self._bit[card.colour]
                pairs, colours, money = pairs | colours & bit, colours | bit, money + card.value
        matches, prey = (colours & mine.wanted).bit_count(), (exposed & mine.wanted).bit_count()
        takes = kinds[_RAID] + kinds[_SWAP] + kinds[_RPS] / 2
        seizes = min(kinds[_TAKEOVER], sets)
        return [
            *kinds,
            matches,
            pairs.bit_count(),
            (colours & exposed).bit_count(),
            min((colours & exposed).bit_count(), takes),
            (colours & self._loose).bit_count() / 2,
            (colours & friend.wanted).bit_count() if friend else 0,
            (exposed & friend.wanted).bit_count() if friend else 0,
            prey,
            min(prey, takes),
            seizes,
            min(3, matches + kinds[_WILD] + seizes + min(prey, takes) + pairs.bit_count() / 2),
            min(kinds[_VETO], 1),
            min(kinds[_RAID], exposed.bit_count()),
            money / self._unit / 3,
            max(0, HAND - len(hand)) / 3,
        ]

    def _gifts(self, passed: Pile, friend: _Table | None) -> Sequence[float]:
        if not (passed and friend):
            return 0, 0, 0, 0
        wanted = sum([bool(self._bit[card.colour] & friend.wanted) for card in passed])
        kinds = [card.kind for card in passed]
        strong = kinds.count("set maker") + kinds.count("takeover")
        return len(passed), wanted, strong, kinds.count("raid") + kinds.count("veto")


def _expected_cards(view: TraderView, unseen: Pile) -> tuple[list[float], list[float]]:
    """For each kind of card, how many a rival holds on average, and its share of next draws.

    An unseen card that missed the last reshuffle cannot be in Deck Out, so someone kept it.
    """
    shuffle = next((event for event in reversed(view.events) if event.kind == "shuffle"), None)
    dealt = {card.index for card in (shuffle.details[1] if shuffle else unseen)}
    pool = Counter([card.kind for card in unseen if card.index in dealt])
    kept = Counter([card.kind for card in unseen if card.index not in dealt])
    used, size = Counter([card.kind for card in view.deck_in]), max(1, pool.total())
    drawn, out = 1 - view.deck_out_size / size, min(1.0, view.deck_out_size / HAND)
    sizes = sum([view.hand_sizes[seat] for seat in view.rivals]) / len(view.rivals)
    share = sizes / max(1, len(unseen) - view.deck_out_size)
    held = [share * (kept[kind] + drawn * pool[kind]) for kind in KINDS]
    later = (1 - out) / max(1, len(view.deck_in))
    return held, [out * pool[kind] / size + later * used[kind] for kind in KINDS]
