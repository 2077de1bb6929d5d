"""Results on a terminal."""

import codecs
import io
import sys
import textwrap
from collections.abc import Iterable
from typing import Any

import typer

from cardlab.core.game import Game

_ASCII = dict(zip("♣♦♥♠−–—‘’“”×·", "CDHS---''\"\"x-", strict=True)) | {"…": "..."}


def _to_ascii(error: Any) -> tuple[str, int]:
    return _ASCII.get(error.object[error.start], "?"), error.start + 1


codecs.register_error("cardlab", _to_ascii)


def tolerate_any_encoding() -> None:
    """Write 7♥ as 7H where the output's encoding has no suit signs, as on Windows."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="cardlab")


def heading(game: Game, sample: str) -> None:
    options = repr(game).partition("(")[2][:-1]
    title = game.title + f" ({options})" * bool(options)
    line(f"{title}: {sample}. Intervals are 95%.")
    if game.notice:
        line(game.notice)


def table(rows: Any, left: int) -> None:
    """Print dicts or a DataFrame in columns. The first `left` align left, and the rest right."""
    if not (rows := rows if isinstance(rows, list) else rows.to_dict("records")):
        return
    cells = [list(rows[0]), *([_printable(cell) for cell in row.values()] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    line()
    for row in cells:
        sized = enumerate(zip(row, widths, strict=True))
        line("  ".join(f"{c:{'<' if at < left else '>'}{w}}" for at, (c, w) in sized).rstrip())


def paragraphs(texts: Iterable[str]) -> None:
    for text in map(_printable, filter(None, texts)):
        typer.echo("\n" + textwrap.fill(text, 100, subsequent_indent="  ", break_on_hyphens=False))


def line(text: str = "") -> None:
    typer.echo(_printable(text))


def _printable(text: object) -> str:
    """The text with control characters, and any that the terminal cannot show, replaced."""
    plain = "".join(letter if letter.isprintable() else "?" for letter in str(text))
    encoding = sys.stdout.encoding or "utf-8"
    return plain.encode(encoding, "cardlab").decode(encoding)
