"""A playtest's finished games reach its designer, and no other game does."""

import pytest

from cardlab.examples import Beacons
from cardlab.play.match import Match
from cardlab.play.record import options_data
from cardlab.storage.records import DashboardUpload, Playtest, PlaytestGame
from cardlab.tables.live_match import LiveMatch
from cardlab.tables.permissions import Feature
from cardlab.tables.saved_games import SavedGames
from cardlab.tables.seating import Seating
from tests.tables.pages import Page

VERSION = Beacons(oil=1, deck=Beacons().deck.but("Bay Spark", count=1))
LINK = "?game=beacons&playtest=abc"


@pytest.fixture
def store(server):
    server.store.put(
        "abc", Playtest("Lean", "beacons", options_data(VERSION), "random", 0), "designer"
    )
    return server.store


def visit(store, link=LINK):
    live = LiveMatch(Match(Beacons(), 0), Seating.of(Beacons(), None))
    page = Page().sit_at(live, lambda: SavedGames(store, "friend"), Feature.NONE)
    page.click("visit", link=link)
    return page


def finish(page):
    page.client.live.match.play_out("random")


def test_a_link_opens_the_version_and_its_game_is_sent_once_it_ends(store):
    page = visit(store)
    assert (page.client.live.match.game, page["frame"]["playtest"]["name"]) == (VERSION, "Lean")
    page.click("act", move="burn card 1")
    assert page.click("comment", text="early") and not store.all(PlaytestGame)
    page = visit(store, page["about"]["link"])
    assert page.client.live.match.at == 1
    finish(page)
    assert page.click("comment", text=" Too\nlong ") == ""
    (sent,) = store.all(PlaytestGame).values()
    assert (sent.comment, sent.seats, set(sent.game.names)) == ("Too long", [0], {""})
    page.click("deal")
    finish(page)
    assert len(store.all(PlaytestGame)) == 2


def test_a_game_at_other_options_or_after_the_playtest_is_not_sent(store):
    page = visit(store)
    page.click("deal", options={"oil": 2}, seats=["person", "random"])
    assert "playtest" not in page["frame"]
    finish(page)
    page = visit(store)
    store.delete(Playtest, "abc")
    finish(page)
    assert not (store.all(PlaytestGame) or page["frame"]["playtest"])
    assert "has ended" in visit(store)["error"]


def test_everyone_in_a_room_is_told_and_has_a_comment_of_their_own(server, store, monkeypatch):
    monkeypatch.setattr(Beacons, "playout_speed", 1)  # for the review at the end
    server.code = server.codes.create("id-of-0", VERSION, playtest="abc")
    pages = [server.open(n, f"Friend {n}") for n in range(2)]
    assert all(page["lobby"]["playtest"]["name"] == "Lean" for page in pages)
    pages[0].click("start")
    server.play(pages)
    for number, page in enumerate(pages):
        assert page.click("comment", text=f"Said {number}") == ""
    sent = list(store.all(PlaytestGame).values())
    assert sorted((x.seats, x.comment) for x in sent) == [([0], "Said 0"), ([1], "Said 1")]
    assert "Friend" not in repr(sent)


def keep(store, user, name, deck=VERSION.deck):
    data = options_data(Beacons(deck=deck))["deck"]
    store.put(name, DashboardUpload(name, "deck", data), user)


def set_up(page, **options):
    return page.click("set_up", options=options, bot="simple", grade="")


def test_a_room_offers_its_host_their_own_decks_and_tells_nobody_else(server, store):
    keep(store, "id-of-0", "hosts")
    keep(store, "id-of-1", "guests", Beacons().deck.but("Bay Spark", count=2))
    host, guest = server.gather(Beacons(), start=False)
    assert host["lobby"]["decks"] == {"deck": [("kept hosts", "hosts (host)")]}
    assert "no longer among yours" in set_up(host, deck="kept guests")
    set_up(guest, deck="kept guests")
    assert server.room.record.game == Beacons()
    assert set_up(host, deck="kept hosts", oil=1) == ""
    assert server.room.record.game == VERSION
    assert not guest["lobby"]["decks"] and "hosts" not in repr([guest["lobby"], guest["about"]])
    assert not guest["lobby"]["playtest"]  # the open one of this version is someone else's


def test_a_kept_deck_that_its_host_is_playtesting_brings_the_notice(server, store):
    keep(store, "id-of-0", "hosts")
    store.put("own", Playtest("Mine", "beacons", options_data(VERSION), "random", 0), "id-of-0")
    host, guest = server.gather(Beacons(), start=False)
    set_up(host, deck="kept hosts")
    assert not guest["lobby"]["playtest"]
    set_up(host, deck="kept hosts", oil=1)
    assert guest["lobby"]["playtest"]["name"] == "Mine"
    set_up(host, deck="default")
    assert not guest["lobby"]["playtest"]
