"""A designer edits a card, sends a link, and reads how the game went."""

from playwright.sync_api import expect

from tests.browser.conftest import faults, ready


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def lose(page):
    """Light unseen cards until the storms end the game."""
    comment = page.get_by_label("A line for the designer")
    while True:
        button(page, "Light card 1").or_(comment).wait_for()
        if comment.count():
            return comment
        at = page.locator(".cl-felt").get_attribute("data-at")
        button(page, "Light card 1").click()
        expect(page.locator(".cl-felt")).not_to_have_attribute("data-at", at)


def test_a_version_is_sent_played_and_commented_on(visit, site):
    page = visit(site.page("dashboard.ipynb"))
    button(page, "Beacons").click()
    page.get_by_text("Edit or print its 24 cards").click()
    page.get_by_label("Text of Bay Spark").fill("<b>Kindling")
    page.get_by_label("Name for this deck").fill("Second try")
    expect(page.get_by_text("(1 edited)")).to_be_visible()
    button(page, "Keep it").click()
    expect(page.get_by_role("combobox", name="Deck")).to_contain_text("Second try")
    button(page, "Play this version").click()
    link = page.get_by_label("A link to send").input_value()

    friend = visit(site.page("index.ipynb"))
    friend.evaluate("localStorage['cardlab:pace'] = 0")
    # In some deals the bot reveals every card that `lose` could light.
    friend.goto(f"{link}&seed=1")
    ready(friend)
    friend.reload()
    expect(friend.get_by_role("note")).to_contain_text("Its designer will see each game")
    expect(friend.get_by_label("Deal number")).to_have_value("1")
    lose(friend).fill("Too <i>stormy")
    button(friend, "Send").click()
    expect(friend.get_by_text("Sent. Thank you.")).to_be_visible()

    button(page, "Look for new games").click()
    results = page.get_by_role("region", name="Playtests")
    expect(results.locator("blockquote")).to_have_text("Player 1: Too <i>stormy")
    expect(results).to_contain_text("Only simple bots")
    expect(results).to_contain_text("Bay Spark, played a game")
    assert faults(page) == page.problems == friend.problems == []

    page.goto(page.get_by_role("link", name="Open a room").get_attribute("href"))
    page.wait_for_url("**/room/*")
    expect(page.get_by_role("note")).to_contain_text("Playtest of Beacons; Deck: Second try")
    button(page, "Set up").click()
    expect(page.get_by_label("Your decks")).to_contain_text("Second try")
    page.goto(link.partition("&")[0])
    button(page, "Set up").click()
    page.get_by_label("Your decks").select_option(index=1)
    page.locator("dialog").get_by_role("button", name="Deal").click()
    expect(page.locator("dialog")).to_have_count(0)
    expect(page.get_by_role("note")).to_have_count(0)
