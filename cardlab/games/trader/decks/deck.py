"""A Trader deck is data: rows of a spreadsheet."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from cardlab.core import display
from cardlab.core.cards import faces
from cardlab.core.chance import digest
from cardlab.core.errors import CardlabError, as_text, check_whole, quote, unknown
from cardlab.core.files import read_up_to
from cardlab.core.options import Upload, option
from cardlab.core.scene import Scene, Zone
from cardlab.core.words import counted, listed
from cardlab.games.trader.cards import KINDS, VALUED, Pile, TraderCard
from cardlab.games.trader.decks import sheet as sheets
from cardlab.games.trader.decks.artwork import Row, print_cards


@dataclass(frozen=True, repr=False)
class Deck:
    """The cards in the box. Make one with `Deck.read` or `Deck.stand_in`.

    Decks of the same cards are equal and deal alike, whatever their rows' order or letter case.
    """

    rows: tuple[Row, ...] = field(compare=False)
    _key: tuple[Row, ...]

    @classmethod
    def read(cls, source: Any, encoding: str | None = None, sheet: str | None = None) -> "Deck":
        """The deck in a CSV file or a workbook, by its path or bytes, or in a DataFrame.

        None is the stand-in. `encoding` is a CSV file's, and `sheet` is one of a workbook's.
        """
        if source is None:
            return cls.stand_in()
        if isinstance(source, Deck):
            return source
        if isinstance(source, str | os.PathLike):
            source = read_up_to(source, sheets.MAX_WORKBOOK, "read the deck")
        if isinstance(source, bytes | bytearray | memoryview):
            return _gathered(sheets.from_bytes(bytes(source), encoding, sheet))
        if hasattr(source, "columns") and hasattr(source, "itertuples"):
            return _gathered(sheets.from_frame(source))
        raise CardlabError(f"A deck is a CSV file, a workbook or a DataFrame, not {quote(source)}.")

    @staticmethod
    @cache
    def stand_in() -> "Deck":
        """Our own deck: the rulebook's certificates and Set Makers, and the rest invented."""
        return Deck.read(Path(__file__).with_name("stand-in.csv").read_bytes(), "utf-8")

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
        known = sheets.kind_named(kind)
        if known is None:
            raise unknown("kind of card", kind, KINDS)
        return _gathered(row for row in self.rows if row.kind != known)

    @cached_property
    def alike(self) -> dict[str, Pile]:
        """The cards that play alike, by their code."""
        groups: dict[str, Pile] = {}
        for card in self.cards:
            groups[card.code] = (*groups.get(card.code, ()), card)
        return groups

    @property
    def is_ours(self) -> bool:
        """Whether most of its rows are the stand-in's."""
        return len(set(self._key) & set(Deck.stand_in()._key)) > len(self._key) / 2

    def code_of(self, card: object) -> str:
        """The code of the cards that are meant by a code, a name, a colour or a kind."""
        word = " ".join(as_text(card).casefold().split())
        if word.removeprefix("$") in self.alike:
            return word.removeprefix("$")
        kind = sheets.kind_named(word)
        codes = {
            card.code: 0
            for card in self.cards
            if word in (card.name.casefold(), card.colour or None) or card.kind == kind
        }
        if len(codes) == 1:
            return next(iter(codes))
        if codes:
            raise CardlabError(f"{quote(card)} is several cards. Choose {listed(codes, 'or')}.")
        raise unknown("card in this deck", card, self.alike)

    def but(self, card: object, count: int | None = None, value: int | None = None) -> "Deck":
        """The same deck with another count or value for one card and all that play like it."""
        return self.edited({self.code_of(card): (count, value)})

    def edited(self, edits: Mapping[str, tuple[int | None, int | None]]) -> "Deck":
        """The deck with a new count and value for each of these codes. None changes nothing."""
        rows = []
        for code, cards in self.alike.items():
            first, (count, value) = cards[0], edits.get(code, (None, None))
            if value is not None and first.kind not in VALUED:
                raise CardlabError(f"{first.name} has no value to change.")
            least, value = int(first.kind != "certificate"), first.value if value is None else value
            if first.kind in VALUED:
                value = check_whole(f"The value of {code}", value, least, sheets.MAX_VALUE)
            count = len(cards) if count is None else count
            count = check_whole(f"The count of {code}", count, 0, sheets.MAX_CARDS)
            copies = islice(cycle(cards), count)
            rows += [Row(card.name, card.kind, 1, value, card.colour) for card in copies]
        if not 0 < len(rows) <= sheets.MAX_CARDS:
            raise CardlabError(f"A deck has 1 to {sheets.MAX_CARDS} cards, not {len(rows):,}.")
        return _gathered(rows)

    def to_csv(self) -> bytes:
        """A file that a spreadsheet opens safely, and that reads back as this deck."""
        return "".join(f"{line}\r\n" for line in sheets.to_lines(self.rows)).encode("utf-8-sig")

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
        mark = digest(1, *sheets.to_lines(self._key)).hex()[:4]  # tells decks apart in a sweep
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
    """Read a deck from the CSV lines in a saved game or a page. It never opens a file."""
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
        write=lambda deck: sheets.to_lines(deck.rows),
        load=_from_data,
        upload=Upload("trader-deck.csv", Deck.read, Deck.to_csv),
    )
