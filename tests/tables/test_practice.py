"""A finished game's summary, error rates, and slips set again as puzzles."""

import pytest

import cardlab
from cardlab.coach import Review
from cardlab.storage.records import BriefReview
from cardlab.storage.store import open_store
from cardlab.tables.live_match import LiveMatch
from cardlab.tables.saved_games import SavedGames
from cardlab.tables.seating import Seating
from tests.tables.pages import Page

SHORT = cardlab.Merchant(customers=2, shop_size=8)


def finished(game, seed, bot="random"):
    match = cardlab.Match(game, seed)
    match.play_out(bot)
    return match


def slips_in(match):
    return [d for d in Review(match).advance().decisions() if d.verdict == "slip"]


def keep(*matches, owner="me", helped=False):
    for match in matches:
        room = LiveMatch(match, Seating.of(match.game, None))
        room.helped = helped
        SavedGames(open_store(), owner).copy(room, listed=True)


def arrive(owner="me"):
    page, room = Page(), LiveMatch(cardlab.Match(SHORT, 0), Seating.of(SHORT, None))
    page.sit_at(room, lambda: SavedGames(open_store(), owner))
    page.click("visit", link="?game=merchant&seed=7&customers=2")
    return page


@pytest.fixture(scope="module")
def slipped():
    """Two games with a slip in each."""
    games = [finished(SHORT, seed) for seed in range(20)]
    return [match for match in games if slips_in(match)][:2]


def test_a_finished_game_is_summed_up_as_the_review_does_it():
    page = arrive()
    assert page["frame"]["summary"] == ""
    match = page.client.live.match
    match.play_out("random")
    assert page["frame"]["summary"] == str(Review(match).summary())
    page.click("deal")
    assert page["frame"]["summary"] == ""


def test_a_puzzle_refuses_the_slip_and_takes_any_move_as_good_as_the_best(slipped):
    keep(slipped[0])
    (slip,), page = slips_in(slipped[0]), arrive()
    page.click("practise")
    assert page.client.view == slipped[0].states[slip.at].view(0)
    page.click("answer", move=str(slip.move))
    told = page["frame"]["puzzle"]
    assert (told["right"], told["cost"], "better" in told) == (False, slip.cost, False)
    for row in cardlab.coach.Analysis(page.client.view).advance().values():
        page.click("answer", move=str(row.move))
        assert page["frame"]["puzzle"]["right"] == (row.gap < 0.01)
    page.click("next_puzzle")
    assert page["frame"]["practising"] == "That was the last puzzle."
    assert page.client.live.match.moves == slipped[0].moves

    later = arrive()
    later.click("practise")
    assert later["frame"]["practising"] == "There is no slip to practise."


def test_a_slip_whose_answer_was_shown_comes_round_again(slipped):
    keep(*slipped)
    page = arrive()
    page.click("practise")
    page.click("answer")
    (slip,) = slips_in(slipped[1])
    assert page["frame"]["puzzle"]["better"] == page.client.view.describe(slip.better)
    page.click("answer", move=str(slip.better))
    page.click("progress", review=True)
    assert list(page["progress"]["slips"].values()) == [1, 1]


def test_error_rates_are_ones_own_unaided_games_in_order(slipped):
    keep(*slipped)
    keep(finished(SHORT, 30), helped=True)
    keep(finished(SHORT, 31), owner="another")
    page = arrive()
    page.click("progress")
    assert (page["progress"]["unreviewed"], page["progress"]["history"]) == (3, [])
    page.click("progress", review=True)
    (history,) = page["progress"]["history"]
    wanted = [100 * Review(match).summary().error_rate for match in slipped]
    assert history["rates"] == pytest.approx(wanted)
    for key in page["progress"]["slips"]:
        page.click("forget", key=key, pages=1)
    page.click("progress")
    assert open_store().count(BriefReview, "me") == 0


@pytest.mark.slow
def test_a_speed_puzzle_has_buttons_and_no_race():
    keep(finished(cardlab.SpeedTrader(), 0, "expert"))
    page = arrive()
    page.click("practise")
    assert page["frame"]["race"] is None
    assert [action["move"] for action in page["frame"]["actions"]] == ["claim", "wait"]
    page.click("answer", move="wait")
    assert page["frame"]["puzzle"]["right"]


def test_a_classic_is_summed_up_charted_and_practised_like_the_six():
    page = arrive()
    page.click("visit", link="?game=kuhn-poker&seed=3")
    match = page.client.live.match
    match.play("bet")  # with the queen
    match.play_out()
    assert page["frame"]["summary"].startswith("1 slip in 1 choice.")
    page.click("progress")
    assert page["progress"]["history"][0]["title"] == "Kuhn Poker, 1 game"
    page.click("practise")
    page.click("answer", move="check")
    assert page["frame"]["puzzle"]["right"]
