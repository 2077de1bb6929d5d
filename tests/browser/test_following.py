"""Trader as a newcomer sees it: every card that changes place moves, and new rules are said."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

import cardlab
from cardlab.games.trader.guidance import RULES
from tests.browser.conftest import faults
from tests.browser.playing import button, make_move, wait_for_move
from tests.browser.test_class import PHONE
from tests.games.trader.test_following import TANGLED, places, random_game

# Notes the card of each flight, and the zones and seats that lie under its two ends.
WATCH = r"""() => {
    const { animate } = Element.prototype;
    const under = (x, y) => document.elementsFromPoint(x, y).flatMap(
        ({ dataset }) => dataset.zone ?? (dataset.seat ? Number(dataset.seat) : []));
    window.flights = [];
    Element.prototype.animate = function (frames) {
        const box = this.getBoundingClientRect();
        const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
        const [across, down] = frames.transform?.[0].match(/[-\d.e]+(?=px)/g).map(Number) ?? [];
        if (frames.transform) {
            flights.push([this.dataset.id ?? "", under(x + across, y + down), under(x, y)]);
        }
        return animate.call(this, frames, 0);
    };
}"""


def opened(visit, site, state, file, **how):
    page = visit(site.page("play.ipynb"), **how)
    page.locator(".cl-deal input[type=file]").set_input_files(cardlab.Match(state).save(file))
    expect(page.locator('[data-zone="deck-out"]')).to_be_visible()
    return page


@pytest.mark.parametrize("players", [2, 4])
def test_every_card_that_changes_place_is_seen_to_move(visit, site, tmp_path, players):
    game = cardlab.StrategicTrader(players=players, deck=TANGLED, target=4)
    states, tall = random_game(game, 5), {"width": 1280, "height": 1300}
    how = {"reduced_motion": "no-preference", "viewport": tall}
    page = opened(visit, site, states[-1], tmp_path / "game.json", **how)
    page.evaluate(WATCH)
    button(page, "Undo").click()
    page.get_by_role("slider").press("Home")
    wait_for_move(page, 0)
    for before, after in pairwise(states[:45]):
        page.evaluate("flights = []")
        page.get_by_role("slider").press("ArrowRight")
        wait_for_move(page, len(after.steps))
        (old, was_shown), (new, _) = places(before, 0), places(after, 0)
        flights = page.evaluate("flights")
        for card in old if after.reshuffles == before.reshuffles else ():
            assert old[card] == new[card] or any(
                name in (card, "")
                and new[card] in end
                and (card in was_shown or old[card] in start)
                for name, start, end in flights
            ), (len(after.steps), card, old[card], new[card], flights)
    assert page.problems == []


def test_a_freed_set_maker_is_explained_on_a_dark_phone(visit, site, tmp_path):
    game = cardlab.StrategicTrader(players=4)
    state = game.position(hands="red", tables="red wild sky")
    page = opened(visit, site, state, tmp_path / "game.json", color_scheme="dark", **PHONE)
    make_move(page, state, state.view(0).check("table red"))
    rule = page.get_by_role("note").filter(has_text=RULES["freed"])
    expect(rule).to_be_in_viewport(ratio=1)
    expect(rule.locator("svg")).to_be_visible()
    expect(button(page, "End turn")).to_be_in_viewport(ratio=1)
    expect(page.locator(".cl-log")).to_contain_text("You moved Set Maker beside")
    assert faults(page) == []
