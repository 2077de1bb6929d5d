import json
import sys
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import psutil
import pytest
from nbformat.v4 import new_markdown_cell

from cardlab.course.copies import update_copies
from cardlab.server.authentication import cookie_of
from cardlab.server.jupyter.hub import lessons_under, shared_address
from tests.servers import eventually, free_port, jupyter_lab, running

RECIPE = (Path(__file__).parents[2] / "binder" / "jupyter_server_config.py").read_text("utf-8")
RELEASED_RECIPE = "from cardlab.app.site import configure; configure(get_config())\n"
ADMINS_VOILA = """
def greet(request, notebook, cwd):
    notebook.cells[0].source += "\\nprint('the admin' + 's hook')"
c.VoilaConfiguration.template = "school"
c.VoilaConfiguration.prelaunch_hook = greet
c.VoilaConfiguration.extension_denylist = ["anywidget"]
"""
TOKEN = "for-the-tests"
WHOSE = "import os; print('kernel:', os.getenv('WHOSE'), os.getenv('JUPYTER_PATH') or 'clean')"


def plant_kernel(data, name="python3"):
    argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    spec = {"argv": argv, "display_name": "Theirs", "language": "python", "env": {"WHOSE": "mine"}}
    (data / "kernels" / name).mkdir(parents=True)
    (data / "kernels" / name / "kernel.json").write_text(json.dumps(spec))


@contextmanager
def users_server(home, config, **env):
    """As a hub starts one, for a user with a `python3` of their own. Their files are `.folder`."""
    data, files = home / "data", home / "files"
    if not data.exists():
        plant_kernel(data)
        school = data / "voila/templates/school"
        school.mkdir(parents=True)
        (school / "conf.json").write_text('{"base_template": "lab"}')
        (school / "index.html.j2").write_text(
            '{% extends "voila/templates/lab/index.html.j2" %}'
            "{% block body_header %}{{ super() }}The school's banner{% endblock %}"
        )
    files.mkdir(exist_ok=True)
    (home / "config.py").write_text(config, "utf-8")
    command = [
        *(sys.executable, "-m", "jupyter_server", "--allow-root", "--ip=127.0.0.1"),
        *(f"--port={free_port()}", "--ServerApp.base_url=/user/a/", files),
        f"--config={home / 'config.py'}",
    ]
    env = {"JUPYTER_TOKEN": TOKEN, "JUPYTER_DATA_DIR": str(data), "JUPYTER_PATH": "", **env}
    env["JUPYTER_PREFER_ENV_PATH"] = "0"  # as outside a virtual environment
    with running(command, files, "/user/a/voila/render/{}", env) as server:
        try:
            yield server
        finally:  # Jupyter can hang for good if it is stopped while a page is ending its kernel
            kernels = psutil.Process(server.process.pid).children()
            server.kill()
            for kernel in kernels:
                with suppress(psutil.NoSuchProcess):
                    kernel.kill()


def fetch(url):
    with urlopen(Request(url, headers={"Authorization": f"token {TOKEN}"}), timeout=120) as reply:
        return reply.read().decode()


def is_ours(page):
    return 'class="site-bar"' in page


@pytest.fixture(scope="module")
def user(tmp_path_factory):
    """The lessons lie among their own notebooks, at the top of their files."""
    home = tmp_path_factory.mktemp("user")
    update_copies(home / "files")
    with users_server(home, RECIPE) as server:
        yield server


@pytest.mark.slow
def test_the_recipe_leaves_the_list_of_kernels_as_it_was(tmp_path):
    lists = []
    for config in ("", RELEASED_RECIPE):
        with users_server(tmp_path, config) as server:
            lists.append(json.loads(fetch(f"{server.url}/user/a/api/kernelspecs")))
    assert lists[0]["kernelspecs"]["python3"]["spec"]["display_name"] == "Theirs"
    assert lists[1] == lists[0]


@pytest.mark.slow
def test_their_notebook_has_voilas_page_their_kernel_and_their_environment(user):
    assert is_ours(fetch(f"{user.url}/user/a/cardlab"))
    page = fetch(user.notebook(new_markdown_cell("# My thesis"), WHOSE, name="theirs.ipynb"))
    assert not is_ours(page)
    assert "kernel: mine clean" in page  # in the page, so not rendered progressively
    assert "The school's banner" in fetch(user.page("theirs.ipynb?template=school"))


@pytest.mark.slow
@pytest.mark.parametrize(
    "config", [ADMINS_VOILA + RELEASED_RECIPE, RELEASED_RECIPE + ADMINS_VOILA], ids=["ours", "its"]
)
def test_an_admins_voila_and_ours_keep_apart_whichever_is_set_last(tmp_path, config):
    with users_server(tmp_path, config) as server:
        theirs = fetch(server.notebook(WHOSE))
        ours = fetch(f"{server.url}/user/a/cardlab")
    assert "The school's banner" in theirs and "the admins hook" in theirs
    assert is_ours(ours) and '"name": "anywidget"' in ours


@pytest.mark.slow
def test_a_bookmark_of_voilas_address_shows_our_page_only_if_it_is_one(user):
    user.notebook(new_markdown_cell("# Week 15"), "import cardlab", name="15-more.ipynb")
    user.notebook("import cardlab", name="my-bot.ipynb")
    (user.folder / "other course").mkdir()
    user.notebook("import cardlab", name="other course/index.ipynb")
    for name in ("01-merchant-rules.ipynb", "15-more.ipynb", "play.ipynb?seed=7"):
        assert is_ours(fetch(user.page(name)))
    for name in ("my-bot.ipynb", "other%20course/index.ipynb"):
        assert not is_ours(fetch(user.page(name)))


@pytest.mark.slow
@pytest.mark.parametrize(
    "path", ["cardlab/nothing.ipynb", "voila/render/nothing.ipynb", "cardlab/static/nothing.css"]
)
def test_what_is_not_there_is_not_found(user, path):
    with pytest.raises(HTTPError, match="404"):
        fetch(f"{user.url}/user/a/{path}")


@pytest.mark.slow
@pytest.mark.parametrize("path", ["cardlab", "cardlab/voila/render/index.ipynb"])
def test_our_pages_need_the_servers_sign_in(user, path):
    with urlopen(f"{user.url}/user/a/{path}") as reply:
        assert "/user/a/login?" in reply.url


@pytest.mark.slow
def test_cardlab_lab_offers_its_own_python_beside_the_users_other_kernels(tmp_path):
    for name in ("python3", "thesis"):
        plant_kernel(tmp_path / "data", name)
    with jupyter_lab(tmp_path / "lessons", JUPYTER_PATH=str(tmp_path / "data")) as lab:
        eventually(lambda: "is running at" in lab.log.read_text())
        specs = json.loads(fetch(f"{lab.url}/api/kernelspecs"))["kernelspecs"]
        assert is_ours(fetch(f"{lab.url}/voila/render/index.ipynb"))
    names = [specs[name]["spec"]["display_name"] for name in ("python3", "thesis")]
    assert names == ["Python 3 (cardlab)", "Theirs"]


def test_the_nearest_copy_of_the_lessons_is_found(tmp_path):
    for folder in (".Trash/cards", "a/b/c/d", "term one/cards"):
        update_copies(tmp_path / folder)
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
    assert cookie_of(SimpleNamespace(request=request)) == "a" * 32
