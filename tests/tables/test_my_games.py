"""My games."""

import json

import pytest
from msgspec.structs import replace

from cardlab import DeckBuilder, Match, Merchant
from cardlab.core.state import State
from cardlab.storage.records import ListedGame, SavedMatch
from cardlab.storage.store import Store
from cardlab.tables import my_games, saved_games
from cardlab.tables.live_match import LiveMatch
from cardlab.tables.seating import Seating
from tests.tables.pages import Page

DEAL, TRADE = "?game=merchant&seed=7", "4D 5C 9S"
SHORT = f"{DEAL}&customers=1"


@pytest.fixture
def visit(tmp_path):
    """Each visit is a process of its own, unless it is given the `store` of another."""

    def visit(link, owner="one", store=None, **more):
        page, store = Page(), store or Store(tmp_path)
        room = LiveMatch(Match(Merchant(), 0), Seating.of(Merchant(), None))
        page.store = store
        page.sit_at(room, lambda: saved_games.SavedGames(store, owner))
        page.click("visit", link=link, **more)
        return page

    return visit


def play(page, move=None):
    view = page.client.view
    return page.move(move or view.moves()[0], view)


def listed(page):
    page.click("list", pages=1)
    return [(one["seed"], one["moves"], bool(one["end"])) for one in page["shelf"]["games"]]


def test_a_link_resumes_its_game_with_its_seats_for_its_owner_alone(visit):
    page = visit("?game=strategic-trader")
    page.click("deal", options={}, seats=["person", "person"], names=["Host", "Guest"])
    page.click("hand_over")
    play(page, "end")
    frame = visit(page["about"]["link"])["frame"]
    assert (frame["at"], frame["names"], frame["handOver"]) == (1, ["Host", "Guest"], True)
    assert frame["resumed"]
    assert visit(page["about"]["link"], "another")["frame"]["at"] == 0


def test_starting_over_and_a_new_deal_both_keep_the_old_game(visit):
    page = visit(DEAL)
    play(page)
    page.click("again")
    assert visit(DEAL)["frame"]["at"] == 0
    play(page)
    play(page)
    for _ in range(3):
        page.click("deal")
    assert listed(page) == [("7", 2, False), ("7", 1, False)]
    assert page.store.count(ListedGame) == 3  # deals that nobody began do not pile up
    page.click("take_down", key=page["shelf"]["games"][1]["key"])
    assert page["frame"]["at"] == visit(DEAL)["frame"]["at"] == 1


def test_moves_that_were_undone_can_be_redone_after_a_restart(visit):
    page = visit(DEAL)
    play(page)
    page.click("undo")
    again = visit(DEAL)
    assert (again["frame"]["at"], again["frame"]["length"]) == (0, 1)


def test_playing_on_from_a_finished_game_keeps_it_too(visit):
    page = visit(f"{DEAL}&customers=2")
    while not page["frame"]["end"]:
        play(page)
    page.click("go_to", at=0)
    play(page, page.client.view.moves()[-1])
    assert listed(page) == [("7", 1, False), ("7", 2, True)]


def test_two_tabs_of_one_server_share_a_game_and_two_kernels_lose_neither(visit):
    page = visit(DEAL)
    tab, kernel = visit(DEAL, store=page.store), visit(DEAL)
    play(page)
    play(page)
    assert tab["frame"]["at"] == 2
    play(kernel, kernel.client.view.moves()[-1])
    assert sorted(listed(page)) == [("7", 1, False), ("7", 2, False)]


def test_a_reload_gives_no_thinking_time_back(visit, wait):
    link = "?game=wealth-trader&seed=3"
    page = visit(link)
    page.click("attend", on=True)
    wait(7)
    page.click("attend", on=True)
    assert visit(link)["frame"]["spent"] == 7  # as after a kill
    wait(0.5)
    page.receiver.close()
    wait(100)
    assert visit(link)["frame"]["spent"] == 7.5


def test_a_move_that_cannot_be_kept_is_never_shown(visit, full_disk):
    page = visit(DEAL)
    tab = visit(DEAL, store=page.store)
    with full_disk():
        assert "was not kept" in play(page, TRADE)
    assert not [text for text in (*page.sent, *tab.sent) if '"at": 1' in text]
    page.client.pick([])
    assert play(page, TRADE) == ""
    assert visit(DEAL)["frame"]["at"] == 1


