"""Playing games and noting how they end. Workers run this, so it needs no pandas."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from cardlab.core.errors import CardlabError
from cardlab.core.game import Game
from cardlab.core.state import Outcome, State
from cardlab.core.turn import bot_move
from cardlab.core.work import Work
from cardlab.experiments.faults import BotError, Fault, raised, refused
from cardlab.experiments.global_random import global_seed, seed_globals
from cardlab.experiments.schedules import Chunk, Matchup

MAX_DECISIONS = 100_000
COLUMNS: dict[str, Any] = {
    "number": np.int64,
    "table": np.int64,
    "seed": np.uint64,
    "seat": np.int64,
    "won": bool,
    "score": float,
    "payoff": float,
    "reason": object,
    "decisions": np.int64,
}
KINDS = {**COLUMNS, "error": object, "moves": object, "cards": object}
Block = dict[str, Any]  # an array for each column
Watcher = Callable[[Sequence[State]], dict[str, Any]]  # more columns, from a game's states


class Tally:
    """Finished games, a row per seat. Rows are packed into arrays as they pile up."""

    def __init__(self) -> None:
        self._kept: tuple[list[Block], list[dict[str, Any]]] = ([], [])
        self.games = 0

    def note(self, ended: Outcome, by_seat: Sequence[dict[str, Any]] = (), **game: Any) -> None:
        rows = [
            dict(game, seat=seat, won=seat in ended.winners, reason=ended.reason, score=s, payoff=p)
            for seat, (s, p) in enumerate(zip(ended.scores, ended.payoffs, strict=True))
        ]
        for row, more in zip(rows, by_seat, strict=False):
            row.update(more)
        self._kept[1].extend(rows)
        self.games += 1

    def add(self, block: Block) -> None:
        self._kept[0].append(block)
        self.games += int(np.count_nonzero(block["seat"] == 0))

    def blocks(self) -> list[Block]:
        blocks, rows = self._kept
        if rows:
            block = {name: np.array([r[name] for r in rows], KINDS.get(name)) for name in rows[0]}
            # One assignment, so that an interrupt neither loses a row nor keeps it twice.
            self._kept = ([*blocks, block], [])
        return self._kept[0]

    def in_order(self) -> Block:
        """All the rows as one block, in the schedule's order."""
        blocks = self.blocks() or [{name: np.empty(0, kind) for name, kind in COLUMNS.items()}]
        order = np.argsort(np.concatenate([block["number"] for block in blocks]), kind="stable")
        names = {**COLUMNS, **blocks[0]}
        return {name: np.concatenate([block[name] for block in blocks])[order] for name in names}


class TaskResult(NamedTuple):
    """The rows that a task has played, the time that it took, and any error that ended it."""

    blocks: list[Block]
    seconds: float
    error: BaseException | None = None
    setup: float = 0.0  # more seconds, spent before play could begin


class GlobalRandom:
    """A private state for `random` and `numpy.random`, so that bots leave the caller's alone."""

    def __init__(self) -> None:
        self._other = random.getstate(), np.random.get_state()

    def _swap(self) -> None:
        (plain, numpy), self._other = self._other, (random.getstate(), np.random.get_state())
        random.setstate(plain)
        np.random.set_state(numpy)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        self._swap()
        try:
            yield
        finally:
            self._swap()


def endless(game: Game, seed: int) -> CardlabError:
    return CardlabError(f"Deal {seed} of {game.title} has not ended in {MAX_DECISIONS:,} moves.")


def states(matchup: Matchup, seed: int) -> Iterator[Any]:
    """Each state of one game, just as `Match.play_out` would reach it."""
    game = matchup.game
    bots = [game.bot(bot) for bot in matchup.bots]
    if not all(isinstance(bot, str) for bot in matchup.bots):
        seed_globals(global_seed(seed))

    def blame(fault: Fault) -> BotError:
        return BotError(fault, matchup.names[seat], seed, decision, repr(state.seen_by(seat)))

    state = game.deal(seed)
    for decision in range(MAX_DECISIONS):
        yield state
        if (seat := state.to_move) is None:
            return
        try:
            move = bot_move(bots[seat], state)
        except (Exception, SystemExit) as error:
            raise blame(raised(error)) from error
        try:
            state = state.play(move)
        except Exception as error:
            if not _is_legal(state.seen_by(seat), move):
                raise blame(refused(bots[seat], move, error)) from None
            when = f"The rules failed on deal {seed}, at move {decision + 1}: {move}"
            if isinstance(error, CardlabError):  # which is shown with no traceback
                raise CardlabError(f"{when}\n{error}\nSee {raised(error).where}.") from error
            error.add_note(when)
            raise
    raise endless(game, seed)


def _is_legal(view: Any, move: object) -> bool:
    try:
        view.check(move)
    except Exception:
        return False
    return True


def play(chunks: Iterable[Chunk], tally: Tally, watcher: Watcher | None) -> Iterator[None]:
    """Play the games into `tally`, yielding after each decision."""
    for chunk in chunks:
        if watcher is None and (block := _batched(chunk)):
            tally.add(block)
            yield
            continue
        table, matchup, seeds, numbers = chunk
        for number, seed in zip(numbers, seeds, strict=True):
            line = []
            for state in states(matchup, seed):
                line.append(state)
                if state.to_move is not None:
                    yield
            game = {"number": number, "table": table, "seed": seed, "decisions": len(line) - 1}
            tally.note(state.outcome, (), **game, **(watcher(line) if watcher else {}))
            yield


def _batched(chunk: Chunk) -> Block | None:
    """The rows from the game's vectorised `batch`, or None if it has none for this bot."""
    table, matchup, seeds, numbers = chunk
    game = matchup.game
    found = game.batch(game.bot(matchup.bots[0]), seeds) if game.players == 1 else None
    if found is None:
        return None
    # Rows share their few reasons, instead of holding a string each.
    reasons, which = np.unique(np.asarray(found["reason"], str), return_inverse=True)
    block = {
        **found,
        "reason": reasons.astype(object)[which],
        "number": np.arange(numbers.start, numbers.stop, numbers.step),
        "table": np.full(len(seeds), table),
        "seed": seeds,
        "seat": np.zeros(len(seeds)),
    }
    return {name: np.asarray(block[name], kind) for name, kind in COLUMNS.items()}


def play_task(chunks: Sequence[Chunk], watcher: Watcher | None = None) -> TaskResult:
    """Play games to their end. A bot's error is returned, so that the earliest can be raised."""
    tally, began = Tally(), perf_counter()
    try:
        with GlobalRandom().in_use():
            Work(play(chunks, tally, watcher)).advance()
    except BotError as error:
        return TaskResult([], 0, error)
    return TaskResult(tally.blocks(), perf_counter() - began)
