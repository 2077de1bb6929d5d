"""A player who uses the play page as a person does, and asks a bot what to click."""

from playwright.sync_api import expect

from cardlab.core.chance import Stream
from cardlab.play.match import Match
from cardlab.storage.records import SavedMatch
from cardlab.tables import settings
from cardlab.tables.live_match import LiveMatch
from tests.servers import SERVERS

expect.set_options(timeout=60_000)
QUIET = {"reduced_motion": "reduce"}


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def cards_in(page, zone):
    cards = page.locator(f'[data-zone="{zone}"] [data-card]')
    return cards.evaluate_all("cards => cards.map(card => card.dataset.card)")


def wait_for_move(page, number):
    expect(page.locator(".cl-felt")).to_have_attribute("data-at", str(number))


def visitor_id(page):
    return next(c["value"] for c in page.context.cookies() if c["name"] == "cardlab-visitor")


def store_behind(page):
    return SERVERS[page.evaluate("location.origin")].store


def kept_match(page):
    """The game on the play page, as the server's store has it."""
    key = page.wait_for_function("history.state?.game").json_value()
    if saved := store_behind(page).get(SavedMatch, f"{visitor_id(page)}/{key}"):
        return LiveMatch.from_saved(saved, key).match
    match = Match(*settings.from_link(page.evaluate("location.search")))  # nobody has played yet
    for _ in range(int(page.locator(".cl-felt").get_attribute("data-at"))):
        match.play_bot()
    return match


def make_move(page, state, move, press=lambda target: target.click()):
    view = state.view(state.to_move)
    picks = view.picks(move)
    for card in picks:
        press(page.locator(f'button[data-id="{card}"]'))
        expect(page.locator(f'[data-id="{card}"]')).to_contain_class("cl-picked")
    place, action = next(
        (place, action)
        for place, action in enumerate(view.scene(picks).actions)
        if action.move and view.check(action.move) == move
    )
    press(page.locator(".cl-actions button").nth(place))
    if action.warning:
        expect(page.locator(".cl-warning")).to_have_text(action.warning)
        press(button(page, f"{action.label} anyway"))
    expect(page.locator(".cl-felt")).not_to_have_attribute("data-at", str(len(state.steps)))


def play_to_the_end(page, bot="simple", **how):
    """Make every decision that the page asks for, and return the finished match."""
    while True:
        page.wait_for_selector("[data-ending], .cl-actions button")
        match = kept_match(page)
        state = match.state
        if state.outcome:
            expect(page.locator("[data-ending]")).to_be_visible()
            return match
        hand_over = page.get_by_role("button", name="show my cards")
        if hand_over.count():
            hand_over.click()
            expect(hand_over).to_have_count(0)
        move = match.game.bot(bot)(state.view(state.to_move), Stream(match.at))
        make_move(page, state, move, **how)


def hurry_bots(page):
    page.get_by_label("Bots").select_option(label="Fast")


def set_up(page, *seats, names=()):
    button(page, "Set up").click()
    for number, seat in enumerate(seats, 1):
        page.get_by_label(f"Seat {number}", exact=True).select_option(label=seat)
    for number, name in enumerate(names, 1):
        page.get_by_label(f"Name in seat {number}").fill(name)
    button(page, "Deal").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
