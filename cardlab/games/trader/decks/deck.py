"""A Trader deck is data: rows of a spreadsheet."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from cardlab.core.decks import Edits, SheetDeck
from cardlab.core.errors import CardlabError, as_text, check_known, check_whole, quote, unknown
from cardlab.core.options import Upload, option
from cardlab.core.sheets import MAX_CARDS, saved_file, to_lines
from cardlab.core.words import listed
from cardlab.games.trader.cards import KINDS, VALUED, Pile
from cardlab.games.trader.decks import sheet as sheets
from cardlab.games.trader.decks.artwork import Row, print_cards


@dataclass(frozen=True, repr=False)
class Deck(SheetDeck):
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
        return _gathered(sheets.FORM.read(source, encoding, sheet))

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
    def cells(self) -> Edits:
        return {
            code: {"count": len(cards)} | ({"value": cards[0].value} if cards[0].has_value else {})
            for code, cards in self.alike.items()
        }

    def title_of(self, code: str) -> str:
        first = self.alike[code][0]
        names = {"certificate": f"{code} certificate", "cash": f"${code} cash"}
        return names.get(first.kind, f"{first.name}" + f" ({code})" * ("-" in code))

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
        return self.edited({self.code_of(card): {"count": count, "value": value}})

    def edited(self, edits: Edits) -> "Deck":
        """The deck with a new count and value for each of these codes. None changes nothing."""
        rows = []
        for code, cards in self.alike.items():
            first, cells = cards[0], edits.get(code, {})
            for column in cells:
                check_known("column to change", column, ("count", "value"))
            count, value = cells.get("count"), cells.get("value")
            if value is not None and first.kind not in VALUED:
                raise CardlabError(f"{first.name} has no value to change.")
            least, value = int(first.kind != "certificate"), first.value if value is None else value
            if first.kind in VALUED:
                value = check_whole(f"The value of {code}", value, least, sheets.MAX_VALUE)
            count = len(cards) if count is None else count
            count = check_whole(f"The count of {code}", count, 0, MAX_CARDS)
            copies = islice(cycle(cards), count)
            rows += [Row(card.name, card.kind, 1, value, card.colour) for card in copies]
        if not 0 < len(rows) <= MAX_CARDS:
            raise CardlabError(f"A deck has 1 to {MAX_CARDS} cards, not {len(rows):,}.")
        return _gathered(rows)

    def to_lines(self) -> list[str]:
        return to_lines(sheets.COLUMNS.names, self.rows)

    def __repr__(self) -> str:
        ours = Deck.stand_in()
        if self == ours:
            return "<stand-in deck>"
        missing = [kind for kind in ours.kinds if kind not in self.kinds]
        if len(missing) == 1 and self == ours.without(missing[0]):
            return f"<stand-in deck without {missing[0]}>"
        return self._marked(to_lines(sheets.COLUMNS.names, self._key))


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
    return None if lines is None else Deck.read(saved_file(lines))


def deck_option() -> Any:
    return option(
        None,
        "Deck",
        read=Deck.read,
        write=Deck.to_lines,
        load=_from_data,
        upload=Upload("trader-deck.csv", Deck.read, Deck.to_csv),
    )
