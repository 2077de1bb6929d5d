"""Seeded results that the kernels of one `cardlab serve` work out once between them.

A result is filed under the whole of its call: the plain data, cardlab's own objects, and the code
of a lesson's bots and games with all that they refer to. A call with anything else in it is worked
out each time. The folder lasts no longer than the process that imported this release.
"""

import builtins
import dis
import fcntl
import hashlib
import io
import os
import pickle
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import wraps
from pathlib import Path
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

import cardlab
from cardlab.core.game import Game
from cardlab.experiments.results import Origin

CALLS = ("compare", "explore", "report", "review", "simulate", "solve", "sweep")
MAX_RESULTS = 500
MAX_BYTES = 5_000_000  # of one result
_PURE = {"builtins", "collections", "copyreg", "fractions", "itertools", "math", "numpy"}
_OUR_PURE = ("core.", "games.", "kit.", "classics.", "search.", "play.match")
_OUTWARD = {"open", "print", "input", "eval", "exec", "globals", "__import__"}
_DERIVED = {"_abc_impl", "__signature__", "__slotnames__"}  # from the rest of a class


def share(folder: Path) -> None:
    for name in CALLS:
        setattr(cardlab, name, shared(getattr(cardlab, name), folder))


def shared(function: Callable[..., Any], folder: Path) -> Callable[..., Any]:
    @wraps(function)
    def sharing(*given: Any, **named: Any) -> Any:
        call = function.__name__, given, named
        try:
            key, own, remembered = _describe(call)
            if not (folder / key).exists() and len([*folder.iterdir()]) >= MAX_RESULTS:
                raise OSError("The folder is full.")
            file = (folder / key).open("a+b")
        except Exception:
            file = None
        if file is None:
            return function(*given, **named)
        with file:
            fcntl.flock(file, fcntl.LOCK_EX)  # the others wait here while the first works it out
            with suppress(Exception):  # it is empty, or its writer was killed half way
                return _unpack((folder / key).read_bytes(), own)
            result = function(*given, **named)
            with suppress(Exception):
                packed = _pack(result, own)
                # A bot that takes notes must really play, or its lesson would find none.
                if len(packed) <= MAX_BYTES and _describe(call)[2] == remembered:
                    (folder / key).write_bytes(packed)
            return result

    return sharing


def _pack(result: Any, own: list[Any]) -> bytes:
    """The lesson's code goes by its place, for a copy of a game's class would be another game."""
    places = {id(code): place for place, code in enumerate(own)}

    class Packer(cloudpickle.Pickler):  # type: ignore[misc]
        def persistent_id(self, thing: Any) -> int | None:
            return places.get(id(thing))

        def reducer_override(self, thing: Any) -> Any:
            if isinstance(thing, Origin):  # which would pack its games by itself
                return Origin, tuple(vars(thing).values())
            return super().reducer_override(thing)

    Packer(packed := io.BytesIO()).dump(result)
    return packed.getvalue()


def _unpack(packed: bytes, own: list[Any]) -> Any:
    class Unpacker(pickle.Unpickler):
        def persistent_load(self, place: int) -> Any:
            return own[place]

    return Unpacker(io.BytesIO(packed)).load()


def _describe(call: Any) -> tuple[str, list[Any], bytes]:
    """The call's key, the lesson's own code in it, and what that code remembers."""
    describer = _Describer(whole := io.BytesIO())
    describer.dump(call)
    _Describer(notes := io.BytesIO()).dump(describer.own)
    return hashlib.sha256(whole.getvalue()).hexdigest(), describer.own, notes.getvalue()


class _Describer(pickle.Pickler):
    """Refuses whatever could give another result tomorrow, or to another visitor."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.own: list[Any] = []

    def persistent_id(self, thing: Any) -> None:
        if isinstance(thing, str) and os.path.isfile(thing):  # noqa: PTH113 (takes any text)
            raise pickle.PicklingError

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, FunctionType) and thing.__module__ == "__main__":
            self.own.append(thing)
            return list, (), _whole(thing)  # as its state, since a function may refer to itself
        if _is_a_lessons_game(thing):
            self.own.append(thing)
            written = {name: x for name, x in vars(thing).items() if name not in _DERIVED}
            return list, (), (thing.__qualname__, thing.__bases__, written)
        if isinstance(thing, CodeType):  # less its file's name, which each kernel has its own of
            parts = thing.co_code, thing.co_consts, thing.co_names, thing.co_varnames
            counts = thing.co_argcount, thing.co_kwonlyargcount, thing.co_flags
            return tuple, ((*parts, *counts, thing.co_exceptiontable),)
        if isinstance(thing, ModuleType) and thing.__name__ in ("math", "itertools"):
            return str, (thing.__name__,)
        is_code = isinstance(thing, type | FunctionType | BuiltinFunctionType)
        if isinstance(thing, Iterator) or not _is_pure(thing if is_code else type(thing)):
            raise pickle.PicklingError
        return NotImplemented


def _is_a_lessons_game(code: Any) -> bool:
    return isinstance(code, type) and issubclass(code, Game) and code.__module__ == "__main__"


def _is_pure(code: Any) -> bool:
    """Other code is pickled by its name, which says what it does only if nobody edits it."""
    package, _, within = str(code.__module__).partition(".")
    is_known = package in _PURE or (package == "cardlab" and within.startswith(_OUR_PURE))
    return (is_known and code.__name__ not in _OUTWARD) or _is_a_lessons_game(code)


def _whole(bot: FunctionType) -> tuple[Any, ...]:
    known = vars(builtins) | bot.__globals__
    used = [(name, known[name]) for name in _globals_in(bot.__code__)]
    enclosed = [cell.cell_contents for cell in bot.__closure__ or ()]
    defaults = bot.__defaults__, bot.__kwdefaults__
    return bot.__name__, bot.__qualname__, bot.__code__, used, enclosed, defaults, vars(bot)


def _globals_in(code: CodeType) -> Iterator[str]:
    for step in dis.get_instructions(code):
        if step.opname in ("IMPORT_NAME", "STORE_GLOBAL", "DELETE_GLOBAL"):
            raise pickle.PicklingError
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield step.argval
        elif isinstance(step.argval, CodeType):
            yield from _globals_in(step.argval)
