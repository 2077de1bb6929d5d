"""Fetching programs, on a pretend machine whose apt has one package."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests import programs

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the pretend programs are shell scripts")
ENDINGS = (pytest.skip.Exception, pytest.fail.Exception)  # so that a wrong skip fails the test


@pytest.fixture
def install(tmp_path, monkeypatch):
    """`install(name, script)` puts a program on a PATH that is otherwise empty."""
    usual = os.environ["PATH"]
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("CI", "true")
    monkeypatch.setattr(programs, "SYSTEM", str(tmp_path))
    monkeypatch.setattr(programs, "FETCHED", tmp_path / "my fetched")

    def install(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\nPATH='{usual}'\n{script}\n")
        (tmp_path / name).chmod(0o755)
        return str(tmp_path / name)

    return install


def test_an_installed_program_is_used(install):
    path = install("nginx", "")
    assert programs.need("nginx") == path
    assert not programs.FETCHED.exists()


def test_a_missing_program_is_fetched_once_between_two_workers(install, tmp_path):
    nginx = install("packed", 'echo "nginx $1"')
    download = 'cd "${3#*=}"; mkdir -p archives; touch archives/nginx.deb; sleep 0.1'
    install("apt-get", f'echo "$5" >> "{tmp_path}/calls"; {download}')
    install("dpkg", f'mkdir -p "$3/usr/sbin"; cp "{nginx}" "$3/usr/sbin/nginx"')
    with ThreadPoolExecutor() as pool:
        (path,) = set(pool.map(programs.need, ["nginx", "nginx"]))
    assert subprocess.check_output([path, "-v"], text=True) == "nginx -v\n"
    assert (tmp_path / "calls").read_text().split() == ["update", "install"]


@pytest.mark.parametrize(("ci", "ending"), [("", 0), ("false", 0), ("true", 1)])
def test_what_cannot_be_fetched_is_skipped_but_never_in_ci(install, monkeypatch, ci, ending):
    monkeypatch.setenv("CI", ci)
    install("apt-get", "echo 'E: no network' >&2; exit 100")
    with pytest.raises(ENDINGS, match=r"nginx is missing.*no network.*apt install nginx") as raised:
        programs.need("nginx")
    assert raised.type is ENDINGS[ending]
    assert not shutil.which("nginx", path=programs.FETCHED / "bin")


def test_without_apt_the_browser_is_playwrights_own(install, tmp_path, monkeypatch):
    own = str(tmp_path / "chrome")
    playwright = SimpleNamespace(chromium=SimpleNamespace(executable_path=own))
    monkeypatch.setattr(sys, "executable", install("python", "echo offline; exit 1"))
    with pytest.raises(ENDINGS, match=r"chromium is missing.*offline.*playwright install"):
        programs.need_chromium(playwright)
    install("python", f'touch "{own}"')
    assert Path(programs.need_chromium(playwright)).exists()
