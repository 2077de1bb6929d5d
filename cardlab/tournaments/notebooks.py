"""Running a notebook as Run All would, less what cannot matter to its bot."""

import ast
import builtins
import codeop
import importlib
import inspect
import json
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager, redirect_stdout
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from cardlab.tournaments.left_out import Absent, leave_out
from cardlab.tournaments.shown_only import Flow

Tell = Callable[[str, str], None]  # is given ("at", a cell), or ("note", what was left out)
_CHART_LIBRARIES = {"matplotlib", "seaborn", "altair"}
_IDLE_MAGICS = {"matplotlib", "pip", "conda", "uv", "config", "autoreload", "pinfo", "pinfo2"}
_IDLE_COMMAND = re.compile(r"\s*((\S+ -m )?pip3?|conda|uv|ls|dir|pwd|echo|cat|cardlab)\b[^>|;&]*")
_LEAVE_OUT = "_cardlab_leave_out"


class Cell(NamedTuple):
    source: str
    saved_error: str  # the kind of error that it ended in when its author last ran it


def cells_of(text: str) -> list[Cell] | None:
    """The code cells, or None if the text is not a notebook."""
    try:
        return [
            Cell("".join(cell["source"]), "".join(errors))
            for cell in json.loads(text)["cells"]
            if cell["cell_type"] == "code"
            for errors in [[each.get("ename", "") for each in cell.get("outputs") or []]]
        ]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None


class Notebook:
    def __init__(self, cells: list[Cell], path: Path, module: ModuleType, tell: Tell) -> None:
        self._cells, self._path, self._module, self._tell = cells, path, module, tell
        self._compile: Any = codeop.Compile()  # which remembers `from __future__ import`
        self._compile.flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self._number = 0

    def run(self) -> None:
        with _shell_in(self._module, self._path.parent) as shell:
            trees = [self._parsed(shell, cell.source) for cell in self._each_cell()]
            flow = Flow(trees)
            vars(self._module)[_LEAVE_OUT] = self._leave_out
            for cell, tree in zip(self._each_cell(), trees, strict=True):
                self._tell("at", f"code cell {self._number}")
                importlib.invalidate_caches()  # the cell before may have written a module
                try:
                    for statement in _LeavingOut(flow).visit(tree).body:
                        self._run(statement, flow)
                except Exception as error:
                    if type(error).__name__ != cell.saved_error:
                        raise
                    self._note(f"what follows its {cell.saved_error}, as in the saved notebook")

    def written_files(self) -> list[Path]:
        """The modules that its cells write, the last first."""
        found = (re.match(r"\s*%%writefile +(\S+\.py)\s", cell.source) for cell in self._cells)
        return [self._path.parent / each[1] for each in found if each][::-1]

    def _each_cell(self) -> Iterator[Cell]:
        for self._number, cell in enumerate(self._cells, 1):  # noqa: B020
            yield cell

    @property
    def _place(self) -> str:
        return f"{self._path}, code cell {self._number}"

    def _note(self, what: str) -> None:
        self._tell("note", f"Left out of code cell {self._number}: {what}.")

    def _parsed(self, shell: Any, source: str) -> ast.Module:
        blank = "\n" * source[: len(source) - len(source.lstrip())].count(
            "\n"
        )  # IPython drops them
        try:
            # Not the shell's own, which would take a function called run for the magic.
            python = shell.input_transformer_manager.transform_cell(source)
            tree = ast.parse(blank + python, self._place)
        except SyntaxError:
            if re.search(r"(?m)^(def|class) ", source):
                raise
            self._note("all of it, as it is not Python")
            return ast.Module([], [])
        body = []
        for statement in tree.body:
            match _magic(statement):
                case ["time", code] | ["time" | "capture", "", code]:
                    below = statement.lineno - (not source.lstrip().startswith("%%"))
                    body += ast.increment_lineno(self._parsed(shell, code), below).body
                case [name, _] if name in _IDLE_MAGICS:
                    self._note(f"%{name}")
                case [command] if _IDLE_COMMAND.fullmatch(command):
                    self._note(f"!{command.split()[0]}")
                case _:
                    body.append(statement)
        return ast.Module(body, [])

    def _run(self, statement: ast.stmt, flow: Flow) -> None:
        tree = ast.fix_missing_locations(ast.Module([statement], []))
        code = self._compile(tree, self._place, "exec")
        try:
            if code.co_flags & inspect.CO_COROUTINE:
                import asyncio

                asyncio.run(eval(code, vars(self._module)))
            else:
                exec(code, vars(self._module))
        except Exception as error:
            if isinstance(error, ModuleNotFoundError) and error.name in _CHART_LIBRARIES:
                if not isinstance(statement, ast.Import | ast.ImportFrom):
                    raise
                absent = Absent(f"{error.name} is not installed here")
                vars(self._module).update(dict.fromkeys(_bound(statement), absent))
                self._note(f"{error.name} and its charts, as it is not installed")
            elif _is_inert(statement, error) and not any(map(flow.is_read, _bound(statement))):
                self._note(f"line {statement.lineno}, which raised {type(error).__name__}")
            else:
                raise

    def _leave_out(self, function: Any, /, *args: Any, **named: Any) -> Absent:
        if not isinstance(function, Absent) and leave_out(self._path.parent, function, args, named):
            self._note(f"{function.__name__}(…), whose result is only shown")
        return Absent("the result of an experiment was left out")


class _LeavingOut(ast.NodeTransformer):
    """Turns `simulate(game)` into `_cardlab_leave_out(simulate, game)`, where it is only shown."""

    def __init__(self, flow: Flow) -> None:
        self._calls = flow.shown_only

    def visit_Call(self, node: ast.Call) -> ast.Call:
        self.generic_visit(node)
        if node in self._calls:
            node.func, node.args = ast.Name(_LEAVE_OUT, ast.Load()), [node.func, *node.args]
        return node


def _magic(statement: ast.stmt) -> list[str]:
    """The words that IPython gives to a magic or a shell command, if the statement is one."""
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython"))), args)):
            return [str(each.value) for each in args if isinstance(each, ast.Constant)]
    return []


def _bound(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        if isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id


def _is_inert(statement: ast.stmt, error: Exception) -> bool:
    """Whether a statement that failed would have done no more than set its own names."""
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return isinstance(error, ModuleNotFoundError) and "*" not in _bound(statement)
    if isinstance(statement, ast.Assert):
        return isinstance(error, AssertionError)
    for node in ast.walk(statement):
        match node:
            case ast.Call(func=ast.Name("print" | "display" | "input")):
                pass
            case ast.Call() | ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                return False
    return isinstance(statement, ast.Expr | ast.Assign)


@contextmanager
def _shell_in(module: ModuleType, folder: Path) -> Iterator[Any]:
    """IPython's own shell, with the module as `__main__`. The caller's own is then put back."""
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    main, own, names = sys.modules["__main__"], InteractiveShell._instance, dict(vars(builtins))
    config = Config({"HistoryManager": {"enabled": False}})  # its thread would forbid a fork
    make: Any = partial(InteractiveShell, config=config, user_module=module)
    try:
        with chdir(folder), Path(os.devnull).open("w") as nowhere, redirect_stdout(nowhere):
            InteractiveShell._instance = shell = make()
            yield shell
    finally:
        sys.modules["__main__"], InteractiveShell._instance = main, own
        vars(builtins).update(names)
