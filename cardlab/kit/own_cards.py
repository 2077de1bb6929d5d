"""A designer's own cards, and the deck that holds them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, NoReturn
from weakref import WeakValueDictionary

from cardlab.core import sheets
from cardlab.core.cards import Card, Cards
from cardlab.core.decks import Edits, SheetDeck
from cardlab.core.errors import CardlabError, as_text, check_known, quote, unknown
from cardlab.core.inks import colour_looks
from cardlab.core.options import Option, Upload
from cardlab.core.scene import Design, Face
from cardlab.core.words import listed
from cardlab.kit.own_rows import FORM, Rows, is_number

_COLOURED_BY = "colour", "color", "suit", "kind", "type"
_TEXT = "text", "card_text", "effect", "ability", "rules", "description"


class NoColumn(CardlabError, AttributeError):
    """It is also an AttributeError, so that `hasattr` works."""


class OwnCard(Card):
    """A card with a `name` and an attribute for each column. The second Mine is written Mine#2."""

    name: str
    code: str  # its word in a move, which its copies share
    _deck: "OwnDeck"

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        columns = ["name", *self._deck.attributes]
        raise NoColumn(str(unknown("column of the deck", name, columns)))

    def __reduce__(self) -> tuple[Any, ...]:
        return _card_at, (self._deck, self.index)

    def __str__(self) -> str:
        return self.face.id

    def __repr__(self) -> str:
        return f"<{self}>"


def _card_at(deck: "OwnDeck", index: int) -> Card:
    return deck.cards[index]


class OwnDeck(SheetDeck):
    """The cards of a spreadsheet. Equal decks are one object, and so are their cards."""

    def __init__(self, rows: Rows) -> None:
        self._rows, self.attributes = rows, rows.attributes

    @staticmethod
    def read(source: Any, encoding: str | None = None, sheet: str | None = None) -> "OwnDeck":
        return source if isinstance(source, OwnDeck) else _deck(FORM.read(source, encoding, sheet))

    @cached_property
    def _by_code(self) -> dict[str, dict[str, Any]]:
        """Each row. Rows that share a name are told apart by a column in which they differ."""
        columns, found = ("name", "count", *self.attributes), dict[str, dict[str, Any]]()
        rows = [dict(zip(columns, cells, strict=True)) for cells in self._rows.cells]
        taken = Counter[str]()
        for row in rows:
            namesakes = [other for other in rows if other["name"] == row["name"]]
            telling = [x for x in self.attributes if len({one[x] for one in namesakes}) > 1]
            telling.sort(key=lambda column: column not in _COLOURED_BY)
            code = _word(" ".join([row["name"], *(str(row[x])[:20] for x in telling[:1])]))
            taken[code.casefold()] += 1
            found[code + f"~{taken[code.casefold()]}" * (taken[code.casefold()] > 1)] = row
        return found

    @cached_property
    def cards(self) -> Cards:
        coloured = next((x for x in _COLOURED_BY if x in self.attributes), "")
        colours = {str(row.get(coloured, "")).casefold() for row in self._by_code.values()}
        looks, cards = colour_looks(sorted(colours - {""})), list[Card]()
        for code, row in self._by_code.items():
            look = looks.get(str(row.get(coloured, "")).casefold(), ("", ""))
            spoken, design = _artwork(row, coloured, *look)
            pretty = row["name"] if code == _word(row["name"]) else code.replace("-", " ")
            for copy in range(1, row["count"] + 1):
                face = Face(code + f"#{copy}" * (copy > 1), code, spoken, design)
                own = {"index": len(cards), "face": face, "pretty": pretty, "code": code}
                cards.append(card := object.__new__(OwnCard))
                for name, value in (row | own | {"_deck": self}).items():
                    object.__setattr__(card, name, value)
        return Cards(cards)

    @cached_property
    def cells(self) -> Edits:
        order = "count", *self.attributes, "name"
        return {code: {x: row[x] for x in order} for code, row in self._by_code.items()}

    @property
    def kinds(self) -> tuple[str, ...]:
        return tuple(self.alike)

    def without(self, kind: str) -> "OwnDeck":
        return self.but(kind, count=0)

    @cached_property
    def _codes(self) -> dict[str, str]:
        return {code.casefold(): code for code in self._by_code}

    def code_of(self, card: object) -> str:
        word = _word(getattr(card, "code", None) or as_text(card)).casefold()
        if word in self._codes:
            return self._codes[word]
        if codes := self._named(word):
            raise CardlabError(f"{quote(card)} is several cards. Choose {listed(codes, 'or')}.")
        raise unknown("card in this deck", card, self._by_code)

    def _named(self, word: str) -> list[str]:
        return [x for x, row in self._by_code.items() if _word(row["name"]).casefold() == word]

    def called(self, text: str) -> tuple[Card, ...]:
        """The cards that a name or a code stands for. With # and a number, it is one copy."""
        if text not in self._called:
            name, copy = re.fullmatch(r"(?s)(.*?)(?:#(\d{1,3}))?", text.strip()).groups()  # type: ignore[union-attr]
            codes = self._named(_word(name).casefold()) or [self.code_of(name)]
            cards = tuple(card for code in codes for card in self.alike.get(code, ()))
            self._called[text] = cards[int(copy) - 1 : int(copy)] if copy else cards
        return self._called[text]

    @cached_property
    def _called(self) -> dict[str, tuple[Card, ...]]:
        return {}

    def title_of(self, code: str) -> str:
        name: str = self._by_code[code]["name"]
        return name if code == _word(name) else code.replace("-", " ")

    def but(self, card: object, /, **cells: Any) -> "OwnDeck":
        """The same deck with some of one card's cells changed, as in `but("Mine", cost=4)`."""
        return self.edited({self.code_of(card): cells})

    def edited(self, edits: Edits) -> "OwnDeck":
        header, body = ["name", "count", *self.attributes], []
        for code, row in self._by_code.items():
            for column in (cells := edits.get(code, {})):
                check_known("column of the deck", column, header)
            body.append((self.title_of(code), sheets.tidy((row | dict(cells)).values())))
        return _deck(FORM.parse(sheets.Grid(header, body))).in_place_of(self)

    def in_place_of(self, usual: "OwnDeck") -> "OwnDeck":
        """This deck, once it is seen to have all that rules written for `usual` may read."""
        for column in usual.attributes:
            if column not in self.attributes:
                needed = listed(["name", "count", *usual.attributes])
                raise CardlabError(f"The deck has no column called {column}. It needs {needed}.")
            numbers = all(is_number(cells[column]) for cells in usual.cells.values())
            for code, cells in self.cells.items() if numbers else ():
                if not is_number(cells[column]):
                    given = quote(cells[column])
                    raise CardlabError(
                        f"{self.title_of(code)}, column {column}: {given} is not a number."
                    )
        return self

    def to_lines(self) -> list[str]:
        return sheets.to_lines(("name", "count", *self.attributes), self._rows.cells)

    def __reduce__(self) -> tuple[Any, ...]:
        return _deck, (self._rows,)

    def __repr__(self) -> str:
        return self._marked(self.to_lines())


