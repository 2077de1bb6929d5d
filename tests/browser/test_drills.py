"""Practice, on a site whose folder has no home page of its own."""

import re

from playwright.sync_api import expect

from tests.browser.conftest import faults, ready


def test_a_student_types_working_reloads_and_asks_for_another(visit, scratch_site):
    page = visit(scratch_site.url, viewport={"width": 390, "height": 800})
    page.get_by_role("link", name="Counting", exact=True).click()
    page.wait_for_url("**/practice.ipynb?topic=counting")
    ready(page)
    words, field = page.get_by_text("A shop holds"), page.get_by_role("textbox")
    asked = words.inner_text()
    n, k = re.findall(r"\d+", asked)
    field.fill("6²")
    expect(page.get_by_text("Read as 36 hands")).to_be_visible()
    field.fill(f"P({n},{k})")
    field.press("Enter")
    expect(page.get_by_text("That counts ordered hands.")).to_be_visible()
    page.reload()
    ready(page)
    expect(words).to_have_text(asked)
    field.fill(f"{n} choose {k}")
    field.press("Enter")
    expect(page.get_by_text("You have solved 1 question here.")).to_be_visible()
    assert faults(page) == []
    page.get_by_role("button", name="Another like this").dblclick()
    expect(words).not_to_have_text(asked)
    expect(field).to_have_value("")
    page.get_by_label("Topic").select_option(label="Markov chains")
    expect(page.get_by_text("After a win, a player")).to_be_visible()
    assert page.problems == []
