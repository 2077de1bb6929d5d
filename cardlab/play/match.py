"""A game in progress, with its past and its branches."""

from collections.abc import Callable, Generator, Sequence
from pathlib import Path
from typing import Any, Self

from cardlab.core.errors import CardlabError, quote
from cardlab.core.files import FilePath, read_up_to, write_whole
from cardlab.core.game import Bot, Game
from cardlab.core.state import State, Step
from cardlab.core.turn import bot_move
from cardlab.core.words import seat_names
from cardlab.core.work import at_once
from cardlab.play import record


class Match:
    """A game that remembers: `Match(game, seed=7)`, or `Match(state)` to go on from a state.

    A move made after an undo starts a new line. `branch` keeps the old line as well.
    """

    def __init__(self, game: Game | State, seed: int | None = None) -> None:
        if isinstance(game, State):
            if seed is not None:
                raise CardlabError("A state has been dealt already, so it takes no seed.")
            self._line = _states_up_to(game)
        else:
            self._line = [check_game(game).deal(seed)]
        self._at = len(self._line) - 1
        self._watchers: list[Callable[[], None]] = []

    @property
    def state(self) -> Any:
        return self._line[self._at]

    @property
    def game(self) -> Game:
        return self._line[0].game

    @property
    def seed(self) -> int | None:
        start = self._line[0].start
        return start.seed if start else None

    @property
    def states(self) -> list[Any]:
        """Every state from the first to the present one."""
        return self._line[: self._at + 1]

    @property
    def steps(self) -> list[Step]:
        """The moves made, each with its seat and time. Step i leads from state i."""
        return list(self.state.steps)[len(self._line[0].steps) :]

    @property
    def moves(self) -> list[Any]:
        return [step.move for step in self.steps]

    @property
    def line(self) -> list[Any]:
        """`states`, and after them those that `redo` would bring back."""
        return list(self._line)

    @property
    def at(self) -> int:
        """How many moves have been made."""
        return self._at

    def play(self, move: object, seconds: float | None = None) -> Any:
        """Make a move, and return the new state."""
        after = self._line[self._at].play(move, seconds)
        self._line[self._at + 1 :] = [after]
        return self.go_to(self._at + 1)

    def play_bot(self, bot: str | Bot | None = None) -> Any:
        """Let a bot make the next move, just as it would in a simulation of this deal."""
        state = self.state
        if state.to_move is None:
            raise CardlabError("The game is over, so there is no move to make.")
        chosen = by_seat(self.game, bot)[state.to_move]
        return self.play(bot_move(chosen, state, since=len(self._line[0].steps)))

    def play_out(self, bots: str | Bot | Sequence[str | Bot] | None = None) -> Any:
        """Let one bot, or one for each seat, finish the game."""
        seated = by_seat(self.game, bots)
        while self.state.to_move is not None:
            self.play_bot(seated[self.state.to_move])
        return self.state

    def undo(self) -> Any:
        if self._at == 0:
            raise CardlabError("There is no move to undo.")
        return self.go_to(self._at - 1)

    def redo(self) -> Any:
        if self._at + 1 == len(self._line):
            raise CardlabError("There is no move to redo.")
        return self.go_to(self._at + 1)

    def go_to(self, moves: int) -> Any:
        """Undo or redo until so many moves have been made."""
        if moves not in range(len(self._line)):
            last = len(self._line) - 1
            raise CardlabError(f"This match has moves 0 to {last}, so {quote(moves)} is not one.")
        self._at = int(moves)
        for watcher in list(self._watchers):
            watcher()
        return self.state

    def branch(self, at: int | None = None) -> Self:
        """A separate match from this point, or from the point after `at` moves."""
        other = self._of(self._line, self._at)
        other.go_to(self._at if at is None else at)
        return other

    def follow(self, other: "Match") -> Any:
        """Take up a branch: its line and its place in it become this match's."""
        if not isinstance(other, Match) or other._line[0] != self._line[0]:
            raise CardlabError("That match is not a branch of this one.")
        self._line = list(other._line)
        return self.go_to(other._at)

    def watch(self, watcher: Callable[[], None]) -> Callable[[], None]:
        """Call `watcher` after each change. Returns the function that stops this."""
        self._watchers.append(watcher)
        return lambda: self._watchers.remove(watcher)

    def narrate(self, names: Sequence[str] | None = None) -> list[str]:
        """What has happened so far, a sentence per event."""
        players = self.game.players
        names = names or seat_names(players, you=0 if players == 1 else None)
        return [event.tell(names) for event in self.state.events]

    def to_json(self) -> str:
        return record.dumps(record.to_record(self.state))

    @classmethod
    def from_json(cls, data: str | bytes, game: type[Game] | None = None) -> Self:
        """Open a saved game. Give `game`, the class, for a game of your own."""
        return cls.from_record(record.loads(data), game)

    @classmethod
    def from_record(cls, saved: object, game: type[Game] | None = None) -> Self:
        return at_once(cls._reading(saved, game))

    @classmethod
    def _reading(cls, saved: object, game: type[Game] | None) -> Generator[None, None, Self]:
        states = yield from record.replaying(saved, game)
        return cls._of(states, len(states) - 1)

    def save(self, path: FilePath) -> Path:
        """Save the game up to the present move. A failed save leaves the old file whole."""
        return write_whole(path, self.to_json().encode())

    @classmethod
    def load(cls, path: FilePath, game: type[Game] | None = None) -> Self:
        return cls.from_json(read_up_to(path, record.MAX_BYTES), game)

    @classmethod
    def _of(cls, line: list[State], at: int) -> Self:
        match = cls(line[0])
        match._line, match._at = list(line), at
        return match

    def __getstate__(self) -> dict[str, Any]:
        """A copy is at no table. It goes as its moves, since each state would bring its past."""
        first, last = self._line[0], self._line[-1]
        steps = last.steps[len(first.steps) :]
        return {**vars(self), "_line": [first], "_watchers": [], "steps": steps}

    def __setstate__(self, parts: dict[str, Any]) -> None:
        vars(self).update(parts)
        for _, move, seconds in vars(self).pop("steps", ()):
            self._line.append(self._line[-1].play(move, seconds))

    def __repr__(self) -> str:
        return repr(self.state)

    def _repr_svg_(self) -> str:
        return self._line[self._at]._repr_svg_()


