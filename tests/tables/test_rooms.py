"""Friends' rooms."""

import json
import random
import re

import pytest
from msgspec.structs import replace

from cardlab import Deck, Merchant, PartnerTrader, SpeedTrader, StrategicTrader, WealthTrader
from cardlab.classics import KuhnPoker
from cardlab.storage.records import Invitation, SavedRoom
from cardlab.tables import messages, permissions
from cardlab.tables.rooms import codes
from cardlab.tables.saved_games import SavedGames
from tests.tables.pages import FIELDS, TYPES, secrets_in


@pytest.mark.slow
@pytest.mark.parametrize(
    "game",
    [
        StrategicTrader(players=3, deck=Deck.stand_in().without("tip")),
        WealthTrader(minutes=0.7),
        PartnerTrader(),
        SpeedTrader(players=3),
    ],
    ids=lambda game: game.name,
)
def test_no_device_is_sent_a_hidden_card_in_a_whole_game(server, game):
    pages = server.gather(game)
    seats = dict(zip([0, 1, None], [*pages, server.open("late")], strict=True))
    for seat, page in seats.items():
        show = page.show

        def checked(seat=seat, show=show, **parts):
            if not server.state.outcome:
                assert secrets_in(json.dumps(parts), server.state, seat) == []
            show(**parts)

        page.show = checked
        assert secrets_in(" ".join(page.sent), server.state, seat) == []
    server.play(pages)
    assert all(page["frame"]["end"] and not page.get("error") for page in seats.values())
    assert {page["about"]["seed"] for page in seats.values()} == {"987654321000"}


def test_the_search_for_secrets_finds_a_rivals_hand(server):
    _, guest = server.gather(StrategicTrader())
    assert len(secrets_in(guest.sent[-1], server.state, 0)) >= 6


def test_frames_are_the_same_whatever_the_hidden_cards(server):
    pages = server.gather(StrategicTrader())
    room = server.room.record.matches[0]
    before = pages[1]["frame"] | {"version": 0}
    room.match._line[0] = room.match.state.view(1).sample(random.Random(1))
    pages[1].client.refresh()
    assert pages[1]["frame"] | {"version": 0} == before


def test_nobody_moves_for_another_or_takes_a_move_back(server):
    host, guest = server.gather(StrategicTrader())
    late = server.open("late")
    for page in (guest, late):
        for kind in ("hand_over", "act", "step", "time_out", "ask", "try", "deal", "again"):
            page.click(kind, move="end", what="explorer")
        assert "Only the host" in page.click("pause", on=True)
        assert "when it is over" in page.click("save")
        assert not page.get("advice")
    assert len(server.state.steps) == 0
    host.click("act", move="end")
    for kind in ("undo", "go_to", "revisit"):
        host.click(kind, at=0)
    assert len(server.state.steps) == 1
    assert "is taken" in late.click("join", name=" friend  1")
    assert late.click("join", name="Late") == ""
    assert late["frame"]["viewer"] is None


def test_the_host_turns_the_coach_on_for_all(server, monkeypatch):
    monkeypatch.setattr("cardlab.tables.advice.explore", lambda *_, **__: iter([{"moves": []}]))
    host, guest = server.gather(StrategicTrader())
    assert "Only the host" in guest.click("coach", on=True)
    host.click("coach", on=True)
    host.click("act", move="end")
    guest.click("ask", what="hint")
    assert guest["advice"] == {"moves": []}


def test_seats_grow_to_fit_and_stop_at_eight(server):
    host, *_ = server.gather(PartnerTrader(), 5, start=False)
    assert len(host["lobby"]["teams"]) == 6
    errors = [server.open(n, f"Friend {n}")["error"] for n in range(5, 9)]
    assert errors == ["", "", "", "A room seats 8 at most. You can stay and watch."]
    host.click("remove", name="Friend 1")
    host.click("sit", name="Friend 2", seat=0)
    host.click("start")
    assert host["frame"]["names"][:3] == ["Friend 2", "Bot 2", "Friend 4"]
    assert host["frame"]["kinds"] == ["person", "simple", *["person"] * 6]


@pytest.mark.parametrize("name", ["", " \u200b", "You", "bot 3", "x" * 25, None, 7])
def test_a_name_that_would_confuse_is_refused(server, name):
    (host,) = server.gather(StrategicTrader(), 1, start=False)
    assert server.open("other").click("join", name=name)
    assert len(host["lobby"]["people"]) == 1


def test_a_bot_stands_in_only_until_its_person_is_back(server):
    host, guest = server.gather(StrategicTrader())
    assert "away or idle" in host.click("seat_bot", name="Friend 1")
    host.click("act", move="end")
    guest.receiver.close()
    server.pass_time(60)
    assert len(server.state.steps) == 1
    host.click("seat_bot", name="Friend 1")
    server.pass_time(0.5)
    assert len(server.state.steps) == 2
    back = server.open(1)
    assert (back["frame"]["viewer"], back["frame"]["kinds"]) == (1, ["person", "person"])


