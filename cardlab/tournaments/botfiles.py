"""A bot in a .py file or a notebook, as a student hands it in."""

import inspect
import re
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePath
from types import ModuleType
from typing import Any, NamedTuple

from cardlab.core.errors import CardlabError
from cardlab.core.files import decoded, read_up_to
from cardlab.core.game import Bot
from cardlab.core.words import listed
from cardlab.experiments.faults import Fault, raised
from cardlab.tournaments.notebooks import Notebook, Tell, cells_of

MAX_BYTES, MAX_NOTEBOOK = 5_000_000, 50_000_000  # a notebook may hold its charts
_SUFFIX = re.compile(r"(\.(py|ipynb))+(\.txt|\.json)?$", re.IGNORECASE)


def is_code(path: PurePath) -> bool:
    return bool(_SUFFIX.search(path.name))


def stem_of(path: PurePath) -> str:
    return _SUFFIX.sub("", path.name) if is_code(path) else path.stem


class BotFile(NamedTuple):
    """A bot's source file: its path and its bytes."""

    path: Path
    data: bytes

    @classmethod
    def read(cls, path: Path) -> "BotFile":
        data = read_up_to(path, MAX_NOTEBOOK)
        return cls(path.expanduser().absolute(), data)

    def load(self, tell: Tell = lambda kind, what: None) -> Bot:
        """Run the file, in this process, and find its bot."""
        is_notebook = ".ipynb" in self.path.name.lower()
        name = f"cardlab_bot_{self.path.stem}".replace(".", "_")
        module = sys.modules[name] = ModuleType(name)  # dataclasses look their module up
        module.__file__ = str(self.path)
        if (folder := str(self.path.parent)) not in sys.path:
            sys.path.append(folder)  # last, so that a student's random.py hides nothing
        try:
            if len(self.data) > (most := MAX_NOTEBOOK if is_notebook else MAX_BYTES):
                raise _NoBot(f"is larger than {most // 10**6} MB.")
            if is_notebook:
                return self._from_notebook(module, tell)
            exec(compile(self._text(), self.path, "exec", dont_inherit=True), vars(module))
            return self._bot(vars(module))
        except _NoBot as error:
            why = str(error)
        except SyntaxError as error:
            where = Fault("", error.filename or "", error.lineno or 0)
            why = str(where._replace(what=f"has a syntax error: {error.msg}"))
        except (Exception, SystemExit) as error:
            why = f"could not be loaded. It {raised(error)}"
        finally:
            del sys.modules[name]  # so that workers are sent the bot itself
        raise CardlabError(f"{self.path.name} {why}")

    def _from_notebook(self, module: ModuleType, tell: Tell) -> Bot:
        if (cells := cells_of(decoded(self.data))) is None:
            raise _NoBot("is not a notebook that Jupyter could open. Save it again.")
        module.__name__ = "__main__"
        notebook = Notebook(cells, self.path, module, tell)
        notebook.run()
        try:
            return self._bot(vars(module))
        except _NoBot:
            for file in notebook.written_files():
                with suppress(CardlabError):
                    return BotFile.read(file).load()
            raise

    def _text(self) -> str:
        named = re.match(rb"(?:.*\n)??[ \t]*#.*?coding[:=][ \t]*([-\w.]+)", self.data[:500])
        return decoded(self.data, named[1].decode() if named else None).strip("\ufeff\x1a\0")

    def _bot(self, names: dict[str, Any]) -> Bot:
        for name in ("bot", "my_bot", stem_of(self.path), "Bot"):
            if _parameters(names.get(name)) is not None:
                return _ready(names[name])
        own = {
            name: parameters
            for name, value in names.items()
            if inspect.isfunction(value) or inspect.isclass(value)
            if value.__module__ == names["__name__"]
            if (parameters := _parameters(value)) is not None
        }
        likely = [name for name, parameters in own.items() if parameters[:2] == ["view", "rng"]]
        if len(found := likely or list(own)) == 1:
            return _ready(names[found[0]])
        if found:
            raise _NoBot(f"has several bots, {listed(found)}. Call the one to play `bot`.")
        if "bot" in names:
            raise _NoBot("has a `bot` that cannot be called as bot(view, rng).")
        raise _NoBot("has no bot. Define one as `def bot(view, rng):`.")


class _NoBot(Exception):
    pass


def _ready(found: Any) -> Bot:
    """The bot to call: a function as it is, or the playing method of a class's new instance."""
    bot: Bot = getattr(found(), _method_of(found) or "") if inspect.isclass(found) else found
    return bot


def _method_of(kind: type) -> str | None:
    """The method that plays: `__call__`, or else the only one of (view, rng)."""
    methods = dict(inspect.getmembers(kind, inspect.isfunction))
    plays = [n for n, f in methods.items() if f.__code__.co_varnames[1:3] == ("view", "rng")]
    return "__call__" if "__call__" in methods else plays[0] if len(plays) == 1 else None


def _parameters(value: Any) -> list[str] | None:
    """A function's parameters, or those of a class's method, if it can be called as a bot is."""
    try:
        if inspect.isclass(value):
            value = partial(getattr(value, _method_of(value) or ""), "self")
        signature = inspect.signature(value)
        signature.bind("view", "rng")
    except (TypeError, ValueError, AttributeError):
        return None
    return list(signature.parameters)
