"""The cells of an .xlsx, .xls or .ods workbook, as text.

A separate process reads them, since a file of 1 kB can ask for gigabytes of cells.
"""

import io
import json
import subprocess
import sys
import threading
from contextlib import closing, suppress
from typing import Any

MAX_CELLS = 2_000_000  # in a sheet
SECONDS, MEMORY = 20, 2**30
_READERS = threading.Semaphore(4)  # on a server, many people may send a workbook at once


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def sheets_of(data: bytes) -> dict[str, list[list[str]]]:
    """The rows of each sheet that is not hidden, from cell A1. A row ends at its last value."""
    # Imported here, because the reader's process runs this file and needs none of cardlab.
    from cardlab.core.children import Child
    from cardlab.core.errors import CardlabError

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


def _main() -> None:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with suppress(ImportError, ValueError, OSError):  # not every system can limit memory
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    book, sheets = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read())), {}
    for name in (s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible):
        sheet = book.get_sheet_by_name(name)
        rows, columns = sheet.end or (0, 0)
        if (rows + 1) * (columns + 1) > MAX_CELLS:
            sys.exit(1)
        sheets[name] = list(map(_row, sheet.to_python(skip_empty_area=False)))
    json.dump(sheets, sys.stdout)


if __name__ == "__main__":
    _main()
