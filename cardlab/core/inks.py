"""An ink and a symbol for each colour that a deck names."""

import re
from collections.abc import Sequence
from itertools import cycle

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


def colour_looks(colours: Sequence[str]) -> dict[str, tuple[str, str]]:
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
