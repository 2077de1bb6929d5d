"""The kernel's side of shared.py: it saves the names that a cell assigns, and loads them."""

import ast
import io
import pickle
import random
from functools import cache, cached_property
from pathlib import Path
from types import FunctionType
from typing import Any, cast

import cloudpickle
import numpy as np
from IPython.core.getipython import get_ipython
from ipywidgets import Widget
from pandas.api.extensions import ExtensionArray

from cardlab.core.errors import CardlabError
from cardlab.core.state import State, View
from cardlab.experiments.results import Origin

Names = dict[str, Any]
_PLAIN = (int, float, str, bytes, type(None))  # whose identity means nothing
_recordings: list["_Recording"] = []


def record_next_cell(file: str) -> None:
    _recordings.append(_Recording(Path(file)))


def refusal() -> str:
    """Why the recorded cell cannot be shared. Empty if its names were saved."""
    return _recordings.pop().refusal


def load(files: list[str]) -> None:
    """Assign the names in all of these files, or raise and assign none."""
    shell: Any = get_ipython()
    names = dict(shell.user_ns)
    for file in files:
        names |= _Loader(Path(file).read_bytes(), names).load()
    shell.user_ns.update(names)


class _Recording:
    """Works in the cell's own request, so that no click can come between it and the cell."""

    def __init__(self, file: Path) -> None:
        self.file, self.refusal = file, "It was not run."
        self.shell = cast(Any, get_ipython())
        self.shell.events.register("pre_run_cell", self._before)

    def _before(self, cell: Any) -> None:
        self.shell.events.unregister("pre_run_cell", self._before)
        try:
            self.earlier = self._names()
            tree = ast.parse(self.shell.transform_cell(cell.raw_cell))
            named = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
            self.inputs = {name: self.earlier[name] for name in sorted(named & set(self.earlier))}
            self.before = _snapshot(self.inputs)
        except Exception as error:
            self.refusal = str(error) or repr(error)
        else:
            self.shell.events.register("post_run_cell", self._after)

    def _after(self, _: Any) -> None:
        self.shell.events.unregister("post_run_cell", self._after)
        try:
            self._save(self._names())
        except Exception as error:
            self.refusal = str(error) or repr(error)
        else:
            self.refusal = ""

    def _save(self, now: Names) -> None:
        assigned = {name: x for name, x in now.items() if self.earlier.get(name, now) is not x}
        # To assign a name that an earlier function uses does not change that function.
        self._replace(now, self.earlier)
        try:
            changed = [name for name, x in _snapshot(self.inputs).items() if x != self.before[name]]
        finally:
            self._replace(self.earlier, now)
        if changed := changed + sorted(self.earlier.keys() - now.keys()):
            raise CardlabError(f"It changes {', '.join(changed)}, from before it.")
        with self.file.open("wb") as file:
            _Saver(file, self.earlier).dump(assigned)

    def _replace(self, old: Names, new: Names) -> None:
        for name in old.keys() - new.keys():
            del self.shell.user_ns[name]
        self.shell.user_ns.update(new)

    def _names(self) -> Names:
        """Without IPython's own, such as `_` and `Out`."""
        own = self.shell.user_ns_hidden
        return {name: x for name, x in self.shell.user_ns.items() if own.get(name, own) is not x}


def _snapshot(inputs: Names) -> dict[str, bytes]:
    """Each as bytes. A lesson's function is pickled with the names that it uses."""
    generators = {"random's state": random.getstate(), "NumPy's state": np.random.get_state()}
    snapshot = {}
    for name, thing in (inputs | generators).items():
        _Snapshotter(file := io.BytesIO()).dump(thing)
        snapshot[name] = file.getvalue()
    return snapshot


class _Snapshotter(cloudpickle.Pickler):  # type: ignore[misc]
    """Leaves out what things work out lazily, since to fill a cache is no change."""

    def persistent_id(self, thing: Any) -> int | None:
        return id(thing) if isinstance(thing, State | View) else None  # these never change

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, Widget):
            raise CardlabError("It uses a widget, which is each reader's own.")
        if isinstance(thing, ExtensionArray):
            return list, (), (str(thing.dtype), list(thing))
        if caches := _cached_properties(thing.__class__):
            kept = {name: x for name, x in vars(thing).items() if name not in caches}
            return list, (), (type(thing), kept)
        return super().reducer_override(thing)


@cache
def _cached_properties(kind: type) -> set[str]:
    members = (member for base in kind.__mro__ for member in vars(base).items())
    return {name for name, x in members if isinstance(x, cached_property)}


class _Saver(pickle.Pickler):
    """What had a name before the cell is saved as that name, so a reader keeps their own."""

    def __init__(self, file: Any, earlier: Names) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self.names = {id(x): name for name, x in earlier.items() if not isinstance(x, _PLAIN)}

    def persistent_id(self, thing: Any) -> str | None:
        return self.names.get(id(thing))

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, Origin):  # which would pickle copies of its games and bots
            return Origin, tuple(vars(thing).values())
        is_code = isinstance(thing, type | FunctionType) or hasattr(thing, "cache_info")
        if is_code and thing.__module__ == "__main__":
            raise CardlabError(f"It defines {thing.__name__}. Do that in a cell of its own.")
        return NotImplemented


class _Loader(pickle.Unpickler):
    def __init__(self, saved: bytes, earlier: Names) -> None:
        super().__init__(io.BytesIO(saved))
        self.earlier = earlier

    def persistent_load(self, name: str) -> Any:
        return self.earlier[name]
