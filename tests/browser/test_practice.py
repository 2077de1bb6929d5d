"""From a finished game to its summary, its puzzles and the error rate, in a browser."""

from playwright.sync_api import expect

from cardlab.coach import Review
from tests.browser.conftest import faults
from tests.browser.playing import QUIET, button, play_to_the_end
from tests.network import wire_to


def test_a_slip_is_summed_up_and_then_put_right(site, visit):
    page = visit(site.page("play.ipynb?game=merchant&seed=5&customers=3"), **QUIET)
    match = play_to_the_end(page, "random")
    review = Review(match)
    expect(page.locator(".cl-summary")).to_have_text(str(review.summary()))
    slip = max(review.decisions(), key=lambda decision: decision.cost)

    button(page, "My games").click()
    expect(page.get_by_text("Merchant Solitaire, 1 game")).to_be_visible()
    page.get_by_role("button", name="Practise (").click()
    expect(page.locator(".cl-puzzle")).to_be_visible()
    for move, told in (slip.move, "Not that one."), (slip.better, "Right."):
        page.reload()
        expect(button(page, "Show me")).to_be_enabled()
        for card in move:
            page.locator(f'button[data-id="{card}"]').click()
            expect(page.locator(f'[data-id="{card}"]')).to_contain_class("cl-picked")
        button(page, "Trade").click()
        expect(page.locator(".cl-puzzle")).to_contain_text(told)
    assert faults(page) == []
    button(page, "Stop").click()
    expect(page.locator("[data-ending]")).to_be_visible()
    assert page.problems == []


def test_on_a_phone_a_trial_shows_its_banner_and_an_old_game_its_review(site, visit):
    link = site.page("play.ipynb?game=merchant&seed=5&customers=3")
    page = visit(link, viewport={"width": 390, "height": 664})
    button(page, "Show my options").click()
    page.get_by_role("button", name="Try ").last.click()
    expect(page.locator(".cl-trial")).to_be_in_viewport(ratio=1)
    button(page, "Back to my game").click()
    button(page, "Show my options").click()
    play_to_the_end(page, "random")
    button(page, "Undo").click()
    page.goto(site.page("play.ipynb?game=deckbuilder"))
    button(page, "My games").click()
    button(page, "Review").click()
    expect(page.locator(".cl-review .cl-summary")).to_be_in_viewport()
    expect(page.locator("[data-ending]")).to_have_count(1)


def test_what_was_open_beside_the_felt_comes_back_with_the_network(site, visit):
    with wire_to(site) as wire:
        link = site.page("play.ipynb?game=merchant&seed=5&customers=3")
        page = visit(link.replace(site.url, wire.url), **QUIET)

        def comes_back(panel):
            expect(panel).to_be_visible()
            wire.cut()
            expect(page.locator(".cl-offline")).to_be_visible()
            wire.mend()
            expect(page.locator(".cl-offline")).to_have_count(0)
            page.wait_for_timeout(1000)  # until the new window has replaced the old one's frame
            expect(panel).to_be_visible()

        button(page, "Show my options").click()
        comes_back(page.get_by_role("button", name="Try ").first)
        play_to_the_end(page, "random")
        button(page, "Review the game").click()
        comes_back(page.locator(".cl-verdicts"))
        button(page, "My games").click()
        page.get_by_role("button", name="Practise (").click()
        comes_back(page.locator(".cl-puzzle"))
