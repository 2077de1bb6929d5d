"""The process in which a tournament's bots play, so that one can hang or exit and harm no other.

It reads pickled orders, and reports each move before the next is thought about.
"""

import os
import pickle
import signal
import threading
import traceback
from collections.abc import Iterator
from queue import SimpleQueue
from typing import IO, Any

from cardlab.core.errors import CardlabError
from cardlab.core.game import Game
from cardlab.experiments.faults import BotError, raised
from cardlab.experiments.playing import seed_globals, states
from cardlab.experiments.schedules import Matchup, Player
from cardlab.experiments.tournaments.botfiles import BotFile

Report = tuple[str, Any]


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    inbox, outbox = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Bots may print and call input() as they please.
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    orders: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=(inbox, orders), daemon=True).start()
    arena = _Arena()
    while True:
        order, *details = orders.get()
        try:
            for report in getattr(arena, order)(*details):
                pickle.dump(report, outbox)
                outbox.flush()
        except Exception:
            pickle.dump(("broken", traceback.format_exc()), outbox)
            outbox.flush()


def _listen(inbox: IO[bytes], orders: SimpleQueue[Any]) -> None:
    """When the referee has gone, end the process, even in the middle of an endless move."""
    try:
        while True:
            orders.put(pickle.load(inbox))
    finally:
        os._exit(0)


class _Arena:
    game: Game

    def __init__(self) -> None:
        self.bots: dict[str, Player] = {}

    def open(self, game: bytes) -> Iterator[Report]:
        self.game = pickle.loads(game)
        yield "ready", None

    def load(self, name: str, entry: str | bytes | BotFile) -> Iterator[Report]:
        seed_globals(0)
        try:
            if isinstance(entry, BotFile):
                self.bots[name] = entry.load()
            else:
                self.bots[name] = entry if isinstance(entry, str) else pickle.loads(entry)
        except CardlabError as error:
            yield "fault", str(error)
        except BaseException as error:
            yield "fault", f"could not be loaded. It {raised(error)}"
        else:
            yield "ready", None

    def play(self, names: tuple[str, ...], seed: int) -> Iterator[Report]:
        matchup = Matchup(self.game, "", tuple(self.bots[name] for name in names), names)
        try:
            for state in states(matchup, seed):
                last = next(reversed(state.steps), None)
                yield "turn", (state.to_move, str(last.move) if last else None)
        except BotError as error:
            yield "fault", str(error.fault)
        except (KeyboardInterrupt, GeneratorExit) as error:
            yield "fault", str(raised(error))
        else:
            yield "over", state.outcome
