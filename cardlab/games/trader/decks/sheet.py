"""A deck's rows, read from a spreadsheet however it was saved, and written back safely."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from cardlab.core.errors import CardlabError, quote, unknown
from cardlab.core.files import decoded
from cardlab.core.words import listed
from cardlab.core.workbooks import is_workbook, sheets_of
from cardlab.games.trader.cards import KINDS, VALUED
from cardlab.games.trader.decks.artwork import Row
from cardlab.games.trader.decks.headings import COLUMNS, column_of, header_in, heading, places

MAX_BYTES, MAX_ROWS, MAX_CARDS = 500_000, 20_000, 500
MAX_WORKBOOK = 2_000_000
MAX_NAME, MAX_VALUE = 60, 1_000_000
_END = "\x1a"  # put after the last line, where only a quote left open can swallow it
_FORMULA = r"'*[=+\-@]"  # a spreadsheet would run such a cell, so we write an apostrophe first
_UNSEEN = re.compile("[\0-\x08\x0e-\x1b\x7f\u200b\u2060\ufeff\ufffe\uffff\ud800-\udfff]")

_KIND_OF = {x.lower().replace(" ", ""): kind for kind in KINDS for x in (kind, KINDS[kind].title)}

Lines = Iterable[tuple[str, Sequence[str]]]  # each line's name in an error, and its cells


def from_bytes(data: bytes, encoding: str | None = None, sheet: str | None = None) -> list[Row]:
    if is_workbook(data):
        return _from_workbook(data, sheet)
    if len(data) > MAX_BYTES:
        raise CardlabError(f"A deck file is {MAX_BYTES // 1000} kB at most, and this is larger.")
    try:
        text = decoded(data) if encoding is None else data.decode(encoding)
    except UnicodeDecodeError as error:
        raise CardlabError(f"The deck file is not in {encoding}: {error}.") from None
    except (LookupError, TypeError, ValueError):
        raise CardlabError(f"{quote(encoding)} is no encoding. One is 'cp1250'.") from None
    return from_text(text)


def from_text(text: str) -> list[Row]:
    text = _UNSEEN.sub("", text)
    if not text.strip():
        raise CardlabError("The deck file is empty.")
    separator = max(",;\t|", key=lambda mark: header_in(_cells(text, mark))[0])
    lines = list(_cells(text, separator))
    _, at = header_in(lines)
    _check_quotes(lines, separator, at)
    if separator == ",":
        _check_commas(lines, at)
    return _under_header(lines, at, comma_groups=separator == ",")


def _from_workbook(data: bytes, chosen: str | None) -> list[Row]:
    if len(data) > MAX_WORKBOOK:
        raise CardlabError(f"A workbook is {MAX_WORKBOOK // 10**6} MB at most, and this is larger.")
    sheets = sheets_of(data)
    if chosen is not None and chosen not in list(sheets):
        raise unknown("sheet", chosen, sheets)
    named = {name: header_in(sheets[name])[0] for name in sheets if chosen in (None, name)}
    best = [name for name, columns in named.items() if columns == max(named.values())]
    if not (best and named[best[0]]):
        raise CardlabError(f"No sheet of this workbook has a header that names {listed(COLUMNS)}.")
    if len(best) > 1 and named[best[0]] == len(COLUMNS):
        decks = listed(map(quote, best))
        raise CardlabError(f"This workbook has a deck on each of {decks}. Name the sheet to read.")
    lines = sheets[best[0]]
    try:
        if len(lines) > MAX_ROWS:
            raise CardlabError(f"A deck has {MAX_ROWS:,} rows at most, and this has more.")
        return _under_header(lines, header_in(lines)[1], comma_groups=False)
    except CardlabError as error:
        raise CardlabError(f"Sheet {quote(best[0])}: {error}") from None


def _under_header(lines: list[list[str]], at: int, comma_groups: bool) -> list[Row]:
    body = ((f"Row {n}", cells) for n, cells in enumerate(lines[at + 1 :], at + 2))
    return _rows(lines[at], body, comma_groups)


def from_frame(frame: Any) -> list[Row]:
    if len(frame) > MAX_ROWS:
        raise CardlabError(f"A deck has {MAX_ROWS:,} rows at most, not {len(frame):,}.")
    missing = set(COLUMNS) - {column_of(str(name)) for name in frame.columns}
    if column_of(str(frame.index.name)) in missing:
        frame = frame.reset_index()
    cells = frame.astype(object).where(frame.notna(), "").itertuples(name=None)
    body = ((f"The row at index {quote(at)}", list(map(str, row))) for at, *row in cells)
    return _rows(list(map(str, frame.columns)), body, comma_groups=True)


def to_lines(rows: Iterable[Row]) -> list[str]:
    return [",".join(COLUMNS), *map(_line, rows)]


def kind_named(text: object) -> str | None:
    return _KIND_OF.get(re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", str(text)).casefold()))


@lru_cache(maxsize=4096)  # a kept game writes its deck at every move
def _line(row: Row) -> str:
    return ",".join(_written(str(cell)) for cell in row)


def _written(cell: str) -> str:
    cell = f"'{cell}" if re.match(_FORMULA, cell) else cell
    return '"{}"'.format(cell.replace('"', '""')) if re.search('[",;|]', cell) else cell


def _cells(text: str, separator: str) -> Iterator[list[str]]:
    file = io.StringIO(f"{text}\n{_END}", newline=None)
    reader = csv.reader(file, delimiter=separator, skipinitialspace=True)
    try:
        for number, cells in enumerate(reader, 1):
            if number > MAX_ROWS + 2:
                raise CardlabError(f"A deck has {MAX_ROWS:,} rows at most, and this has more.")
            yield cells
    except csv.Error as error:
        raise CardlabError(f"Line {reader.line_num} of the deck is not CSV: {error}.") from None


def _check_quotes(lines: list[list[str]], separator: str, at: int) -> None:
    """Raise an error if a quote is left open, since it would swallow later cells and rows."""
    ours = [place for place, cell in enumerate(lines[at]) if column_of(cell)]
    for number, cells in enumerate(lines, 1):
        for place, cell in enumerate(cells):
            taken = [line.split(separator) for line in cell.split("\n")[1:]]
            rows = any(map(_is_like_a_row, taken))
            if rows or (taken[-1:] == [[_END]] and place <= max(ours, default=place)):
                raise CardlabError(
                    f"Row {number} opens a quote at {quote(cell.splitlines()[0])} and does not "
                    "close it, which would hide what follows. Close the quote, or take it out."
                )


def _is_like_a_row(cells: list[str]) -> bool:
    named = any(kind_named(cell[:60]) for cell in cells[:20])
    return any(cell.strip().isdecimal() for cell in cells) and (named or len(cells) >= len(COLUMNS))


def _check_commas(lines: list[list[str]], at: int) -> None:
    """Raise an error if a number such as 1,000 seems to have been split into two cells."""
    _, kind, count, value, colour = places(lines[at])
    body = [(n, list(map(_tidy, cells))) for n, cells in enumerate(lines[at + 1 :], at + 2)]
    body = [(n, cells) for n, cells in body if cells[kind:] and cells[kind]]
    widths = Counter(len(cells) for _, cells in body)
    width = max([len(lines[at]), *(w for w, rows in widths.items() if rows > len(body) / 2)])
    numbers = Counter(p for _, cells in body for p, cell in enumerate(cells) if cell.isdecimal())

    def spills(cells: list[str], place: int) -> bool:
        rest = cells[place + 1]
        if place + 1 in (count, value):
            moved = len(cells) > width or "".join(cells[colour : colour + 1]).isdecimal()
            named = kind_named(cells[kind]) == "certificate" and len(cells) <= width
            return len(rest) == 3 and (rest[0] == "0" or (moved and not named))
        if place + 1 == colour:
            return len(cells) > width or kind_named(cells[kind]) != "certificate"
        return len(cells) > width or numbers[place + 1] <= len(body) / 2

    for number, cells in body:
        for place in (count, value):
            pair = ",".join(cells[place : place + 2])
            if re.fullmatch(r"[$£€]?\d{1,3},\d{1,3}(\.\d+)?", pair) and spills(cells, place):
                raise CardlabError(
                    f"Row {number}: {pair} could be one number or two cells. Write a number "
                    "without a comma, or put it in quotes."
                )


def _tidy(cell: str) -> str:
    cell = " ".join(unicodedata.normalize("NFC", _UNSEEN.sub("", cell)).split())
    return cell[1:] if re.match(f"'{_FORMULA}", cell) else cell


def _rows(header: Sequence[str], body: Lines, comma_groups: bool) -> list[Row]:
    columns, rows, total = places(list(map(_tidy, header))), [], 0
    for where, line in body:
        cells = [_tidy(line[place]) if place < len(line) else "" for place in columns]
        totals = not cells[1] and any(heading(cell) in ("total", "totals", "sum") for cell in line)
        if totals or not any(cells) or tuple(map(column_of, cells)) == COLUMNS:
            continue
        try:
            rows.append(_row(*cells, comma_groups=comma_groups))
        except CardlabError as error:
            raise CardlabError(f"{where}, column {error}") from None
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
    """Read one row. An error's message begins with the name of the column."""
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
