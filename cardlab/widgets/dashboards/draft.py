"""One scenario's settings while they are being edited, even if the rules refuse them."""

import inspect
import re
from typing import Any

import cardlab
from cardlab.core.errors import CardlabError, check_known
from cardlab.core.game import Game
from cardlab.tables import settings
from cardlab.widgets.base import File
from cardlab.widgets.dashboards import saved
from cardlab.widgets.dashboards.saved import Upload
from cardlab.widgets.dashboards.scenario import Scenario, unedited_deck


class Draft:
    """The settings as entered. `scenario` is the last version that the rules accepted."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.kind = scenario, type(scenario.game)
        self.options, self.uploads = scenario.options, dict(scenario.uploads)
        self.edits = dict(scenario.edits)
        self._refusal = self._unread = ""

    @property
    def refusal(self) -> str:
        return self._unread or self._refusal

    def set_options(self, options: dict[str, Any]) -> None:
        for name in options:
            check_known(f"option of {self.kind.title}", name, self.options)
        self.options |= options
        self._make()

    def upload(
        self, option: str, name: str, upload: bytes, encoding: str = "", sheet: str = ""
    ) -> None:
        spec = self.kind.options.get(option)
        if not (spec and spec.upload):
            raise CardlabError("That option has no file.")
        how = {key: text for key, text in (("encoding", encoding), ("sheet", sheet)) if text}
        try:
            read = Upload.of(name, option, spec.to_data(spec.upload.read(upload, **how)))
        except CardlabError as error:
            self._unread = str(error)
        else:
            self._use(option, read)
            read.save()

    def choose(self, option: str, key: str) -> None:
        check_known("option", option, self.kind.options)
        self._use(option, Upload.load(key, option) if key else None)

    def unlist(self, option: str, key: str) -> None:
        saved.unlist(key)
        self._use(option, None)

    def _use(self, option: str, upload: Upload | None) -> None:
        """Use an upload, or with None the game's own file. Changing the file drops its edits."""
        if upload != self.uploads.get(option):
            self.uploads = {name: one for name, one in self.uploads.items() if name != option}
            self.uploads, self.edits = self.uploads | ({option: upload} if upload else {}), {}
        self._unread = ""
        self._make()

    def edit(self, card: str, count: Any = None, value: Any = None) -> None:
        if not all(
            n is None or (type(n) in (int, float) and abs(n) < 1e15) for n in (count, value)
        ):
            raise CardlabError("A card's count and its value are numbers.")
        _, deck = unedited_deck(self.kind, self.uploads)
        alike = deck.alike if deck else {}
        cards = alike[check_known("card in this deck", card, alike)]
        edit = None if count == len(cards) else count, None if value == cards[0].value else value
        self.edits = {c: e for c, e in (self.edits | {card: edit}).items() if e != (None, None)}
        self._make()

    def undo_edits(self) -> None:
        self.edits = {}
        self._make()

    def set_bot(self, bot: str, seat: int | None = None) -> None:
        """With no seat, it is for every seat."""
        now = self.scenario
        self.scenario = now.but(bots=[bot]) if seat is None else now.with_bot(bot, seat)

    def option_file(self, option: str) -> File:
        return settings.option_file(self._sound_game(), option)

    def sheets(self, paper: str) -> File:
        deck: Any = self._sound_game().settings.get(unedited_deck(self.kind, {})[0])
        return f"deck-{paper.lower()}.html", cardlab.charts.printing.sheets(deck, paper)

    def _sound_game(self) -> Game:
        if self.refusal:
            raise CardlabError("Mend the setting that is marked above first.")
        return self.scenario.game

    def _make(self) -> None:
        try:
            parts = self.options, self.scenario.bots, self.uploads, self.edits
            self.scenario, self._refusal = Scenario.made(self.kind, *parts), ""
        except CardlabError as error:
            self._refusal = with_labels(str(error), self.scenario.game)

    def shown(self, kept: list[saved.Upload]) -> dict[str, Any]:
        game = self.scenario.game
        return {
            "controls": [c for c in settings.controls(game) if c["kind"] != "file"],
            "files": [self._file(name, kept) for name, spec in game.options.items() if spec.upload],
            "seats": self.scenario.bots,
            "bots": {
                name: (inspect.getdoc(bot) or "").partition("\n")[0]
                for name, bot in game.bots.items()
            },
            "refusal": self.refusal,
            "unread": bool(self._unread),
        }

    def _file(self, option: str, kept: list[Upload]) -> dict[str, Any]:
        now, (name, deck) = self.uploads.get(option), unedited_deck(self.kind, self.uploads)
        offered = {one.key: one.label for one in [*kept, now] if one and one.option == option}
        cards = deck.alike if deck and name == option else {}
        return {
            "name": option,
            "label": self.kind.options[option].label,
            "key": now.key if now else "",
            "choices": [["", "The one that comes with cardlab"], *offered.items()],
            "listed": now in kept,
            "cards": [self._card(code, alike) for code, alike in cards.items()],
        }

    def _card(self, code: str, cards: Any) -> dict[str, Any]:
        first, (count, value) = cards[0], self.edits.get(code, (None, None))
        names = {"certificate": f"{code} certificate", "cash": f"${code} cash"}
        usual = first.value if first.has_value else None
        return {
            "code": code,
            "name": names.get(first.kind, first.name + f" ({code})" * ("-" in code)),
            "example": first.name * (first.kind == "certificate"),
            "count": len(cards) if count is None else count,
            "value": usual if value is None else value,
            "edited": {"count": count is not None, "value": value is not None},
        }


def with_labels(refusal: str, game: Game) -> str:
    """The refusal with the option's label, which the page shows, in place of its Python name."""
    name = re.split(r"\W", refusal)[0]
    if name not in game.options:
        return refusal
    labelled = f"“{game.options[name].label}”{refusal.removeprefix(name)}"
    return labelled.replace(", not None.", ".")
