"""The table itself, with Merchant on it."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import cardlab
from cardlab import Match, Merchant
from tests.browser.conftest import ready, run_all
from tests.browser.playing import (
    QUIET,
    button,
    cards_in,
    kept_match,
    make_move,
    play_to_the_end,
    wait_for_move,
)

WON = next(seed for seed in range(99) if Match(Merchant(), seed).play_out().outcome.winners)
TABLE = "import cardlab\ntable = cardlab.table(cardlab.Merchant(), seed=7)\ntable"


def trade(place, cards):
    for card in cards.split():
        place.locator(f'[data-card="{card}"]').click()
    expect(place.locator(".cl-picked")).to_have_count(3)
    button(place, "Trade").click()


def test_a_whole_game_by_mouse_then_its_review(site, visit):
    page = visit(site.page(f"play.ipynb?game=merchant&seed={WON}"), **QUIET)
    match = play_to_the_end(page)
    assert match.at == 12
    expect(page.locator("[data-ending=won]")).to_contain_text("You served 12 customers")
    expect(page.locator("[data-ending]")).to_contain_text("won 1 of 1 deal")
    button(page, "Review the game").click()
    expect(page.locator(".cl-hindsight")).to_contain_text("indsight")
    page.get_by_role("button", name="Decision 3:").click()
    wait_for_move(page, 2)
    assert cards_in(page, "shop") == list(map(str, match.states[2].view(0).shop))
    assert page.problems == []


def test_a_whole_game_by_keyboard_alone(site, visit):
    page = visit(site.page("play.ipynb?game=merchant&seed=7&customers=4"), **QUIET)

    def tab_to(target):
        expect(target).to_be_enabled()
        for _ in range(80):
            if target.evaluate("target => target === document.activeElement"):
                return page.keyboard.press("Enter")
            behind = "target => target.compareDocumentPosition(document.activeElement) === 4"
            page.keyboard.press("Shift+Tab" if target.evaluate(behind) else "Tab")
        pytest.fail("The keyboard never got there.")

    assert play_to_the_end(page, press=tab_to).at > 0


def test_a_whole_game_by_touch_on_a_phone(site, visit):
    phone = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}
    page = visit(site.page("play.ipynb?game=merchant&seed=7&customers=4"), **phone)
    assert play_to_the_end(page, press=lambda target: target.tap()).at > 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    button(page, "Review the game").tap()
    expect(page.locator(".cl-review")).to_be_in_viewport()


def test_refusal_undo_files_and_reload(site, visit, tmp_path):
    page = visit(site.page("play.ipynb?game=merchant&seed=7"), **QUIET)
    trade(page, "3D 4D 5C")
    expect(page.locator(".cl-refusal")).to_contain_text("5♣ is worth $0 here")
    page.locator('[data-card="9S"]').click()  # a fourth pick lets go of the first
    expect(page.locator(".cl-total")).to_contain_text("$13 of $13")
    button(page, "Trade").dblclick()
    wait_for_move(page, 1)
    button(page, "Undo").click()
    wait_for_move(page, 0)
    button(page, "Redo").click()
    expect(page.locator(".cl-log")).to_contain_text("You traded 4♦, 5♣ and 9♠ to J♠.")

    page.reload()
    ready(page)
    wait_for_move(page, 1)

    with page.expect_download() as download:
        button(page, "Download").click()
    saved = download.value.path()
    assert list(map(str, Match.load(saved).moves)) == ["4D 5C 9S"]
    page.get_by_label("Deal number").fill("12")
    page.keyboard.press("Enter")
    page.wait_for_url("**seed=12")
    (tmp_path / "cut.json").write_bytes(saved.read_bytes()[:70])
    page.locator("input[type=file]").set_input_files(tmp_path / "cut.json")
    expect(page.locator(".cl-refusal")).to_contain_text("cut short")
    assert kept_match(page).seed == 12
    page.locator("input[type=file]").set_input_files(saved)
    wait_for_move(page, 1)

    # Another game, and back: the unfinished one is still there.
    button(page, "Speed Trader").click()
    page.wait_for_url("**game=speed-trader**")
    button(page, "Merchant Solitaire").click()
    wait_for_move(page, 1)
    assert page.problems == []


def test_an_unknown_game_in_the_address_gets_a_plain_message(site, visit):
    page = visit(site.page("play.ipynb?game=<b>poker"))
    expect(page.locator(".cl-trouble")).to_contain_text("There is no game called '<b>poker'.")


def test_the_hint_and_the_explorer_point_at_cards(site, visit):
    page = visit(site.page("play.ipynb?game=merchant&seed=7&customers=2"), **QUIET)
    state = kept_match(page).state
    best = cardlab.explore(state.view(0)).move[0]
    button(page, "Hint").click()
    for card in str(best).split():
        expect(page.locator(f'[data-card="{card}"]')).to_contain_class("cl-pointed")
    button(page, "Show my options").click()
    expect(page.locator(".cl-option")).to_have_count(len(state.moves()))
    last = page.locator(".cl-option").last
    last.hover()
    pointed = page.locator(".cl-pointed").evaluate_all("all => all.map(one => one.dataset.card)")
    assert " ".join(pointed) == last.get_attribute("data-move")
    last.get_by_role("button", name="Try").click()
    button(page, "Back to my game").click()
    wait_for_move(page, 0)
    make_move(page, state, state.moves()[0])
    assert page.problems == []


def test_two_tables_keep_to_themselves_and_survive_a_reload(scratch_site, visit):
    page = visit(scratch_site.notebook(TABLE, TABLE), **QUIET)
    first, second = page.locator(".cl-table").nth(0), page.locator(".cl-table").nth(1)
    trade(second, "4D 5C 9S")
    for _ in range(2):
        wait_for_move(second, 1)
        wait_for_move(first, 0)
        page.reload()
        ready(page)


def test_in_jupyterlab_clicks_and_cells_move_the_same_match(lab, visit):
    page = visit(lab.notebook(TABLE, "if table.match.at:\n    table.match.play('4S 5S 10C')"))
    run_all(page)
    trade(page, "4D 5C 9S")
    wait_for_move(page, 1)
    page.locator(".jp-CodeCell .cm-content").nth(1).click()
    page.keyboard.press("Control+Enter")
    wait_for_move(page, 2)
    button(page, "Show my options").click()
    expect(page.locator(".cl-option").first).to_be_visible()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_no_serious_fault_at_any_table(site, visit, scheme):
    page = visit(site.page("play.ipynb?game=merchant&seed=7"), color_scheme=scheme, **QUIET)

    def faults():
        found = Axe().run(page).response["violations"]
        return [
            (fault["id"], [node["html"][:120] for node in fault["nodes"]])
            for fault in found
            if fault["impact"] in ("serious", "critical")
        ]

    trade(page, "3D 4D 5C")
    button(page, "Show my options").click()
    expect(page.locator(".cl-option").first).to_be_visible()
    assert faults() == []
    button(page, "Show my options").click()
    for kind in list(cardlab.GAMES.values())[1:]:
        button(page, kind.title).click()
        page.wait_for_url(f"**game={kind.name}**")
        assert faults() == []
        if button(page, "Start").count():
            button(page, "Start").click()
            expect(page.locator(".cl-covered")).to_have_count(0)
            assert faults() == []
    button(page, "Set up").click()
    assert faults() == []


def test_a_table_that_is_slow_to_load_still_answers(scratch_site, visit):
    slow = (
        "from cardlab.widgets import TableWidget as Table\n"
        "Table._esm = 'await new Promise((done) => setTimeout(done, 2500));' + Table._esm\n"
    )
    page = visit(scratch_site.notebook(slow + TABLE))
    trade(page, "4D 5C 9S")
    wait_for_move(page, 1)
