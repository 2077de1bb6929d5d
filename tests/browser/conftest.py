"""Real Chromium, kept offline, and servers on loopback for it to visit."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.programs import need_chromium
from tests.servers import jupyter_lab, serve

OFFLINE = [
    "--disable-background-networking",
    "--disable-quic",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
USUAL = {"viewport": {"width": 1280, "height": 900}, "reduced_motion": "reduce"}
PATIENCE = 180_000  # milliseconds: generous, since no test here is about speed
expect.set_options(timeout=PATIENCE / 3)


def pytest_collection_modifyitems(items):
    for item in items:
        if "chromium" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.browser)


def launch(playwright):
    return playwright.chromium.launch(executable_path=need_chromium(playwright), args=OFFLINE)


@pytest.fixture(scope="session")
def chromium():
    with sync_playwright() as playwright:
        browser = launch(playwright)
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def site():
    """`cardlab serve`, with the notebooks that ship."""
    with serve() as server:
        yield server


@pytest.fixture(scope="session")
def scratch_site(tmp_path_factory):
    """`cardlab serve` on an empty folder. `scratch_site.notebook(*cells)` gives a page's URL."""
    with serve(folder=tmp_path_factory.mktemp("pages")) as server:
        yield server


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    """`cardlab lab` on a fresh folder. `lab.notebook(*cells)` gives a notebook's URL."""
    with jupyter_lab(tmp_path_factory.mktemp("lab")) as server:
        yield server


@pytest.fixture
def visit(chromium):
    """`visit(url, **context options)` opens a page in a new browser profile.

    It waits for a cardlab page to finish, unless `wait=False`. `page.problems` lists script
    errors, failed requests and attempts to leave the machine.
    """
    contexts = []

    def visit(url, *, wait=True, **options):
        context = chromium.new_context(**{**USUAL, **options})
        contexts.append(context)
        context.set_default_timeout(PATIENCE)
        page = context.new_page()
        page.problems = problems = []
        page.on("pageerror", lambda error: problems.append(f"script error: {error}"))
        page.on("request", lambda r: is_local(r.url) or problems.append(f"online: {r.url}"))
        page.on("response", lambda r: is_fine(r) or problems.append(f"{r.status}: {r.url}"))
        page.goto(url)
        if wait and ("/voila/" in page.url or "/room/" in page.url):
            ready(page)
        return page

    yield visit
    for context in contexts:
        for page in context.pages:
            page.goto("about:blank")  # as a closing tab does, this ends the page's kernel
        context.close()


def is_local(url):
    return url.startswith(("http://127.0.0.1:", "https://127.0.0.1:", "blob:", "data:", "about:"))


def is_fine(response):
    return response.status < 400 or "/api/shutdown/" in response.url


def ready(page):
    """Wait until every cell of a cardlab page has been run and drawn."""
    body = page.wait_for_selector("body:is([data-state=ready], [data-state=lost])")
    assert body.get_attribute("data-state") == "ready"


def faults(page):
    """What axe-core finds serious or critical on a page."""
    found = Axe().run(page).response["violations"]
    grave = [fault for fault in found if fault["impact"] in ("serious", "critical")]
    return [(fault["id"], node["html"][:200]) for fault in grave for node in fault["nodes"]]


def run_all(page):
    """In JupyterLab, run the open notebook and wait for its last cell."""
    page.get_by_text("Python 3 (cardlab) | Idle").wait_for()
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
    page.wait_for_function(
        """() => {
            const prompts = [...document.querySelectorAll('.jp-CodeCell .jp-InputPrompt')];
            const texts = prompts.map((prompt) => prompt.textContent);
            return /\\d/.test(texts.join()) && !texts.join().includes('*');
        }"""
    )
