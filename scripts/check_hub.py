"""Follow the manual's JupyterHub section on a real hub, on loopback, in Chromium.

    uv venv /tmp/hub && uv pip install -p /tmp/hub jupyterhub .
    npm install --prefix /tmp/hub configurable-http-proxy
    uv run python -m scripts.check_hub /tmp/hub

No account is made: each student's server runs as you, in a temporary folder.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect, sync_playwright

from cardlab.course.copies import update_copies
from tests.browser.conftest import PATIENCE, USUAL, launch, ready
from tests.browser.playing import button, cards_in, wait_for_move
from tests.browser.test_hosting import make_a_trade
from tests.browser.test_proxy import MANUAL, is_listening
from tests.server.test_hub import WHOSE, plant_kernel
from tests.servers import KERNELSPEC, eventually, free_port

SITE, DEAL, LAB = re.findall(r"`(/hub/user-redirect/\S*)`", MANUAL)


@contextmanager
def hub(environment, folder):
    # Jupyter reads this folder as it does /etc/jupyter.
    shutil.copy("binder/jupyter_server_config.py", environment / "etc" / "jupyter")
    port = free_port()
    settings = {
        "JupyterHub.bind_url": f"http://127.0.0.1:{port}",
        "JupyterHub.hub_bind_url": f"http://127.0.0.1:{free_port()}",
        "ConfigurableHTTPProxy.api_url": f"http://127.0.0.1:{free_port()}",
        "JupyterHub.authenticator_class": "dummy",
        "Authenticator.allow_all": True,
        "JupyterHub.spawner_class": "simple",
        "SimpleLocalProcessSpawner.home_dir_template": f"{folder}/{{username}}",
        "Spawner.args": "--allow-root",
        "Spawner.environment": "JUPYTER_PREFER_ENV_PATH=0",  # a user's kernels come first
        "Spawner.http_timeout": 120,
    }
    command = [environment / "bin/jupyterhub", *(f"--{k}={v}" for k, v in settings.items())]
    path = f"{environment}/bin:{environment}/node_modules/.bin:{os.environ['PATH']}"
    with subprocess.Popen(command, cwd=folder, env={"PATH": path}) as process:
        try:
            eventually(lambda: is_listening(port))
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


def sign_in(browser, name, url):
    page = browser.new_page(**USUAL)
    page.set_default_timeout(PATIENCE)
    page.on("response", lambda reply: reply.status < 400 or print("!", reply.status, reply.url))
    eventually(lambda: page.goto(url).ok)
    page.get_by_label("Username").fill(name)
    button(page, "Sign in").click()
    page.wait_for_url(f"**/user/{name}/cardlab/voila/**")
    ready(page)
    return page


def check(browser, url, folder):
    update_copies(folder / "a" / "term one" / "cards")
    plant_kernel(folder / "a/.local/share/jupyter")
    nbformat.write(
        new_notebook(cells=[new_code_cell(WHOSE)], metadata={"kernelspec": KERNELSPEC}),
        folder / "a/theirs.ipynb",
    )
    first = sign_in(browser, "a", url + SITE)
    assert first.url == f"{url}/user/a/cardlab/voila/render/term%20one/cards/index.ipynb", first.url
    expect(first.get_by_role("link", name="My work")).to_have_count(0)
    first.get_by_role("link", name="Begin with").click()
    first.wait_for_url("**/01-*")
    ready(first)
    expect(first.locator(".cl-table [data-card]").first).to_be_visible()
    first.goto(url + DEAL)
    button(first, "Share").click()
    link, shop = first.get_by_label("Link", exact=True).input_value(), cards_in(first, "shop")
    assert link == url + DEAL, link
    first.keyboard.press("Escape")
    expect(button(first, "Play with friends")).to_have_count(0)
    make_a_trade(first)
    first.reload()
    wait_for_move(first, 1)
    first.goto(f"{url}/user/a/voila/render/term%20one/cards/01-merchant-rules.ipynb")  # a bookmark
    ready(first)
    first.goto(f"{url}/user/a/voila/render/theirs.ipynb")
    expect(first.get_by_text("kernel: mine clean")).to_be_visible()
    expect(first.locator(".site-bar")).to_have_count(0)

    second = sign_in(browser, "b", link)  # who has no lessons, and no server yet
    wait_for_move(second, 0)
    assert "/user/b/cardlab/voila/render/cardlab-lessons/" in second.url, second.url
    assert cards_in(second, "shop") == shop
    second.goto(url + LAB)
    expect(second.locator(".jp-DirListing").get_by_text("cardlab-lessons")).to_be_visible()


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as homes,
        hub(Path(sys.argv[1]).absolute(), Path(homes)) as address,
        sync_playwright() as playwright,
    ):
        check(launch(playwright), address, Path(homes))
    print("Every address in the manual's JupyterHub section works, and a user's own Voila too.")
