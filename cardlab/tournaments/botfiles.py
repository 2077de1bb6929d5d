"""A bot in a .py file or a notebook, as a student hands it in."""

import re
import sys
from contextlib import suppress
from pathlib import Path, PurePath
from types import ModuleType
from typing import NamedTuple

from cardlab.core.errors import CardlabError
from cardlab.core.files import decoded, read_up_to
from cardlab.core.game import Bot
from cardlab.experiments.faults import Fault, raised
from cardlab.tournaments.finding import NoBot, bot_among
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
                raise NoBot(f"is larger than {most // 10**6} MB.")
            if is_notebook:
                return self._from_notebook(module, tell)
            exec(compile(self._text(), self.path, "exec", dont_inherit=True), vars(module))
            return bot_among(vars(module), stem_of(self.path))
        except NoBot as error:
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
            raise NoBot("is not a notebook that Jupyter could open. Save it again.")
        module.__name__ = "__main__"
        notebook = Notebook(cells, self.path, module, tell)
        notebook.run()
        try:
            return bot_among(vars(module), stem_of(self.path))
        except NoBot:
            for file in notebook.written_files():
                with suppress(CardlabError):
                    return BotFile.read(file).load()
            raise

    def _text(self) -> str:
        named = re.match(rb"(?:.*\n)??[ \t]*#.*?coding[:=][ \t]*([-\w.]+)", self.data[:500])
        return decoded(self.data, named[1].decode() if named else None).strip("\ufeff\x1a\0")
