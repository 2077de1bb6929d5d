"""What a reader's browser runs for each coding exercise, taken from the lesson's own cells."""

import ast
from collections.abc import Sequence
from typing import NamedTuple

from cardlab.core.errors import CardlabError
from cardlab.course.lessons import Cell
from cardlab.course.outline import written_in

TAG = "browser"


class Earlier(NamedTuple):
    """A cell that is run first. The reader's own stands in for an earlier exercise's starter."""

    source: str
    exercise: int = 0  # counted from 1
    question: str = ""  # that exercise's id


class Program(NamedTuple):
    cells: list[Earlier]
    starter: str
    check: str  # the statement that ends the reader's cell


def programs(cells: Sequence[Cell]) -> dict[str, Program]:
    """By the id of each exercise that is tagged for the browser."""
    code, before, found = [cell for cell in cells if cell.is_code], [], dict[str, Program]()
    for cell, following in zip(code, [*code[1:], None], strict=False):
        if TAG not in cell.tags:
            continue
        before.append(Earlier(cell.source))
        for asked in (x for x in written_in(cell.source) if x.kind == "coding"):
            if not asked.id:
                raise CardlabError('A coding exercise that is tagged browser needs an id="…".')
            starter, check = _split(following, asked.id)
            found[asked.id] = Program(list(before), starter, check)
            before.append(Earlier(starter, len(found), asked.id))
    return found


def _split(cell: Cell | None, name: str) -> tuple[str, str]:
    try:
        statements = ast.parse(cell.source).body if cell and "lab-only" in cell.tags else []
    except SyntaxError:
        statements = []
    match statements:
        case [*_, ast.Expr(ast.Call(ast.Attribute(attr="check"))) as last] if cell:
            above = "\n".join(cell.source.split("\n")[: last.lineno - 1])
            return f"{above.rstrip()}\n", ast.unparse(last)
    raise CardlabError(
        f"The next cell of code after the exercise {name} must be the reader's: tagged lab-only, "
        "and ending with the exercise's check."
    )