_decks = WeakValueDictionary[str, OwnDeck]()


def _deck(rows: Rows) -> OwnDeck:
    return _decks.setdefault(repr(rows), OwnDeck(rows))


def _word(name: str) -> str:
    """A name as one word that a move cannot mistake for a number."""
    word = "-".join(re.findall(r"[^\s,;+&#/]+", name))
    return f"card-{word}" if re.fullmatch(r"-?\d*", word) else word


def _artwork(row: Mapping[str, Any], coloured: str, ink: str, symbol: str) -> tuple[str, Design]:
    """What a screen reader says, and what is printed. A zero or an empty cell is left off."""
    cells = {x.strip("_").replace("_", " "): row[x] for x in list(row)[2:] if row[x]}
    wording = next((x.replace("_", " ") for x in _TEXT if x in row), "")
    text, colour = str(cells.pop(wording, "")), str(cells.pop(coloured, ""))
    numbers = tuple((x, str(cell)) for x, cell in cells.items() if is_number(cell) or _short(cell))
    words = [x if cell is True else cell for x, cell in cells.items() if x not in dict(numbers)]
    kinds: Iterable[str] = [colour] * (not colour.startswith("#")) + words
    foot = " · ".join(word for word in kinds if 0 < len(word) <= 20)
    spoken = ", ".join(filter(None, [row["name"], foot, *map(" ".join, numbers), text]))
    return spoken, Design("own", foot, symbol, row["name"], text, ink, numbers)


def _short(cell: object) -> bool:
    """Whether text, such as X or 2d6, stands where a number would."""
    return isinstance(cell, str) and (len(cell) == 1 or (len(cell) <= 4 and not cell.isalpha()))


def deck_option(usual: OwnDeck, filename: str) -> Option:
    """The option by which a game takes another version of its deck."""

    def read(source: Any, encoding: str | None = None, sheet: str | None = None) -> OwnDeck:
        if source is None or source is usual:
            return usual
        return OwnDeck.read(source, encoding, sheet).in_place_of(usual)

    return Option(
        usual,
        "Deck",
        read=read,
        write=OwnDeck.to_lines,
        load=lambda lines: read(lines and sheets.saved_file(lines)),
        upload=Upload(filename, read, OwnDeck.to_csv),
    )
