"""What the designer's tools need of a deck that comes from a spreadsheet."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

from cardlab.core import display
from cardlab.core.cards import faces
from cardlab.core.chance import digest
from cardlab.core.scene import Scene, Zone
from cardlab.core.sheets import to_csv
from cardlab.core.words import counted

Edits = Mapping[str, Mapping[str, Any]]  # new cells, by a card's code and then by column


class SheetDeck(ABC):
    """A card has a `code`, which it shares with those that play like it, and a `name`."""

    @property
    @abstractmethod
    def cards(self) -> Sequence[Any]: ...

    @property
    @abstractmethod
    def cells(self) -> Edits:
        """Every cell that can be edited. Each card's count comes first."""

    @property
    @abstractmethod
    def kinds(self) -> tuple[str, ...]:
        """What `without` takes."""

    @abstractmethod
    def without(self, kind: str) -> "SheetDeck":
        """The same deck, less every card of one kind."""

    @abstractmethod
    def code_of(self, card: object) -> str:
        """The code of the cards that a user means by this word."""

    @abstractmethod
    def title_of(self, code: str) -> str:
        """What a list of cards calls these."""

    @abstractmethod
    def edited(self, edits: Edits) -> Self: ...

    @abstractmethod
    def to_lines(self) -> list[str]:
        """The lines of its CSV file, which is also how a saved game holds it."""

    def to_csv(self) -> bytes:
        """A file that a spreadsheet opens safely, and that reads back as this deck."""
        return to_csv(self.to_lines())

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(column for cells in self.cells.values() for column in cells))

    @cached_property
    def alike(self) -> dict[str, tuple[Any, ...]]:
        """The cards that play alike, by their code."""
        groups: dict[str, tuple[Any, ...]] = {}
        for card in self.cards:
            groups[card.code] = (*groups.get(card.code, ()), card)
        return groups

    def changes_from(self, other: "SheetDeck") -> list[str]:
        """Each cell that differs from another deck's, in words."""
        found, none = [], {"count": 0}
        for code in {**other.cells, **self.cells}:
            old, new = other.cells.get(code, none), self.cells.get(code, none)
            title = (self if code in self.cells else other).title_of(code)
            changed = (column for column in new if old.get(column, new[column]) != new[column])
            found += [f"{title}: {x} {old[x]} → {new[x]}" for x in changed]
        return found

    def __iter__(self) -> Iterator[Any]:
        return iter(self.cards)

    def __len__(self) -> int:
        return len(self.cards)

    def _marked(self, lines: list[str]) -> str:
        """A name that tells decks apart in a sweep."""
        return f"<deck {digest(1, *lines).hex()[:4]} of {counted(len(self), 'card')}>"

    def _repr_svg_(self) -> str:
        copies = Counter(card.code for card in self)
        shown = faces({card.code: card for card in self}.values())
        marked = [face.but(badge=f"×{n}") for face, n in zip(shown, copies.values(), strict=True)]
        return display.svg(Scene((Zone("cards", "", tuple(marked)),)), felt=False)


def deck_among(settings: Mapping[str, Any]) -> tuple[str, SheetDeck | None]:
    """The name of a game's deck option and its deck, if it has one."""
    return next(((k, v) for k, v in settings.items() if isinstance(v, SheetDeck)), ("", None))
