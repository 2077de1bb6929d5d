"""One scenario's settings while they are being edited, even if the rules refuse them."""

import inspect
import re
from typing import Any

import cardlab
from cardlab.core.decks import SheetDeck, deck_among
from cardlab.core.errors import CardlabError, check_known
from cardlab.core.game import Game, is_ours
from cardlab.kit.own_rows import MAX_CELL
from cardlab.tables import settings
from cardlab.tables.kept_decks import fits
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
            self._use(option, read := read.as_first_named())
            read.save()

    def keep(self, option: str, name: str) -> None:
        """Keep the deck as it is now, with its edits, under a name."""
        game = self.sound_game()
        spec = game.options[check_known("option", option, game.options)]
        if not (spec.upload and name.strip()):
            raise CardlabError("Give the deck a name to keep it by.")
        kept = Upload.of(name.strip(), option, spec.to_data(game.settings[option]))
        kept.save()
        self.uploads, self.edits = self.uploads | {option: kept}, {}
        self._make()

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

    def edit(self, card: str, column: str, cell: Any) -> None:
        _, deck = unedited_deck(self.kind, self.uploads)
        rows = deck.cells if deck else {}
        row = rows[check_known("card in this deck", card, rows)]
        usual = row[check_known("column of the deck", column, row)]
        is_number = type(cell) in (int, float) and abs(cell) < 1e15
        if not (is_number or type(cell) is bool or (type(cell) is str and len(cell) <= MAX_CELL)):
            raise CardlabError(f"A cell holds a number, or up to {MAX_CELL} characters.")
        cells = {**self.edits.get(card, {}), column: cell}
        cells = {x: new for x, new in cells.items() if x != column or str(new) != str(usual)}
        self.edits = {code: x for code, x in (self.edits | {card: cells}).items() if x}
        self._make()

    def undo_edits(self) -> None:
        self.edits = {}
        self._make()

    def set_bot(self, bot: str, seat: int | None = None) -> None:
        """With no seat, it is for every seat."""
        now = self.scenario
        self.scenario = now.but(bots=[bot]) if seat is None else now.with_bot(bot, seat)

    def option_file(self, option: str) -> File:
        return settings.option_file(self.sound_game(), option)

    def sheets(self, paper: str) -> File:
        deck: Any = self.sound_game().settings.get(unedited_deck(self.kind, {})[0])
        return f"deck-{paper.lower()}.html", cardlab.charts.printing.sheets(deck, paper)

    def sound_game(self) -> Game:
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
        fitting = [
            one for one in kept if one.option == option and fits(self.kind, option, one.data)
        ]
        offered = {one.key: one.label for one in [*fitting, now] if one}
        deck = deck if name == option else None
        usual = "comes with cardlab" if is_ours(self.kind) else "comes with the game"
        return {
            "name": option,
            "label": self.kind.options[option].label,
            "key": now.key if now else "",
            "choices": [["", f"The one that {usual}"], *offered.items()],
            "listed": now in kept,
            "columns": deck.columns if deck else [],
            "cards": [self._card(deck, code) for code in deck.cells] if deck else [],
            "left_out": self._left_out(),
        }

    def _card(self, deck: SheetDeck, code: str) -> dict[str, Any]:
        edits, cards = self.edits.get(code, {}), deck.alike.get(code, ())
        title, cells = deck.title_of(code), {**deck.cells[code], **edits}
        notes = [card.name for card in cards[:1] if title == f"{code} certificate"]
        if (pack := getattr(self.scenario.game, "pack", None)) and notes and not self.refusal:
            in_play = sum(card.colour == cards[0].colour for card in pack)
            alone = sum(card.colour == cards[0].colour for card in deck) == len(cards)
            notes += [f"{in_play} in play"] * (alone and in_play < cells["count"])
        return {
            "code": code,
            "name": title,
            "note": ", ".join(notes),
            "cells": cells,
            "edited": [*edits],
        }

    def _left_out(self) -> str:
        """Words for the cards of the deck that this number of players does not use."""
        game = self.scenario.game
        deck, pack = deck_among(game.settings)[1], getattr(game, "pack", None)
        if self.refusal or not (deck and pack and len(pack) < len(deck)):
            return ""
        return f"{len(pack)} are in play with {game.players} players"


def with_labels(refusal: str, game: Game) -> str:
    """The refusal with the option's label, which the page shows, in place of its Python name."""
    name = re.split(r"\W", refusal)[0]
    if name not in game.options:
        return refusal
    labelled = f"“{game.options[name].label}”{refusal.removeprefix(name)}"
    return labelled.replace(", not None.", ".")
