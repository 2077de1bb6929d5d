"""A Trader deck's rows, read from the cells of a spreadsheet."""

import re
import unicodedata
from collections import Counter
from difflib import get_close_matches

from cardlab.core.errors import CardlabError, quote
from cardlab.core.headings import NAME_AND_COUNT, Columns
from cardlab.core.sheets import MAX_CARDS, MAX_NAME, Form, Grid, check_count, whole
from cardlab.games.trader.cards import KINDS, VALUED
from cardlab.games.trader.decks.artwork import Row

MAX_VALUE = 1_000_000
COLUMNS = Columns(
    {
        "name": NAME_AND_COUNT["name"],
        "kind": ("type", "card type", "card kind", "category"),
        "count": NAME_AND_COUNT["count"],
        "value": ("worth", "card value", "face value", "points", "cost", "price"),
        "colour": ("card colour", "suit"),
    }
)
_KIND_OF = {x.lower().replace(" ", ""): kind for kind in KINDS for x in (kind, KINDS[kind].title)}


def kind_named(text: object) -> str | None:
    return _KIND_OF.get(re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", str(text)).casefold()))


def _check_commas(grid: Grid) -> None:
    """Raise an error if a number such as 1,000 seems to have been split into two cells."""
    _, kind, count, value, colour = COLUMNS.places(grid.header)
    body = [(n, cells) for n, cells in grid.body if cells[kind:] and cells[kind]]
    widths = Counter(len(cells) for _, cells in body)
    width = max([len(grid.header), *(w for w, rows in widths.items() if rows > len(body) / 2)])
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

    for where, cells in body:
        for place in (count, value):
            pair = ",".join(cells[place : place + 2])
            if re.fullmatch(r"[$£€]?\d{1,3},\d{1,3}(\.\d+)?", pair) and spills(cells, place):
                raise CardlabError(
                    f"{where}: {pair} could be one number or two cells. Write a number "
                    "without a comma, or put it in quotes."
                )


def _rows(grid: Grid) -> list[Row]:
    if grid.separator == ",":
        _check_commas(grid)
    rows, total = [], 0
    for where, cells in grid.filled(COLUMNS.places(grid.header), lambda cells: not cells[1]):
        try:
            rows.append(_row(*cells, comma_groups=grid.comma_groups))
        except CardlabError as error:
            raise CardlabError(f"{where}, column {error}") from None
        check_count(total := total + rows[-1].copies, where)
    check_count(total)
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
    copies = whole("count", count, 0, MAX_CARDS, comma_groups)
    least = int(known != "certificate")
    amount = whole("value", value, least, MAX_VALUE, comma_groups) if known in VALUED else 0
    return Row(name or KINDS[known].title, known, copies, amount, colour)


FORM = Form(COLUMNS, _rows, is_kind=kind_named)
