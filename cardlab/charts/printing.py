"""A deck on paper: sheets of nine cards at poker size."""

from pathlib import Path

from cardlab.core.decks import SheetDeck
from cardlab.core.errors import CardlabError, check_known, quote
from cardlab.core.files import FilePath, write_whole
from cardlab.games import Deck, StrategicTrader
from cardlab.render import html
from cardlab.render.art import HEIGHT, WIDTH, art

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}  # millimetres
CARD = (63.5, 88.9)
_ACROSS = _DOWN = 3


def write_sheets(deck: SheetDeck, path: FilePath, paper: str = "A4") -> Path:
    """Write an HTML file that a browser prints, or saves as a PDF, on "A4" or "Letter" paper."""
    return write_whole(path, sheets(deck, paper))


def sheets(deck: SheetDeck, paper: str) -> bytes:
    if not isinstance(deck, SheetDeck):
        raise CardlabError(f"Give a Deck to print, such as game.deck, not {quote(deck)}.")
    width, height = PAPERS[check_known("paper", str(paper).strip().lower(), PAPERS)]
    xs = [(width - _ACROSS * CARD[0]) / 2 + n * CARD[0] for n in range(_ACROSS + 1)]
    ys = [(height - _DOWN * CARD[1]) / 2 + n * CARD[1] for n in range(_DOWN + 1)]
    places = [(x, y) for y in ys[:-1] for x in xs[:-1]]
    faces = [art(card.face.design, whole=True) for card in deck]
    firsts = range(0, len(faces), len(places))
    return html.from_file(
        "charts/html/sheets.html",
        paper=paper.strip().capitalize(),
        size=(width, height),
        card=CARD,
        box=(WIDTH, HEIGHT),
        xs=xs,
        ys=ys,
        sheets=[list(zip(places, faces[first:], strict=False)) for first in firsts],
        count=len(faces),
        notice=StrategicTrader().notice * (isinstance(deck, Deck) and deck.is_ours),
    ).encode(errors="replace")
