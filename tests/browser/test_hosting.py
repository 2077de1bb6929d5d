"""The site when things go wrong, behind a token, and inside another Jupyter server."""

from urllib.parse import parse_qs

from nbformat.v4 import new_markdown_cell
from playwright.sync_api import expect

import cardlab
from cardlab.course.copies import update_copies
from tests.browser.conftest import ready
from tests.server.test_hub import ADMINS_VOILA, RECIPE, TOKEN, WHOSE, users_server
from tests.servers import eventually, free_port, serve

DEAL = "play.ipynb?game=merchant&seed=7"


def make_a_trade(page):
    """Returns a selector for a card that has left the shop."""
    trade = str(cardlab.Merchant().deal(7).moves()[0]).split()
    for card in trade:
        page.click(f'[data-zone="shop"] [data-card="{card}"]')
    page.get_by_role("button", name="Trade", exact=True).click()
    gone = f'[data-zone="shop"] [data-card="{trade[0]}"]'
    expect(page.locator(gone)).to_have_count(0)
    return gone


def test_a_game_behind_a_token_outlives_its_server(visit, tmp_path):
    options = (f"--port={free_port()}", "--token=open sesame", f"--data={tmp_path}")
    with serve(*options) as server:
        page = visit(server.page(DEAL), wait=False)
        for token in ("a wrong guess", "open sesame"):
            expect(page.get_by_role("heading")).to_have_text("This site needs a token")
            assert server.kernels() == []
            page.get_by_label("Token").fill(token)
            with page.expect_navigation():
                page.get_by_role("button", name="Come in").click()
        assert page.url == server.page(DEAL)
        gone = make_a_trade(page)
        server.kill()
        notice = page.get_by_role("alert").filter(has_text="No answer from the server")
        expect(notice).to_be_visible()
    with serve(*options) as server:
        expect(notice).to_have_count(0)
        page.get_by_role("button", name="Undo").click()
        expect(page.locator(gone)).to_have_count(1)


def test_a_lessons_table_outlives_its_kernel(visit, scratch_site):
    page = visit(scratch_site.notebook("import cardlab\ncardlab.table(cardlab.Merchant(), 7)"))
    gone = make_a_trade(page)
    max(scratch_site.kernels(), key=lambda kernel: kernel.create_time()).kill()
    notice = page.get_by_role("alert").filter(has_text="lost touch with the server")
    with page.expect_navigation():
        notice.get_by_role("button", name="Reload").click()
    ready(page)
    expect(page.locator(".cl-felt")).to_have_attribute("data-at", "1")
    assert page.locator(gone).count() == 0
    page.close()
    eventually(lambda: not scratch_site.kernels(), 30)  # sooner than a silent page's would go


def test_the_site_works_under_a_prefix_as_on_binder(visit, tmp_path):
    update_copies(tmp_path / "files" / "term one" / "cards")
    env = {"BINDER_REQUEST": "v2/gh/owner/repo/HEAD"}
    env["BINDER_LAUNCH_HOST"] = "https://binder.example/"
    with users_server(tmp_path, RECIPE, **env) as server:
        site = f"{server.url}/user/a/cardlab"
        page = visit(f"{site}?token={TOKEN}")
        page.get_by_role("link", name=cardlab.Merchant.title).click()
        page.wait_for_selector(".cl-table [data-card]")
        page.goto(f"{site}/{DEAL}")
        assert "/voila/render/term%20one/cards/" in page.url
        page.get_by_role("button", name="Share").click()
        launch, _, query = page.get_by_label("Link", exact=True).input_value().partition("?")
        assert launch == "https://binder.example/v2/gh/owner/repo/HEAD"
        assert parse_qs(query) == {"urlpath": [f"cardlab/{DEAL}"]}
        page.keyboard.press("Escape")
        make_a_trade(page)
        page.goto(server.page(f"term one/cards/{DEAL}"))  # a bookmark of Voila's address
        expect(page.locator(".cl-felt")).to_have_attribute("data-at", "1")
        server.notebook(new_markdown_cell("$x^2$"), name="term one/cards/sums.ipynb")
        page.goto(f"{site}/sums.ipynb")
        expect(page.locator("mjx-container")).to_be_visible()
        assert page.problems == []
        eventually(lambda: not server.kernels())


def test_a_hubs_user_has_our_pages_beside_their_own_voila(visit, tmp_path):
    update_copies(tmp_path / "files" / "cards")
    with users_server(tmp_path, ADMINS_VOILA + RECIPE) as server:
        server.notebook(new_markdown_cell("# Week 15"), WHOSE, name="cards/15-more.ipynb")
        page = visit(f"{server.url}/user/a/cardlab?token={TOKEN}")
        page.get_by_role("link", name="Week 15").click()
        expect(page.get_by_text("More lessons")).to_be_visible()
        expect(page.locator(".site-outputs")).to_have_text("kernel: None clean")
        page.get_by_role("link", name="Dashboard").click()
        page.wait_for_url("**/dashboard.ipynb*")
        ready(page)
        page.get_by_role("button", name="Run", exact=True).click()
        expect(page.locator(".js-plotly-plot").first).to_be_visible()
        assert page.problems == []
        page.goto(server.notebook(WHOSE))
        expect(page.get_by_text("kernel: mine")).to_be_visible()
        expect(page.locator("body")).to_contain_text("The school's banner")
