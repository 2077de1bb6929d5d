"""A Trader deck is data: rows of a spreadsheet."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from cardlab.core import display
from cardlab.core.cards import faces
from cardlab.core.chance import digest
from cardlab.core.errors import CardlabError, quote, unknown
from cardlab.core.files import read_up_to
from cardlab.core.options import Upload, option
from cardlab.core.scene import Scene, Zone
from cardlab.core.words import counted
from cardlab.games.trader import sheet
from cardlab.games.trader.cards import KINDS, Pile, Row, TraderCard, print_cards


@dataclass(frozen=True, repr=False)
class Deck:
    """The cards in the box. Make one with `Deck.read` or `Deck.stand_in`.

    Decks of the same cards are equal and deal alike, whatever their rows' order or letter case.
    """

    rows: tuple[Row, ...] = field(compare=False)
    _key: tuple[Row, ...]

    @classmethod
    def read(cls, source: Any) -> "Deck":
        """The deck in a CSV file's path or bytes, or in a DataFrame. None is the stand-in."""
        if source is None:
            return cls.stand_in()
        if isinstance(source, Deck):
            return source
        if isinstance(source, str | os.PathLike):
            source = read_up_to(source, sheet.MAX_BYTES, "read the deck")
        if isinstance(source, bytes | bytearray | memoryview):
            return _gathered(sheet.from_bytes(bytes(source)))
        if hasattr(source, "columns") and hasattr(source, "itertuples"):
            return _gathered(sheet.from_frame(source))
        raise CardlabError(f"A deck is a CSV file or a DataFrame, not {quote(source)}.")

    @staticmethod
    @cache
    def stand_in() -> "Deck":
        """Our own deck: the rulebook's certificates and Set Makers, and the rest invented."""
        return Deck.read(Path(__file__).with_name("stand-in.csv"))

    @cached_property
    def cards(self) -> Pile:
        return print_cards(self.rows)

    @property
    def certificates(self) -> Pile:
        return tuple(card for card in self.cards if card.kind == "certificate")

    @cached_property
    def kinds(self) -> tuple[str, ...]:
        """The kinds of card that it holds."""
        return tuple(dict.fromkeys(row.kind for row in self.rows))

    def without(self, kind: str) -> "Deck":
        """The same deck, less every card of one kind."""
        known = sheet.kind_named(kind)
        if known is None:
            raise unknown("kind of card", kind, KINDS)
        return _gathered(row for row in self.rows if row.kind != known)

    def to_csv(self) -> bytes:
        """A file that a spreadsheet opens safely, and that reads back as this deck."""
        return "".join(f"{line}\r\n" for line in sheet.to_lines(self.rows)).encode("utf-8-sig")

    def __iter__(self) -> Iterator[TraderCard]:
        return iter(self.cards)

    def __len__(self) -> int:
        return len(self.cards)

    def __repr__(self) -> str:
        ours = Deck.stand_in()
        if self == ours:
            return "<stand-in deck>"
        missing = [kind for kind in ours.kinds if kind not in self.kinds]
        if len(missing) == 1 and self == ours.without(missing[0]):
            return f"<stand-in deck without {missing[0]}>"
        mark = digest(1, *sheet.to_lines(self._key)).hex()[:4]  # tells decks apart in a sweep
        return f"<deck {mark} of {counted(len(self), 'card')}>"

    def _repr_svg_(self) -> str:
        copies = Counter(card.code for card in self)
        shown = faces({card.code: card for card in self}.values())
        marked = [face.but(badge=f"×{n}") for face, n in zip(shown, copies.values(), strict=True)]
        return display.svg(Scene((Zone("cards", "", tuple(marked)),)), felt=False)


def _gathered(rows: Iterable[Row]) -> Deck:
    """Rows in a standard order, with those of the same card added together."""
    order = list(KINDS)
    same: dict[tuple[int, int, str, str], Row] = {}
    for row in rows:
        key = (order.index(row.kind), row.value, row.colour, row.name.casefold())
        first = same.get(key, row._replace(copies=0))
        same[key] = first._replace(copies=first.copies + row.copies)
    tidy = tuple(row for _, row in sorted(same.items()) if row.copies)
    return Deck(tidy, tuple(row._replace(name=row.name.casefold()) for row in tidy))


def _from_data(lines: object) -> Deck | None:
    """A deck as a saved game or a page holds it. Text is never taken for a path."""
    if lines is None:
        return None
    if not (isinstance(lines, list) and all(isinstance(line, str) for line in lines)):
        raise CardlabError(f"A saved deck is a list of CSV lines, not {quote(lines)}.")
    return Deck.read("\n".join(lines).encode(errors="replace"))


def deck_option() -> Any:
    return option(
        None,
        "Deck",
        read=Deck.read,
        write=lambda deck: sheet.to_lines(deck.rows),
        load=_from_data,
        upload=Upload("trader-deck.csv", Deck.read, Deck.to_csv),
    )
