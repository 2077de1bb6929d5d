"""A bot in a .py file, as a student hands it in."""

import inspect
import re
import sys
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from cardlab.core.errors import CardlabError
from cardlab.core.files import decoded, read_up_to
from cardlab.core.game import Bot
from cardlab.core.words import listed
from cardlab.experiments.faults import Fault, raised

MAX_BYTES = 5_000_000


class BotFile(NamedTuple):
    """A file's bytes, which can travel to a machine that does not have the file."""

    path: Path
    data: bytes

    @classmethod
    def read(cls, path: Path) -> "BotFile":
        data = read_up_to(path, MAX_BYTES)
        return cls(path.expanduser().absolute(), data)

    def load(self) -> Bot:
        """Run the file, in this process, and find its bot."""
        module = ModuleType(f"cardlab_bot_{self.path.stem}".replace(".", "_"))
        module.__file__ = str(self.path)
        if (folder := str(self.path.parent)) not in sys.path:
            sys.path.append(folder)  # last, so that a student's random.py hides nothing
        sys.modules[module.__name__] = module  # dataclasses look their module up
        try:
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
            del sys.modules[module.__name__]  # so that workers are sent the bot itself
        raise CardlabError(f"{self.path.name} {why}")

    def _text(self) -> str:
        if len(self.data) > MAX_BYTES:
            raise _NoBot(f"is larger than {MAX_BYTES // 10**6} MB.")
        named = re.match(rb"(?:.*\n)??[ \t]*#.*?coding[:=][ \t]*([-\w.]+)", self.data[:500])
        return decoded(self.data, named[1].decode() if named else None).strip("\ufeff\x1a\0")

    def _bot(self, names: dict[str, Bot]) -> Bot:
        for name in ("bot", "my_bot", self.path.stem):
            if _parameters(names.get(name)) is not None:
                return names[name]
        own = {
            name: parameters
            for name, value in names.items()
            if inspect.isfunction(value) and value.__globals__ is names
            if (parameters := _parameters(value)) is not None
        }
        likely = [name for name, parameters in own.items() if parameters[:2] == ["view", "rng"]]
        if len(found := likely or list(own)) == 1:
            return names[found[0]]
        if found:
            raise _NoBot(f"has several bots, {listed(found)}. Call the one to play `bot`.")
        raise _NoBot("has no bot. Define one as `def bot(view, rng):`.")


class _NoBot(Exception):
    pass


def _parameters(value: Any) -> list[str] | None:
    """A function's parameters, if it can be called as a bot is."""
    try:
        signature = inspect.signature(value)
        signature.bind("view", "rng")
    except (TypeError, ValueError):
        return None
    return list(signature.parameters)


def bot_files(folder: Path) -> list[Path]:
    """The .py files of a folder, less those that begin with an underscore or a dot."""
    try:
        paths = sorted(folder.expanduser().iterdir(), key=lambda path: path.name)
    except OSError as error:
        raise CardlabError(f"Could not read the folder {folder}: {error.strerror}.") from error
    found = [
        p for p in paths if p.suffix.lower() == ".py" and p.name[0] not in "._" and p.is_file()
    ]
    if not found:
        raise CardlabError(f"There are no .py files in {folder}.")
    return found
