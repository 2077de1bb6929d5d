"""Makes a deck's cards from its rows: their codes, names, colours and symbols."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import cycle
from typing import NamedTuple

from cardlab.core.scene import Design, Face
from cardlab.core.words import counted
from cardlab.games.trader.cards import FILLER, KINDS, Pile, TraderCard

# Neighbouring hues differ in lightness too, and no colour is ever told by hue alone.
_PALETTE = {
    "red": ("#d1352b", "circle"),
    "sky": ("#56b4e9", "drop"),
    "green": ("#117733", "triangle"),
    "yellow": ("#f0d030", "star"),
    "blue": ("#1f4fb5", "square"),
    "orange": ("#ee8a1c", "hexagon"),
    "pink": ("#f29ac1", "ring"),
    "teal": ("#2aa99b", "diamond"),
    "brown": ("#6e4520", "cross"),
    "grey": ("#8d939b", "moon"),
    "purple": ("#7b3294", "bolt"),
}
_INKS = {colour: ink for colour, (ink, _) in _PALETTE.items()} | {
    word: ink
    for ink, words in {
        "#222222": "black",
        "#33bbee": "cyan aqua",
        "#30c9bd": "turquoise",
        "#c9a227": "gold amber",
        "#8d939b": "gray",
        "#a6d854": "lime",
        "#9fe2bf": "mint",
        "#77771f": "olive",
        "#d6308f": "magenta fuchsia",
        "#b0163a": "crimson scarlet",
        "#74182a": "maroon burgundy",
        "#f9806b": "coral salmon",
        "#1b2a63": "navy",
        "#43308f": "indigo",
        "#bfc4ca": "silver",
        "#9467bd": "violet",
        "#c3abe3": "lavender lilac",
        "#d6bb8f": "tan beige",
        "#e8e6df": "white cream ivory",
    }.items()
    for word in words.split()
}
_SHADES = {"light": 255, "pale": 255, "dark": 0, "deep": 0}  # what the ink is mixed with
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
    words, looks = _colour_words(colours), _colour_looks(colours)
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


def _colour_looks(colours: Sequence[str]) -> dict[str, tuple[str, str]]:
    """An ink and a symbol for each colour. Unknown colours take those that are left over."""
    spare = [look for colour, look in _PALETTE.items() if colour not in colours]
    spares = cycle([*spare, *_PALETTE.values()])
    looks, taken = {}, {_INKS.get(colour) for colour in colours}
    for colour in colours:
        ink, symbol = _PALETTE.get(colour) or next(spares)
        own = colour if re.fullmatch("#[0-9a-f]{6}", colour) else _named_ink(colour)
        if own in taken and colour not in (own, *_INKS):  # as "sea green" is, beside "green"
            own = _mixed(own, _SHADES["light"])
        looks[colour] = (own or ink, symbol)
        taken.add(own or None)
    return looks


def _named_ink(colour: str) -> str:
    """The ink of a name such as "turquoise", "navy blue" or "dark green", if it holds one."""
    words = re.findall("[a-z]+", colour)
    ink = next((_INKS[word] for word in words if word in _INKS), "")
    return _mixed(ink, _SHADES[words[0]]) if ink and words[0] in _SHADES else ink


def _mixed(ink: str, grey: int) -> str:
    return "#" + bytes(round(0.55 * part + 0.45 * grey) for part in bytes.fromhex(ink[1:])).hex()
