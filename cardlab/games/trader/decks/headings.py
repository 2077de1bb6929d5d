"""Which of a spreadsheet's columns hold a deck, by their headings."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from cardlab.core.errors import CardlabError, quote
from cardlab.core.words import listed

# "Number" and "Amount" are left out: either could head a card's id, its copies or its worth.
_ALSO = {
    "name": ("card", "card name", "title", "card title"),
    "kind": ("type", "card type", "card kind", "category"),
    "count": ("qty", "quantity", "copies", "card count", "number of copies"),
    "value": ("worth", "card value", "face value", "points", "cost", "price"),
    "colour": ("card colour", "suit"),
}
COLUMNS = tuple(_ALSO)
_COLUMN_OF = {heading: column for column, more in _ALSO.items() for heading in (column, *more)}
_HEADER_WITHIN = 50  # rows


def heading(cell: str) -> str:
    """A heading as words: "Card_Name:" and "CardName" are "card name"."""
    spaced = re.sub("(?i)^card(?=[a-z]{4})", "card ", unicodedata.normalize("NFKC", cell).strip())
    words = re.sub(r"[\s_-]+", " ", spaced.casefold()).strip(" :*.@")
    return words.replace("color", "colour")


def column_of(cell: str) -> str | None:
    return _COLUMN_OF.get(heading(cell))


def header_in(lines: Iterable[Sequence[str]]) -> tuple[int, int]:
    """Find the header row. Returns how many deck columns it names, and its index."""
    top = zip(range(_HEADER_WITHIN), lines, strict=False)
    found = [(len(set(map(column_of, cells)) - {None}), at) for at, cells in top]
    return max(found, key=lambda pair: pair[0], default=(0, 0))


def places(header: Sequence[str]) -> list[int]:
    """The index of each of COLUMNS in the header."""
    return [_place(column, list(map(heading, header))) for column in COLUMNS]


def _place(column: str, headings: list[str]) -> int:
    names = (column,) if column in headings else _ALSO[column]
    found = [at for at, name in enumerate(headings) if name in names]
    if len(found) > 1 and column in headings:
        raise CardlabError(f"The deck has more than one column called {column}.")
    if len(found) > 1:
        rivals = listed((quote(headings[at]) for at in found[:5]), "or")
        raise CardlabError(f"A card's {column} could be in {rivals}. Call one of them {column}.")
    if not found:
        near = get_close_matches(column, [h[:60] for h in headings if h not in _COLUMN_OF], n=1)
        guess = f" Is {quote(near[0])} meant for it?" if near else ""
        raise CardlabError(
            f"The deck has no column called {column}.{guess} "
            f"Its header must name {listed(COLUMNS)}."
        )
    return found[0]