def test_the_server_keeps_the_clock_through_a_drop_a_pause_and_a_kill(server):
    host, guest = server.gather(WealthTrader())
    host.receiver.close()
    server.pass_time(12)
    guest.click("take_over")
    guest.click("pause", on=True)
    server.pass_time(500)
    guest.click("pause", on=False)
    server.pass_time(19)
    assert [step.seconds for step in server.state.steps] == [30]
    server.pass_time(6.5)
    server = server.restarted()
    server.pass_time(500)
    assert server.open(1)["frame"]["spent"] == pytest.approx(7.5, abs=1)


def test_a_race_goes_to_the_fastest_hand_and_not_the_fastest_network(server):
    pages = server.gather(SpeedTrader())
    while not any(page["frame"]["race"]["decisive"] for page in pages):
        server.pass_time(10)  # nobody answers, and the flip closes by itself
    seat = next(seat for seat, page in enumerate(pages) if page["frame"]["race"]["decisive"])
    pages[seat].click("race", claims={"0": 0.01, "1": 0.01} | {str(seat): 0.4})
    pages[seat].click("race", claims={str(seat): 0.1})
    assert pages[1 - seat]["frame"]["race"]["closes"] == pytest.approx(0.4)
    server.pass_time(2)
    pages[1 - seat].click("race", claims={})
    server.pass_time(0.01)
    assert [(x.seat, x.seconds) for x in server.state.view(0).claims] == [(seat, 0.4)]


def test_friends_race_on_one_solitaire_deal(server):
    pages = server.gather(Merchant(customers=2))
    late = server.open("late")
    assert pages[0]["frame"]["zones"] == pages[1]["frame"]["zones"]
    for page in reversed(pages):
        assert not re.search(r"9876543", " ".join(pages[0].sent + pages[1].sent + late.sent))
        while page["frame"]["deciding"]:
            view = page.client.view
            page.move(view.moves()[0], view)
    assert [person["rank"] for person in late["lobby"]["people"]] == [2, 1]
    assert late["frame"] == {}


def test_after_the_game_each_has_a_copy_a_review_and_a_rematch(server, monkeypatch):
    monkeypatch.setattr("cardlab.tables.advice.review", lambda *_, **__: iter(()))
    host, guest = pages = server.gather(StrategicTrader())
    server.play(pages)
    guest.click("review", seat=1)
    guest.click("revisit", at=2)
    assert (guest["frame"]["at"], guest["frame"]["viewer"]) == (2, 1)
    assert host["frame"]["end"]
    for _ in range(2):
        host.click("rematch")
    assert (guest["frame"]["at"], guest["frame"]["viewer"], guest["verdicts"]) == (0, 0, {})
    assert server.state.start.seed == 987_654_321_001
    for seat in (0, 1):
        (kept,) = SavedGames(server.store, f"id-of-{seat}").games()
        assert (kept.seat, bool(kept.end)) == (seat, True)


def test_trying_again_from_a_review_is_a_private_trial_and_the_rematch_is_still_there(
    server, monkeypatch
):
    monkeypatch.setattr("cardlab.tables.advice.review", lambda *_, **__: iter(()))
    host, guest = pages = server.gather(StrategicTrader())
    server.play(pages)
    finished = server.state
    host.click("review", seat=0)
    host.click("revisit", at=0)
    assert host.click("act", move="end") == host.click("step") == ""
    assert (host["frame"]["trial"], host["frame"]["at"], guest["frame"]["trial"]) == (
        True,
        2,
        False,
    )
    assert server.state is finished and guest["frame"]["end"]
    assert host.click("rematch") == "" and not server.state.outcome


def test_a_tables_message_is_refused_before_the_deal(server):
    host, _ = server.gather(StrategicTrader(), start=False)
    assert host.click("deal") == "That is not offered here."


def test_every_message_is_in_the_list_of_permissions():
    assert {*permissions.AT_A_TABLE, *permissions.IN_A_ROOM} == set(messages.KINDS)


@pytest.mark.parametrize("paused", [False, True])
def test_no_message_from_an_onlooker_changes_a_game(server, paused):
    host, _ = server.gather(WealthTrader())
    host.click("pause", on=paused)
    onlooker, before = server.open("late"), server.room.record.saved()
    for kind in TYPES:
        assert "could not be read" not in onlooker.click(kind, **FIELDS | {"on": not paused})
    assert server.room.record.saved() == before


def test_a_message_that_is_not_listed_is_refused(server, monkeypatch):
    host, _ = server.gather(StrategicTrader())
    monkeypatch.delitem(permissions.AT_A_TABLE, messages.Act)
    assert (host.click("act", move="end"), len(server.state.steps)) == (
        "That is not offered here.",
        0,
    )


def test_a_move_that_cannot_be_kept_reaches_nobody(server, full_disk):
    host, guest = server.gather(StrategicTrader())
    with full_disk():
        assert "was not kept" in host.click("act", move="end")
        assert "was not kept" in server.open("late").click("join", name="Late")
    assert not [text for text in host.sent + guest.sent if '"at": 1' in text]
    assert len(host["lobby"]["people"]) == 2


