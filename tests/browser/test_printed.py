"""Pages that are sent on as files: printed sheets, and a student's replay."""

import re

import pytest
from playwright.sync_api import expect

import cardlab
from cardlab import charts
from tests.browser.conftest import faults
from tests.experiments.toys import first_move


@pytest.mark.parametrize(("paper", "points"), [("A4", (595, 842)), ("Letter", (612, 792))])
def test_a_deck_prints_at_poker_size_nine_to_a_page(chromium, tmp_path, paper, points):
    path = charts.write_sheets(cardlab.Deck.stand_in(), tmp_path / "deck.html", paper)
    with chromium.new_page() as page:
        page.goto(path.as_uri())
        pdf = page.pdf(prefer_css_page_size=True)
        cards = page.locator(".sheet svg > g > rect:first-child")
        assert cards.count() == 96
        box = cards.first.bounding_box()  # it lies half a unit inside the card's 100 by 140
    millimetres = box["width"] * 100 / 99 * 25.4 / 96, box["height"] * 140 / 139 * 25.4 / 96
    assert millimetres == pytest.approx((63.5, 88.9), abs=0.2)
    sizes = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", pdf)
    assert [tuple(map(float, size)) for size in sizes] == [pytest.approx(points, abs=1)] * 11


def test_every_name_is_printed_whole_and_inside_its_card(chromium, tmp_path):
    long = "The Extraordinarily Long Named Amalgamated Railway Companies"
    rows = [f"{long},{kind},1,2,light blue" for kind in ("certificate", "cash", "fee")]
    rows += [
        f"{name},raid,1,," for name in ("MAMMOTH", "Überfall auf die Großbank", "乗っ取り大作戦")
    ]
    deck = cardlab.Deck.read(cardlab.Deck.stand_in().to_csv() + "\n".join(rows).encode())
    with chromium.new_page() as page:
        page.goto(charts.write_sheets(deck, tmp_path / "deck.html").as_uri())
        faces = page.locator(".sheet svg").all_text_contents()
        boxes = page.locator(".sheet svg text").evaluate_all(
            "lines => lines.map((line) => [line.textContent, line.getBBox().width])"
        )
    for card, face in zip(deck, faces, strict=True):
        assert card.name.replace(" ", "") in face.replace(" ", "")
    assert [line for line, width in boxes if width > 90] == []


def test_a_student_steps_through_a_lost_game_and_saves_it(chromium, tmp_path):
    results = cardlab.tournament(cardlab.Merchant(), [first_move, "simple"], games=10)
    (path,) = charts.write_pages(results, tmp_path)
    with chromium.new_page(viewport={"width": 390, "height": 664}) as page:
        page.goto(path.as_uri())
        page.get_by_role("button", name="Next").click()
        expect(page.locator("figure:visible")).to_contain_text("Move 1 of")
        with page.expect_download() as download:
            page.get_by_role("link", name="Save the game").click()
        match = cardlab.Match.load(download.value.path())
        shown = page.locator('figure:visible [data-zone="shop"] [data-card]')
        cards = shown.evaluate_all("cards => cards.map((card) => card.dataset.card)")
        assert set(cards) == set(map(str, match.states[1].view(0).shop))
        assert not match.state.outcome.winners
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        assert faults(page) == []
