"""The play page through reloads, second presses, stray keys, small screens and a dead network."""

import json

import pytest
from playwright.sync_api import expect

import cardlab
from cardlab import Match
from cardlab.classics import Hearts
from cardlab.storage.records import SavedMatch
from tests.browser.conftest import faults, run_all
from tests.browser.playing import button, kept_match, make_move, set_up, visitor_id, wait_for_move
from tests.network import wire_to
from tests.servers import eventually

DEAL = "play.ipynb?game=merchant&seed=7"


def trade(page):
    state = kept_match(page).state
    make_move(page, state, state.moves()[0])


def test_a_link_resumes_in_a_new_tab_and_my_games_keeps_what_was_left(site, visit):
    page = visit(site.page(DEAL))
    trade(page)
    tab = page.context.new_page()
    tab.goto(site.page(DEAL))
    wait_for_move(tab, 1)
    trade(page)
    wait_for_move(tab, 2)
    page.reload()
    button(page, "Start over").click()
    wait_for_move(page, 0)
    button(page, "New deal").click()
    expect(page.get_by_label("Deal number")).not_to_have_value("7")
    button(page, "My games").click()
    expect(page.locator(".cl-kept")).to_contain_text(["deal 7"])
    assert faults(page) == []
    button(page, "Resume").click()
    wait_for_move(page, 2)
    page.goto(site.page("index.ipynb"))
    page.go_back()
    wait_for_move(page, 2)
    assert page.problems == []


def test_what_the_released_page_kept_is_carried_over(site, visit):
    match = Match(cardlab.Merchant(), 7)
    match.play("4D 5C 9S")
    kept = {
        "cardlab:game merchant": {"record": match.to_json(), "seats": ["person"], "names": [""]},
        "cardlab:results ?game=merchant": {"5": {"won": True, "score": 12}},
        "cardlab:game deckbuilder": None,
    }
    page = visit(f"{site.url}/room", wait=False)
    for key, value in kept.items():
        page.evaluate("([key, text]) => localStorage.setItem(key, text)", [key, json.dumps(value)])
    page.goto(site.page("play.ipynb"))
    wait_for_move(page, 1)
    page.goto(site.page("play.ipynb?game=merchant&seed=407631"))
    expect(page.locator("[data-ending]")).to_contain_text("lost before the first move")
    expect(page.locator("[data-ending]")).to_contain_text("won 1 of 1 deal")


def test_a_second_enter_shows_no_hand_and_plays_no_second_move(site, visit):
    page = visit(site.page("play.ipynb?game=strategic-trader&seed=3"))
    set_up(page, "A person", "A person")
    page.get_by_role("button", name="show my cards").click()
    button(page, "End turn").focus()
    for _ in range(2):
        page.keyboard.press("Enter")
        page.wait_for_timeout(700)
    expect(page.locator(".cl-headline")).to_have_text("Pass the screen to Player 2")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator('[data-zone="hand"]')).to_be_visible()


def test_speeds_key_claims_from_the_margin_and_after_a_pause(site, visit):
    page = visit(site.page("play.ipynb?game=speed-trader&seed=7&window=30"))
    button(page, "Start").click()
    for stray in ("margin", "pause"):
        if stray == "margin":
            page.mouse.click(3, 400)
        else:
            page.wait_for_selector(".cl-result")
            button(page, "Pause").click()
            expect(page.locator(".cl-headline")).to_have_text("Paused")
            button(page, "Pause").click()
        page.wait_for_selector(".cl-claim[aria-pressed=false]")
        page.evaluate("new Promise(requestAnimationFrame)")
        page.keyboard.press("Space")
        expect(page.locator(".cl-claim")).to_have_attribute("aria-pressed", "true")
        expect(button(page, "Pause")).to_have_attribute("aria-pressed", "false")
        page.evaluate("document.querySelector('.cl-actions > :last-child')?.click()")
    wait_for_move(page, 4)
    assert [step.seat for step in kept_match(page).steps if step.seconds] == [0, 0]

    page.wait_for_selector(".cl-claim[aria-pressed=false]")
    room = f"{visitor_id(page)}/{page.evaluate('history.state.game')}"
    eventually(lambda: getattr(site.store.get(SavedMatch, room), "seen", False))
    page.reload()
    wait_for_move(page, 6)  # there is no second look at a flip