def test_an_idle_room_goes_and_leaves_its_game_with_its_players(server, monkeypatch):
    pages = server.gather(StrategicTrader())
    pages[0].click("act", move="end")
    monkeypatch.setattr(codes, "IDLE_DAYS", -1)
    server.codes.tidy()
    assert server.codes.find(server.code, "anyone")  # somebody still has it open
    for page in pages:
        page.receiver.close()
    server.codes.tidy()
    assert server.codes.find(server.code, "id-of-0") is None
    assert [one.moves for one in SavedGames(server.store, "id-of-1").games()] == [1]


def test_a_room_whose_game_is_not_loaded_stops_no_other_and_is_kept(server, monkeypatch):
    server.codes.create("id-of-0", Merchant())
    (saved,) = server.store.all(SavedRoom).values()
    gone = replace(saved, code="GONE", game="no-longer-loaded")
    server.store.put("GONE", gone, "id-of-0")
    assert server.codes.create("id-of-0", Merchant()) == saved.code
    server.store.put("GONE", gone, "id-of-0")  # so that it is met first
    monkeypatch.setattr(codes, "IDLE_DAYS", -1)
    server.codes.tidy()
    assert server.store.all(SavedRoom) == {"GONE": gone}


@pytest.mark.parametrize("is_open", [True, False])
@pytest.mark.parametrize("start", [True, False])
def test_a_host_who_deletes_their_work_leaves_no_trace_and_a_room_that_goes_on(
    server, is_open, start
):
    host, guest = server.gather(StrategicTrader(), start=start)
    host.receiver.close()
    server = server if is_open else server.restarted()
    server.codes.remove_user("id-of-0")
    server.store.delete_owned("id-of-0", [Invitation])
    guest = guest if is_open else server.open(1)
    assert guest["lobby"]["hosting"] and guest.click("start") == ""
    server.play([guest])
    assert guest.click("rematch") == ""
    assert {*guest["frame"]["names"]} - {"Bot 1", "Bot 2"} == {"Friend 1"}
    assert not re.search(b"Friend 0|id-of-0", server.store.path.read_bytes())


def test_codes_are_read_as_typed_and_cannot_be_guessed_quickly(server, monkeypatch):
    monkeypatch.setattr(codes, "monotonic", lambda: server.wait.now)
    server.gather(StrategicTrader())
    typed = f" {server.code[:4]}-{server.code[4:]} ".lower()
    assert server.codes.find(typed, "stranger") == server.code
    tried = 0
    with pytest.raises(codes.TooManyGuesses):
        for tried in range(1000):
            server.codes.find(f"WRONG{tried}", f"stranger {tried}")
    assert tried <= 101
    with pytest.raises(codes.TooManyGuesses):
        server.codes.find(server.code, "stranger")
    assert server.codes.find(server.code, "id-of-1")
    server.wait(1)
    assert server.codes.find(server.code, "stranger")


def test_asking_twice_gives_one_room_and_too_many_are_refused(server, monkeypatch):
    monkeypatch.setattr(codes, "MAX_HOSTED", 1)
    assert server.codes.create("id-of-0", Merchant()) == server.codes.create("id-of-0", Merchant())
    server.gather(StrategicTrader())
    with pytest.raises(codes.CardlabError, match="can host 1 rooms"):
        server.codes.create("id-of-0", Merchant())


@pytest.mark.parametrize(
    "odd",
    [None, True, -1, 10**400, float("nan"), "\ud800", [[]], {"0": {}}],
    ids=lambda odd: ascii(odd)[:9],
)
@pytest.mark.parametrize("start", [False, True])
def test_no_odd_message_harms_a_room(server, odd, start):
    pages = server.gather(SpeedTrader(), start=start)
    names = ["name", "on", "options", "bot", "grade", "option", "claims", "move", "card", "at"]
    for kind in TYPES:
        pages[0].click(kind, **dict.fromkeys([*names, "seat", "sent", "ticket"], odd))
    pages[0].click("pause", on=False)
    pages[0].click("start")
    server.pass_time(10)
    assert server.restarted().open(1)["frame"]["at"] == 2


def test_a_review_stays_open_when_the_last_of_a_race_finishes(server):
    first, last = server.gather(Merchant(customers=1))
    for page in (first, last):
        assert first["about"]["seed"] == ""
        page.move(page.client.view.moves()[0], page.client.view)
        if page is first:
            first.click("review", seat=0)
    assert first["verdicts"]["decisions"]
    assert first["about"]["seed"] == str(server.state.start.seed)


def test_a_game_with_a_hint_is_handed_out_as_one(server):
    (page,) = server.gather(Merchant(customers=1), people=1)
    page.click("coach", on=True)
    page.click("ask", what="hint")
    server.play([page])
    assert SavedGames(server.store, "id-of-0").games()[0].helped


def test_a_game_for_two_tells_a_third_so_and_lets_them_watch(server):
    host, _ = server.gather(KuhnPoker(), start=False)
    third = server.open(2, "Third")
    assert third["error"] == "Kuhn Poker seats 2 at most. You can stay and watch."
    host.click("start")
    assert (third["error"], third["frame"]["viewer"]) == ("", None)
