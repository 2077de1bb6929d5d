"""The dashboard's controls: the game, one or two settings, what to ask, Run, and earlier runs."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, Protocol
from urllib.parse import parse_qsl

import traitlets

from cardlab.catalogue import catalogue
from cardlab.core.errors import CardlabError, quote, unknown
from cardlab.core.game import Game
from cardlab.play.record import MAX_BYTES
from cardlab.storage.store import StoreError
from cardlab.tables import settings
from cardlab.widgets.base import SCRIPTS, Sent, Widget, field, static
from cardlab.widgets.dashboards import saved
from cardlab.widgets.dashboards.draft import Draft, with_labels
from cardlab.widgets.dashboards.experiment import (
    BATCH_FIELD,
    GAMES_FIELD,
    METHODS,
    Experiment,
    checked_span,
)
from cardlab.widgets.dashboards.scenario import LETTERS, Scenario, questions, unedited_deck

MAX_SECONDS = 120


class Board(Protocol):
    """What the controls set going."""

    def start(self, experiment: Experiment) -> None: ...
    def stop(self) -> None: ...
    def open_run(self, key: str) -> None: ...
    def mark(self, link: str) -> tuple[str, bool]: ...


class Controls(Widget):
    """With `addressed`, the page's address holds what is set here."""

    _esm = static(
        *SCRIPTS,
        "settings.js",
        *(f"dashboards/{name}.js" for name in ("part", "deck", "study", "kept", "setup")),
    )
    _css = static("theme.css", "dashboards/dashboard.css")

    shown: Any = traitlets.Dict().tag(sync=True)
    runs: Any = traitlets.List().tag(sync=True)
    running = traitlets.Bool().tag(sync=True)

    def __init__(self, game: Game, board: Board, addressed: bool) -> None:
        super().__init__()
        self.handlers = {
            "address": self._on_address,
            "game": self._on_game,
            "method": self._on_method,
            "over": self._on_over,
            "sizes": self._on_sizes,
            "options": self._on_options,
            "upload": self._on_upload,
            "choose": self._on_choose,
            "unlist": self._on_unlist,
            "edit": self._on_edit,
            "undo_edits": self._on_undo_edits,
            "bot": self._on_bot,
            "compare": self._on_compare,
            "save": self._on_save,
            "print": self._on_print,
            "run": self._on_run,
            "stop": self._on_stop,
            "open": self._on_open,
            "delete": self._on_delete,
            "list": self._on_list,
        }
        self.kinds: Mapping[str, type[Game]] = {**catalogue(), game.name: type(game)}
        self._board, self._addressed = board, addressed
        self._edition = self._opened = 0
        self.take_up(Experiment((Scenario.of(game),)).but())
        self.show()
        self.attempt(self.list_runs)

    @property
    def scenarios(self) -> tuple[Scenario, ...]:
        return self.experiment.scenarios

    def take_up(self, experiment: Experiment) -> None:
        """A new edition tells the page to forget what was typed."""
        self.experiment, self._drafts = experiment, list(map(Draft, experiment.scenarios))
        self._edition += 1

    def handle(self, message: Sent, upload: bytes | None) -> None:
        super().handle(message, upload)
        self.show()

    def list_runs(self) -> None:
        self.runs = [
            {"key": key}
            | {
                name: getattr(run, name)
                for name in ("title", "about", "began", "games", "finished")
            }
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
            "notices": list(dict.fromkeys(s.game.notice for s in now.played if s.game.notice)),
            "questions": list(self._questions),
            "settings": [
                {"letter": letter, **draft.shown(kept)}
                for letter, draft in zip(LETTERS, self._drafts[: len(now.played)], strict=False)
            ],
            "study": {
                "methods": [[name, method.title] for name, method in now.methods.items()],
                "method": now.method,
                "about": METHODS[now.method].about,
                "axes": [[name, axis.label] for name, axis in now.axes.items()],
                "over": now.over,
                "span": now.span if now.over and not now.axes[now.over].choices else None,
            },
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

    def _draft(self, message: Sent) -> Draft:
        side = field(message, "side", int)
        if side not in range(len(self._drafts)):
            raise CardlabError(f"There is no setting number {quote(side)}.")
        return self._drafts[side]

    def _replace(self, scenarios: Sequence[Scenario], **changes: Any) -> None:
        self.take_up(self.experiment.but(scenarios=tuple(scenarios), **changes))

    def _on_address(self, message: Sent) -> None:
        query = field(message, "query", str)
        self._opened += 1
        self.take_up(Experiment.from_link(query, self.kinds))
        self._board.open_run(dict(parse_qsl(query.removeprefix("?"))).get("run", ""))

    def _on_game(self, message: Sent) -> None:
        """A deck and its edits go along to another game that can play them."""
        name, old = field(message, "name", str), self.scenarios[0]
        if name not in self.kinds:
            raise unknown("game", name, self.kinds)
        kind = self.kinds[name]
        scenario = Scenario.of(kind())
        if old.uploads.keys() <= kind.options.keys():
            with suppress(CardlabError):
                scenario = Scenario.made(kind, {}, (), old.uploads, old.edits)
        self._replace([scenario], over="")

    def _on_method(self, message: Sent) -> None:
        if (name := field(message, "name", str)) not in self.experiment.methods:
            raise unknown("thing to ask", name, self.experiment.methods)
        self.experiment = self.experiment.but(method=name, games=METHODS[name].games)

    def _on_over(self, message: Sent) -> None:
        if (name := field(message, "name", str)) not in self.experiment.axes:
            raise unknown("thing to vary", name, self.experiment.axes)
        self.experiment = self.experiment.but(over=name, span=())

    def _on_sizes(self, message: Sent) -> None:
        """What the fields beside Run hold. A fault in them waits to be told until Run."""
        with suppress(CardlabError):
            self._take_sizes(message)

    def _take_sizes(self, message: Sent) -> None:
        now = self.experiment
        self.experiment = now.but(
            games=GAMES_FIELD.check(GAMES_FIELD.label, message.get("games", now.games)),
            batch=BATCH_FIELD.check(BATCH_FIELD.label, message.get("batch", now.batch)),
            span=checked_span(field(message, "span", list)) if "span" in message else now.span,
        )

    def _on_options(self, message: Sent) -> None:
        self._draft(message).set_options(field(message, "options", dict))

    def _on_upload(self, message: Sent) -> None:
        how = {
            name: field(message, name, str) for name in ("encoding", "sheet") if message.get(name)
        }
        option, name = field(message, "option", str), field(message, "name", str)
        self._draft(message).upload(option, name, message["upload"] or b"", **how)

    def _on_choose(self, message: Sent) -> None:
        option, key = field(message, "option", str), field(message, "key", str)
        if option not in self.experiment.game.options:
            raise CardlabError("That option has no file.")
        self._draft(message).choose(option, saved.Upload.load(key, option) if key else None)

    def _on_unlist(self, message: Sent) -> None:
        saved.unlist(field(message, "key", str))
        self._draft(message).choose(field(message, "option", str), None)

    def _on_edit(self, message: Sent) -> None:
        count, value = (message.get(part) for part in ("count", "value"))
        if not all(
            type(number) in (int, float) and abs(number) < 1e15
            for number in (count, value)
            if number is not None
        ):
            raise CardlabError("A card's count and its value are numbers.")
        self._draft(message).edit(field(message, "card", str), count, value)

    def _on_undo_edits(self, message: Sent) -> None:
        self._draft(message).undo_edits()

    def _on_bot(self, message: Sent) -> None:
        """A message without a seat is for every seat."""
        draft, bot = self._draft(message), field(message, "bot", str)
        if "seat" in message:
            draft.scenario = draft.scenario.with_bot(bot, field(message, "seat", int))
        else:
            draft.scenario = draft.scenario.but(bots=[bot])

    def _on_compare(self, message: Sent) -> None:
        self._replace(self.scenarios[:1] * (2 if field(message, "on", bool) else 1))

    def _on_save(self, message: Sent) -> None:
        name, data = settings.option_file(self._sound(message), field(message, "option", str))
        self.send({"type": "file", "name": name}, [data])

    def _on_print(self, message: Sent) -> None:
        from cardlab.charts.printing import sheets

        game, paper = self._sound(message), field(message, "paper", str)
        deck: Any = game.settings.get(unedited_deck(type(game), {})[0])
        self.send({"type": "file", "name": f"deck-{paper.lower()}.html"}, [sheets(deck, paper)])

    def _sound(self, message: Sent) -> Game:
        if self._draft(message).refusal:
            raise CardlabError("Mend the setting that is marked above first.")
        return self._draft(message).scenario.game

    def _on_run(self, message: Sent) -> None:
        if self.running:
            raise CardlabError("One run at a time: stop this one, or let it finish.")
        self._take_sizes(message)
        if any(draft.refusal for draft in self._drafts[: len(self.experiment.played)]):
            raise CardlabError("Nothing was run. Mend the setting that is marked above.")
        if "question" in message:
            if (question := field(message, "question", str)) not in self._questions:
                raise unknown("question", question, self._questions)
            self._replace(self._questions[question], method="play")
        try:
            self._board.start(self.experiment)
        except CardlabError as error:  # such as a sweep past an option's bounds
            raise CardlabError(with_labels(str(error), self.experiment.game)) from error

    def _on_stop(self, message: Sent) -> None:
        self._board.stop()

    def _on_open(self, message: Sent) -> None:
        key = field(message, "key", str)
        self.take_up(Experiment.from_link(saved.load_run(key)[0].link, self.kinds))
        self._board.open_run(key)

    def _on_delete(self, message: Sent) -> None:
        if (key := field(message, "key", str)) == self.shown["run"]:
            self._board.open_run("")
        saved.delete_run(key)
        self.list_runs()

    def _on_list(self, message: Sent) -> None:
        self.list_runs()
