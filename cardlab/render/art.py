"""The picture on a card. Pictures, the table and the home page all take it from here."""

import re
import textwrap
from functools import lru_cache
from html import escape

from cardlab.core.scene import Design
from cardlab.render.playing import BLACK, GOLD, playing_face
from cardlab.render.symbols import symbol

WIDTH, HEIGHT = 100, 140
SANS = "system-ui,'Segoe UI',Helvetica,Arial,sans-serif"
_SERIF = "Georgia,'Times New Roman',serif"
_PAPER = "#fffdf7"
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def safe(text: object) -> str:
    """Escape text for an SVG element or attribute."""
    return escape(_NOT_XML.sub("", str(text)))


@lru_cache(maxsize=1024)
def art(design: Design, whole: bool = False) -> str:
    """SVG elements that fill a box of WIDTH by HEIGHT.

    With `whole`, long words shrink and are never cut, since small print can be read on paper.
    """
    colour = design.colour if re.fullmatch("#[0-9a-fA-F]{6}", design.colour) else "#44506a"
    match design.style:
        case "playing":
            inside = playing_face(safe(design.value), design.symbol)
        case "certificate":
            inside = _certificate(design, colour, whole)
        case "cash":
            inside = _cash(design, colour, whole)
        case "action":
            inside = _action(design, colour, whole)
        case "own":
            inside = _own(design, colour, whole)
        case "back":
            inside = _back()
    return (
        f'<g text-anchor="middle" font-family="{_SERIF if design.style == "playing" else SANS}">'
        f'<rect x=".5" y=".5" width="99" height="139" rx="8" fill="{_PAPER}" stroke="#b9b4a5"/>'
        f"{inside}</g>"
    )


def _back() -> str:
    lattice = "".join(
        f"M{x} {y - 7}l7 7-7 7-7-7z" for x in range(22, 79, 14) for y in range(21, 120, 14)
    )
    return (
        '<rect x="5" y="5" width="90" height="130" rx="5" fill="#7d1f2b"/>'
        f'<g fill="none" stroke="{GOLD}"><rect x="10" y="10" width="80" height="120" rx="3"/>'
        f'<path d="{lattice}" opacity=".45"/><circle cx="50" cy="70" r="19" fill="#7d1f2b"/></g>'
        + symbol("wild", 50, 70, 1.2, GOLD)
    )


def _certificate(design: Design, colour: str, whole: bool) -> str:
    ink = _ink_on(colour)
    return (
        f'<path d="M4 9q0-5 5-5h82q5 0 5 5v79H4z" fill="{colour}"/>'
        f'<rect x="4" y="4" width="92" height="132" rx="5" fill="none" stroke="{colour}" '
        'stroke-width="2"/>'
        f'<circle cx="57" cy="54" r="28" fill="none" stroke="{ink}" stroke-dasharray="1.5 2.5" '
        'stroke-width="2" opacity=".7"/>'
        + symbol(design.symbol, 57, 54, 1.85, ink)
        + _corner(design.value, ink)
        + symbol(design.symbol, 15, 76, 0.6, ink)
        + _lines(design.title, 105 if design.text else 111, 12.5, 13, 2, BLACK, whole, bold=True)
        + _lines(design.text, 127, 9.5, 18, 1, "#4a5060", whole)
    )


def _cash(design: Design, colour: str, whole: bool) -> str:
    petals = "".join(
        f'<ellipse cx="50" cy="72" rx="39" ry="24" transform="rotate({turn} 50 72)"/>'
        for turn in range(0, 180, 20)
    )
    size = min(36, 90 / max(1, len(design.value)))
    return (
        f'<rect x="4" y="4" width="92" height="132" rx="5" fill="{colour}" fill-opacity=".16" '
        f'stroke="{colour}" stroke-width="2"/>'
        f'<g fill="none" stroke="{colour}" stroke-width=".7">{petals}</g>'
        f'<circle cx="50" cy="72" r="25" fill="{colour}"/>'
        + _lines(design.value, 72, size, 12, 1, _ink_on(colour), whole, bold=True)
        + _corner(design.value, BLACK)
        + _lines(design.title, 124, 12, 13, 1, BLACK, whole, bold=True)
    )


def _action(design: Design, colour: str, whole: bool) -> str:
    ink = _ink_on(colour)
    return (
        f'<path d="M4 9q0-5 5-5h82q5 0 5 5v57l-46 7-46-7z" fill="{colour}"/>'
        + symbol(design.symbol, 50, 27, 1.5, ink)
        + _corner(design.value, ink, 18)
        + _lines(design.title, 56, 14, 12, 1, ink, whole, bold=True)
        + _lines(design.text, 104, 11, 16, 5, BLACK, whole)
    )


