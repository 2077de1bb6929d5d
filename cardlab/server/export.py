"""`cardlab export`: the play page and the page for writing a bot, as plain files."""

import gzip
import json
import shutil
from hashlib import sha256
from pathlib import Path
from typing import NoReturn

from cardlab.browser import runtime
from cardlab.core.errors import CardlabError
from cardlab.render import html
from cardlab.server import browser_files
from cardlab.server.browser_files import MANIFEST, Package

_TEMPLATE = "server/jupyter/share/voila/templates/cardlab"
_STATIC = Path(__file__).parents[1] / _TEMPLATE / "static"


def export(folder: Path) -> list[Path]:
    """Only an earlier export's files are replaced. Returns the files of one's own that it holds."""
    packed = Package(_stop)
    runtime.fetch()
    files = _files(packed)
    try:
        if not (folder / "browser" / MANIFEST).is_file():
            for name in files:
                if (folder / name).exists() and files[name]:
                    raise CardlabError(
                        f"{folder / name} is there already, and is not from an earlier export. "
                        "Name another folder."
                    )
        for old in (x for start in browser_files.LASTING for x in folder.glob(f"browser/{start}*")):
            shutil.rmtree(old) if old.is_dir() else old.unlink()
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
    except OSError as error:
        raise CardlabError(f"Could not write to {folder}: {error.strerror}.") from error
    return packed.copied


def _stop(why: CardlabError) -> NoReturn:
    raise why


def _files(packed: Package) -> dict[str, bytes]:
    """The manifest comes first, so that an export that was cut short is known as one."""
    inside = {MANIFEST: browser_files.manifest(packed), packed.name: packed.data}
    inside |= browser_files.scripts()
    for name in browser_files.runtime_names():
        inside[f"{runtime.version()}/{name}"] = gzip.decompress(browser_files.runtime_file(name))
    offline = inside.pop("offline.js")
    files = {f"browser/{name}": data for name, data in inside.items()}
    for name in ("site.css", "prose.css", "theme.js", "icon.svg"):
        files[f"static/{name}"] = (_STATIC / name).read_bytes()
    files["index.html"] = _page("exported_table", "Play", "play", "./")
    files["code/index.html"] = _page(
        "write_a_bot", "Write a bot", "code", "../", games=packed.games
    )
    about = {"files": list(files), "version": sha256(b"".join(files.values())).hexdigest()[:12]}
    # A service worker looks after its own folder only, so it lies at the top.
    files["offline.js"] = b"const SITE = %b;\n%b" % (json.dumps(about).encode(), offline)
    return files | {".nojekyll": b""}


def _page(template: str, title: str, kind: str, root: str, **about: object) -> bytes:
    page = {"kind": kind, "title": title, "exported": True, "runtime": runtime.version()}
    return html.from_file(
        f"{_TEMPLATE}/pages/{template}.html", page=page, root=root, url=root.__add__, **about
    ).encode()
