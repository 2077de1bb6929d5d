"""Makes a deck's cards from its rows: their codes, names, colours and symbols."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from cardlab.core.inks import colour_looks
from cardlab.core.scene import Design, Face
from cardlab.core.words import counted
from cardlab.games.trader.cards import FILLER, KINDS, Pile, TraderCard

_RESERVED = {*KINDS, *FILLER, "all", "bank", "discard", "end", "pass", "player", "table", "wild"}


class Row(NamedTuple):
    """A line of a deck's spreadsheet: `copies` of one card."""

    name: str
    kind: str
    copies: int
    value: int
    colour: str


def print_cards(rows: Sequence[Row]) -> Pile:
    """The cards of these rows, numbered in order."""
    colours = list(dict.fromkeys(row.colour for row in rows if row.colour))
    words, looks = _colour_words(colours), colour_looks(colours)
    stems = [words.get(row.colour, row.kind.replace("set maker", "wild")) for row in rows]
    values = Counter(stem for stem, _ in {(s, r.value) for s, r in zip(stems, rows, strict=True)})
    printed: Counter[str] = Counter()
    cards: list[TraderCard] = []
    for stem, row in zip(stems, rows, strict=True):
        code = stem if values[stem] == 1 else f"{stem}-{row.value}"
        code = str(row.value) if row.kind == "cash" else code
        pretty, spoken, design = _artwork(row, looks)
        for _ in range(row.copies):
            printed[code] += 1
            label = pretty if row.kind == "cash" else code
            face = Face(f"{code}.{printed[code]}", label, spoken, design)
            about = row.kind, row.value, row.colour, row.name
            cards.append(TraderCard(len(cards), *about, code, pretty, face))
    return tuple(cards)


def _artwork(row: Row, looks: dict[str, tuple[str, str]]) -> tuple[str, str, Design]:
    """What a sentence calls the card, what a screen reader says, and what is printed on it."""
    name, kind, money = row.name, KINDS[row.kind], f"${row.value:,}"
    if row.kind == "certificate":
        ink, symbol = looks[row.colour]
        design = Design("certificate", money, symbol, name, row.colour.capitalize(), ink)
        return f"{name} ({row.colour})", f"{row.colour} certificate, {name}, worth {money}", design
    if row.kind == "cash":
        return money, f"{money} in cash", Design("cash", money, kind.symbol, name, "", kind.ink)
    text = kind.text.format(counted(row.value, "card") if row.kind == "tip" else f"{row.value:,}")
    corner = {"fee": money, "dividend": money, "tip": f"+{row.value}"}.get(row.kind, "")
    return name, f"{name}: {text}", Design("action", corner, kind.symbol, name, text, kind.ink)


def _colour_words(colours: Sequence[str]) -> dict[str, str]:
    """A word for each colour that a move cannot mistake for anything else."""
    words: dict[str, str] = {}
    for number, colour in enumerate(colours, 1):
        word = "-".join(re.findall(r"[^\W\d_]+", colour.casefold()))[:16].strip("-")
        clash = not word or colour[0] == "#" or word in _RESERVED or word in words.values()
        words[colour] = f"colour{number}" if clash else word
    return words
