"""Fetching what a browser needs to run Python: Pyodide, a few libraries, and the editor.

pip and Deno fetch them from the registries that this machine is set up to use, and check each
against the hash in `pins/`. They are kept in a cache folder, each file in gzip.
"""

import gzip
import io
import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from pathlib import Path
from zipfile import ZIP_STORED, ZipFile

from filelock import FileLock
from platformdirs import user_cache_path

from cardlab.core.children import Child
from cardlab.core.errors import CardlabError

FOLDER_VARIABLE = "CARDLAB_RUNTIME"
PINS = Path(__file__).with_name("pins")
PYTHON = (
    *("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"),
    *("python_stdlib.zip", "libraries.zip"),
)
_LAYOUT = 1  # raise it when the same pins should give other files
_TARGET = "--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14"
_PINNED = "--no-deps", "--require-hashes", "--only-binary", ":all:", "--retries", "1", "-qr"
_NOT_RUN = re.compile(r"/(tests|f2py|include|lib/lib\w+\.a$)|\.(pyi|pxd|h)$")
_IMPORT = re.compile(r"""^((?:import|export)\b.*\bfrom ["'])([^"']+)""", re.M)
_NOT_THE_EDITOR = "pyodide", "ws", "@types/emscripten"
_PYODIDE_NOTICE = (
    "Pyodide is under the Mozilla Public License 2.0, and Python under its own licence. Their "
    "source is with the Pyodide project. Each library's licence is in libraries.zip."
)


@cache
def version() -> str:
    pins = [file.read_text(encoding="utf-8") for file in sorted(PINS.glob("*.*"))]
    return f"runtime-{sha256(json.dumps([_LAYOUT, pins]).encode()).hexdigest()[:12]}"


def folder() -> Path:
    """Where the runtime is kept. It exists only once it is whole."""
    return Path(os.environ.get(FOLDER_VARIABLE) or user_cache_path("cardlab", False), version())


def fetch() -> Path:
    """The runtime's folder, after fetching it if it is not there."""
    target = folder()
    try:
        if not target.is_dir():
            target.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(target.with_suffix(".lock")):
                if not target.is_dir():
                    _fetch_into(target)
    except OSError as error:
        raise CardlabError(f"Could not keep Python for the browser in {target}: {error}") from error
    return target


def _fetch_into(target: Path) -> None:
    for left in target.parent.glob(f"{target.name}.part-*"):  # by a fetch that was killed
        shutil.rmtree(left, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=f"{target.name}.part-", dir=target.parent) as name:
        work = Path(shutil.copytree(PINS, Path(name, "work")))
        _run(work, "pip", "download", *_TARGET, "--dest", "wheels", *_PINNED, "wheels.txt")
        _run(work, "pip", "install", "--target", "client", *_PINNED, "client.txt")
        _run(work, "deno", "install", "--frozen", "--quiet", "--node-modules-linker=hoisted")
        (work / "libraries.zip").write_bytes(_libraries(work / "wheels"))
        allowed = "--allow-read=.", "--allow-write=.", "--allow-env", "--node-modules-dir=manual"
        _run(work, "deno", "run", "--quiet", *allowed, "compile.mjs")
        (done := work / "done").mkdir()
        for file, data in _files(work):
            (done / f"{file}.gz").write_bytes(gzip.compress(data, 6, mtime=0))
        done.rename(target)


def _run(work: Path, client: str, *arguments: str) -> None:
    env = {
        "PYTHONPATH": str(work / "client"),
        "DENO_DIR": str(work / "deno-cache"),
        "DENO_TLS_CA_STORE": "mozilla,system",
        "DENO_NO_UPDATE_CHECK": "1",
        "NO_COLOR": "1",
    }
    child = Child("-m", client, *arguments, env=env, cwd=work, stderr=subprocess.STDOUT)
    try:
        said = child.communicate()[0].decode(errors="replace").strip()
    finally:
        child.close()
    if child.returncode:
        raise CardlabError(f"Could not fetch Python for the browser. {client} said:\n{said[-800:]}")


def _files(work: Path) -> Iterator[tuple[str, bytes]]:
    packages, licences = work / "node_modules", [_PYODIDE_NOTICE]
    for name in PYTHON:
        yield (
            name,
            (work if name.endswith(".zip") else packages / "pyodide").joinpath(name).read_bytes(),
        )
    for pinned in json.loads((PINS / "deno.lock").read_bytes())["npm"]:
        if (name := pinned.rpartition("@")[0]) not in _NOT_THE_EDITOR:
            about = json.loads((packages / name / "package.json").read_bytes())
            source = (packages / name / about.get("module", about["main"])).read_text("utf-8")
            # A browser imports by address, and not by a package's name.
            yield _module(name), _IMPORT.sub(lambda x: f"{x[1]}./{_module(x[2])}", source).encode()
            licences.append(f"{name}\n\n{(packages / name / 'LICENSE').read_text('utf-8')}")
    yield "licences.txt", "\n\n\n".join(licences).encode()


def _module(package: str) -> str:
    return f"{package.lstrip('@').replace('/', '-')}.js"


def _libraries(wheels: Path) -> bytes:
    """One archive of all that can be imported."""
    with ZipFile(data := io.BytesIO(), "w") as joined:
        for path in sorted(wheels.glob("*.whl")):
            with ZipFile(path) as wheel:
                for member in wheel.infolist():
                    if "licen" in member.filename or not _NOT_RUN.search(member.filename):
                        joined.writestr(member, wheel.read(member), ZIP_STORED)
    return data.getvalue()
