"""The table that a game's rules are handed."""

from collections.abc import Iterable, Sequence
from math import isfinite
from numbers import Real
from typing import TYPE_CHECKING, Any, NoReturn

from cardlab.core.cards import Card
from cardlab.core.errors import CardlabError, quote, unknown
from cardlab.core.events import Event
from cardlab.core.state import Outcome, check_seat
from cardlab.kit.cards import read
from cardlab.kit.pile import BySeat, Covered, Misuse, Pile, PileRow, cannot_set
from cardlab.kit.rules import PileRules, plain

if TYPE_CHECKING:
    from cardlab.kit.dealer import Dealer


class Tabletop:
    """Every pile and counter, by its name. It is a scratch copy, so old states never change.

    With a dealer, the rules see and change everything. Without one, it is as `viewer` sees it.
    """

    seat: int  # whose move it is
    next_seat: int  # who moves next: the seat after, unless the rules set it
    seats: range
    moves_made: int

    _game: PileRules
    _dealer: "Dealer | None"
    _outcome: Outcome | None
    _counters: tuple[tuple[str, bool], ...]

    def __init__(
        self,
        game: PileRules,
        piles: Sequence[tuple[Card, ...]],
        dealer: "Dealer | None" = None,
        viewer: int | None = None,
    ) -> None:
        named, outline = vars(self), game._outline
        for at, place in enumerate(outline.places):
            kind = dealer.kind_of(place) if dealer else Pile if place.shows(viewer) else Covered
            pile = kind(outline, piles, at, dealer)
            if place.owner is None:
                named[place.name] = pile
            else:
                named.setdefault(place.name, BySeat(place.name, []))._each.append(pile)
        for name, row in outline.rows.items():
            named[name] = PileRow([named.pop(outline.places[at].name) for at in row])
        named |= {name: BySeat(name, [], dealer is not None) for name in game.seat_counters}
        named |= {"_game": game, "_dealer": dealer, "_counters": outline.counters}
        named["seats"] = range(outline.players)

    def _set(self, counts: tuple[Any, ...], seat: int | None, moves_made: int) -> "Tabletop":
        """Make the table ready for a turn, or for the deal if there is no seat."""
        named = self.__dict__
        for (name, each), count in zip(named["_counters"], counts):  # noqa: B905  # it is slow
            if each:
                named[name]._each = [*count]
            else:
                named[name] = count
        named["seat"], named["moves_made"], named["_outcome"] = seat or 0, moves_made, None
        named["next_seat"] = 0 if seat is None else (seat + 1) % len(named["seats"])
        return self

    def say(self, text: str, seat: int | None = None) -> None:
        """Add a sentence to the log, for all to read. With a `seat`, its name begins it."""
        who = None if seat is None else check_seat(seat, len(self.seats))
        event = Event("say", who, "{0}" if who is None else "{who} {0}", (str(text),))
        self._changer("say").events.append(event)

    def show_cards(self, cards: object, to: int | None = None) -> None:
        """Let one seat, or else everyone, see a card, several or a pile. They do not move."""
        seat = None if to is None else check_seat(to, len(self.seats))
        self._changer("show_cards").show((*read(cards, self._game._outline.own),), seat)

    def end(
        self,
        scores: Iterable[float] | float | None = None,
        winners: Iterable[int] | None = None,
        reason: str = "finished",
    ) -> None:
        """End the game, with a score for each seat, the seats that won, or both."""
        self._changer("end")
        game, players = self._game, len(self.seats)
        by_win, sign = game.measure.is_chance, 1 if game.measure.higher_is_better else -1
        if scores is None and (winners is None or not by_win):
            raise CardlabError("Give table.end a score for each seat, as in scores=[3, 2].")
        if winners is None and players == 1 and by_win:
            raise CardlabError("Say whether a solitaire was won: winners=[0] or winners=[].")
        if game.cooperative:
            if winners is None and by_win:
                raise CardlabError("Say whether the table won: winners=table.seats or winners=[].")
            scores = [scores] * players if isinstance(scores, int | float) else scores
            winners = self.seats if isinstance(winners, Iterable) and [*winners] else winners or ()
        points = None if scores is None else _scores(scores, players)
        if winners is None and points:
            best = max(sign * score for score in points)
            winners = [s for s in self.seats if players > 1 and sign * points[s] == best]
        if not isinstance(winners, Iterable):
            raise CardlabError(f"winners is a list of seats, such as [0], not {quote(winners)}.")
        won = tuple(sorted({check_seat(seat, players) for seat in winners}))
        points = points or tuple(int(seat in won) for seat in self.seats)
        shares = [(seat in won) / (len(won) or 1) for seat in self.seats]
        payoffs = shares if by_win else [sign * float(score) for score in points]
        vars(self)["_outcome"] = Outcome(won, str(reason), points, tuple(payoffs))

    def _changer(self, what: str) -> "Dealer":
        if self._dealer is None:
            raise CardlabError(f"table.{what} belongs in a game's start and play methods.")
        return self._dealer

    def __setattr__(self, name: str, value: Any) -> None:
        named = self.__dict__
        if name not in named:
            self.__getattr__(name)
        game, changes = named["_game"], named["_dealer"] is not None
        if changes and name in game.counters:
            value = plain(name, value)
        elif changes and name == "next_seat":
            value = check_seat(value, len(self.seats))
        elif changes and name in game.seat_counters:
            if not isinstance(value, list | tuple) or len(value) != len(self.seats):
                named[name]._refuse()
            value = BySeat(name, [plain(name, one) for one in value], writable=True)
        else:
            raise Misuse(cannot_set(name))
        named[name] = value

    def __getattr__(self, name: str) -> NoReturn:
        known = [known for known in vars(self) if not known.startswith("_")]
        raise Misuse(str(unknown("pile or counter", name, known)))


def _scores(scores: Any, players: int) -> tuple[float, ...]:
    ordered = isinstance(scores, Iterable) and not isinstance(scores, dict | set)
    given = tuple(scores) if ordered else None
    if given and len(given) == players and all(isinstance(s, Real) and isfinite(s) for s in given):
        return given
    raise CardlabError(
        f"scores is a list with a number for each seat, {players} in all, "
        f"not {quote(scores if given is None else list(given))}."
    )
