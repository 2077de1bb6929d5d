"""A course site's table, read however it was saved, and written back."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from cardlab.core.errors import CardlabError, quote
from cardlab.core.files import decoded
from cardlab.core.workbooks import is_workbook, sheets_of

MAX_BYTES, _HEADER_WITHIN = 5_000_000, 20
_END = "\x1a"  # put after the last line, where only a quote left open can swallow it


class Sheet(NamedTuple):
    header: list[str]  # empty if no row has a known heading
    rows: list[
        tuple[int, list[str]]
    ]  # those below it that hold a letter or a digit, with their numbers

    def column(self, *headings: str) -> int | None:
        """The place of the first of these headings that it has."""
        own = [plain(cell) for cell in self.header]
        for name in headings:
            if own.count(name) > 1:
                raise CardlabError(f"Two columns are headed {quote(self.header[own.index(name)])}.")
        return next((own.index(name) for name in headings if name in own), None)

    def cell(self, row: list[str], *headings: str) -> str:
        at = self.column(*headings)
        return " ".join(row[at].split()) if at is not None and at < len(row) else ""


def plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def read(data: bytes, headings: Collection[str]) -> Sheet:
    """The table under the row that has most of `headings`, which are as `plain` writes them."""
    if len(data) > MAX_BYTES:
        raise CardlabError(f"This file is over {MAX_BYTES // 10**6} MB.")
    if is_workbook(data):
        tables = list(sheets_of(data).values())
    else:
        text = re.sub("[\0\x1a\u200b\ufeff]", "", decoded(data))
        tables = [_cells(text, separator) for separator in ",;\t|"]
    found = (
        (sum(plain(cell) in headings for cell in row), -at, -order)
        for order, table in enumerate(tables)
        for at, row in enumerate(table[:_HEADER_WITHIN])
    )
    known, at, order = max(found, default=(0, 0, 0))
    table, start = tables[-order] if tables else [], 1 - at if known else 0
    rows = list(enumerate(table, 1))[start:]
    for number, row in rows:
        if row != [_END] and _END in "".join(row):
            raise CardlabError(f"Row {number} has a quotation mark that is never closed.")
    rows = [(number, row) for number, row in rows if any(map(str.isalnum, "".join(row)))]
    return Sheet(table[-at] if known else [], rows)


def _cells(text: str, separator: str) -> list[list[str]]:
    lines = io.StringIO(f"{text}\n{_END}", newline="")
    try:
        return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise CardlabError(f"This file cannot be read as a table: {error}.") from None


def number(text: str, what: str) -> float:
    """With a point or a comma. 1,000 could mean either, so it is refused."""
    if not re.fullmatch(r"-?(\d{1,9}(\.\d*|,\d{1,2}|,\d{4,})?|\.\d+)([eE][-+]\d\d)?", text.strip()):
        raise CardlabError(f"{what} must be a number, such as 7.5, not {quote(text)}.")
    return float(text.replace(",", "."))


def as_csv(rows: Iterable[Sequence[str]]) -> bytes:
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode(errors="replace")


def defused(text: str) -> str:
    """So that a spreadsheet does not run it."""
    return re.sub(r"(^|[;\t])(?=\s*[-=+@])", r"\1'", text)
