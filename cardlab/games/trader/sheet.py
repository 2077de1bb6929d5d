"""A deck's rows, read from a spreadsheet however it was saved, and written back safely."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from typing import Any

from cardlab.core.errors import CardlabError, quote
from cardlab.core.files import decoded
from cardlab.core.words import listed
from cardlab.games.trader.cards import KINDS, VALUED, Row

COLUMNS = ("name", "kind", "count", "value", "colour")
MAX_BYTES, MAX_ROWS, MAX_CARDS = 500_000, 20_000, 500
MAX_NAME, MAX_VALUE = 60, 1_000_000
_HEADER_WITHIN = 50  # rows
_FORMULA = r"'*[=+\-@]"  # a spreadsheet would run such a cell, so we write an apostrophe first
_UNSEEN = re.compile("[\0-\x08\x0e-\x1b\x7f\u200b\u2060\ufeff\ufffe\uffff\ud800-\udfff]")

Lines = Iterable[tuple[str, Sequence[str]]]  # each line's name in a fault, and its cells


def from_bytes(data: bytes) -> list[Row]:
    text = _decoded(data)
    separator = max(",;\t|", key=lambda mark: _header_in(_cells(text, mark))[0])
    lines = list(_cells(text, separator))
    _, at = _header_in(lines)
    body = ((f"Row {n}", cells) for n, cells in enumerate(lines[at + 1 :], at + 2))
    return _rows(lines[at], body, comma_groups=separator == ",")


def from_frame(frame: Any) -> list[Row]:
    if len(frame) > MAX_ROWS:
        raise CardlabError(f"A deck has {MAX_ROWS:,} rows at most, not {len(frame):,}.")
    if _heading(str(frame.index.name)) in set(COLUMNS) - {_heading(str(c)) for c in frame.columns}:
        frame = frame.reset_index()
    cells = frame.astype(object).where(frame.notna(), "").itertuples(name=None)
    body = ((f"The row at index {quote(at)}", list(map(str, row))) for at, *row in cells)
    return _rows(list(map(str, frame.columns)), body, comma_groups=True)


def to_lines(rows: Iterable[Row]) -> list[str]:
    return [",".join(COLUMNS), *(",".join(_written(str(cell)) for cell in row) for row in rows)]


def kind_named(text: object) -> str | None:
    letters = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", str(text)).casefold())
    spellings = ((kind, (kind, KINDS[kind].title.lower())) for kind in KINDS)
    return next(
        (k for k, names in spellings if letters in [n.replace(" ", "") for n in names]), None
    )


def _written(cell: str) -> str:
    cell = f"'{cell}" if re.match(_FORMULA, cell) else cell
    return '"{}"'.format(cell.replace('"', '""')) if re.search('[",;|]', cell) else cell


def _decoded(data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise CardlabError(f"A deck file is {MAX_BYTES // 1000} kB at most, and this is larger.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise CardlabError("This is a workbook, not a CSV file. Save the deck's sheet as CSV.")
    text = _UNSEEN.sub("", decoded(data))
    if not text.strip():
        raise CardlabError("The deck file is empty.")
    return text


def _cells(text: str, separator: str) -> Iterator[list[str]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    try:
        for number, cells in enumerate(reader, 1):
            if number > MAX_ROWS:
                raise CardlabError(f"A deck has {MAX_ROWS:,} rows at most, and this has more.")
            yield cells
    except csv.Error as error:
        raise CardlabError(f"Line {reader.line_num} of the deck is not CSV: {error}.") from None


def _header_in(lines: Iterable[Sequence[str]]) -> tuple[int, int]:
    """How many of our columns the likeliest header names, and where it is."""
    top = zip(range(_HEADER_WITHIN), lines, strict=False)
    found = [(len(set(COLUMNS).intersection(map(_heading, cells))), at) for at, cells in top]
    return max(found, key=lambda pair: pair[0])


def _tidy(cell: str) -> str:
    cell = " ".join(unicodedata.normalize("NFC", _UNSEEN.sub("", cell)).split())
    return cell[1:] if re.match(f"'{_FORMULA}", cell) else cell


def _heading(cell: str) -> str:
    return _tidy(cell).casefold().strip(" :*").replace("color", "colour")


def _places(header: Sequence[str]) -> list[int]:
    headings = list(map(_heading, header))
    for column in COLUMNS:
        if headings.count(column) > 1:
            raise CardlabError(f"The deck has more than one column called {column}.")
        if column not in headings:
            near = get_close_matches(column, [h[:60] for h in headings if h not in COLUMNS], n=1)
            guess = f" Is {quote(near[0])} meant for it?" if near else ""
            raise CardlabError(
                f"The deck has no column called {column}.{guess} "
                f"Its header must name {listed(COLUMNS)}."
            )
    return [headings.index(column) for column in COLUMNS]


def _rows(header: Sequence[str], body: Lines, comma_groups: bool) -> list[Row]:
    places, rows, total = _places(header), [], 0
    for where, line in body:
        cells = [_tidy(line[place]) if place < len(line) else "" for place in places]
        totals = not cells[1] and any(_heading(cell) in ("total", "totals", "sum") for cell in line)
        if totals or not any(cells) or tuple(map(_heading, cells)) == COLUMNS:
            continue
        try:
            rows.append(_row(*cells, comma_groups=comma_groups))
        except CardlabError as fault:
            raise CardlabError(f"{where}, column {fault}") from None
        total += rows[-1].copies
        if total > MAX_CARDS:
            raise CardlabError(
                f"{where}, column count: this makes {total:,} cards, "
                f"and a deck has {MAX_CARDS} at most."
            )
    if not total:
        raise CardlabError("The deck has no cards: no row under its header has a count above 0.")
    return rows


def _row(name: str, kind: str, count: str, value: str, colour: str, *, comma_groups: bool) -> Row:
    """One row. A fault begins with the name of its column."""
    known = kind_named(kind)
    if known is None:
        near = get_close_matches(kind[:60].lower(), KINDS, n=1, cutoff=0)[0]
        wrong = f"{quote(kind)} is not a kind of card. The nearest is {near!r}"
        raise CardlabError(
            f"kind: {wrong if kind else 'it is empty'}. Choose from: {', '.join(KINDS)}."
        )
    colour = colour.casefold() if known == "certificate" else ""
    if known == "certificate" and not colour:
        raise CardlabError("colour: it is empty, and a certificate needs a colour.")
    for column, text in (("name", name), ("colour", colour)):
        if len(text) > MAX_NAME:
            raise CardlabError(
                f"{column}: {len(text):,} characters is too long. The most is {MAX_NAME}."
            )
    copies = _whole("count", count, 0, MAX_CARDS, comma_groups)
    least = int(known != "certificate")
    amount = _whole("value", value, least, MAX_VALUE, comma_groups) if known in VALUED else 0
    return Row(name or KINDS[known].title, known, copies, amount, colour)


def _whole(column: str, cell: str, least: int, most: int, comma_groups: bool) -> int:
    text = cell.strip("$£€' ").removeprefix("+")
    if re.fullmatch(r"\d{1,3}( \d{3})+([.,]0+)?", text):
        text = text.replace(" ", "")
    elif comma_groups and re.fullmatch(r"\d{1,3}(,\d{3})+(\.0+)?", text):
        text = text.replace(",", "")
    elif re.fullmatch(r"[1-9]\d{0,2}[.,]000", text):
        raise CardlabError(
            f"{column}: {quote(cell)} could mean {text[:-4]} or {text[:-4]}000. Write one of those."
        )
    readable = re.fullmatch(r"\d{1,9}([.,]\d{0,20})?([eE]\+?\d\d?)?", text)
    number = float(text.replace(",", ".")) if readable else -1.0
    if not (number.is_integer() and least <= number <= most):
        given = quote(cell) if cell else "an empty cell"
        raise CardlabError(f"{column}: {given} is not a whole number from {least} to {most:,}.")
    return int(number)
