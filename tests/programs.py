"""The outside programs that tests need. One that is missing is fetched when a test asks for it.

Nothing is installed on the system, so no password is needed.
"""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from filelock import FileLock

FETCHED = Path(__file__).parents[1] / ".tools" / "programs"
SYSTEM = "/usr/sbin"  # which only root has on the PATH
# Each program's place in Debian, and its packages there.
DEBIAN = {
    "chromium": ("usr/lib/chromium/chromium", ["chromium", "chromium-common", "fonts-liberation"]),
    "nginx": ("usr/sbin/nginx", ["nginx"]),
    "openssl": ("usr/bin/openssl", ["openssl"]),
}


class NotFetched(Exception):
    pass


def need(name):
    """The path of a program in DEBIAN. Without it the test is skipped, or in CI fails."""
    try:
        return _find(name) or _unpack(name)
    except NotFetched as error:
        return _go_without(name, error, f"apt install {name}, or brew install {name}")


def need_chromium(playwright):
    """As `need`, but where Debian's cannot be had it takes Playwright's own."""
    if found := _find("chromium-headless-shell") or _find("chromium") or _find("chromium-browser"):
        return found
    own = playwright.chromium.executable_path
    if Path(own).exists():
        return own
    try:
        return _unpack("chromium")
    except NotFetched as first:
        try:  # Playwright has a lock of its own
            _run(sys.executable, "-m", "playwright", "install", "--no-shell", "chromium")
        except NotFetched as second:
            how = "uv run playwright install --with-deps chromium"
            _go_without("chromium", f"{first}; {second}", how)
    return own


def _find(name):
    folders = [*os.get_exec_path(), SYSTEM, str(FETCHED / "bin")]
    return shutil.which(name, path=os.pathsep.join(folders))


def _unpack(name):
    """Unpack a program from apt's sources, with the libraries that this machine lacks."""
    program, packages = DEBIAN[name]
    root, launcher = FETCHED / name, FETCHED / "bin" / name
    launcher.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(FETCHED / f"{name}.lock"), tempfile.TemporaryDirectory() as scratch:
        if _find(name):  # another worker has fetched it meanwhile
            return _find(name)
        # With its own lists and cache apt needs no root, and works before any `apt-get update`.
        apt = ["apt-get", "-qq", "-oDebug::NoLocking=1", f"-oDir::Cache={scratch}"]
        apt.append(f"-oDir::State::Lists={scratch}/lists")
        Path(scratch, "lists").mkdir()
        _run(*apt, "update")
        _run(
            *apt, "install", "--download-only", "--reinstall", "--no-install-recommends", *packages
        )
        for package in Path(scratch).glob("archives/*.deb"):
            _run("dpkg", "-x", package, root)
        libraries = os.pathsep.join(sorted({str(x.parent) for x in root.rglob("lib*.so*")}))
        fonts = root / "usr/share"
        command = [f"LD_LIBRARY_PATH={libraries}", f"XDG_DATA_HOME={fonts}", str(root / program)]
        launcher.write_text(f'#!/bin/sh\nexec /usr/bin/env {shlex.join(command)} "$@"\n')
        launcher.chmod(0o755)  # last, for only now can it be found
    return str(launcher)


def _run(*command):
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=900)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise NotFetched(error) from error
    if done.returncode:
        raise NotFetched((done.stderr or done.stdout).strip().partition("\n")[0])


def _go_without(name, why, how):
    reason = f"{name} is missing, and could not be fetched ({why}). Install it: {how}"
    if os.environ.get("CI", "").lower() in ("", "0", "false"):
        pytest.skip(reason)
    pytest.fail(reason, pytrace=False)
