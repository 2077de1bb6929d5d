"""Suits and symbols, as paths in a box about 22 units wide around the origin."""


def _disc(x: float, y: float, r: float) -> str:
    return f"M{x - r:g} {y:g}a{r:g} {r:g} 0 1 1 {2 * r:g} 0a{r:g} {r:g} 0 1 1 {-2 * r:g} 0z"


def _hole(x: float, y: float, r: float) -> str:
    return _disc(x, y, r).replace(" 1 1 ", " 1 0 ")


SYMBOLS = {
    "C": _disc(0, -5.6, 5) + _disc(-5.4, 2.2, 5) + _disc(5.4, 2.2, 5) + _disc(0, 0, 3)
    + "M.8 2Q1 9 4 11H-4Q-1 9-.8 2z",
    "D": "M0-11.5Q4-5 8.8 0Q4 5 0 11.5Q-4 5-8.8 0Q-4-5 0-11.5z",
    "H": "M0 10.5C-4 5-10 1-10-4.2C-10-10.5-2-12 0-5.5C2-12 10-10.5 10-4.2"
    "C10 1 4 5 0 10.5z",
    "S": "M0-11C3-6 10-2.5 10 2.5C10 7.5 3.5 8.5 1 4.5Q1.5 9 4 11H-4Q-1.5 9-1 4.5"
    "C-3.5 8.5-10 7.5-10 2.5C-10-2.5-3-6 0-11z",
    "circle": _disc(0, 0, 9.5),
    "square": "M-8.5-8.5h17v17h-17z",
    "triangle": "M0-10L10.5 8.5h-21z",
    "diamond": "M0-11L10 0L0 11L-10 0z",
    "star": "M0-11l3 7.2 7.9.7-6 5.2 1.8 7.7L0 5.7l-6.7 4.1 1.8-7.7-6-5.2 7.9-.7z",
    "hexagon": "M-5.3-9.2h10.6L10.6 0L5.3 9.2H-5.3L-10.6 0z",
    "cross": "M-3.5-10h7v6.5H10v7H3.5V10h-7V3.5H-10v-7h6.5z",
    "moon": "M3-10A10.2 10.2 0 1 0 10 4A8.2 8.2 0 0 1 3-10z",
    "drop": "M0-11C3-6 8-2 8 3A8 8 0 0 1-8 3C-8-2-3-6 0-11z",
    "bolt": "M4-11L-8 2h6.5L-4 11L8-2.5H1.5z",
    "ring": _disc(0, 0, 10) + _hole(0, 0, 5.5),
    "wild": "M0-11Q1.5-1.5 11 0Q1.5 1.5 0 11Q-1.5 1.5-11 0Q-1.5-1.5 0-11z"
    + _disc(7, -7, 1.8) + _disc(-7, 7, 1.8),
    "coin": _disc(0, 0, 10) + _hole(0, 0, 8) + _disc(0, 0, 6.8) + "M-2.2-2.2v4.4h4.4v-4.4z",
    "hands": _disc(-5.5, -5.5, 4.8) + "M2-10.5h8.5v10H2z"
    "M-7 2.5l1.3-1.7L0 5l5.7-4.2L7 2.5L-3 11l-1.6-1.8zM0 5l4.6 4.2L3 11l-4.8-4.4z",
    "grab": "M-11 3L-2-5v5C5 0 7-4 6-10C14-2 10 7-2 6.5V11z",
    "swap": "M-9-7H3v-4l8 6-8 6v-4H-9zM9 3H-3v-4l-8 6 8 6V7H9z",
    "bill": "M-8-11H8v22l-2.7-2-2.6 2L0 9l-2.7 2-2.6-2L-8 11z"
    "M-5-7v2H5v-2zM-5-3v2H5v-2zM0 2v2.5h5V2z",
    "bills": "M-11-2H11v12h-22z" + _hole(0, 4, 3.5) + "M-9-6H9v2.4H-9zM-7-10H7v2.4H-7z",
    "bulb": "M-3.5 5C-3.5 1-7.5 0-7.5-4A7.5 7.3 0 0 1 7.5-4C7.5 0 3.5 1 3.5 5z"
    "M-3.5 6.5h7V9L2 11h-4L-3.5 9z",
    "crown": "M-11-7l6 5 5-8 5 8 6-5L8.5 5h-17zM-8.5 6.5h17v3h-17z",
    "shield": "M0-11Q4-8 9-8C10 2 6 8 0 11C-6 8-10 2-9-8Q-4-8 0-11z",
}  # fmt: skip


def symbol(name: str, x: float, y: float, scale: float, fill: str, upturned: bool = False) -> str:
    turn = " rotate(180)" if upturned else ""
    return (
        f'<path d="{SYMBOLS.get(name, SYMBOLS["wild"])}" fill="{fill}" '
        f'transform="translate({x:g} {y:g}) scale({scale:g}){turn}"/>'
    )
