from types import SimpleNamespace

import pytest

from cardlab.app.door import visitor_of
from cardlab.app.hub import lessons_under, shared_address
from cardlab.app.lab import copy_lessons


def test_the_nearest_copy_of_the_lessons_is_found(tmp_path):
    for folder in (".Trash/cards", "a/b/c/d", "term one/cards"):
        copy_lessons(tmp_path / folder)
    (tmp_path / "index.ipynb").write_text("another course's")
    assert lessons_under(tmp_path) == tmp_path / "term one/cards"
    assert lessons_under(tmp_path / "a") == tmp_path / "a/b/c/d"
    assert lessons_under(tmp_path / "a/b/c/d") == tmp_path / "a/b/c/d"


def test_someone_without_lessons_is_given_them_once(tmp_path):
    home = lessons_under(tmp_path) / "index.ipynb"
    assert home == tmp_path / "cardlab-lessons/index.ipynb"
    home.write_text("mine")
    assert (lessons_under(tmp_path) / "index.ipynb").read_text() == "mine"


def test_a_link_from_a_hub_names_nobodys_server(monkeypatch):
    monkeypatch.setattr("os.environ", {"JUPYTERHUB_BASE_URL": "/school/", "JUPYTERHUB_USER": "a"})
    assert shared_address() == "/school/hub/user-redirect/cardlab/play.ipynb"
    monkeypatch.setattr("os.environ", {})
    assert shared_address() == ""


@pytest.mark.parametrize("before", ["", "_xsrf=1; ", f"not-cardlab-visitor={'c' * 32}; "])
def test_a_sites_own_cookie_wins_over_one_from_higher_up_the_host(before):
    cookies = f"{before}cardlab-visitor={'a' * 32}; cardlab-visitor={'b' * 32}"
    request = SimpleNamespace(headers={"Cookie": cookies})
    assert visitor_of(SimpleNamespace(request=request)) == "a" * 32
