"""The dashboard's controls: the game, one or two settings, and Run."""

import inspect
import re
from collections.abc import Callable, Sequence
from typing import Any

import traitlets

from cardlab.core.errors import CardlabError, quote, unknown
from cardlab.core.game import Game
from cardlab.core.options import Option
from cardlab.games import GAMES
from cardlab.play import settings
from cardlab.play.messages import Message, field
from cardlab.play.record import MAX_BYTES
from cardlab.widgets.base import SCRIPTS, Widget, static
from cardlab.widgets.dashboards.scenario import LETTERS, Scenario, questions

MAX_GAMES = 100_000  # of each setting
MAX_SECONDS = 120
GAMES_FIELD = Option(1_000, "Games", 1, MAX_GAMES)
BATCH_FIELD = Option(0, "Batch of deals", 0, 999_999)


class Controls(Widget):
    """`start(settings, games, batch)` and `stop()` are what its one button does."""

    _esm = static(*SCRIPTS, "settings.js", "dashboards/part.js", "dashboards/setup.js")
    _css = static("theme.css", "dashboards/dashboard.css")

    shown: Any = traitlets.Dict().tag(sync=True)
    running = traitlets.Bool().tag(sync=True)

    def __init__(
        self,
        game: Game,
        start: Callable[[Sequence[Scenario], int, int], None],
        stop: Callable[[], None],
    ) -> None:
        self._kinds = {**GAMES, game.name: type(game)}
        self._start, self._stop, self._edition = start, stop, 0
        self._refusals: dict[int, str] = {}
        self._replace([Scenario.of(game)])
        super().__init__()

    def _replace(self, chosen: Sequence[Scenario]) -> None:
        """A new edition tells the page to forget what was typed."""
        self.settings, self._refusals = list(chosen), {}
        self._edition += 1
        self._show()

    def _show(self) -> None:
        game, self._questions = self.settings[0].game, questions(self.settings[0])
        self.shown = {
            "edition": self._edition,
            "games": [[name, kind.title] for name, kind in self._kinds.items()],
            "game": game.name,
            "blurb": game.blurb,
            "notices": list(dict.fromkeys(s.game.notice for s in self.settings if s.game.notice)),
            "questions": list(self._questions),
            "settings": [self._side(side) for side in range(len(self.settings))],
            "fields": {"games": vars(GAMES_FIELD), "batch": vars(BATCH_FIELD)},
            "limits": {"seconds": MAX_SECONDS, "file": MAX_BYTES},
        }

    def _side(self, side: int) -> dict[str, Any]:
        game, bots = self.settings[side]
        return {
            "letter": LETTERS[side],
            "controls": settings.controls(game),
            "seats": bots,
            "bots": {
                name: (inspect.getdoc(bot) or "").partition("\n")[0]
                for name, bot in game.bots.items()
            },
            "refusal": self._refusals.get(side, ""),
        }

    def _side_in(self, message: Message) -> int:
        side = field(message, "side", int)
        if side not in range(len(self.settings)):
            raise CardlabError(f"There is no setting number {quote(side)}.")
        return side

    def _on_game(self, message: Message) -> None:
        name = field(message, "name", str)
        if name not in self._kinds:
            raise unknown("game", name, self._kinds)
        self._replace([Scenario.of(self._kinds[name]())])

    def _on_options(self, message: Message) -> None:
        side, options = self._side_in(message), field(message, "options", dict)
        game, bots = self.settings[side]
        try:
            game = settings.adjusted(game, options, message["upload"])
        except CardlabError as error:
            self._refusals[side] = _with_labels(str(error), game)
        else:
            self.settings[side] = Scenario.of(game, bots)
            self._refusals.pop(side, None)
        self._show()

    def _on_bot(self, message: Message) -> None:
        """A message without a seat is for every seat."""
        side, bot = self._side_in(message), field(message, "bot", str)
        old = self.settings[side]
        if "seat" in message:
            self.settings[side] = old.with_bot(bot, field(message, "seat", int))
        else:
            self.settings[side] = Scenario.of(old.game, [bot])
        self._show()

    def _on_compare(self, message: Message) -> None:
        self._replace(self.settings[:1] * (2 if field(message, "on", bool) else 1))

    def _on_save(self, message: Message) -> None:
        game = self.settings[self._side_in(message)].game
        name, data = settings.option_file(game, field(message, "option", str))
        self.send({"type": "file", "name": name}, [data])

    def _on_run(self, message: Message) -> None:
        if self.running:
            raise CardlabError("One run at a time: stop this one, or let it finish.")
        games = GAMES_FIELD.check(GAMES_FIELD.label, message.get("games", GAMES_FIELD.default))
        batch = BATCH_FIELD.check(BATCH_FIELD.label, message.get("batch", BATCH_FIELD.default))
        if self._refusals:
            raise CardlabError("Nothing was run. Mend the setting that is marked above.")
        if "question" in message:
            if (question := field(message, "question", str)) not in self._questions:
                raise unknown("question", question, self._questions)
            self._replace(self._questions[question])
        self._start(tuple(self.settings), games, batch)

    def _on_stop(self, message: Message) -> None:
        self._stop()


def _with_labels(refusal: str, game: Game) -> str:
    """The page has shown an option's label, never its name in Python."""
    name = re.split(r"\W", refusal)[0]
    if name not in game.options:
        return refusal
    labelled = f"“{game.options[name].label}”{refusal.removeprefix(name)}"
    return labelled.replace(", not None.", ".")
