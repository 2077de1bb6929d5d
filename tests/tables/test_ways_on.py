"""Whoever is in a room has a way on, whatever the others do."""

import pytest

from cardlab import Match, Merchant, PartnerTrader, StrategicTrader
from cardlab.storage.records import SavedRoom
from cardlab.tables.live_match import LiveMatch
from cardlab.tables.permissions import Feature
from cardlab.tables.rooms.room import AWAY_HOST, IDLE_HOST, IDLE_PLAYER
from cardlab.tables.saved_games import SavedGames
from cardlab.tables.seating import Seating
from cardlab.tables.table import Table
from tests.tables.pages import Page


def person(page, number):
    return next(x for x in page["lobby"]["people"] if x["name"] == f"Friend {number}")


def games_of(server, number):
    return SavedGames(server.store, f"id-of-{number}").games()


def partners(page):
    names, game = page["frame"]["names"], page.client.view.game
    return {frozenset(names[seat] for seat in game.team(at)) for at in range(game.players)}


@pytest.mark.parametrize("start", [False, True])
def test_a_guest_takes_over_from_a_host_who_has_left_and_the_maker_can_have_it_back(server, start):
    host, guest = server.gather(StrategicTrader(), start=start)
    host.receiver.close()
    server.pass_time(AWAY_HOST - 1)
    assert guest.click("take_over") and not guest["lobby"]["canTakeOver"]
    server.pass_time(2)
    assert guest["lobby"]["canTakeOver"]
    assert guest.click("take_over") == guest.click("take_over") == guest.click("start") == ""
    assert guest.click("seat_bot", name="Friend 0") == ""
    server = server.restarted()
    guest, back = server.open(1), server.open(0)
    assert (guest["lobby"]["hosting"], back["lobby"]["hosting"]) == (True, False)
    assert list(server.store.all(SavedRoom, "id-of-0")) == [server.code]
    assert back.click("take_over") == ""
    assert (guest["lobby"]["hosting"], guest["lobby"]["canTakeOver"]) == (False, False)


