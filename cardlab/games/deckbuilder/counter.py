"""The turn counter as the author keeps it: one card covers all but so many pips of another."""

from cardlab.core.cards import Card, Cards
from cardlab.core.scene import BACK, Face, Zone

HIGHEST = 89  # eight pips on the 4s, nine on the 5s

# Where the top card lies. Tilted, its edge runs beside the diagonal of the pips beneath.
_ALL, _CLEAR = (0.0, 0.0, 0.0), (0.86, 0.0, 0.0)
_CORNER, _ALL_BUT_CORNER = (0.3, 0.14, 26.0), (0.6, 0.29, 26.0)
_ROW, _ROW_AND_MIDDLE = (0.0, 0.3, 90.0), (0.0, 0.7, 90.0)
_COVERS = {
    4: (_ALL, _CORNER, _ROW, _ALL_BUT_CORNER, _CLEAR),
    5: (_ALL, _CORNER, _ROW, _ROW_AND_MIDDLE, _ALL_BUT_CORNER),
}
_ONES_ACROSS = 2.0


def turn_counter(cards: Cards, turn: int, band: int) -> Zone:
    """Pips of the 4s count ten each, and pips of the 5s one. Past HIGHEST the cards lie still."""
    tens, ones = divmod(min(turn, HIGHEST), 10)
    faces = (*_pair(cards[0], cards[1], tens, 0.0), *_pair(cards[2], cards[3], ones, _ONES_ACROSS))
    note = "4s count tens, 5s ones" if turn <= HIGHEST else f"The cards stop at {HIGHEST}"
    return Zone("turn", f"Turn {turn}", faces, "free", band=band, size="small", note=note)


def _pair(under: Card, over: Card, pips: int, across: float) -> tuple[Face, Face]:
    top = BACK
    if pips >= over.rank:
        top, pips = over.face, pips - over.rank
    x, y, degrees = _COVERS[under.rank][pips]
    return under.face.but(at=(across, 0.0, 0.0)), top.but(at=(across + x, y, degrees))
