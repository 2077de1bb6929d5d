"""What takes the place of an experiment or a chart that a notebook only shows."""

import inspect
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from pathlib import Path
from time import process_time
from typing import Any

import cloudpickle

_TRIAL_MOVES, _TRIAL_SECONDS = 200, 0.3
_PLAYS_HERE = "simulate", "compare", "sweep", "report", "each_card", "explore", "review"


class Absent:
    """Whatever is done to it gives it again, but it can never decide anything."""

    def __init__(self, why: str) -> None:
        self._why = why

    def __getattr__(self, name: str) -> "Absent":
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __format__(self, spec: str) -> str:
        return "…"

    def _itself(self, *given: object, **named: object) -> "Absent":
        return self

    def _refuse(self) -> Any:
        raise RuntimeError(self._why)

    __call__ = __getitem__ = __round__ = _itself
    __bool__ = __iter__ = __len__ = __float__ = __index__ = _refuse


for _name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor"):
    setattr(Absent, f"__{_name}__", Absent._itself)
    setattr(Absent, f"__r{_name}__", Absent._itself)
for _name in ("neg", "pos", "invert", "lt", "le", "gt", "ge", "eq", "setitem"):
    setattr(Absent, f"__{_name}__", Absent._itself)


class _Unchanged(BaseException):
    pass


def leave_out(folder: Path, function: Any, args: tuple[Any, ...], named: dict[str, Any]) -> bool:
    """Call `function` only if that matters, as when a bot learns by playing. True if it did not.

    The call begins as it is written, and is stopped once the bots have played without changing.
    """
    bots: list[Any] = []
    _with_bots([args, named], bots.append)
    if not bots or function.__name__ not in _PLAYS_HERE:
        return True
    call = inspect.signature(function).bind(*args, **named).arguments
    if call.get("jobs", 1) != 1:  # only copies of them would play
        return True
    before, began, moves = _state(bots, folder), process_time(), 0
    if before is None:
        function(*args, **named)
        return False
    on_trial = True

    def watched(bot: Any) -> Any:
        @wraps(bot, updated=())
        def play(*given: Any) -> Any:
            nonlocal moves, on_trial
            move, moves = bot(*given), moves + 1
            if on_trial and (moves >= _TRIAL_MOVES or process_time() - began > _TRIAL_SECONDS):
                if _state(bots, folder) == before:
                    raise _Unchanged
                on_trial = False
            return move

        return play

    given, keywords = _with_bots([args, named], watched)
    try:
        function(*given, **keywords)
    except (_Unchanged, Exception) as error:
        if not isinstance(error, _Unchanged) and _state(bots, folder) != before:
            raise
        return True
    return False


def _with_bots(value: Any, change: Callable[[Any], Any]) -> Any:
    """`value`, with `change` made to each function in it that is not cardlab's own."""
    if type(value) in (list, tuple):
        return type(value)(_with_bots(each, change) for each in value)
    if type(value) is dict:
        return {key: _with_bots(each, change) for key, each in value.items()}
    ours = inspect.isfunction(value) and value.__module__.startswith("cardlab.")
    is_bot = callable(value) and not isinstance(value, Absent | type) and not ours
    return change(value) if is_bot else value


def _state(bots: list[Any], folder: Path) -> bytes | None:
    """All that the bots can reach, in the notebook and in the modules beside it."""
    beside = [
        {name: value for name, value in vars(module).items() if not name.startswith("__")}
        for name, module in list(sys.modules.items())
        if Path(getattr(module, "__dict__", {}).get("__file__") or "/").parent
        in (folder, folder / name)
        if module.__name__ not in ("__main__", "cardlab")
    ]
    with suppress(Exception):
        return bytes(cloudpickle.dumps([bots, beside]))
    return None