@pytest.mark.slow
def test_what_the_released_page_kept_in_a_browser_is_carried_over_once(visit):
    record = {"format": "cardlab game", "version": 1, "game": "strategic-trader", "seed": 2}
    record |= {"options": {"players": 2}, "moves": ["end"]}
    kept = {"record": json.dumps(record), "seats": ["person", "expert"], "names": ["Host", ""]}
    page = visit(DEAL)
    for _ in range(2):
        page.click("carry", **kept)
        page.click("carry", setup="?game=deckbuilder", results={"5": {"won": True, "score": 9}})
    assert listed(page) == [("2", 1, False)]
    frame = visit("?game=strategic-trader")["frame"]
    assert (frame["at"], frame["kinds"], frame["names"][0]) == (1, kept["seats"], "Host")

    match = Match(DeckBuilder(), 7)
    score = match.play_out().outcome.scores[0]
    match.undo()
    page.click("open", match.to_json().encode())
    play(page, match.line[-1].steps[-1].move)
    best = f"9 (deal 5), {score:g} (deal 7)"
    assert page["frame"]["tally"] == f"You have won 2 of 2 deals. Your best scores: {best}."


def test_a_finished_game_that_is_only_opened_is_no_result(visit):
    page, match = visit(SHORT), Match(Merchant(customers=1), 9)
    match.play_out()
    play(page)
    page.click("open", match.to_json().encode())
    assert page["frame"]["tally"] == "You have won 1 of 1 deal."


def test_a_full_shelf_still_deals_and_offers_to_clear_the_oldest(visit, monkeypatch):
    for module in (saved_games, my_games):
        monkeypatch.setattr(module, "MANY_GAMES", 4)
        monkeypatch.setattr(module, "CLEARED", 3)
    for seed in (6, 7, 8, 9):
        page = visit(f"?game=deckbuilder&seed={seed}")
        assert page["about"]["crowded"] is None
        play(page, "end")
    page = visit("?game=deckbuilder&seed=10")
    assert page["about"]["crowded"] == {"games": 4, "cleared": 3}
    assert play(page, "end") == page.click("deal") == ""
    for _ in range(2):  # a second press finds it no longer full
        page.click("clear_oldest", pages=1)
    assert [seed for seed, _, _ in listed(page)] == ["10", "9"]
    page.click("take_down", key=page["shelf"]["games"][0]["key"])
    assert page["about"]["crowded"] is None


@pytest.mark.parametrize("link", [DEAL, "", "?game=wealth-trader", "?game=hearts&seed=1"])
def test_a_visit_that_does_nothing_stores_nothing(visit, link):
    page = visit(link)
    while page["frame"]["botsMove"]:
        page.click("step")
    page.click("list", pages=1)
    page.receiver.close()
    assert page.store.owners() == []


def test_a_game_that_cannot_be_opened_leaves_a_table_and_the_other_games(visit):
    for seed in (7, 8):
        play(page := visit(f"?game=deckbuilder&seed={seed}"), "end")
    name = f"one/{page['frame']['deal']}"
    page.store.put(name, replace(page.store.get(SavedMatch, name), moves=["no move"]), "one")
    page = visit("?game=deckbuilder")
    assert "cannot be opened" in page["error"] and page["frame"]["at"] == 0
    assert listed(page) == [("8", 1, False), ("7", 1, False)]


def test_a_slow_disk_is_not_charged_to_the_clock(visit, wait, monkeypatch):
    page, put = visit("?game=wealth-trader&seed=3"), Store.put
    monkeypatch.setattr(Store, "put", lambda *record: wait(15) or put(*record))
    page.click("attend", on=True)
    wait(2)
    page.click("attend", on=True)
    page.click("time_out")  # the page's own clock has run on
    assert (page["frame"]["spent"], page["frame"]["at"]) == (2, 0)


def finish(page):
    while not page["frame"]["end"]:
        play(page)


def test_trying_again_from_a_review_keeps_each_line_once_and_only_the_first_as_unaided(visit):
    page = visit(f"{DEAL}&customers=2")
    finish(page)
    page.click("review", seat=0)
    for other in (-1, -2):
        page.click("revisit", at=0)
        play(page, page.client.view.moves()[other])
    page.click("revisit", at=1)
    page.click("revisit", at=0)
    assert listed(page) == [("7", 1, False), ("7", 1, False), ("7", 2, True)]
    assert [one["helped"] for one in page["shelf"]["games"]] == [True, True, False]


