"""A notebook's bot without its experiments: only the statements that the bot depends on."""

import ast
import dis
import json
import re
from collections.abc import Iterator
from types import CodeType
from typing import NamedTuple

_DEFINITIONS = ast.FunctionDef, ast.ClassDef


class Statement(NamedTuple):
    node: ast.stmt
    code: CodeType
    reads: set[str]


def code_cells(text: str) -> list[str] | None:
    """The source of each code cell, or None if the text is not a notebook."""
    try:
        cells = json.loads(text)["cells"]
        return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, KeyError, TypeError, RecursionError):
        return None


def needed(cells: list[str], file: str) -> list[CodeType]:
    """The code that defines a notebook's bot, in order."""
    statements = [
        statement
        for number, cell in enumerate(cells, 1)
        for statement in _statements(cell, f"{file}, code cell {number}")
    ]
    defined = {s.node.name: s.node for s in statements if isinstance(s.node, _DEFINITIONS)}
    imported = {name for s in statements if _is_import(s.node) for name in _bound(s.node)}
    writes = [_bound(s.node) | (_changed(s.node, defined) - imported) for s in statements]
    names = {"bot", "my_bot"} & set[str]().union(*writes)
    names = names or {name for name, node in defined.items() if _takes_a_view(node)} or {*defined}
    kept: set[int] = set()
    while new := {at for at, own in enumerate(writes) if own & {*names, "*"}} - kept:
        kept |= new
        names = names.union(*(statements[at].reads for at in new))
    return [statements[at].code for at in sorted(kept)]


def _statements(cell: str, place: str) -> Iterator[Statement]:
    cell = re.sub(r"\A\s*%%(time|capture|writefile)\b.*", "", cell)
    try:
        try:
            nodes = ast.parse(cell, place).body
        except SyntaxError:  # perhaps only IPython's magics and shell commands
            nodes = ast.parse(re.sub(r"(?m)^([ \t]*)[%!?].*", r"\1pass", cell), place).body
    except SyntaxError:
        if re.search(r"(?m)^(def|class) ", cell):
            raise
        return
    for node in nodes:
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        code = compile(ast.Module([node], []), place, "exec", flags, dont_inherit=True)
        yield Statement(node, code, set(_globals_in(code)))


def _globals_in(code: CodeType) -> Iterator[str]:
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_NAME", "LOAD_GLOBAL"):
            yield step.argval
        elif isinstance(step.argval, CodeType):
            yield from _globals_in(step.argval)


def _is_import(node: ast.AST) -> bool:
    return isinstance(node, ast.Import | ast.ImportFrom)


def _outer_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """A statement's nodes, without those inside a nested scope."""
    yield node
    if not isinstance(node, (*_DEFINITIONS, ast.Lambda, ast.comprehension)):
        for child in ast.iter_child_nodes(node):
            yield from _outer_nodes(child)


def _bound(node: ast.AST) -> set[str]:
    names = set()
    for part in _outer_nodes(node):
        if isinstance(part, _DEFINITIONS):
            names.add(part.name)
        elif isinstance(part, ast.alias):
            names.add(part.asname or part.name.partition(".")[0])
        elif isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
            names.add(part.id)
    return names


def _changed(node: ast.AST, defined: dict[str, ast.FunctionDef | ast.ClassDef]) -> set[str]:
    """The names whose values a statement alters: `table[1] = 2`, `model.train()`, `train()`."""
    names: set[str] = set()
    for part in _outer_nodes(node):
        call = part.value if isinstance(part, ast.Expr) else None
        if isinstance(part, ast.Attribute | ast.Subscript) and isinstance(part.ctx, ast.Store):
            names.add(_root(part))
        elif isinstance(part, ast.Global):
            names.update(part.names)
        elif isinstance(call, ast.Call) and not isinstance(call.func, ast.Name):
            names.add(_root(call.func))
        elif isinstance(part, ast.Call) and (function := defined.get(_root(part.func))):
            others = {name: value for name, value in defined.items() if value is not function}
            inside = set[str]().union(*(_changed(line, others) for line in function.body))
            given = {arg.arg for arg in ast.walk(function) if isinstance(arg, ast.arg)}
            own = set[str]().union(*map(_bound, function.body))
            shared = {n for g in ast.walk(function) if isinstance(g, ast.Global) for n in g.names}
            names |= (inside - given - own) | shared
            names |= set(map(_root, part.args)) - set(defined) if inside & given else set()
    return names


def _root(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _takes_a_view(node: ast.AST) -> bool:
    return {"view", "rng"} <= {arg.arg for arg in ast.walk(node) if isinstance(arg, ast.arg)}