def test_keys_pressed_at_a_table_leave_the_notebook_alone(lab, visit):
    page = visit(lab.notebook("import cardlab\ncardlab.table(cardlab.Merchant(), seed=7)", "1"))
    run_all(page)
    for target in ('[data-card="4D"]', '[data-zone="customer"] [data-card]', ".cl-prompt"):
        page.locator(target).click()
        page.wait_for_timeout(300)
        for key in "axm":
            page.keyboard.press(key)
        assert (page.locator(".jp-Cell").count(), page.locator(".jp-CodeCell").count()) == (2, 2)
        expect(page.locator(".cl-felt")).to_be_visible()


@pytest.mark.parametrize("host", ["socket", "kernel"])
def test_a_dead_network_gets_a_notice_and_then_play_goes_on(site, scratch_site, visit, host):
    table = "import cardlab\ncardlab.table(cardlab.StrategicTrader(), seed=3)"
    server = site if host == "socket" else scratch_site
    link = "play.ipynb?game=strategic-trader&seed=3"
    url = server.page(link) if host == "socket" else server.notebook(table)
    with wire_to(server) as wire:
        page = visit(url.replace(server.url, wire.url))

        def outage(click):
            wire.cut()
            click()
            expect(page.locator(".cl-offline")).to_be_visible()
            page.wait_for_timeout(3500)
            wire.mend()
            expect(page.locator(".cl-offline")).to_have_count(0)

        page.wait_for_timeout(1000)
        outage(button(page, "End turn").click)
        page.wait_for_timeout(1000)
        wait_for_move(page, 0)  # the game's first click was not played late
        button(page, "End turn").click()
        wait_for_move(page, 1)
        outage(lambda: None)
        expect(page.locator(".cl-felt")).not_to_have_attribute("data-at", "1")


def crowded(game):
    """The moments of a game with the most on the table, at which seat 0 is to move."""
    match = Match(game, 5)
    match.play_out()
    ours = [at for at, state in enumerate(match.states) if state.to_move == 0]
    return [match.branch(at) for at in (ours[0], ours[len(ours) // 2], ours[-1])]


@pytest.mark.parametrize("size", [(1366, 657), (390, 664)], ids=["laptop", "phone"])
def test_ones_cards_and_the_main_button_are_on_the_screen_in_every_game(site, visit, size):
    page = visit(site.page(DEAL), viewport=dict(zip(("width", "height"), size, strict=True)))
    games = [kind() for kind in cardlab.GAMES.values()]
    eights = [game.but(players=8) for game in games if game.players > 1]
    shared = {"seats": ["person"] * 8}
    tables = [(game, {}) for game in (*games, *eights, Hearts())]
    for game, seats in [(cardlab.SpeedTrader(players=8, window=60), shared), *tables]:
        for match in crowded(game)[: 1 if seats else None]:
            before = page.evaluate("history.state.game")
            saved = json.dumps(json.loads(match.to_json()) | seats).encode()
            file = {"name": "a.json", "mimeType": "text/plain", "buffer": saved}
            page.evaluate("scrollTo(0, 300)")  # a new game brings the cards back into sight
            page.locator(".cl-deal input[type=file]").set_input_files(file)
            page.wait_for_function("old => history.state.game !== old", arg=before)
            page.evaluate("document.querySelector('.cl-covered .cl-primary')?.click()")
            page.evaluate("document.querySelector('[data-zone=hand] button')?.click()")
            page.wait_for_selector(".cl-actions button")
            wanted = "[data-zone=hand], [data-zone=shop], [data-zone=card-0], .cl-actions button"
            outside = page.locator(wanted).evaluate_all(
                """(parts) => parts.filter((part) => {
                    const box = part.getBoundingClientRect();
                    const top = document.elementFromPoint(box.x + box.width / 2, box.bottom - 2);
                    return scrollY || box.right > innerWidth || !part.contains(top);
                }).map((part) => part.outerHTML.slice(0, 80))"""
            )
            assert outside == [], (game, match.at)
            assert page.evaluate("document.documentElement.scrollWidth") <= size[0]
    button(page, "Set up").click()
    for field in page.get_by_placeholder("Name").all():
        box = field.bounding_box()
        assert box["width"] >= 110
        assert box["x"] + box["width"] < size[0] - 20
