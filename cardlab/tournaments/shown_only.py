"""Finding a notebook's experiments and charts whose results are only shown. Any doubt means no."""

import ast
import re
from collections import defaultdict
from collections.abc import Sequence

_RUNS = "simulate|compare|sweep|report|tournament|explore|review|solve|table"
_READS = "summary|running_estimate|replay|each_card"
_OURS = re.compile(
    rf"cardlab\.((experiments\.|coach\.)?({_RUNS}|{_READS})|charts\.(?!write_)\w+)"
    r"|(seaborn|matplotlib\.pyplot)\.(\w*plot|hist|bar|scatter)"
)
_SAVES = re.compile(r"to_(?!string|frame|dict|list|markdown)|write|save")
_BY_NAME = {"globals", "locals", "vars", "eval", "exec", "__main__"}  # these can read any variable
_PASSING = ast.BinOp, ast.UnaryOp, ast.FormattedValue, ast.JoinedStr, ast.Tuple, ast.List
_FUNCTIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda


class Flow:
    """Where each value in a notebook's cells goes."""

    def __init__(self, cells: Sequence[ast.Module]) -> None:
        nodes = [node for cell in cells for node in ast.walk(cell)]
        self._parents = {child: node for node in nodes for child in ast.iter_child_nodes(node)}
        self._reads = defaultdict[str, list[ast.Name]](list)
        self._bound = defaultdict[str, set[str]](set)  # to what each name is imported, or ""
        self._in_magics: set[str] = set()
        for node in nodes:
            self._note(node)
        self._is_opaque = bool(_BY_NAME & {*self._reads, *self._bound})
        calls = (node for node in nodes if isinstance(node, ast.Call) and self._is_ours(node))
        self.shown_only = {call for call in calls if self._is_left_out(call, frozenset())}

    def is_read(self, name: str) -> bool:
        """Whether any cell could use this global variable."""
        reads = (read for read in self._reads[name] if not self._is_parameter(read))
        return self._is_exposed(name) or any(reads)

    def _is_exposed(self, name: str) -> bool:
        return self._is_opaque or name in {*self._in_magics, "bot", "my_bot", "Bot"}

    def _note(self, node: ast.AST) -> None:
        match node:
            case ast.Name(id=name, ctx=ast.Load()):
                self._reads[name].append(node)
            case ast.AugAssign(target=ast.Name(id=name) as target):
                self._reads[name].append(target)
            case ast.Name(id=name) | ast.arg(arg=name):
                self._bound[name].add("")
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                self._bound[name].add("")
            case ast.Import(names=names):
                for each in names:
                    top = each.name.partition(".")[0]
                    self._bound[each.asname or top].add(each.name if each.asname else top)
            case ast.ImportFrom(module="cardlab", names=[ast.alias(name="*")]):
                for name in _RUNS.split("|"):
                    self._bound[name].add(f"cardlab.{name}")
            case ast.ImportFrom(module=module, names=names):
                for each in names:
                    self._bound[each.asname or each.name].add(f"{module}.{each.name}")
            case ast.Call(func=ast.Attribute(value=ast.Call(func=ast.Name(id="get_ipython")))):
                self._in_magics |= set(re.findall(r"\w+", ast.unparse(node)))

    def _dotted(self, node: ast.AST) -> str:
        """The full name of something imported or built in, if that name means nothing else."""
        if isinstance(node, ast.Attribute):
            return f"{self._dotted(node.value)}.{node.attr}"
        if isinstance(node, ast.Name) and len(meanings := self._bound[node.id] or {node.id}) == 1:
            return next(iter(meanings))
        return ""

    def _is_ours(self, call: ast.Call) -> bool:
        return bool(_OURS.fullmatch(self._dotted(call.func)))

    def _is_left_out(self, call: ast.Call, names: frozenset[str]) -> bool:
        return not self._functions_around(call) and self._is_shown(call, names)

    def _functions_around(self, node: ast.AST) -> list[ast.arguments]:
        found = []
        while node in self._parents:
            node = self._parents[node]
            found += [node.args] if isinstance(node, _FUNCTIONS) else []
        return found

    def _is_parameter(self, read: ast.Name) -> bool:
        """A default value lies among the parameters, but is read outside the function."""
        around, node = self._functions_around(read), self._parents[read]
        while node in self._parents and not isinstance(node, ast.arguments):
            node = self._parents[node]
        given = {each.arg for arguments in around for each in arguments.args}
        return read.id in given and not isinstance(node, ast.arguments)

    def _is_shown(self, node: ast.AST, names: frozenset[str]) -> bool:
        """Whether a value reaches only the screen. `names` are variables that are known to."""
        match parent := self._parents[node]:
            case ast.Expr():
                return True
            case ast.Assign(targets=[ast.Name(id=name)]):
                reads = (read for read in self._reads[name] if not self._is_parameter(read))
                return name in names or (
                    not self._is_exposed(name)
                    and all(self._is_shown(read, names | {name}) for read in reads)
                )
            case ast.Attribute(attr=attribute, ctx=ast.Load()):
                return not _SAVES.match(attribute) and self._is_shown(parent, names)
            case ast.Subscript(value=value, ctx=ast.Load()):
                return (value is node or _root(value) in names) and self._is_shown(parent, names)
            case ast.Call(func=method, args=args, keywords=keywords) if method is node:
                # It must be given nothing that it could call or change.
                parts = [part for given in (*args, *keywords) for part in ast.walk(given)]
                plain = all(part.id in names for part in parts if isinstance(part, ast.Name))
                return plain and self._is_shown(parent, names)
            case ast.Call(func=function, keywords=keywords):
                name = self._dotted(function).removeprefix("IPython.display.")
                if name in ("print", "display"):
                    return all(each.arg != "file" for each in keywords)
                if self._is_ours(parent):
                    return self._is_left_out(parent, names)
                return name == "round" and self._is_shown(parent, names)
            case ast.Compare(ops=[ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE() | ast.Eq()]):
                return self._is_shown(parent, names)
            case ast.UnaryOp(op=ast.Not()):
                return False
        return isinstance(parent, _PASSING) and self._is_shown(parent, names)


def _root(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
