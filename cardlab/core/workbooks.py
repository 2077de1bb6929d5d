"""The cells of an .xlsx, .xls or .ods workbook, as text.

A separate process reads them, since a file of 1 kB can ask for gigabytes of cells.
"""

import io
import json
import re
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from zipfile import ZipFile

MAX_CELLS = 2_000_000  # in a sheet
UNCALCULATED = "#NEVER CALCULATED!"  # stands in a cell whose formula has no value
SECONDS, MEMORY = 20, 2**30
_READERS = threading.Semaphore(4)  # on a server, many people may send a workbook at once


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def sheets_of(data: bytes) -> dict[str, list[list[str]]]:
    """The rows of each sheet that is not hidden, from cell A1. A row ends at its last value."""
    # Imported here, because the reader's process runs this file and needs none of cardlab.
    from cardlab.core.children import Child
    from cardlab.core.errors import CardlabError

    if sys.platform == "emscripten":  # which can start no process
        raise CardlabError("A workbook cannot be read in the browser. Save its sheet as CSV.")
    with (
        _READERS,
        closing(Child("-P", __file__, stderr=subprocess.DEVNULL)) as reader,
        suppress(subprocess.TimeoutExpired),
    ):
        cells, _ = reader.communicate(data, SECONDS)
        if reader.returncode == 0:
            return dict(json.loads(cells))
    raise CardlabError(
        "This workbook cannot be read: it is damaged, has a password, is no spreadsheet, or "
        f"has a sheet of over {MAX_CELLS:,} cells. Save the deck's sheet alone, or as CSV."
    )


def _text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _row(cells: list[Any]) -> list[str]:
    """A row as text, without its trailing empty cells, of which a sheet may have millions."""
    last = max((at for at, cell in enumerate(cells, 1) if cell != ""), default=0)
    return list(map(_text, cells[:last]))


def _faults(data: bytes) -> Iterator[tuple[str, int, int, str]]:
    """The sheet, row, column and text of each error, which calamine reads as an empty cell."""
    from zipfile import ZipFile

    if data.startswith(b"PK"):
        book = ZipFile(io.BytesIO(data))
        if "xl/workbook.xml" in book.namelist():
            yield from _xlsx_faults(book)
        elif "content.xml" in book.namelist():
            yield from _ods_faults(book)
    else:
        yield from _xls_faults(data)


def _xls_faults(data: bytes) -> Iterator[tuple[str, int, int, str]]:
    import xlrd

    # Its warnings would go to stdout, among the cells. Calamine has judged the file sound.
    book = xlrd.open_workbook(
        file_contents=data, logfile=sys.stderr, ragged_rows=True, ignore_workbook_corruption=True
    )
    for sheet in book.sheets():
        for row, cells in enumerate(sheet.get_rows()):
            for column, cell in enumerate(cells):
                if cell.ctype == xlrd.XL_CELL_ERROR:
                    text = xlrd.error_text_from_code.get(cell.value, "#ERROR!")
                    yield sheet.name, row, column, text


def _xlsx_faults(book: "ZipFile") -> Iterator[tuple[str, int, int, str]]:
    from xml.etree.ElementTree import fromstring

    links = fromstring(book.read("xl/_rels/workbook.xml.rels"))
    files = {x.get("Id"): x.get("Target", "").removeprefix("/xl/") for x in links}
    for sheet in fromstring(book.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        cells = book.read(f"xl/{files[_attribute(sheet, 'id')]}")
        if not re.search(rb"[<:]f[ >/]|t=.e.[ >]", cells):
            continue
        for cell in fromstring(cells).iterfind(".//{*}c[@r]"):
            value, kind = cell.findtext("{*}v"), cell.get("t")
            bare = cell.find("{*}f") is not None and not value and kind in (None, "n")
            if kind == "e" or bare:
                letters, column = cell.attrib["r"].rstrip("0123456789"), 0
                for letter in letters:
                    column = 26 * column + ord(letter) - ord("@")
                row = int(cell.attrib["r"][len(letters) :])
                yield sheet.attrib["name"], row - 1, column - 1, value or UNCALCULATED


def _ods_faults(book: "ZipFile") -> Iterator[tuple[str, int, int, str]]:
    from xml.etree.ElementTree import fromstring

    if not re.search(rb"value-type=.error", content := book.read("content.xml")):
        return
    for sheet in fromstring(content).iterfind(".//{*}table"):
        row = 0
        for line in sheet.iterfind(".//{*}table-row"):
            column = 0
            for cell in line:
                kinds = [text for name, text in cell.items() if name.endswith("}value-type")]
                if "error" in kinds:
                    yield _attribute(sheet, "name"), row, column, "".join(cell.itertext())
                column += int(_attribute(cell, "number-columns-repeated") or 1)
            row += int(_attribute(line, "number-rows-repeated") or 1)


def _attribute(element: Any, name: str) -> str:
    return next((text for key, text in element.items() if key.endswith(f"}}{name}")), "")


def _main() -> None:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with suppress(ImportError, ValueError, OSError):  # not every system can limit memory
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    data = sys.stdin.buffer.read()
    book, sheets = CalamineWorkbook.from_filelike(io.BytesIO(data)), {}
    for name in (s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible):
        sheet = book.get_sheet_by_name(name)
        rows, columns = sheet.end or (0, 0)
        if (rows + 1) * (columns + 1) > MAX_CELLS:
            sys.exit(1)
        sheets[name] = list(map(_row, sheet.to_python(skip_empty_area=False)))
    for name, row, column, text in _faults(data):
        if (lines := sheets.get(name)) is not None and (row + 1) * (column + 1) <= MAX_CELLS:
            lines += [[] for _ in range(row + 1 - len(lines))]
            lines[row] += [""] * (column + 1 - len(lines[row]))
            lines[row][column] = text
    json.dump(sheets, sys.stdout)


if __name__ == "__main__":
    _main()