def test_a_hint_is_remembered_through_a_reload(visit):
    visit(SHORT).click("ask", what="hint")
    finish(page := visit(SHORT))
    listed(page)
    assert page["shelf"]["games"][0]["helped"]


def test_a_tab_that_plays_on_in_a_game_deleted_elsewhere_has_it_kept(visit):
    page = visit(DEAL)
    tab = visit(DEAL, store=page.store)
    play(page)
    page.click("forget", key=page["frame"]["deal"], pages=1)
    assert listed(page) == []
    play(tab)
    assert listed(page) == [("7", 2, False)]


def test_a_finished_game_is_downloaded_whole_from_any_point_of_its_review(visit):
    finish(page := visit(f"{DEAL}&customers=2"))
    page.click("go_to", at=1)
    page.click("save")
    assert Match.from_json(page.file).state.outcome


@pytest.mark.parametrize(("window", "next_flip"), [("2", 2), ("null", 1)])
def test_a_reload_gives_no_second_look_at_a_timed_flip(visit, window, next_flip):
    link = f"?game=speed-trader&seed=7&window={window}"
    visit(link)
    page = visit(link)
    assert page["frame"]["race"]["number"] == 1  # it was still covered
    page.click("look")
    assert [visit(link)["frame"]["race"]["number"] for _ in range(2)] == [next_flip] * 2


def test_a_long_game_is_replayed_between_other_peoples_clicks(visit, monkeypatch):
    match, played, slices = Match(DeckBuilder(max_turns=300), 1), [], []
    for _ in range(250):
        match.play("end")
    play_on = State.play
    monkeypatch.setattr(State, "play", lambda *move: played.append(1) or play_on(*move))

    def counted(page, job, take, fail):
        def noted():
            for result in job():
                slices.append(len(played))
                yield result

        return page.run(noted, take, fail)

    monkeypatch.setattr(Page, "run_here", counted)
    page = visit(DEAL)
    page.click("open", match.to_json().encode())
    assert page["frame"]["at"] == visit(page["about"]["link"])["frame"]["at"] == 250
    assert slices == [200, 250, 450, 500]


def test_a_finished_game_opens_at_its_review_and_keeps_its_date_and_place(visit):
    for seed in (7, 8):
        finish(page := visit(f"?game=merchant&seed={seed}&customers=2"))
        page.click("go_to", at=1)
    listed(page := visit("?game=deckbuilder"))
    before = page["shelf"]["games"]
    page.click("take_down", key=before[1]["key"])
    assert page["frame"]["end"] and len(page["verdicts"]["decisions"]) == 2
    page.click("revisit", at=0)
    play(page, page.client.view.moves()[-1])
    page.click("revisit", at=1)  # which leads back to the finished line
    listed(page)
    assert page["shelf"]["games"][1:] == before


def test_the_kind_of_deal_stays_through_a_typed_number_and_another_game(visit, monkeypatch):
    monkeypatch.setattr("cardlab.tables.practice.entry_for", lambda *_: iter(()))

    def grades():
        return page["about"]["grade"], page["about"]["newGrade"]

    page = visit("?game=merchant")
    page.click("deal", grade="easy")
    easy = page["about"]["seed"]
    page.click("deal", seed=easy)
    assert grades() == ("easy", "easy")
    finish(page)
    page.click("visit", link="?game=deckbuilder")
    assert grades() == ("", "")
    page.click("visit", link="?game=merchant")
    assert grades() == ("easy", "easy") and page["about"]["seed"] != easy
    page.click("deal", seed="7")
    assert grades() == ("", "easy")  # nobody has shown that deal to be easy
    page = visit(DEAL)
    page.click("deal", seed=easy)
    assert grades() == ("easy", "easy")
    page.click("deal", grade="")
    assert grades() == ("", "")


@pytest.mark.parametrize(
    ("kind", "fields"),
    [("again", {}), ("deal", {"seed": "7"}), ("visit", {"link": f"{DEAL}&customers=2"})],
)
def test_a_deal_that_has_been_seen_before_counts_as_helped(visit, kind, fields):
    page = visit(SHORT)
    page.click("again")  # nothing has been seen but the opening
    finish(page)
    page.click(kind, **fields)
    finish(page)
    page.click("deal", seed="8")
    finish(page)
    listed(page)
    assert [one["helped"] for one in page["shelf"]["games"]] == [False, True, False]
