"""The states and views of any game of piles."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import chain
from random import Random
from typing import Any

from cardlab.core.cards import Card
from cardlab.core.chance import drawn_seed
from cardlab.core.errors import CardlabError
from cardlab.core.events import Event, Log
from cardlab.core.state import Move, Outcome, State, View, built
from cardlab.core.words import renamed
from cardlab.kit.dealer import Dealer
from cardlab.kit.effort import count_moves
from cardlab.kit.history import Secret, Turn, as_seen, placed
from cardlab.kit.moves import find, parts
from cardlab.kit.rules import PileRules, Piles
from cardlab.kit.sampling.sampler import Sampler
from cardlab.kit.tabletop import Tabletop

LONGEST_GAME = 5_000
_BLANK: Any = (None,)


@dataclass(frozen=True, repr=False)
class PileView(View):
    """All that one seat has seen. Piles and counters go by their names, as on the rules' table."""

    game: PileRules
    seat: int | None
    to_move: int | None
    outcome: Outcome | None
    events: Log[Event] = field(compare=False)  # the turns hold them
    moves_made: int
    _piles: Piles  # with None for each card of a pile that is out of sight
    _counts: tuple[Any, ...]
    _turns: Log[Turn]
    _secrets: Log[Secret]
    _moves: tuple[Move, ...] = field(default=(), compare=False)

    def moves(self) -> list[Move]:
        return [*self._moves]

    def check(self, move: object) -> Move:
        for legal in self._moves:
            if legal is move:
                return legal
        if move in self._moves:
            return self._moves[self._moves.index(move)]
        found = find(move, self._moves)
        return super().check(move) if found is None else found

    def sample(self, rng: Random) -> "PileState":
        seed = drawn_seed(rng)
        count_moves(self.moves_made)  # for the replay
        world = _sampler(self).sample(seed)
        public = self.game, self.to_move, self.outcome, self.events, self.moves_made
        secrets = tuple(map(Log, world.secrets(self.game.players)))
        counts = world.frames[-1].counts or self._counts
        state = PileState(*public, world.piles, counts, self._turns, secrets, seed, 0)
        return with_moves(state)

    def sample_cost(self) -> float:
        return _sampler(self).cost

    @property
    def sealed(self) -> bool:
        return bool(self.game._outline.sealed)

    def picks(self, move: Move) -> tuple[str, ...]:
        in_sight = set(chain(*self._piles))
        return tuple(dict.fromkeys(str(part) for part in parts(move) if part in in_sight))

    def describe(self, move: Move, names: Sequence[str] | None = None) -> str:
        words = " ".join(part.pretty if isinstance(part, Card) else part for part in parts(move))
        return renamed(words, names) if names else words

    @property
    def _observed(self) -> list[Turn]:
        return as_seen(self._turns, self._secrets)

    @property
    def _sizes(self) -> tuple[int, ...]:
        return tuple(map(len, self._piles))

    @cached_property
    def _known(self) -> Piles:
        """Each pile that is in sight, or the cards that were seen to go into one that is not."""
        outline, known = self.game._outline, list(self._piles)
        masks = placed(outline, self._turns, self._secrets, self.seat)
        for at in outline.hidden[self.seat]:
            mask = masks[at]
            known[at] = (*[x for x in outline.deck if mask >> x.index & 1],) if mask else ()
        return tuple(known)

    @cached_property
    def _common_memory(self) -> int:
        """As bits, the cards that an onlooker can place."""
        return sum(placed(self.game._outline, self._turns, Log(), None))

    def _table(self) -> Tabletop:
        return _table_of(_Same(self))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._table(), name)

    def __dir__(self) -> list[str]:
        return [*{*super().__dir__(), *vars(self._table())}]


class _Same:
    """A key that stands for one view, and is quicker to compare than the view."""

    def __init__(self, view: PileView) -> None:
        self.view = view

    def __hash__(self) -> int:
        return id(self.view)

    def __eq__(self, other: Any) -> bool:
        return self.view is other.view


@lru_cache(maxsize=1)
def _table_of(key: _Same) -> Tabletop:
    view = key.view
    table = Tabletop(view.game, view._piles, viewer=view.seat)
    return table._set(view._counts, view.to_move, view.moves_made)


