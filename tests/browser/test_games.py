"""The other five games, each played to its end on the play page."""

import json
import time
from itertools import count

import pytest
from playwright.sync_api import expect

from cardlab import DeckBuilder, Match, StrategicTrader
from tests.browser.conftest import faults
from tests.browser.playing import (
    QUIET,
    button,
    hurry_bots,
    kept_match,
    make_move,
    play_to_the_end,
    set_up,
    wait_for_move,
)

MARKUP = "<img src=x>&amp;"


def open_game(page, match):
    saved = {"name": "game.json", "mimeType": "text/plain", "buffer": match.to_json().encode()}
    page.locator(".cl-deal input[type=file]").set_input_files(saved)
    page.wait_for_function("!location.search.includes('seed=1234')")


def test_the_deck_builder_with_every_kind_of_move(site, visit):
    page = visit(site.page("play.ipynb?game=deckbuilder&seed=1234"), **QUIET)
    game = DeckBuilder()
    state = game.position(hand="KS AS 3C 3D 9H", lineup="6C 7H 8S 9D 10C", market="6D")
    open_game(page, Match(state))
    for text in ("draw with KS", "buy 6C with 3C 3D", "take 7H", "take 10C with AS", "end"):
        make_move(page, state, state.view(0).check(text))
        state = state.play(text)
    assert play_to_the_end(page).state.outcome.winners == (0,)

    state = game.position(hand="3C 3D 2H 2S 2D", lineup="6C AH", market="")
    open_game(page, Match(state))
    wait_for_move(page, 0)
    for text in ("buy 6C with 3C 3D", "decline"):
        make_move(page, state, state.view(0).check(text))
        state = state.play(text)
    expect(page.locator("[data-ending=over]")).to_contain_text("left with A♥")
    assert page.problems == []


def test_the_deck_builder_scores_against_par_and_remembers(site, visit):
    page = visit(site.page("play.ipynb?game=deckbuilder&seed=1234"), **QUIET)
    match = Match(DeckBuilder(), seed=7)
    score = match.play_out("simple").outcome.scores[0]
    match.undo()
    open_game(page, match)
    play_to_the_end(page)
    page.reload()
    ending = page.locator("[data-ending=won]")
    expect(ending).to_contain_text(f"Par on this deal is {DeckBuilder().par(7):g}")
    expect(ending).to_contain_text(f"Your best scores: {score:g} (deal 7)")


@pytest.mark.parametrize("link", ["strategic-trader&seed=3", "partner-trader&seed=3"])
def test_a_race_for_sets_against_bots(site, visit, link):
    page = visit(site.page(f"play.ipynb?game={link}"), **QUIET)
    expect(page.locator(".cl-notice")).to_contain_text("stand-in")
    hurry_bots(page)
    assert play_to_the_end(page).state.outcome.reason == "target"
    assert page.problems == []


def test_paused_bots_say_so_and_wait(site, visit):
    page = visit(site.page("play.ipynb?game=strategic-trader&seed=3"))
    page.clock.install()
    page.clock.pause_at(time.time() + 600)
    button(page, "End turn").click()
    wait_for_move(page, 1)
    button(page, "Pause").click()
    page.clock.fast_forward(60_000)
    expect(page.locator(".cl-desk")).to_contain_text("Paused")
    assert kept_match(page).at == 1
    button(page, "Resume").click()
    page.clock.fast_forward(2_000)
    wait_for_move(page, 2)


def test_friends_on_one_screen_answer_every_card_and_see_no_secrets(site, visit):
    page = visit(site.page("play.ipynb?game=strategic-trader&seed=1234"), **QUIET)
    set_up(page, "A person", "A person", names=[MARKUP, "Second"])
    state = StrategicTrader().position(hands="rps fee raid / veto", tables="red 1 / sky 2 1 green")
    open_game(page, Match(state))
    script = "rps red P2 sky, allow, rock, scissors, fee P2, pay 2 1, raid P2 green, veto"
    holder = None
    for text in script.split(", "):
        seat = state.to_move
        if seat != holder:
            expect(page.get_by_text("Pass the screen to")).to_be_visible()
            for card in (*state.view(0).hand, *state.view(1).hand):
                expect(page.locator(f'[data-id="{card.face.id}"]')).to_have_count(0)
            if text == "scissors":
                assert "rock" not in page.locator(".cl-log li").first.inner_text().lower()
            page.get_by_role("button", name="show my cards").click()
        make_move(page, state, state.view(seat).check(text))
        state, holder = state.play(text), seat
    expect(page.locator(".cl-log")).to_contain_text(MARKUP)
    expect(page.locator(".cl-table img")).to_have_count(0)


