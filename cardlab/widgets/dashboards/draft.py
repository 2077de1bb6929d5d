"""One scenario's settings while they are being edited, even if the rules refuse them."""

import inspect
import re
from typing import Any

from cardlab.core.errors import CardlabError, unknown
from cardlab.core.game import Game
from cardlab.tables import settings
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
            if name not in self.options:
                raise unknown(f"option of {self.kind.title}", name, self.options)
        self.options |= options
        self._make()

    def upload(self, option: str, name: str, data: bytes, **how: str) -> None:
        spec = self.kind.options.get(option)
        if not (spec and spec.upload):
            raise CardlabError("That option has no file.")
        try:
            upload = Upload.of(name, option, spec.to_data(spec.upload.read(data, **how)))
        except CardlabError as error:
            self._unread = str(error)
        else:
            self.choose(option, upload)
            upload.save()

    def choose(self, option: str, upload: Upload | None) -> None:
        """Use an upload, or with None the game's own file. Changing the file drops its edits."""
        if upload != self.uploads.get(option):
            self.uploads = {name: one for name, one in self.uploads.items() if name != option}
            self.uploads, self.edits = self.uploads | ({option: upload} if upload else {}), {}
        self._unread = ""
        self._make()

    def edit(self, code: str, count: Any, value: Any) -> None:
        _, deck = unedited_deck(self.kind, self.uploads)
        if deck is None or code not in deck.alike:
            raise unknown("card in this deck", code, deck.alike if deck else ())
        cards = deck.alike[code]
        edit = None if count == len(cards) else count, None if value == cards[0].value else value
        self.edits = {c: e for c, e in (self.edits | {code: edit}).items() if e != (None, None)}
        self._make()

    def undo_edits(self) -> None:
        self.edits = {}
        self._make()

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
