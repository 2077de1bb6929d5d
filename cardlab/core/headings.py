"""Which of a spreadsheet's columns hold a deck, by their headings."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches

from cardlab.core.errors import CardlabError, quote
from cardlab.core.words import listed

# "Number" and "Amount" are left out: either could head a card's id, its copies or its worth.
NAME_AND_COUNT = {
    "name": ("card", "card name", "title", "card title"),
    "count": ("qty", "quantity", "copies", "card count", "number of copies"),
}
_HEADER_WITHIN = 50  # rows


def heading(cell: str) -> str:
    """A heading as words: "Card_Name:" and "CardName" are "card name"."""
    spaced = re.sub("(?i)^card(?=[a-z]{4})", "card ", unicodedata.normalize("NFKC", cell).strip())
    words = re.sub(r"[\s_-]+", " ", spaced.casefold()).strip(" :*.@")
    return words.replace("color", "colour")


class Columns:
    """The columns that a kind of deck must have, each with the other headings that it goes by."""

    def __init__(self, also: Mapping[str, Sequence[str]]) -> None:
        self._also, self.names = also, tuple(also)
        self._of = {other: column for column, more in also.items() for other in (column, *more)}

    def of(self, cell: str) -> str | None:
        return self._of.get(heading(cell))

    def header_in(self, lines: Iterable[Sequence[str]]) -> tuple[int, int]:
        """Find the header row. Returns how many of the columns it names, and its index."""
        top = zip(range(_HEADER_WITHIN), lines, strict=False)
        found = [(len(set(map(self.of, cells)) - {None}), at) for at, cells in top]
        return max(found, key=lambda pair: pair[0], default=(0, 0))

    def places(self, header: Sequence[str]) -> list[int]:
        """The index of each column in the header."""
        return [self._place(column, list(map(heading, header))) for column in self.names]

    def _place(self, column: str, headings: list[str]) -> int:
        names = (column,) if column in headings else self._also[column]
        found = [at for at, name in enumerate(headings) if name in names]
        if len(found) > 1 and column in headings:
            raise CardlabError(f"The deck has more than one column called {column}.")
        if len(found) > 1:
            rivals = listed((quote(headings[at]) for at in found[:5]), "or")
            raise CardlabError(
                f"A card's {column} could be in {rivals}. Call one of them {column}."
            )
        if not found:
            near = get_close_matches(column, [h[:60] for h in headings if h not in self._of], n=1)
            guess = f" Is {quote(near[0])} meant for it?" if near else ""
            raise CardlabError(
                f"The deck has no column called {column}.{guess} "
                f"Its header must name {listed(self.names)}."
            )
        return found[0]