def test_a_deck_is_downloaded_edited_and_uploaded(site, visit):
    page = visit(site.page("play.ipynb?game=strategic-trader&seed=3"), **QUIET)
    button(page, "Set up").click()
    with page.expect_download() as download:
        button(page, "Download it").click()
    sheet = download.value.path().read_text(encoding="utf-8-sig")

    def upload(text):
        file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": text.encode("cp1252")}
        page.get_by_role("dialog").locator("input[type=file]").set_input_files(file)
        expect(page.get_by_role("dialog")).to_contain_text("mine.csv")
        page.wait_for_function("!document.querySelector('dialog input[type=file]').value")
        button(page, "Deal").click()

    upload(sheet.replace(",raid,", ",riad,"))
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("raid")
    upload(sheet + f"{MARKUP},cash,300,9,\n")
    expect(page.locator('[data-zone="hand"]')).to_contain_text("<img")
    expect(page.locator(".cl-table img")).to_have_count(0)
    deck = kept_match(page).game.deck
    page.reload()
    expect(page.locator('[data-zone="hand"]')).to_contain_text("<img")
    assert kept_match(page).game.deck == deck != StrategicTrader().deck


def test_wealth_runs_pauses_and_enforces_its_clocks(site, visit):
    link = "play.ipynb?game=wealth-trader&seed=3&minutes=0.4&turn_seconds=20"
    page = visit(site.page(link), **QUIET)
    hurry_bots(page)
    page.clock.install()
    button(page, "Start").click()
    expect(page.get_by_role("timer")).to_have_count(2)
    button(page, "Pause").click()
    page.clock.fast_forward(60_000)
    expect(page.locator(".cl-covered")).to_be_visible()
    assert kept_match(page).at == 0
    button(page, "Resume").click()
    page.clock.fast_forward(20_000)
    expect(page.locator(".cl-log")).to_contain_text("time")
    expect(page.locator("[data-ending]")).to_be_visible()  # a click here would race the clock
    match = kept_match(page)
    assert match.steps[0].seconds == 20
    assert match.state.outcome.reason == "time"
    assert page.problems == []


def test_speed_is_timed_in_the_browser_for_two_at_one_keyboard(site, visit):
    page = visit(site.page("play.ipynb?game=speed-trader&players=8&seed=1234"), has_touch=True)
    set_up(page, "A person", "A person")
    page.get_by_label("Deal number").fill("5")
    page.keyboard.press("Enter")
    page.wait_for_url("**seed=5&**")
    hurry_bots(page)
    # A slow network must not show in the times.
    page.evaluate("""() => {
        const send = WebSocket.prototype.send;
        WebSocket.prototype.send = function (data) {
            setTimeout(() => send.call(this, data), 300);
        };
    }""")
    button(page, "Start").click()
    for flip in count():
        page.wait_for_selector("[data-ending], .cl-claim")
        if page.locator("[data-ending]").count():
            break
        if flip % 2:
            page.keyboard.press("a")
        else:
            page.locator(".cl-claim").last.dispatch_event("pointerdown")
        shown = page.locator(".cl-claim kbd").all_inner_texts()
        page.evaluate("document.querySelector('.cl-actions > :last-child')?.click()")
        page.wait_for_selector("[data-ending], .cl-result")
        page.wait_for_selector("[data-ending], .cl-covered")
        times = [float(text[:-2]) for text in shown if text.endswith(" s")]
        recorded = [step.seconds for step in kept_match(page).steps if step.seconds]
        assert all(recorded[-1] == pytest.approx(seen, abs=0.006) for seen in times)
    assert {step.seat for step in kept_match(page).steps if step.seconds} == {0, 1}
    true = {claim.seat for claim in kept_match(page).state.view(0).claims if claim.valid}
    expect(page.locator(".cl-reactions .cl-named")).to_have_count(len(true))
    assert page.problems == []


def test_untimed_speed_waits_for_the_player(site, visit):
    page = visit(site.page("play.ipynb?game=speed-trader&seed=7&window=null"), **QUIET)
    page.clock.install()
    page.clock.fast_forward(60_000)
    wait_for_move(page, 0)
    page.locator(".cl-claim").click()
    wait_for_move(page, 2)
    assert json.loads(kept_match(page).to_json())["moves"][0] == "claim"


def test_a_classic_is_played_with_its_search_tree_and_its_beliefs_on_a_phone(site, visit):
    page = visit(site.page("play.ipynb?game=merchant"), viewport={"width": 390, "height": 664})
    page.get_by_label("Game", exact=True).select_option(label="Kuhn Poker")
    page.wait_for_url("**kuhn-poker**")
    button(page, "Search tree").click()
    for phase in ("select", "expand", "play out", "back up"):
        button(page, "Step").click()
        expect(page.locator(".cl-phases [aria-current]")).to_have_text(phase)
    button(page, "100 playouts").click()
    expect(page.locator(".cl-thoughts")).to_contain_text("Playouts: 101")
    assert faults(page) == []
    button(page, "Who holds what").click()
    expect(page.locator(".cl-chip")).to_have_count(2)
    assert faults(page) == []
    assert play_to_the_end(page).state.outcome
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.problems == []