@lru_cache(maxsize=8)
def _sampler(view: PileView) -> Sampler:
    return Sampler(view.game, view.seat, view._observed)


@dataclass(frozen=True, repr=False)
class PileState(State):
    game: PileRules
    to_move: int | None
    outcome: Outcome | None
    events: Log[Event] = field(compare=False)
    moves_made: int
    piles: Piles
    counts: tuple[Any, ...]
    turns: Log[Turn]
    secrets: tuple[Log[Secret], ...]  # by seat
    seed: int
    shuffles: int
    mover: PileView | None = field(compare=False, default=None)

    def seen_by(self, seat: int | None) -> PileView:
        if seat == self.to_move and self.mover:
            return self.mover
        return _view(self.__dict__, seat, ())

    def cards(self) -> list[Card]:
        return list(chain(*self.piles))

    def resolve(self, move: Move, seconds: float | None) -> "PileState":
        count_moves(1)
        dealer = Dealer.hire(self.game)
        after = self.after(move, dealer)
        dealer.release()
        return after

    def after(self, move: Move, dealer: Dealer) -> "PileState":
        """The state after a move, or after the deal if nothing has happened yet."""
        seat, moves_made = self.to_move, self.moves_made
        dealer.seed, dealer.shuffles = self.seed, self.shuffles
        turn = dealer.play(self.piles, self.counts, seat, moves_made, move)
        _, _, _, events, _, to_move, outcome = turn
        if moves_made >= LONGEST_GAME and not outcome:
            raise CardlabError(
                f"A game of {self.game.title} has gone past {LONGEST_GAME:,} moves. Give it a "
                "limit: call table.end(...) once table.moves_made is large."
            )
        secrets = self.secrets
        for owner, secret in dealer.secrets:
            secrets = (*secrets[:owner], secrets[owner].then((secret,)), *secrets[owner + 1 :])
        fields: dict[str, Any] = {
            "game": self.game,
            "to_move": to_move,
            "outcome": outcome,
            "events": self.events.then(events),
            "moves_made": dealer.number,
            "piles": (*dealer.piles,),
            "counts": dealer.counts,
            "turns": self.turns.then((turn,)),
            "secrets": secrets,
            "seed": self.seed,
            "shuffles": dealer.shuffles,
        }
        if to_move is not None:
            fields["mover"] = _movers_view(fields, dealer)
        return built(type(self), fields)


def boxed(game: PileRules, seed: int) -> PileState:
    """The state before the deal."""
    outline = game._outline
    laid = outline.boxed, outline.opening_counts, Log[Turn](), (Log[Secret](),) * outline.players
    return PileState(game, None, None, Log(), 0, *laid, seed, 0)


def opening(game: PileRules, seed: int) -> PileState:
    return boxed(game, seed).resolve(None, None)


def with_moves(state: PileState) -> PileState:
    """Give a state that was made by hand its list of moves."""
    if state.to_move is not None:
        dealer = Dealer.hire(state.game)
        dealer.piles[:] = state.piles
        vars(state)["mover"] = _movers_view(vars(state), dealer)
        dealer.release()
    return state


def _movers_view(state: dict[str, Any], dealer: Dealer) -> PileView:
    seat = state["to_move"]
    if moves := dealer.moves(state["counts"], seat, state["moves_made"]):
        return _view(state, seat, moves)
    raise CardlabError(
        f"Seat {seat} has no move, yet {dealer.game.title} has not ended. Call "
        'table.end(...) when the game is over, or list a move such as "pass".'
    )


def _view(state: dict[str, Any], seat: int | None, moves: tuple[Move, ...]) -> PileView:
    game, piles, counts = state["game"], [*state["piles"]], state["counts"]
    outline = game._outline
    for at in outline.hidden[seat]:
        piles[at] = _BLANK * len(piles[at])
    fields = {
        "game": game,
        "seat": seat,
        "to_move": state["to_move"],
        "outcome": state["outcome"],
        "events": state["events"],
        "moves_made": state["moves_made"],
        "_piles": (*piles,),
        "_counts": outline.seen(counts, seat) if outline.secret else counts,
        "_turns": state["turns"],
        "_secrets": Log() if seat is None else state["secrets"][seat],
        "_moves": moves,
    }
    return built(PileView, fields)
