"""The cells of a deck's spreadsheet, read however it was saved, and written back safely."""

import csv
import io
import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Generic, NamedTuple, TypeVar

from cardlab.core.errors import CardlabError, quote, unknown
from cardlab.core.files import decoded, read_up_to
from cardlab.core.headings import Columns, heading
from cardlab.core.words import listed
from cardlab.core.workbooks import UNCALCULATED, is_workbook, sheets_of

T = TypeVar("T")
MAX_BYTES, MAX_ROWS, MAX_CARDS = 500_000, 20_000, 500
MAX_WORKBOOK = 2_000_000
MAX_NAME = 60
_END = "\x1a"  # put after the last line, where only a quote left open can swallow it
_FORMULA = r"'*[=+\-@]"  # a spreadsheet would run such a cell, so we write an apostrophe first
_UNSEEN = re.compile("[\0-\x08\x0e-\x1b\x7f\u200b\u2060\ufeff\ufffe\uffff\ud800-\udfff]")
_ERROR = re.compile(r"#(N/A|NAME\?|(REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|ERROR)!)|Err:\d{3}")


class Grid(NamedTuple):
    """A header and the lines under it, each with its name in an error. The cells are tidy."""

    header: list[str]
    body: list[tuple[str, list[str]]]
    separator: str = ""  # of a CSV file
    comma_groups: bool = False  # whether 1,000 is a thousand

    def filled(
        self, places: Sequence[int], is_a_total: Callable[[list[str]], bool] = lambda cells: False
    ) -> Iterator[tuple[str, list[str]]]:
        """The cells at these places, in each line that is not blank, a total or a header again."""
        headings = [heading(self.header[place]) for place in places]
        for where, line in self.body:
            cells = [line[place] if place < len(line) else "" for place in places]
            if not any(cells) or list(map(heading, cells)) == headings:
                continue
            if is_a_total(cells) and any(map(is_total, line)):
                continue
            for column, cell in zip(headings, cells, strict=True):
                _check_cell(cell, f"{where}, column {column}")
            yield where, cells


def is_total(cell: str) -> bool:
    return heading(cell) in ("total", "totals", "sum")


@dataclass(frozen=True)
class Form(Generic[T]):
    """A kind of deck: the columns that it needs, and how its cells become a deck."""

    columns: Columns
    parse: Callable[[Grid], T]
    reads_all: bool = False  # whether its other columns matter too
    is_kind: Callable[[str], object] = lambda cell: False

    def read(self, source: Any, encoding: str | None = None, sheet: str | None = None) -> T:
        """From a CSV file or a workbook, by its path or its bytes, or from a DataFrame."""
        if isinstance(source, str | os.PathLike):
            source = read_up_to(source, MAX_WORKBOOK, "read the deck")
        if isinstance(source, bytes | bytearray | memoryview):
            data = bytes(source)
            if is_workbook(data):
                return self._from_workbook(data, sheet)
            return self._from_text(_text_of(data, encoding))
        if hasattr(source, "columns") and hasattr(source, "itertuples"):
            return self._from_frame(source)
        raise CardlabError(f"A deck is a CSV file, a workbook or a DataFrame, not {quote(source)}.")

    def _from_text(self, text: str) -> T:
        text = _UNSEEN.sub("", text)
        if not text.strip():
            raise CardlabError("The deck file is empty.")
        separator = max(",;\t|", key=lambda mark: self.columns.header_in(_cells(text, mark))[0])
        lines = list(_cells(text, separator))
        _, at = self.columns.header_in(lines)
        self._check_quotes(lines, separator, at)
        return self.parse(_under_header(lines, at, separator))

    def _from_workbook(self, data: bytes, chosen: str | None) -> T:
        if len(data) > MAX_WORKBOOK:
            most = MAX_WORKBOOK // 10**6
            raise CardlabError(f"A workbook is {most} MB at most, and this is larger.")
        sheets, header_in, needed = sheets_of(data), self.columns.header_in, self.columns.names
        if chosen is not None and chosen not in list(sheets):
            raise unknown("sheet", chosen, sheets)
        named = {name: header_in(sheets[name])[0] for name in sheets if chosen in (None, name)}
        best = [name for name, columns in named.items() if columns == max(named.values())]
        if not (best and named[best[0]]):
            raise CardlabError(
                f"No sheet of this workbook has a header that names {listed(needed)}."
            )
        if len(best) > 1 and named[best[0]] == len(needed):
            decks = listed(map(quote, best))
            raise CardlabError(
                f"This workbook has a deck on each of {decks}. Name the sheet to read."
            )
        lines = sheets[best[0]]
        try:
            if len(lines) > MAX_ROWS:
                raise CardlabError(f"A deck has {MAX_ROWS:,} rows at most, and this has more.")
            return self.parse(_under_header(lines, header_in(lines)[1], ""))
        except CardlabError as error:
            raise CardlabError(f"Sheet {quote(best[0])}: {error}") from None

    def _from_frame(self, frame: Any) -> T:
        if len(frame) > MAX_ROWS:
            raise CardlabError(f"A deck has {MAX_ROWS:,} rows at most, not {len(frame):,}.")
        missing = set(self.columns.names) - {self.columns.of(str(name)) for name in frame.columns}
        if self.columns.of(str(frame.index.name)) in missing:
            frame = frame.reset_index()
        cells = frame.astype(object).where(frame.notna(), "").itertuples(name=None)
        body = [(f"The row at index {quote(at)}", tidy(row)) for at, *row in cells]
        return self.parse(Grid(tidy(frame.columns), body, comma_groups=True))

    def _check_quotes(self, lines: list[list[str]], separator: str, at: int) -> None:
        """Raise an error if a quote is left open, since it would swallow later cells and rows."""
        ours = [n for n, cell in enumerate(lines[at]) if self.reads_all or self.columns.of(cell)]
        width = max(len(self.columns.names), len(ours) * self.reads_all)
        for number, cells in enumerate(lines, 1):
            for place, cell in enumerate(cells):
                taken = [line.split(separator) for line in cell.split("\n")[1:]]
                rows = any(self._is_like_a_row(line, width) for line in taken)
                if rows or (taken[-1:] == [[_END]] and place <= max(ours, default=place)):
                    raise CardlabError(
                        f"Row {number} opens a quote at {quote(cell.splitlines()[0])} and does not "
                        "close it, which would hide what follows. Close the quote, or take it out."
                    )

    def _is_like_a_row(self, cells: list[str], width: int) -> bool:
        named = any(self.is_kind(cell[:60]) for cell in cells[:20])
        return any(cell.strip().isdecimal() for cell in cells) and (named or len(cells) >= width)


