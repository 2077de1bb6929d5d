"""Friends in separate browsers."""

import json
import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from cardlab.storage.records import SavedRoom
from cardlab.tables.rooms.record import RoomRecord
from tests.browser.conftest import faults, ready
from tests.browser.playing import button, set_up, visitor_id
from tests.network import wire_to
from tests.servers import free_port, serve
from tests.tables.pages import secrets_in

MARKUP = "<img src=x>"
PHONE = {"viewport": {"width": 390, "height": 664}}
# One click, as a hasty person would make it. It cannot be caught out by a clock.
A_CLICK = """() => {
    const all = (selector) => [...document.querySelectorAll(`.cl-felt ${selector}`)];
    const [main] = all(".cl-primary:enabled:not([aria-pressed=true])");
    const cards = all("button.cl-card:not(.cl-picked)");
    const marked = cards.filter((card) => card.matches(".cl-marked"));
    const any = (things) => things[Math.floor(Math.random() * things.length)];
    if (document.querySelector("[data-ending]")) return true;
    // If nobody played a card in the first round, that would end the game.
    const isFirst = document.querySelector('.cl-felt[data-at="0"]');
    const buttons = all(".cl-actions button:enabled").filter(
        (one) => !(isFirst && one.textContent.includes("End turn")));
    (main ?? any(marked) ?? any([...cards, ...buttons]))?.click();
}"""


def join(page, name):
    page.get_by_label("Your name").fill(name)
    button(page, "Join").click()
    expect(page.get_by_text(f"as {name}.")).to_be_visible()


def host_a_room(visit, server, link):
    host = visit(server.page(f"play.ipynb?game={link}"))
    button(host, "Play with friends").click()
    host.wait_for_url("**/room/*")
    return host


def overheard(page):
    """Every message that reaches this page from now on."""
    heard = []
    page.on("websocket", lambda ws: ws.on("framereceived", lambda text: heard.append(text)))
    page.reload()
    ready(page)
    return heard


def at(page):
    return int(page.locator(".cl-felt").get_attribute("data-at"))


def click_until(pages, done):
    for _ in range(6000):
        ended = [page.evaluate(A_CLICK) for page in pages]
        if all(ended) or done():
            return
        pages[0].wait_for_timeout(60)
    pytest.fail("The game got stuck.")


@pytest.mark.parametrize(
    "link",
    [
        "strategic-trader&max_rounds=5",
        "wealth-trader&players=3&minutes=0.5",
        "partner-trader&max_rounds=2",
        "speed-trader&players=8&window=1",
    ],
)
def test_a_game_is_finished_through_a_dead_network_and_a_killed_server(visit, tmp_path, link):
    options = f"--port={free_port()}", f"--data={tmp_path}"
    with ExitStack() as stack:
        server = stack.enter_context(serve(*options))
        wire = stack.enter_context(wire_to(server))
        host = host_a_room(visit, server, link)
        guest = visit(host.url.replace(server.url, wire.url), **PHONE)
        pages = [host, guest]
        heard = [overheard(page) for page in pages]
        join(host, "Host")
        join(guest, MARKUP)
        button(host, "Start").click()
        click_until(pages, lambda: at(host) >= 1)

        wire.cut()
        expect(guest.locator(".cl-offline")).to_be_visible()
        wire.mend()
        expect(guest.locator(".cl-offline")).to_have_count(0)
        click_until(pages, lambda: at(host) >= 3)

        told = max(map(at, pages))
        server.kill()
        code = host.url.rpartition("/")[2]
        assert RoomRecord.from_saved(server.store.get(SavedRoom, code)).matches[0].match.at >= told
        server = stack.enter_context(serve(*options))
        click_until(pages, lambda: False)

        states = RoomRecord.from_saved(server.store.get(SavedRoom, code)).matches[0].match.states
        assert states[-1].outcome
        assert len({page.locator(".cl-desk .cl-headline").inner_text() for page in pages}) == 1
        expect(host.locator(".cl-table img")).to_have_count(0)
        for seat, messages in enumerate(heard):
            now, frames = 0, 0
            for text in messages:
                frame = json.loads(text).get("frame") or {}
                now, frames = frame.get("at", now), frames + bool(frame)
                assert not any(visitor_id(page) in text for page in pages)
                assert states[now].outcome or secrets_in(text, states[now], seat) == []
            assert frames >= 5
        assert "Traceback" not in server.log.read_text()


