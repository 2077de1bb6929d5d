"""A finished game's summary, error rates, and slips set again as puzzles."""

import pytest
from msgspec.structs import replace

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


def arrive(owner="me", **tab):
    page, room = Page(), LiveMatch(cardlab.Match(SHORT, 0), Seating.of(SHORT, None))
    page.sit_at(room, lambda: SavedGames(open_store(), owner))
    page.click("visit", link="?game=merchant&seed=7&customers=2", **tab)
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
    assert page["progress"]["slips"] == 2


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
    for key in page["progress"]["games"]:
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


def puzzles(page):
    """The positions of a whole round."""
    page.click("practise")
    seen = []
    while "puzzle" in page["frame"]:
        seen.append(page.client.view)
        page.click("next_puzzle")
    return seen


def test_a_slip_that_two_games_share_comes_once_and_is_put_right_in_both(slipped):
    keep(slipped[0], slipped[0], slipped[1])
    page = arrive()
    assert len(puzzles(page)) == 2
    page.click("practise")
    page.click("next_puzzle")
    page.click("answer", move=str(slips_in(slipped[0])[0].better))
    page.click("progress")
    assert page["progress"]["slips"] == len(puzzles(page)) == 1


def test_a_reload_keeps_the_place_in_a_round_and_the_help_that_was_had(slipped):
    keep(*slipped)
    page = arrive()
    page.click("progress", review=True)
    page.click("practise")
    page.click("next_puzzle")
    page.click("answer")
    again = arrive(key=page["frame"]["deal"], puzzle=True)
    assert (again.client.view, again["frame"]["puzzle"]) == (
        page.client.view,
        page["frame"]["puzzle"],
    )
    again.click("answer", move=str(slips_in(slipped[0])[0].better))
    assert again["frame"]["puzzle"]["helped"]
    again.click("next_puzzle")
    assert again["frame"]["practising"] == "That was the last puzzle."
    assert "puzzle" not in arrive(key=page["frame"]["deal"])["frame"]


@pytest.mark.parametrize(
    ("kind", "fields"),
    [("ask", {"what": "hint"}), ("ask", {"what": "explorer"}), ("think", {"panel": "tree"})],
)
def test_a_puzzle_that_is_solved_with_the_coach_comes_again(slipped, kind, fields):
    keep(slipped[0])
    page = arrive()
    page.click("practise")
    page.click(kind, **fields)
    page.click("answer", move=str(slips_in(slipped[0])[0].better))
    assert page["frame"]["puzzle"]["right"] and page["frame"]["puzzle"]["helped"]
    page.click("progress")
    assert page["progress"]["slips"] == 1


def lost_to_the_aces():
    game = cardlab.DeckBuilder()
    match = cardlab.Match(game.position(hand="KS QS 7S 2H 3H", lineup="AS 6S", market=""))
    match.play(next(move for move in match.state.moves() if match.state.view(0).strands(move)))
    match.play_out()
    assert match.state.outcome.reason == "stranded"
    return match


def test_a_lost_deck_builder_game_is_told_as_a_loss_and_not_as_turns():
    keep(match := lost_to_the_aces())
    page = arrive()
    page.click("list")
    page.click("take_down", key=page["shelf"]["games"][0]["key"])
    summary = str(Review(match).summary())
    assert summary.startswith("The game was lost at move 1, ") and "turns" not in summary
    assert page["frame"]["summary"] == " ".join(page["verdicts"]["summary"]) == summary
    assert [(x["fatal"], x["cost"]) for x in page["verdicts"]["decisions"]] == [(True, 0)]
    page.click("progress")
    assert (page["progress"]["history"], page["progress"]["penalised"]) == ([], 1)
    page.click("practise")
    page.click("answer", move=str(match.moves[0]))
    assert page["frame"]["puzzle"]["cost"] is None


def test_a_review_from_the_last_release_keeps_what_was_solved_and_loses_its_false_turns():
    keep(lost_to_the_aces())
    arrive().click("progress", review=True)
    ((name, entry),) = open_store().all(BriefReview, "me").items()
    old = BriefReview(entry.choices, entry.cost, "It cost 89 turns.", entry.slips, entry.slips)
    open_store().put(name, old, "me")
    page = arrive()
    page.click("list")
    page.click("take_down", key=page["shelf"]["games"][0]["key"])
    assert page["frame"]["summary"] == entry.summary
    assert open_store().get(BriefReview, name) == replace(entry, solved=[0])