def test_a_host_who_does_nothing_is_replaced_only_when_the_room_needs_them(server):
    host, guest = server.gather(StrategicTrader())
    for _ in range(2 * IDLE_HOST // 20):
        server.pass_time(20)
        host.click("pick", card="none")
    assert not guest["lobby"]["canTakeOver"]
    host.click("pause", on=True)
    server.pass_time(IDLE_HOST - 1)
    assert not guest["lobby"]["canTakeOver"]
    server.pass_time(2)
    assert guest["lobby"]["canTakeOver"]


def test_a_bot_is_seated_for_an_idle_player_who_can_take_the_seat_back(server):
    host, guest = server.gather(StrategicTrader())
    host.click("act", move="end")
    server.pass_time(IDLE_PLAYER - 1)
    assert person(host, 1)["awaited"] and host.click("seat_bot", name="Friend 1")
    server.pass_time(2)
    assert person(host, 1)["canSeatBot"] and not person(guest, 0)["canSeatBot"]
    assert host.click("seat_bot", name="Friend 1") == ""
    server.pass_time(1)
    assert len(server.state.steps) > 1
    guest.click("take_seat_back")
    assert guest["frame"]["kinds"] == ["person", "person"]
    server.play([host, guest])
    assert [games_of(server, n)[0].helped for n in (0, 1)] == [False, True]


def test_one_players_hint_is_no_help_to_another(server, monkeypatch):
    monkeypatch.setattr("cardlab.tables.advice.explore", lambda *_: iter(()))
    pages = server.gather(StrategicTrader(max_rounds=1))
    pages[0].click("coach", on=True)
    pages[0].click("ask", what="hint")
    server.play(pages)
    assert [games_of(server, n)[0].helped for n in (0, 1)] == [True, False]


def test_a_game_that_the_host_ends_stays_with_its_players(server, full_disk):
    host, guest = server.gather(StrategicTrader())
    host.click("act", move="end")
    assert "Only the host" in guest.click("end_game")
    with full_disk():
        assert "was not kept" in host.click("end_game")
    assert guest["lobby"]["phase"] == "playing"
    assert host.click("end_game") == host.click("end_game") == ""
    assert (guest["lobby"]["phase"], guest["lobby"]["ended"]) == ("gathering", True)
    assert [(x.moves, x.end) for n in (0, 1) for x in games_of(server, n)] == [(1, None)] * 2


def test_a_host_who_has_not_joined_starts_the_game_and_watches_it(server):
    server.gather(StrategicTrader(max_rounds=2), people=0, start=False)
    host = server.open(0)
    assert "Nobody has joined" in host.click("start")
    guest = server.open(1, "Friend 1")
    assert host.click("start") == ""
    assert (host["frame"]["viewer"], host["frame"]["names"]) == (None, ["Friend 1", "Bot 2"])
    guest.receiver.close()
    host.click("seat_bot", name="Friend 1")
    server.pass_time(60)
    assert host["lobby"]["phase"] == "over"


def test_two_friends_partner_against_two_bots_game_after_game(server):
    host, guest = pages = server.gather(PartnerTrader(max_rounds=1), start=False)
    assert "is taken" in guest.click("sit", name="Friend 1", seat=0)
    assert "Only the host" in guest.click("sit", name="Friend 0", seat=3)
    assert "no such seat" in guest.click("sit", name="Friend 1", seat=4)
    guest.click("sit", name="Friend 1", seat=2)
    for press in ("start", "rematch", "rematch"):
        assert host.click(press) == ""
        assert frozenset({"Friend 0", "Friend 1"}) in partners(guest)
        server.play(pages)


def test_partners_stay_when_seats_are_added_and_when_the_first_turn_passes_on(server):
    pages = server.gather(PartnerTrader(max_rounds=1), 4, start=False)
    pages += [server.open(n, f"Friend {n}") for n in (4, 5)]
    pages[0].click("start")
    pairs = {frozenset({f"Friend {a}", f"Friend {b}"}) for a, b in [(0, 2), (1, 3), (4, 5)]}
    assert partners(pages[0]) == pairs
    server.play(pages)
    pages[0].click("rematch")
    assert (partners(pages[0]), pages[0]["frame"]["names"][0]) == (pairs, "Friend 1")


def test_a_latecomer_who_would_change_a_partner_is_seated_in_the_lobby(server):
    pages = server.gather(PartnerTrader(max_rounds=1))
    server.open(2, "Friend 2")
    server.play(pages)
    assert pages[0]["lobby"]["newPartners"]
    pages[0].click("rematch")
    assert pages[1]["lobby"]["phase"] == "gathering"


def test_a_room_has_the_bots_of_the_table_that_it_came_from(server):
    page, game = Page(), StrategicTrader(players=3)
    live = LiveMatch(Match(game, 0), Seating.of(game, ["person", "expert", "expert"]))
    page.receiver = Table(
        live,
        page,
        Feature.FRIENDS,
        saved_games=None,
        invite=lambda *x: server.codes.create("me", *x),
    )
    for _ in range(2):  # the second finds the same room
        page.click("invite")
        assert server.codes.room(page["invited"]).record.bot == "expert"


@pytest.mark.parametrize("game", [StrategicTrader(), Merchant(customers=1)], ids=["table", "race"])
def test_whoever_lost_in_a_room_has_a_loss_in_my_games(server, game, monkeypatch):
    monkeypatch.setattr("cardlab.tables.advice.review", lambda *_: iter(()))
    monkeypatch.setattr("cardlab.tables.practice.entry_for", lambda *_: iter(()))
    server.play(server.gather(game))
    winner = 0 if game.players == 1 else server.state.outcome.winners[0]
    for number in (0, 1):
        (kept,) = games_of(server, number)
        assert kept.end.won == (number == winner)
        assert kept.end.headline.startswith("You won" if number == winner else "You lost")
        own = SavedGames(server.store, f"id-of-{number}")
        page = Page().sit_at(LiveMatch(Match(game, 0), Seating.of(game, None)), lambda own=own: own)
        page.click("visit", link="")
        page.click("take_down", key=kept.key)
        assert game.players == 1 or page["frame"]["end"]["won"] == kept.end.won
        page.click("go_to", at=0)
        assert (page["frame"]["viewer"], games_of(server, number)) == (kept.seat, [kept])