def test_the_lobby_an_onlooker_a_stand_in_a_review_and_a_rematch(visit, site):
    host = host_a_room(visit, site, "strategic-trader&max_rounds=2")
    code = host.locator(".cl-code").inner_text()
    expect(host.get_by_label("Link", exact=True)).to_have_value(host.url)
    assert faults(host) == []
    guest = visit(f"{site.url}/room", wait=False, color_scheme="dark")
    for typed in ("not a code", code.lower()):
        guest.get_by_label("Room code").fill(typed)
        with guest.expect_navigation():
            guest.keyboard.press("Enter")
    join(guest, "Guest")
    assert (button(guest, "Start").count(), faults(guest)) == (0, [])
    join(host, "Host")
    button(host, "Move up: Host").click()
    expect(button(host, "Move up: Guest")).to_be_visible()
    button(host, "Start").dblclick()

    late = visit(host.url)
    expect(late.locator("[data-seat]")).to_have_count(2)
    expect(late.locator('[data-zone="hand"], .cl-felt [data-card]')).to_have_count(0)
    expect(button(guest, "Hint")).to_have_count(0)
    button(host, "Pause").click()
    expect(guest.locator(".cl-desk")).to_contain_text("Paused")
    button(host, "Resume").click()
    link = guest.url
    guest.goto("about:blank")
    button(host, "End turn").click()
    button(host, "Seat a bot for Guest").click()
    click_until([host], lambda: at(host) > 1)
    guest.goto(link)
    expect(guest.locator('[data-zone="hand"] [data-card]').first).to_be_visible()
    click_until([host, guest], lambda: False)

    button(guest, "Review the game").click()
    expect(guest.locator(".cl-review")).to_contain_text("Guest's")
    button(host, "Rematch").click()
    expect(button(guest, "End turn")).to_be_visible()  # the first turn has passed on
    guest.goto(site.page("play.ipynb"))
    button(guest, "My games").click()
    expect(guest.get_by_role("dialog")).to_contain_text(code)
    expect(button(guest, "Review")).to_have_count(1)
    assert host.problems == late.problems == []


def test_two_partners_go_on_when_a_host_who_only_watches_leaves(visit, site):
    host = host_a_room(visit, site, "partner-trader")
    phone, other = visit(host.url, color_scheme="dark", **PHONE), visit(host.url)
    join(phone, "North")
    join(other, "South")
    button(other, "Sit here: seat 3").click()
    expect(phone.get_by_text("Partner: South")).to_be_visible()
    expect(phone.get_by_text("Waiting for the host to start the game.")).to_be_visible()
    button(host, "Start").click()
    expect(host.locator("[data-seat]")).to_have_count(4)
    expect(host.locator('[data-zone="hand"]')).to_have_count(0)
    host.goto("about:blank")

    click_until([phone], lambda: button(other, "End turn").count())
    before = at(other)
    click_until([other], lambda: at(other) > before)
    expect(phone.locator(".cl-played")).to_contain_text("South")
    expect(phone.locator(".cl-played")).to_be_in_viewport(ratio=1)
    other.goto("about:blank")
    button(phone, "Take over as host").click()
    button(phone, "End the game").click()
    assert faults(phone) == []
    button(phone, "End it").click()
    expect(phone.get_by_text("The host ended the last game.")).to_be_visible()
    expect(phone.get_by_text("Partner: South")).to_be_visible()
    assert phone.problems == []


def test_a_claim_a_second_after_a_friends_is_in_the_log_with_its_time(visit, site):
    page = visit(site.page("play.ipynb?game=speed-trader"))
    set_up(page, "A person", "A person")
    page.get_by_label("Deal number").fill("568")  # both hold a match for the first flip
    page.keyboard.press("Enter")
    page.wait_for_url("**seed=568")
    page.clock.install()
    button(page, "Start").click()
    page.wait_for_selector(".cl-claim")
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 0.5)
    page.keyboard.press("a")
    page.clock.run_for(1000)
    page.keyboard.press("l")
    page.clock.resume()
    expect(page.locator(".cl-log")).to_contain_text(re.compile("Player 2 claimed in .* too late"))
    expect(page.locator(".cl-log")).to_contain_text(re.compile("Player 1 claimed in .* and won"))
