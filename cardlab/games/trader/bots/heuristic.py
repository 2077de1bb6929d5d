"""The expert's heuristic: a position's value, as a sum of hand-tuned terms."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from typing import ClassVar

from cardlab.games.trader.cards import HAND, Holdings, Pile, TraderCard, worth
from cardlab.games.trader.rules import TraderView


class Heuristic(ABC):
    """Values the positions that one decision could lead to, for the seat that makes it."""

    held: ClassVar[dict[str, float]]  # what a card of each kind is worth while it stays in hand
    fresh: float  # what a card yet to be drawn is worth

    def __init__(self, view: TraderView) -> None:
        assert view.seat is not None
        self.game, self.seat, self.partner = view.game, view.seat, view.partner
        self._tables: dict[int, tuple[float, Holdings]] = {}

    def value(self, holdings: Sequence[Holdings], hand: Pile) -> float:
        tables = [self._table(held) for held in holdings]
        ours = sum([tables[seat] for seat in self.game.team(self.seat)])
        room = self.fresh * max(0, HAND - len(hand))
        return ours - self.threat(holdings, tables) + self.hand(hand, holdings) + room

    def _table(self, held: Holdings) -> float:
        if id(held) not in self._tables:
            self._tables[id(held)] = self.table(held), held  # kept, so that its id stays its own
        return self._tables[id(held)][0]

    def gift(self, card: TraderCard, holdings: Sequence[Holdings]) -> float:
        """What passing a card gains the partner, who would otherwise draw a fresh one."""
        return 0.0

    @abstractmethod
    def table(self, held: Holdings) -> float: ...

    @abstractmethod
    def hand(self, hand: Pile, holdings: Sequence[Holdings]) -> float: ...

    @abstractmethod
    def threat(self, holdings: Sequence[Holdings], tables: list[float]) -> float: ...


class SetHeuristic(Heuristic):
    """The heuristic for Strategic and Partner Trader. Its unit is one set."""

    held: ClassVar = {
        "certificate": 0.12,
        "set maker": 0.7,
        "cash": 0.0,
        "rps": 0.15,
        "raid": 0.4,
        "swap": 0.22,
        "fee": 0.08,
        "dividend": 0.05,
        "tip": 0.2,
        "takeover": 1.6,
        "veto": 0.3,
    }
    fresh = 0.22
    single = 0.2  # on the table, while it can still be paired
    match = 0.7  # a certificate in hand that a single is waiting for
    cushion = 0.025  # a dollar in the bank, which keeps a fee from taking certificates
    close = 0.5  # how much more a rival counts when one set short of the target

    def __init__(self, view: TraderView) -> None:
        super().__init__(view)
        loose = [*view.unseen, *view.hand, *view.partner_holds]
        loose += [single for held in view.holdings for single in held.singles]
        self.loose = Counter(card.colour for card in loose)
        self.target = self.game.sets_to_win or 0
        self.teams = [
            self.game.team(seat) for seat in view.rivals if seat == self.game.team(seat)[0]
        ]

    def table(self, held: Holdings) -> float:
        lone = [*held.singles, *[first for first, second in held.sets if not second.colour]]
        live = sum([min(1.0, 0.3 + 0.35 * (self.loose[card.colour] - 1)) for card in lone])
        cushion = self.cushion * min(held.cash, 5)
        return len(held.sets) + 0.8 * len(held.waiting) + self.single * live + cushion

    def hand(self, hand: Pile, holdings: Sequence[Holdings]) -> float:
        mine, total, seen = holdings[self.seat], 0.0, set[str]()
        wanted = _wanted(mine)
        passable = set() if self.partner is None else _wanted(holdings[self.partner])
        for card in hand:
            if card.colour in wanted:
                wanted.remove(card.colour)
                total += self.match
            elif card.code in seen:
                total += 0.5 if card.colour else 0.7 * self.held[card.kind]
                seen.remove(card.code)
            else:
                total += 0.45 if card.colour in passable else self.held[card.kind]
                seen.add(card.code)
        return total

    def gift(self, card: TraderCard, holdings: Sequence[Holdings]) -> float:
        theirs = holdings[self.partner or 0]
        return (0.85 if card.colour in _wanted(theirs) else 0.8 * self.held[card.kind]) - self.fresh

    def threat(self, holdings: Sequence[Holdings], tables: list[float]) -> float:
        scores, total = self.game.scores(holdings), 0.0
        if scores[self.seat] >= self.target:
            return -10.0
        for team in self.teams:
            short = self.target - scores[team[0]]
            weight = 1 + self.close * (short == 1) + 10 * (short < 1)
            total += weight * sum([tables[seat] for seat in team])
        return 0.8 * total / len(self.teams)


def _wanted(held: Holdings) -> set[str]:
    """The colours of which one more certificate would make a set, or free a Set Maker."""
    joined = {first.colour for first, second in held.sets if not second.colour}
    return joined | {single.colour for single in held.singles}


class WealthHeuristic(Heuristic):
    """The heuristic for Wealth Trader. Its unit is an average card's value, to suit any deck."""

    held: ClassVar = {
        "certificate": 0.0,
        "set maker": 0.25,
        "cash": 0.0,
        "rps": 0.2,
        "raid": 1.0,
        "swap": 0.35,
        "fee": 0.9,
        "dividend": 0.3,
        "tip": 0.2,
        "takeover": 3.0,
        "veto": 2.2,
    }
    draw = 0.8
    exposed = 0.4  # the part of a single's value that a Raid may take
    unplayed = 0.45  # the part of its value that money keeps while it is in hand
    change = 0.08  # a small note, which helps to pay a fee exactly

    def __init__(self, view: TraderView) -> None:
        super().__init__(view)
        self.unit = self.game.average_worth
        self.rivals = view.rivals
        self.future = float(_another_turn(view))  # a hand is no use after the last turn
        self.fresh = self.draw * self.future

    def table(self, held: Holdings) -> float:
        small = sum([0 < card.value < self.unit for card in held.bank])
        safe = held.wealth - self.exposed * worth(held.singles)
        return safe / self.unit + self.change * min(small, 4) + 0.25 * len(held.waiting)

    def hand(self, hand: Pile, holdings: Sequence[Holdings]) -> float:
        money = worth(card for card in hand if card.kind in ("cash", "certificate"))
        later = sum([self.held[card.kind] for card in hand if card.kind != "veto"])
        vetoes = sum([card.kind == "veto" for card in hand])
        guard = self.held["veto"] * (0.4 + 0.6 * self.future) * vetoes**0.7
        return float(guard + self.future * (later + self.unplayed * money / self.unit))

    def threat(self, holdings: Sequence[Holdings], tables: list[float]) -> float:
        theirs = [tables[seat] for seat in self.rivals]
        return 0.5 * (max(theirs) + sum(theirs) / len(theirs))


def _another_turn(view: TraderView) -> bool:
    """Whether the viewer can expect a turn after this one."""
    turns = (view.round - 1) * view.game.players + view.turn
    ahead = ((view.seat or 0) - view.turn) % view.game.players or view.game.players
    return view.elapsed * (turns + ahead) <= view.game.seconds * max(turns, 1)