def check_game(game: object) -> Game:
    if isinstance(game, Game):
        return game
    if isinstance(game, type) and issubclass(game, Game):
        raise CardlabError(f"Write {game.__name__}() with brackets: a game, not its class.")
    if hasattr(game, "iloc"):
        raise CardlabError(
            "To watch a row of results, use cardlab.experiments.replay(results, row)."
        )
    raise CardlabError(f"{quote(game)} is not a game. Make one first, as in cardlab.Merchant().")


def default_bot(game: Game) -> str:
    return "simple" if "simple" in game.bots else "random"


def by_seat(game: Game, bots: str | Bot | Sequence[str | Bot] | None) -> list[Bot]:
    """A bot for each seat, from one for all or a list by seat. None is the game's usual bot."""
    bots = default_bot(game) if bots is None else bots
    if isinstance(bots, str) or not isinstance(bots, Sequence):
        return [game.bot(bots)] * game.players
    if len(bots) != game.players:
        raise CardlabError(f"Give one bot for all, or {game.players} by seat, not {len(bots)}.")
    return [game.bot(bot) for bot in bots]


def _states_up_to(state: State) -> list[State]:
    if state.start is None or not state.steps:
        return [state]
    seed, position = state.start
    states = [record.opening(state.game, seed, None if position is None else dict(position))]
    for _, move, seconds in state.steps:
        states.append(states[-1].play(move, seconds))
    return states