def _text_of(data: bytes, encoding: str | None) -> str:
    if len(data) > MAX_BYTES:
        raise CardlabError(f"A deck file is {MAX_BYTES // 1000} kB at most, and this is larger.")
    try:
        return decoded(data) if encoding is None else data.decode(encoding)
    except UnicodeDecodeError as error:
        raise CardlabError(f"The deck file is not in {encoding}: {error}.") from None
    except (LookupError, TypeError, ValueError):
        raise CardlabError(f"{quote(encoding)} is no encoding. One is 'cp1250'.") from None


def _under_header(lines: list[list[str]], at: int, separator: str) -> Grid:
    body = [(f"Row {n}", tidy(cells)) for n, cells in enumerate(lines[at + 1 :], at + 2)]
    return Grid(tidy(lines[at]), body, separator, separator == ",")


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


def tidy(cells: Iterable[object]) -> list[str]:
    return [_tidy(str(cell)) if cell != "" else "" for cell in cells]


def _tidy(cell: str) -> str:
    cell = " ".join(unicodedata.normalize("NFC", _UNSEEN.sub("", cell)).split())
    return cell[1:] if re.match(f"'{_FORMULA}", cell) else cell


def _check_cell(cell: str, where: str) -> None:
    if cell == UNCALCULATED:
        raise CardlabError(
            f"{where}: this formula was never calculated, so it has no value. Open the workbook "
            "in a spreadsheet program, and save it."
        )
    if _ERROR.fullmatch(cell):
        raise CardlabError(f"{where}: its formula gives the error {cell}. Mend it in the sheet.")


def check_count(total: int, where: str = "") -> None:
    """Check the number of cards up to a row, or with no row in the whole deck."""
    if total > MAX_CARDS:
        raise CardlabError(
            f"{where}, column count: this makes {total:,} cards, "
            f"and a deck has {MAX_CARDS} at most."
        )
    if not (total or where):
        raise CardlabError("The deck has no cards: no row under its header has a count above 0.")


def whole(column: str, cell: str, least: int, most: int, comma_groups: bool) -> int:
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


def to_lines(header: Sequence[str], rows: Iterable[tuple[object, ...]]) -> list[str]:
    return [_line(*cells) for cells in (header, *rows)]


def to_csv(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\r\n" for line in lines).encode("utf-8-sig")


def saved_file(lines: object) -> bytes:
    """The file whose lines a saved game or a page holds."""
    if not (isinstance(lines, list) and all(isinstance(line, str) for line in lines)):
        raise CardlabError(f"A saved deck is a list of CSV lines, not {quote(lines)}.")
    return "\n".join(lines).encode(errors="replace")


@lru_cache(maxsize=4096, typed=True)  # a kept game writes its deck at every move
def _line(*cells: object) -> str:
    return ",".join(map(_written, cells))


def _written(value: object) -> str:
    cell = f"'{value}" if isinstance(value, str) and re.match(_FORMULA, value) else str(value)
    return '"{}"'.format(cell.replace('"', '""')) if re.search('[",;|]', cell) else cell
