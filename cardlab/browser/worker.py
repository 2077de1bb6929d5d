"""The program that Pyodide runs. A page posts it requests, and it posts back news of each.

The last news of a request has `done`. A table's request has none: its news are the table's parts.
"""

import json
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from io import StringIO
from pathlib import Path
from typing import Any

import msgspec

from cardlab import catalogue
from cardlab.browser import exercises, scripts, tables
from cardlab.browser.fields import seen_at
from cardlab.browser.kept import Kept, Row
from cardlab.browser.scripts import Mistake, Printer, mistake
from cardlab.core.chance import read_seed
from cardlab.core.errors import CardlabError
from cardlab.core.game import Bot, Game
from cardlab.core.slices import in_slices
from cardlab.core.work import Stop
from cardlab.play.match import Match
from cardlab.tables.dealing import playable_seed
from cardlab.tables.messages import decode
from cardlab.tables.table import Table
from cardlab.tournaments.finding import NoBot, bot_among


class Request(msgspec.Struct, frozen=True, tag_field="do", tag=str.lower):
    id: int


class Play(Request, frozen=True):
    """Open an exported site's table, on the games that this browser has kept."""

    rows: list[Row]
    format: int | None = None


class Rows(Request, frozen=True):
    """Another tab has written these."""

    rows: list[Row]


class Click(Request, frozen=True):
    """A message for the table that request `id` opened."""

    message: Any


class Check(Request, frozen=True):
    cells: list[exercises.Cell]
    code: str
    check: str


class Look(Request, frozen=True):
    game: str
    deal: str
    at: int


class Simulate(Request, frozen=True):
    game: str
    code: str
    rivals: list[str]
    games: int
    deals: str


class Seat(Request, frozen=True):
    game: str
    code: str
    against: bool


class Replay(Request, frozen=True):
    saved: str
    seat: int


class End(Request, frozen=True):
    """Stop the simulation, or close the table, that request `id` began."""


_REQUESTS = msgspec.json.Decoder(
    Play | Rows | Click | Check | Look | Simulate | Seat | Replay | End
)


class Worker:
    def __init__(self, post: Callable[[str], object]) -> None:
        self._post = post
        self._kept: Kept | None = None
        self._tables: dict[int, tuple[Table, tables.Posted]] = {}
        self._stops: dict[int, Stop] = {}

    def receive(self, text: str) -> None:
        request = _REQUESTS.decode(text)
        try:
            self._act_on(request)
        except (Exception, SystemExit) as error:
            self._finish(request, mistake=_located(error))

    def _tell(self, request: Request, **news: Any) -> None:
        self._post(json.dumps({"id": request.id, **news}))

    def _finish(self, request: Request, **news: Any) -> None:
        sys.stdout.flush()
        self._tell(request, done=True, **news)

    def _act_on(self, request: Request) -> None:
        if isinstance(request, Check | Simulate | Seat):
            sys.stdin = StringIO()
            sys.stdout = sys.stderr = Printer(lambda text: self._tell(request, printed=text))
        match request:
            case Play():
                self._kept = kept = Kept(Path(tempfile.mkdtemp()), request.rows, request.format)
                self._open(request, lambda posted: tables.play_page(posted, kept.store))
            case Rows() if self._kept:
                self._kept.take(request.rows)
            case Click() if request.id in self._tables:
                table, posted = self._tables[request.id]
                table.receive(decode(request.message))
                posted.send()
            case Check():
                self._check(request)
            case Look():
                seen = seen_at(_game(request.game), read_seed(request.deal), request.at)
                self._finish(request, **seen)
            case Simulate():
                self._simulate(request)
            case Seat():
                self._seat(request, _game(request.game), _bot_in(request.code), request.against)
            case Replay():
                match = Match.from_json(request.saved)
                self._open(request, lambda x: tables.at_the_costliest_move(x, match, request.seat))
            case End():
                self._stops.pop(request.id, lambda: None)()
                self._tables.pop(request.id, None)
                self._finish(request, stopped=True)

    def _open(self, request: Request, make: Callable[[tables.Posted], Table]) -> None:
        def post(parts: dict[str, Any]) -> None:
            self._tell(request, parts=parts, **(self._kept.changes() if self._kept else {}))

        table = make(posted := tables.Posted(post))
        self._tables[request.id], self._stops[request.id] = (table, posted), table.close
        posted.send()

    def _seat(self, request: Request, game: Game, bot: Bot, against: bool) -> None:
        def your_bot(view: Any, rng: Any) -> Any:
            try:
                return bot(view, rng)
            except (Exception, SystemExit) as error:
                self._tell(request, mistake=(found := mistake(error)))
                raise CardlabError(found.words) from None

        match, your_bot.__name__ = Match(game, playable_seed(game)), "bot"
        self._open(request, lambda posted: tables.with_a_bot(posted, match, your_bot, against))

    def _check(self, request: Check) -> None:
        found = exercises.attempt(request.cells, request.code, request.check)
        if isinstance(found, Mistake):
            return self._finish(request, mistake=found)
        right, remark, error = found.verdict
        at = mistake(error) if error else Mistake(remark)
        verdict = {"right": right, "remark": at.words, "line": at.line}
        if not (right and found.plays):
            return self._finish(request, verdict=verdict)
        sys.stdout.flush()
        self._tell(request, verdict=verdict)
        return self._seat(request, found.plays, found.answer, against=found.plays.players > 1)

    def _simulate(self, request: Simulate) -> None:
        from cardlab.browser.race import Race  # which loads NumPy

        game, bot, seed = _game(request.game), _bot_in(request.code), read_seed(request.deals)

        def job() -> Iterator[Any]:
            try:
                yield from Race(game, bot, request.rivals, request.games, seed).reports()
                self._finish(request)
            except Exception as error:
                self._finish(request, mistake=_located(error))

        self._stops[request.id] = in_slices(job, lambda x: self._tell(request, report=x), print)


def _game(name: str) -> Game:
    return catalogue.game_named(name)()


def _bot_in(code: str) -> Bot:
    """Found as a tournament finds it, so what plays here plays there."""
    scripts.run(code, names := scripts.new_module("your_bot"))
    try:
        return bot_among(names, "bot")
    except NoBot as why:
        raise CardlabError(f"Your code {why}") from None


def _located(error: BaseException) -> Mistake:
    """An error in a simulation also says on which deal it came."""
    if (fault := getattr(error, "fault", None)) is None:
        return mistake(error)
    where = f"It was on deal {error.args[2]}, at move {error.args[3] + 1}."
    found = mistake(error.__cause__) if error.__cause__ else Mistake(f"Your bot {fault.what}")
    return Mistake(f"{found.words}\n{where}", found.line or fault.line)


def start(post: Callable[[str], object], own_games: str) -> Callable[[str], None]:
    """Called once, by in-worker.js. Returns the function that takes each request."""
    os.environ.setdefault("CARDLAB_DATA", tempfile.mkdtemp())
    for name in json.loads(Path(own_games, "list.json").read_bytes()):
        os.chdir((file := Path(own_games, name)).parent)
        catalogue.add_file(file)
    return Worker(post).receive
