"""The rows of a designer's own deck: a name, a count, and a typed cell for each other column."""

import re
from collections import Counter
from keyword import iskeyword
from typing import Any, NamedTuple
from unicodedata import normalize

from cardlab.core.errors import CardlabError, quote
from cardlab.core.headings import NAME_AND_COUNT, Columns
from cardlab.core.sheets import MAX_CARDS, MAX_NAME, Form, Grid, check_count, is_total, whole

COLUMNS = Columns(NAME_AND_COUNT)
MAX_COLUMNS, MAX_CELL = 40, 400
_TAKEN = "face", "index", "pretty", "code"  # a card has these already
_TRUTHS = {"yes": True, "true": True, "no": False, "false": False, "": False}


class Rows(NamedTuple):
    """Columns and rows are sorted, so that their order in the file changes no deal."""

    attributes: tuple[str, ...]
    cells: tuple[tuple[Any, ...], ...]


def is_number(cell: object) -> bool:
    return type(cell) in (int, float)


def _rows(grid: Grid) -> Rows:
    places = COLUMNS.places(grid.header)
    attributes = _attributes(grid.header, places)
    _check_widths(grid)
    filled = grid.filled([*places, *attributes.values()], lambda cells: not all(cells[:2]))
    total, firsts, lines = 0, [], []
    for where, cells in filled:
        name, count = cells[:2]
        if not 0 < len(name) <= MAX_NAME:
            raise CardlabError(f"{where}, column name: a name has 1 to {MAX_NAME} characters.")
        copies = whole(f"{where}, column count", count, 0, MAX_CARDS, grid.comma_groups)
        if is_total(name) and copies != total:
            raise CardlabError(
                f"{where} could be a card or a total, though the counts above it make {total}. "
                "Take the row out, or give the card another name."
            )
        if not is_total(name):
            check_count(total := total + copies, where)
            firsts.append((name, copies))
            lines.append((where, cells))
    check_count(total)
    if len(lines) > 2 * MAX_CARDS:
        raise CardlabError(f"A deck names {2 * MAX_CARDS:,} cards at most, not {len(lines):,}.")
    columns = [
        _typed([(f"{where}, column {name}", cells[at]) for where, cells in lines], grid)
        for at, name in enumerate(attributes, 2)
    ]
    counts = Counter[tuple[Any, ...]]()
    for (name, copies), *typed in zip(firsts, *columns, strict=True):
        counts[name, *typed] += copies
    order = sorted(counts, key=lambda row: (row[0].casefold(), repr(row)))
    return Rows(tuple(attributes), tuple((row[0], counts[row], *row[1:]) for row in order))


def _attributes(header: list[str], taken: list[int]) -> dict[str, int]:
    """Each other column's place, by its name in Python: Victory Points is `victory_points`."""
    found: dict[str, int] = {}
    for place, cell in enumerate(header):
        name = "_".join(re.findall(r"[^\W_]+", cell.casefold()))[:MAX_NAME]
        if place in taken or not name or re.fullmatch(r"unnamed_\d+", name):
            continue
        name = "n" * name[0].isdigit() + name + "_" * (iskeyword(name) or name in _TAKEN)
        if name in found or name in COLUMNS.names:
            raise CardlabError(f"The deck has more than one column called {name}.")
        found[name] = place
    if len(found) > MAX_COLUMNS:
        raise CardlabError(f"A deck has {MAX_COLUMNS} further columns at most, not {len(found)}.")
    return dict(sorted(found.items()))


def _check_widths(grid: Grid) -> None:
    """A separator within a cell, with no quotes, would push the later cells along."""
    for where, cells in grid.body if grid.separator else ():
        if extra := next(filter(None, cells[len(grid.header) :]), ""):
            raise CardlabError(
                f"{where} has more cells than the header, such as {quote(extra)}. Put quotes "
                f"round any text that holds {grid.separator!r}."
            )


def _typed(column: list[tuple[str, str]], grid: Grid) -> list[Any]:
    """A column's cells as numbers, truths or text. Among numbers, an empty cell is 0."""
    texts = [cell for _, cell in column]
    strays = [(where, cell) for where, cell in column if cell.casefold() not in _TRUTHS]
    if any(texts) and 2 * len(strays) <= sum(map(bool, texts)):
        if strays:  # as text, every "no" would be true to the rules
            where, cell = strays[0]
            raise CardlabError(
                f"{where}: {quote(cell)} is neither yes nor no, as the rest of its column is. "
                "If the column is text, use other words for yes and no."
            )
        return [_TRUTHS[cell.casefold()] for cell in texts]
    cells = [_value(cell, where, grid) for where, cell in column]
    numeric = 2 * sum(map(is_number, cells)) > sum(map(bool, texts))
    return [0 if numeric and cell == "" else cell for cell in cells]


def _value(cell: str, where: str, grid: Grid) -> Any:
    if len(cell) > MAX_CELL:
        raise CardlabError(f"{where}: a cell has {MAX_CELL} characters at most.")
    text = re.sub(r"^([-+]?)[$£€] ?| ?[$£€]$", r"\1", normalize("NFKC", cell).replace("−", "-"))
    if re.fullmatch(r"\([\d.,]+\)|[\d.,]+-", text):
        raise CardlabError(f"{where}: if {quote(cell)} is below zero, write a minus sign first.")
    doubtful = r",\d{3}|\.\d{3}" if grid.separator == ";" else r",\d{3}|\.\d\d0"
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}( \d{3})+([.,]\d+)?", text):
        text = text.replace(" ", "")
    elif grid.comma_groups and re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", text):
        text = text.replace(",", "")
    elif re.fullmatch(rf"[-+]?[1-9]\d{{0,2}}({doubtful})", text):
        raise CardlabError(
            f"{where}: in {quote(cell)} the mark could part thousands or decimals. Write the "
            "number without it."
        )
    if not re.fullmatch(r"[-+]?([0-9]{1,15}([.,][0-9]*)?|\.[0-9]+)([eE][-+][0-9]{1,2})?", text):
        return cell
    number = round(float(text.replace(",", ".")), 12)
    return int(number) if number.is_integer() else number


FORM = Form(COLUMNS, _rows, reads_all=True)
