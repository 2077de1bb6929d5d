"""The dashboard's controls: the game, one or two settings, what to ask, Run, and earlier runs."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from types import MethodType
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl

import traitlets

from cardlab.catalogue import catalogue
from cardlab.core.errors import CardlabError, check_known, check_whole
from cardlab.core.game import Game
from cardlab.play.record import MAX_BYTES
from cardlab.storage.store import StoreError
from cardlab.widgets.base import SCRIPTS, Handler, Sent, Widget, static
from cardlab.widgets.dashboards import saved
from cardlab.widgets.dashboards.draft import Draft, with_labels
from cardlab.widgets.dashboards.experiment import BATCH_FIELD, GAMES_FIELD, METHODS, Experiment
from cardlab.widgets.dashboards.scenario import LETTERS, Scenario, questions, unedited_deck

if TYPE_CHECKING:
    from cardlab.widgets.dashboards.page import Dashboard

MAX_SECONDS = 120
_PARTS = "part", "deck", "study", "kept", "setup"
_LISTED = "title", "about", "began", "games", "finished"  # of each earlier run


# The messages that are about one setting. Each also has that setting's number, as `side`.
_TO_A_DRAFT: dict[str, Handler] = {
    "options": Draft.set_options,
    "upload": Draft.upload,
    "keep": Draft.keep,
    "choose": Draft.choose,
    "unlist": Draft.unlist,
    "edit": Draft.edit,
    "undo_edits": Draft.undo_edits,
    "bot": Draft.set_bot,
    "save": Draft.option_file,
    "print": Draft.sheets,
}


class Controls(Widget):
    """With `addressed`, the page's address holds what is set here."""

    _esm = static(*SCRIPTS, "settings.js", *(f"dashboards/{name}.js" for name in _PARTS))
    _css = static("theme.css", "dashboards/dashboard.css")

    shown: Any = traitlets.Dict().tag(sync=True)
    runs: Any = traitlets.List().tag(sync=True)
    running = traitlets.Bool().tag(sync=True)

    def __init__(self, game: Game, board: "Dashboard", addressed: bool) -> None:
        super().__init__()
        self.handlers = {
            "address": self._open_address,
            "game": self._choose_game,
            "method": self._choose_method,
            "over": self._choose_axis,
            "sizes": self._note_sizes,
            "compare": self._compare,
            "playtest": self._playtest,
            "run": self._run,
            "stop": board.stop,
            "open": self._open,
            "delete": self._delete,
            "list": self.list_runs,
        }
        self.kinds: Mapping[str, type[Game]] = {**catalogue(), game.name: type(game)}
        self._board, self._addressed = board, addressed
        self._edition = self._opened = 0
        self._left: dict[str, Sequence[Scenario]] = {}  # by game
        self._decks: dict[object, Scenario] = {}  # by the deck that comes with a game
        self.take_up(Experiment((Scenario.of(game),)).but())
        self.show()
        self.attempt(self.list_runs)

    def take_up(self, experiment: Experiment) -> None:
        """A new edition tells the page to forget what was typed."""
        self.experiment, self._drafts = experiment, list(map(Draft, experiment.scenarios))
        self._edition += 1

    def handle(self, message: Sent, upload: bytes | None) -> None:
        if method := _TO_A_DRAFT.get(str(message.get("type"))):
            sent = {**message, "upload": upload or b""}
            self.attempt(lambda: self.call(MethodType(method, self._draft(sent.get("side"))), sent))
        else:
            super().handle(message, upload)
        self.show()

    def list_runs(self) -> None:
        self.runs = [
            {"key": key} | {name: getattr(run, name) for name in _LISTED}
            for key, run in saved.runs().items()
            if dict(parse_qsl(run.link[1:])).get("game") in self.kinds
        ]

    def show(self) -> None:
        scenarios = tuple(draft.scenario for draft in self._drafts)
        now = self.experiment = self.experiment.but(scenarios=scenarios)
        self._questions, link, kept = questions(scenarios[0]), now.link(), []
        run, stale = self._board.mark(link)
        with suppress(StoreError):  # whatever next needs the store will say so
            kept = saved.uploads()
        files = [upload.key for draft in self._drafts for upload in draft.scenario.uploads.values()]
        self.shown = {
            "edition": self._edition,
            "games": [[name, kind.title] for name, kind in self.kinds.items()],
            "game": now.game.name,
            "blurb": now.game.blurb,
            "notices": now.notices,
            "questions": list(self._questions),
            "settings": [
                {"letter": letter, **draft.shown(kept)}
                for letter, draft in zip(LETTERS, self._drafts[: len(now.played)], strict=False)
            ],
            "study": now.shown(),
            "fields": {
                "games": vars(GAMES_FIELD) | {"default": now.games},
                "batch": vars(BATCH_FIELD) | {"default": now.batch},
            },
            "limits": {"seconds": MAX_SECONDS, "file": MAX_BYTES},
            "run": run,
            # A new step is a new place in the browser's history. Another deck drops the edits,
            # so it is one too, and Back brings them back.
            "address": self._addressed
            and {
                "link": link + f"&run={run}" * bool(run),
                "step": f"{now.game.name} {now.method} {run} {stale} {files}",
                "opened": self._opened,
            },
        }

    def _draft(self, side: object) -> Draft:
        return self._drafts[check_whole("side", side, 0, len(self._drafts) - 1)]

    def _replace(self, scenarios: Sequence[Scenario], **changes: Any) -> None:
        self.take_up(self.experiment.but(scenarios=tuple(scenarios), **changes))

    def _open_address(self, query: str) -> None:
        self._opened += 1
        self.take_up(Experiment.from_link(query, self.kinds))
        self._board.open_run(dict(parse_qsl(query.removeprefix("?"))).get("run", ""))

    def _choose_game(self, name: str) -> None:
        """A game comes back as it was left, with the deck last used in any game that shares it."""
        kind, old = self.kinds[check_known("game", name, self.kinds)], self.experiment.scenarios
        self._left[old[0].game.name] = old
        self._decks[unedited_deck(type(old[0].game), {})[1]] = old[0]
        first, *second = self._left.get(name) or [Scenario.of(kind())]
        if (usual := unedited_deck(kind, {})[1]) and (last := self._decks.get(usual)):
            with suppress(CardlabError):
                first = Scenario.made(kind, first.options, first.bots, last.uploads, last.edits)
        self._replace([first, *second], over="")

    def _choose_method(self, name: str) -> None:
        check_known("thing to ask", name, self.experiment.methods)
        self.experiment = self.experiment.but(method=name, games=METHODS[name].games)

    def _choose_axis(self, name: str) -> None:
        check_known("thing to vary", name, self.experiment.axes)
        self.experiment = self.experiment.but(over=name, span=())

    def _note_sizes(self, games: Any = ..., batch: Any = ..., span: Any = ...) -> None:
        """What the fields beside Run hold. A fault in them waits to be told until Run."""
        with suppress(CardlabError):
            self.experiment = self.experiment.sized(games, batch, span)

    def _compare(self, on: bool) -> None:
        self._replace(self.experiment.scenarios[:1] * (2 if on else 1))

    def _run(self, games: Any = ..., batch: Any = ..., span: Any = ..., question: str = "") -> None:
        if self.running:
            raise CardlabError("One run at a time: stop this one, or let it finish.")
        self.experiment = self.experiment.sized(games, batch, span)
        if any(draft.refusal for draft in self._drafts[: len(self.experiment.played)]):
            raise CardlabError("Nothing was run. Mend the setting that is marked above.")
        if question:
            check_known("question", question, self._questions)
            self._replace(self._questions[question], method="play")
        try:
            self._board.start(self.experiment)
        except CardlabError as error:  # such as a sweep past an option's bounds
            raise CardlabError(with_labels(str(error), self.experiment.game)) from error

    def _playtest(self, side: int) -> None:
        self._draft(side).sound_game()
        self._board.play(self._draft(side).scenario)

    def _open(self, key: str) -> None:
        self.take_up(Experiment.from_link(saved.load_run(key)[0].link, self.kinds))
        self._board.open_run(key)

    def _delete(self, key: str) -> None:
        if key == self.shown["run"]:
            self._board.open_run("")
        saved.delete_run(key)
        self.list_runs()