def _own(design: Design, colour: str, whole: bool) -> str:
    """The name on a band of colour, then the numbers in rows of up to three, then the text."""
    ink, count = _ink_on(colour), len(design.numbers)
    across = 2 if count == 4 else 3
    rows = [design.numbers[at : at + across] for at in range(0, count, across)]
    height = min(40.0, (58 if design.text else 82) / max(1, len(rows)))
    top = 40 if design.text else 81 - height * len(rows) / 2
    drawn = ""
    for down, row in enumerate(rows):
        for at, (label, number) in enumerate(row):
            width, y = 88 / len(row), top + height * down
            x = 6 + width * (at + 0.5)
            drawn += _word(number, x, y + 0.6 * height, 0.64 * height, width, BLACK)
            drawn += _word(label, x, y + 0.93 * height, min(10, 0.3 * height), width, "#4a5060")
    below = top + height * len(rows)
    lines = int((124 - below) / 10.5)
    return (
        f'<path d="M4 9q0-5 5-5h82q5 0 5 5v29H4z" fill="{colour}"/>'
        f'<rect x="4" y="4" width="92" height="132" rx="5" fill="none" stroke="{colour}" '
        'stroke-width="2"/>'
        + _lines(design.title, 21, 14, 12, 2, ink, whole, bold=True)
        + drawn
        + _lines(design.text, (below + 124) / 2, 10, 17, max(1, lines), BLACK, whole)
        + (symbol(design.symbol, 50, 86, 2.4, colour) if not (rows or design.text) else "")
        + (symbol(design.symbol, 12, 128, 0.45, colour) if design.symbol else "")
        + _word(design.value, 55, 131.5, 8.5, 72, "#4a5060")
    )


def _word(text: str, x: float, y: float, size: float, room: float, ink: str) -> str:
    """One bold line, in type small enough for its room."""
    size = min(size, 0.94 * room / max(0.1, _ems(text, True)))
    place = f'x="{x:.1f}" y="{y:.1f}" font-size="{size:.1f}"'
    return f'<text {place} font-weight="700" fill="{ink}">{safe(text)}</text>' if text else ""


def _corner(value: str, ink: str, size: float = 27) -> str:
    size = min(size, 80 / max(1, len(value)))
    return (
        f'<text x="9" y="{size + 3:g}" font-size="{size:g}" font-weight="800" fill="{ink}" '
        f'text-anchor="start">{safe(value)}</text>'
    )


def _lines(
    text: str,
    middle: float,
    size: float,
    width: int,
    most: int,
    ink: str,
    whole: bool,
    bold: bool = False,
) -> str:
    """Text wrapped about a middle line. It shrinks a little before it is cut short."""
    across, down = width * size, max(most, 1.4) * size
    if len(textwrap.wrap(text, width)) > most:
        size, width = size * 0.8, int(width * 1.3)
    while whole and len(textwrap.wrap(text, width)) > most:
        size *= 0.9
        width, most = int(across / size), int(down / size)
    lines = textwrap.wrap(text, width, max_lines=most, placeholder="…")
    top = middle - (len(lines) - 1) * size * 0.54 + size * 0.35
    weight = ' font-weight="700"' if bold else ""
    return "".join(
        f'<text x="50" y="{top + n * size * 1.08:.1f}" font-size="{size:g}" fill="{ink}"{weight}'
        # Fonts differ, so a line that might not fit is held to the card's width.
        + (' textLength="86" lengthAdjust="spacingAndGlyphs"' * (_ems(line, bold) * size > 86))
        + f">{safe(line)}</text>"
        for n, line in enumerate(lines)
    )


def _ems(line: str, bold: bool) -> float:
    """About how wide a line is in DejaVu Sans, the widest of the usual fonts."""
    narrow, wide = re.findall("[ijlIJftr .,']", line), re.findall("[mwMW\u2e80-\U0001ffff]", line)
    capitals = sum(map(str.isupper, line))
    ems = 0.69 * len(line) - 0.28 * len(narrow) + 0.35 * len(wide) + 0.09 * capitals
    return ems if bold else 0.88 * ems


def _ink_on(colour: str) -> str:
    """White or near-black, whichever has the more contrast."""
    red, green, blue = ((int(colour[i : i + 2], 16) / 255) ** 2.2 for i in (1, 3, 5))
    return "#fff" if 0.2126 * red + 0.7152 * green + 0.0722 * blue < 0.19 else "#10131a"
