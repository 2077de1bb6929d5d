"""The files under `browser/`, which are the same on the site and in an exported one."""

import gzip
import json
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

from cardlab import catalogue
from cardlab.browser import package, runtime
from cardlab.core.errors import CardlabError
from cardlab.widgets.base import static
from cardlab.widgets.table.widget import SCRIPT, STYLE

MANIFEST = "manifest.json"
LASTING = "runtime-", "cardlab-"  # such a name holds a digest, so its file never changes


def scripts() -> dict[str, bytes]:
    """Our own JavaScript and CSS, by name."""
    own = Path(package.__file__).with_name("static").iterdir()
    table = f"{SCRIPT}{static('table/remote.js')}export {{ remoteModel, showTable }};\n"
    joined = {"table.js": table, "table.css": STYLE, "theme.css": static("theme.css")}
    return {x.name: x.read_bytes() for x in own} | {x: text.encode() for x, text in joined.items()}


class Package:
    """cardlab as a browser gets it. `refuse` hears of a game of one's own that cannot go."""

    def __init__(self, refuse: Callable[[CardlabError], object]) -> None:
        own = {}
        for file in catalogue.added_files():
            try:
                own[file] = package.needs(file)
            except CardlabError as why:
                refuse(why)
        self.data = package.archive(own)
        self.name = f"cardlab-{sha256(self.data).hexdigest()[:12]}.zip"
        self.copied = [file for needed in own.values() for file in needed]
        kinds = [kind for file in own for kind in catalogue.games_in(file)]
        self.games = {
            name: kind.title
            for name, kind in catalogue.catalogue().items()
            if kind in kinds or kind.__module__.startswith("cardlab.")
        }


def runtime_file(name: str) -> bytes:
    """In gzip."""
    return (runtime.folder() / f"{name}.gz").read_bytes()


def runtime_names() -> list[str]:
    return sorted(file.stem for file in runtime.folder().iterdir())


def manifest(packed: Package) -> bytes:
    """Where a page finds Python and the editor. The sizes are for its progress bar."""
    files = [
        # A gzip file ends with the size of what it holds.
        (name, f"{runtime.version()}/{name}", int.from_bytes(runtime_file(name)[-4:], "little"))
        for name in runtime.PYTHON
    ]
    files.append(("cardlab.zip", packed.name, len(packed.data)))
    return json.dumps({"editor": f"{runtime.version()}/", "files": files}).encode()


def zipped(data: bytes) -> bytes:
    return gzip.compress(data, 6, mtime=0)
