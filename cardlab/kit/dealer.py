"""Runs a game's rules on a scratch table, and writes down what each seat saw."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Self

from cardlab.core.cards import Card, Cards, repeated
from cardlab.core.chance import shuffled
from cardlab.core.errors import CardlabError, quote
from cardlab.core.events import Event, row
from cardlab.core.state import Move
from cardlab.kit import narration
from cardlab.kit.history import OWN_COUNTS, OWN_MOVE, Flow, Layout, Masked, Secret, Turn
from cardlab.kit.layout import spots_of
from cardlab.kit.moves import parts, tidy
from cardlab.kit.pile import Pile
from cardlab.kit.rules import Outline, PileRules, Piles, Place
from cardlab.kit.tabletop import Tabletop

Run = tuple[Card, ...]  # cards in order
Route = tuple[Any, ...]  # whether everyone sees cards go, who else does, and the words for it


class Dealer:
    """Plays one turn at a time. It keeps nothing from one to the next, so it can be used again.

    After `play`, `piles` and `counts` are as the turn left them, and `secrets` has what only some
    seats saw.
    """

    def __init__(self, game: PileRules) -> None:
        self.game, self.outline = game, game._outline
        places, seats = self.outline.places, range(self.outline.players)
        self.piles: list[Run] = list(self.outline.boxed)
        self.counts = self.outline.opening_counts
        self.seed = self.shuffles = self.number = 0
        self.seat: int | None = None
        self.flows: list[Flow] = []
        self.events: list[Event] = []
        self.secrets: list[tuple[int, Secret]] = []
        self.table = Tabletop(game, self.piles, self)
        self._sights = [Tabletop(game, self.piles, viewer=seat) for seat in seats]
        self._private = [
            [at for at, place in enumerate(places) if place.shows(seat) > place.shows(None)]
            for seat in seats
        ]
        # A card that is taken by name is most often the mover's.
        self._likeliest = [
            sorted(range(len(places)), key=lambda at: (places[at].owner != seat, at == 0))
            for seat in seats
        ]
        self._idle = _idle(self.outline)[type(self)]
        self._routes: dict[tuple[Any, ...], Route] = {}

    @classmethod
    def hire(cls, game: PileRules) -> Self:
        """A dealer that nobody is using. Making one takes longer than many turns."""
        try:
            dealer: Self = _idle(game._outline)[cls].pop()
        except IndexError:
            return cls(game)
        return dealer

    def release(self) -> None:
        self._idle.append(self)

    def kind_of(self, place: Place) -> type[Pile]:
        return Pile

    def look(self, at: int, where: int | slice | None) -> None:
        """The rules are about to read these places of a Watched pile, or else to search it."""

    def whole(self, at: int) -> Run:
        """The cards of a pile that is about to be taken whole."""
        return self.piles[at]

    def moves(self, counts: tuple[Any, ...], seat: int, moves_made: int) -> tuple[Move, ...]:
        """The legal moves among `piles`. The rules see only what the seat does."""
        if self.outline.secret:
            counts = self.outline.seen(counts, seat)
        return tidy(self.game.moves(self._sights[seat]._set(counts, seat, moves_made)))

    def play(
        self, piles: Piles, counts: tuple[Any, ...], seat: int | None, moves_made: int, move: Move
    ) -> Turn:
        """Carry out a seat's move, or with no seat the deal."""
        self.piles[:] = piles
        self.seat, self.number = seat, 0 if seat is None else moves_made + 1
        self.flows, self.events, self.secrets = [], [], []
        flows, events = self.flows, self.events
        table = self.table._set(counts, seat, moves_made)
        if seat is None:
            self.mix(0)
            returned = self.game.start(table)
        else:
            returned = self.game.play(table, move)
            if not (flows and len(first := flows[0][2]) == 1 and first[0] is move):
                move = self._announce(piles, seat, move)
        if returned is not None:
            _check_silent("start" if seat is None else "play", returned, table)
        named = table.__dict__
        if outcome := named["_outcome"]:
            events.append(narration.ending(self.game, outcome))
        counts = self.counts = tuple(
            [(*named[name]._each,) if each else named[name] for name, each in named["_counters"]]
        )
        if self.outline.secret:
            counts = self.outline.seen(counts, None)
            for who in range(self.outline.players):
                if (own := self.outline.seen(self.counts, who)) != counts:
                    self.secrets.append((who, Secret(self.number, OWN_COUNTS, own)))
        to_move = None if outcome else named["next_seat"]
        return row(Turn, (seat, move, (*flows,), (*events,), counts, to_move, outcome))

    def take(self, cards: Run, target: int, under: bool) -> None:
        piles = self.piles
        if len(cards) == 1:
            card = cards[0]
            for at in self._likeliest[self.seat or 0]:
                if pile := piles[at]:
                    rest = [other for other in pile if other is not card]
                    if len(rest) < len(pile):
                        return self.shift(at, target, cards, (*rest,), under)
        wanted = {*cards}
        if len(wanted) < len(cards) and (twice := repeated(cards)):
            raise CardlabError(f"{twice.pretty} cannot be taken twice at once.")
        for at in self._likeliest[self.seat or 0] if cards else ():
            if cards[0] in piles[at] and wanted.issubset(piles[at]):
                rest = [card for card in piles[at] if card not in wanted]
                return self.shift(at, target, cards, (*rest,), under)
        sources = [at for at, pile in enumerate(piles) if not wanted.isdisjoint(pile)]
        if strays := wanted.difference(*[piles[at] for at in sources]):
            raise CardlabError(f"{min(strays).pretty} is not in this game's deck.")
        for at, held in [(at, {*piles[at]}) for at in sources]:
            leaving = (*[card for card in cards if card in held],)
            rest = [card for card in piles[at] if card not in wanted or card not in held]
            self.shift(at, target, leaving, (*rest,), under)
        if len(sources) > 1:  # they came a pile at a time, and must lie in the order given
            rest = [card for card in piles[target] if card not in wanted]
            self.shift(target, target, cards, (*rest,), under)
            self.events.pop()
        return None

    def draw(self, source: int, target: int, count: int) -> Run:
        pile = self.piles[source]
        if drawn := pile[: -count - 1 : -1]:
            self.shift(source, target, drawn, pile[: -len(drawn)], False)
        return drawn

    def show(self, cards: Run, seat: int | None) -> None:
        """To the history, cards that are shown are lifted from their pile, and then put back."""
        if strays := {*cards}.difference(*self.piles):
            raise CardlabError(f"{min(strays).pretty} is not in this game's deck.")
        for at, place in enumerate(self.outline.places):
            pile = self.piles[at]
            if shown := tuple([card for card in dict.fromkeys(cards) if card in pile]):
                public, owners = self._watchers(place)
                route = (
                    public or seat is None,
                    owners | {seat or 0},
                    *narration.showing(place, seat),
                )
                self.shift(at, at, shown, (*[x for x in pile if x not in shown],), False, route)
                if len(pile) > 1:
                    self.shift(at, at, pile, (), False)
                    self.events.pop()

    def shuffle(self, at: int) -> None:
        self.shuffles += 1
        self.mix(at)
        self.events.append(narration.shuffling(self.outline.places[at]))

    def mix(self, at: int) -> None:
        self.shift(at, at, self.order(at), (), False)
        self.events.pop()

    def order(self, at: int) -> Run:
        """How a pile falls when it is shuffled."""
        return (*shuffled(self.piles[at], self.seed, self.shuffles),)

    def shift(
        self, source: int, target: int, cards: Run, rest: Run, under: bool, route: Route = ()
    ) -> None:
        """Move cards, which leaves `rest` in the source. Every change to a pile comes this way."""
        piles, key = self.piles, (source, target, self.seat, under)
        piles[source] = rest
        piles[target] = cards + piles[target] if under else piles[target] + cards
        route = route or self._routes.get(key) or self._route(*key)
        public, owners, who, template, details = route
        if public:
            flow = source, target, cards, 0
        else:
            flow = source, target, (), len(cards)
            for owner in owners:
                self.secrets.append((owner, row(Secret, (self.number, len(self.flows), cards))))
        self.flows.append(row(Flow, flow))
        named = public and len(cards) <= narration.MOST_NAMED
        what = cards if named else narration.how_many(len(cards))
        self.events.append(row(Event, ("cards", who, template, (what, *details))))

    def _route(self, source: int, target: int, seat: int | None, under: bool) -> Route:
        ends = self.outline.places[source], self.outline.places[target]
        spots = spots_of(self.game)
        words = narration.wording(*ends, seat, bool(under), spots[source], spots[target])
        route = *self._watchers(*ends), *words
        self._routes[source, target, seat, under] = route
        return route

    def _watchers(self, *places: Place) -> tuple[bool, set[int]]:
        """Whether everyone sees into one of these places, and which seats do."""
        seats = {x for x in range(self.outline.players) if any(at.shows(x) for at in places)}
        return any(place.shows(None) for place in places), seats

    def set_out(self, layout: Layout) -> Turn:
        """In place of a deal, lay a shuffled deck out in piles. Each is seen only once it lies."""
        piles, places = self.piles, self.outline.places
        piles[:] = self.outline.boxed
        self.seat, self.number, self.flows, self.secrets = None, 0, [], []
        self.shift(0, 0, self.order(0), (), False, (*self._watchers(), None, "", ()))
        for at in reversed(range(len(places))):
            if size := layout.sizes[at]:
                route = *self._watchers(places[at]), None, "", ()
                self.shift(0, at, piles[0][-size:], piles[0][:-size], False, route)
        events = (Event("position", None, "The cards were set out."),)
        self.events = []
        return Turn(None, layout, tuple(self.flows), events, layout.counts, layout.seat, None)

    def private(self, piles: Sequence[Run], seat: int) -> set[Card]:
        """The cards that this seat sees, and an onlooker does not."""
        return {card for at in self._private[seat] for card in piles[at]}

    def _announce(self, before: Piles, seat: int, move: Move) -> Move:
        """Tell the move, unless the cards do. Returns it as the other seats saw it."""
        words: Sequence[Card | str | None] = parts(move)
        if words[0] in self.outline.sealed and len(words) > 1:
            self.secrets.append((seat, Secret(self.number, OWN_MOVE, move)))
            self.events.insert(0, narration.sealing(seat, words[0]))
            return Masked((words[0], None))
        named = [word for word in words if type(word) is not str]
        told = len(named) < len(words)
        if named:
            unshown = {*named}.difference(*[flow.cards for flow in self.flows])
            secret = unshown and unshown & self.private(before, seat)
            told = told or secret != unshown
            if secret:
                self.secrets.append((seat, Secret(self.number, OWN_MOVE, move)))
                move = words = Masked([None if word in secret else word for word in words])
        if told:
            self.events.insert(0, narration.choosing(seat, words))
        return move


@lru_cache(maxsize=32)
def _idle(outline: Outline) -> defaultdict[type, list[Any]]:
    return defaultdict(list)


def _check_silent(method: str, returned: object, table: Tabletop) -> None:
    # `return hand.draw(...)` and `return table` are harmless.
    if not (returned is table or isinstance(returned, Cards)):
        raise CardlabError(
            f"{method} returned {quote(returned)}, but it works only by changing the table. "
            "Set table.next_seat to choose who moves, and call table.end(...) to end the game."
        )
