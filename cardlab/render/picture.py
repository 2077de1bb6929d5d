"""A scene as one SVG picture."""

import textwrap
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from cardlab.core.scene import BACK, Face, Panel, Scene, Zone
from cardlab.render.art import HEIGHT, SANS, WIDTH, art, safe
from cardlab.render.plain import counter_text, text

_PAGE, _GAP, _LABEL = 720, 16, 20
_CARD = {"small": 44, "normal": 64, "large": 80}


class _Box(NamedTuple):
    width: float
    height: float
    svg: str


def svg(scene: Scene, *, felt: bool = True) -> str:
    """The scene as an SVG document. Without `felt`, it has no background."""
    parts = [(zone.band, _zone(zone)) for zone in scene.zones if zone.seat is None]
    parts += [(panel.band, _panel(panel, scene)) for panel in scene.panels]
    parts.sort(key=lambda part: part[0])
    rows = [_words(" · ".join(map(counter_text, scene.counters)), 14)]
    for _, band in groupby(parts, key=lambda part: part[0]):
        rows += _rows(box for _, box in band)
    rows += [_words(line, 15) for line in textwrap.wrap(scene.prompt, 84)]
    margin = _GAP if felt else 1
    whole = _stack([row for row in rows if row.width], _GAP * 0.7)
    width, height = whole.width + 2 * margin, whole.height + 2 * margin
    cloth = '<rect width="100%" height="100%" rx="14" fill="#17573f"/>' * felt
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{safe(text(scene))}" '
        f'width="{width:.0f}" height="{height:.0f}" viewBox="0 0 {width:.0f} {height:.0f}" '
        f'font-family="{SANS}" style="max-width:100%;height:auto">'
        f"{cloth}{_at(margin, margin, whole.svg)}</svg>"
    )


def _at(x: float, y: float, inside: str) -> str:
    return f'<g transform="translate({x:.1f} {y:.1f})">{inside}</g>'


def _words(words: str, size: float) -> _Box:
    width = len(words) * size * 0.56
    drawn = (
        f'<text x="{width / 2:.1f}" y="{size:g}" font-size="{size:g}" text-anchor="middle" '
        f'fill="#eef6ef">{safe(words)}</text>'
    )
    return _Box(width, size + 4, drawn)


def _stack(boxes: list[_Box], gap: float) -> _Box:
    width, y, inside = max((box.width for box in boxes), default=0), 0.0, ""
    for box in boxes:
        inside += _at((width - box.width) / 2, y, box.svg)
        y += box.height + gap
    return _Box(width, max(0, y - gap), inside)


def _rows(boxes: Iterable[_Box], gap: float = _GAP) -> list[_Box]:
    """Boxes side by side, in as many rows as the page needs."""
    rows: list[_Box] = []
    for box in boxes:
        if rows and rows[-1].width + gap + box.width <= _PAGE:
            width, height, inside = rows.pop()
            beside = inside + _at(width + gap, 0, box.svg)
            box = _Box(width + gap + box.width, max(height, box.height), beside)
        rows.append(box)
    return rows


def _card(face: Face, width: float) -> _Box:
    inside = art(face.design)
    if face.mood == "dim":
        inside += f'<rect width="{WIDTH}" height="{HEIGHT}" rx="8" fill="#123" opacity=".22"/>'
    if face.badge:
        wide = 18 + 10 * len(face.badge)
        inside += (
            f'<rect x="{50 - wide / 2:g}" y="122" width="{wide}" height="26" rx="13"/>'
            '<text x="50" y="141" font-size="18" font-weight="700" text-anchor="middle" '
            f'fill="#fff">{safe(face.badge)}</text>'
        )
    named = f' data-card="{safe(face.label)}"' if face.label else ""
    turn = f" rotate({face.at[2]:g} 50 70)" if face.at[2] else ""
    scaled = f'<g{named} transform="scale({width / WIDTH:g}){turn}">{inside}</g>'
    return _Box(width, width * HEIGHT / WIDTH, scaled)


def _zone(zone: Zone) -> _Box:
    width, label = _CARD[zone.size], zone.label
    shown = [*[BACK] * zone.hidden, *zone.faces]
    if zone.layout == "pile":
        shown, label = [BACK] if zone.down and shown else shown[-1:], f"{label} · {zone.count}"
    cards = [_card(face, width) for face in shown]
    if not cards:
        place = f'<rect width="{width}" height="{width * 1.4:g}" rx="5" fill="#000" opacity=".16"/>'
        body = _Box(width, width * 1.4, place)
    elif zone.layout == "column":
        body = _stack(cards, -1.06 * width)
    elif zone.layout == "free":
        body = _scattered(shown, cards, width)
    else:
        body = _stack(_rows(cards, -0.62 * width if zone.layout == "fan" else 5), 8)
    whole = _stack([_words(label, 12), body], _LABEL - 16) if label else body
    return whole._replace(svg=f'<g data-zone="{safe(zone.name)}">{whole.svg}</g>')


def _scattered(faces: list[Face], cards: list[_Box], width: float) -> _Box:
    left, top, across, down = bounds(faces)
    inside = "".join(
        _at((face.at[0] - left) * width, (face.at[1] - top) * width, card.svg)
        for face, card in zip(faces, cards, strict=True)
    )
    return _Box(across * width, down * width, inside)


def bounds(faces: Iterable[Face]) -> tuple[float, float, float, float]:
    """Left, top, width and height of freely placed cards, in card widths."""
    xs, ys = [], []
    for x, y, turn in (face.at for face in faces):
        bulge = 0.2 if turn % 180 else 0
        xs += [x - bulge, x + 1 + bulge]
        ys += [y, y + HEIGHT / WIDTH]
    return min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)


def _panel(panel: Panel, scene: Scene) -> _Box:
    heading = _words(" · ".join([panel.name, *map(counter_text, panel.counters)]), 13)
    zones = _rows((_zone(zone) for zone in scene.zones if zone.seat == panel.seat), 10)
    width, height, inside = _stack([heading, *zones], 4)
    edge = "#f2c14e" if panel.active else "none"
    tray = (
        f'<rect width="{width + 16:.0f}" height="{height + 16:.0f}" rx="10" fill="#000" '
        f'fill-opacity=".18" stroke="{edge}"/>'
    )
    return _Box(width + 16, height + 16, tray + _at(8, 8, inside))
