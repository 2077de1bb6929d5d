import json
import random

import pytest

import cardlab
from cardlab import CardlabError, Match, Merchant, SpeedTrader, StrategicTrader, WealthTrader
from cardlab.storage.records import ListedGame
from cardlab.storage.store import open_store
from cardlab.widgets import play_page
from tests.widgets.clicks import click, make_move, shown, zone


@pytest.fixture
def table():
    return cardlab.table(Merchant(), seed=7)


def let_bots_move(table):
    while table.frame["botsMove"]:
        click(table, "step")
        assert not table.error


def test_picks_show_the_running_total(table):
    for card in ("4D", "5C"):
        click(table, "pick", card=card)
    assert table.frame["total"]["have"] == "$4"
    click(table, "pick", card="4D")
    assert table.frame["picked"] == ("5C",)


def test_clicks_and_cells_move_the_same_match(table):
    make_move(table, "4D 5C 9S")
    assert table.match.at == 1
    table.match.play("4S 5S 10C")
    assert len(zone(table, "served")["faces"]) == 2


def test_another_match_can_be_put_on_the_table(table):
    old, table.match = table.match, Match(StrategicTrader(), seed=1)
    old.play("4D 5C 9S")
    assert table.frame["kinds"] == ["person", "simple"]
    assert table.frame["at"] == 0


def test_a_wrong_trade_is_refused_in_words_at_no_cost(table):
    for card in ("3D", "4D", "5C"):
        click(table, "pick", card=card)
    click(table, "act", move="3D 4D 5C")
    assert table.error == "5♣ is worth $0 here, so this makes 3 + 4 + 0 = $7. The Jack wants $13."
    assert (table.match.at, len(table.frame["picked"])) == (0, 3)


def test_a_stale_click_does_nothing():
    table = cardlab.table(cardlab.DeckBuilder(), seed=7)
    press = {"type": "act", "move": "end", "version": table.frame["version"]}
    table.receive(press)
    table.receive(press)
    assert table.match.at == 1


def test_a_move_that_no_button_offers_does_nothing(table):
    click(table, "act", move="4D 5C 9S")
    assert table.match.at == 0


def test_the_browser_cannot_set_traits(table):
    table.set_state({"error": "boo", "frame": {}})
    assert table.error == ""
    assert table.frame


@pytest.mark.parametrize("kind", cardlab.GAMES.values())
def test_nothing_sent_to_the_page_depends_on_hidden_cards(kind):
    view = kind().deal(7).view(0)
    sent = []
    for world in (view.sample(random.Random(1)), view.sample(random.Random(2))):
        state = cardlab.table(world).get_state()
        # Races are tried out ahead with the deal's own reaction times; their cards are all face up.
        state["frame"] = state["frame"] | {"version": 0, "deal": 0, "race": None}
        sent.append([json.dumps(state[part]) for part in ("frame", "art", "about")])
    assert sent[0] == sent[1]


def test_dealing_by_number_again_and_afresh(table):
    click(table, "deal", seed=" #1,234 ")
    match = table.match
    assert match.seed == 1234
    match.play_bot()
    click(table, "again")
    assert table.match is match
    assert match.line == [Merchant().deal(1234)]
    click(table, "deal", seed="twelve")
    assert "'twelve'" in table.error
    assert table.match is match


def test_a_lessons_table_starts_again_from_its_own_opening():
    opening = Merchant().deal(7).play("4D 5C 9S")
    table = cardlab.table(opening, compact=True)
    make_move(table, "4S 5S 10C")
    click(table, "again")
    assert table.match.state == opening


def test_a_graded_deal_can_be_won(table):
    click(table, "deal", grade="easy")
    assert Merchant().solve(table.match.state).winnable


def test_a_bad_file_leaves_the_game_at_the_table(table):
    make_move(table, "4D 5C 9S")
    click(table, "open", upload=table.match.to_json().encode()[:60])
    assert "cut short" in table.error
    assert table.match.at == 1


def test_an_uploaded_deck_is_used_kept_and_can_be_given_up():
    table = cardlab.table(StrategicTrader(), seed=1)
    deck = table.match.game.deck.without("veto")
    seating = {"seats": ["person", "random"], "names": ["", ""]}
    click(table, "deal", options={"deck": "upload"}, upload=deck.to_csv(), **seating)
    click(table, "deal", options={"target": 4}, **seating)
    assert table.match.game == StrategicTrader(deck=deck, target=4)
    click(table, "deal", options={"deck": "default"}, **seating)
    assert table.match.game == StrategicTrader(target=4)


def test_undo_against_bots_goes_back_to_your_own_decision():
    table = cardlab.table(StrategicTrader(players=4), seed=2)
    make_move(table, "end")
    let_bots_move(table)
    assert table.match.at > 3
    click(table, "undo")
    assert table.match.at == 0


def test_a_failing_bot_is_named_on_the_page():
    def clumsy(view, rng):
        return 1 / 0

    table = cardlab.table(StrategicTrader(), seed=2, seats=[clumsy, "person"])
    click(table, "step")
    assert table.error == "Bot 1 (clumsy) could not move. ZeroDivisionError: division by zero"


def test_a_shared_screen_shows_a_hand_only_after_the_hand_over():
    table = cardlab.table(StrategicTrader(), seed=2, seats=["person", "person"], explorer=False)
    hands = [{card.face.id for card in table.match.state.view(seat).hand} for seat in (0, 1)]
    for seat in (0, 1):
        assert table.frame["handOver"]
        assert not shown(table) & (hands[0] | hands[1])
        assert set(table.art) == {"back"}
        click(table, "act", move="end")
        assert table.match.at == seat
        click(table, "hand_over")
        assert shown(table) & (hands[0] | hands[1]) == hands[seat]
        make_move(table, "end")


def test_a_persons_time_is_charged_and_the_deadline_enforced(wait):
    table = cardlab.table(WealthTrader(), seed=2, seats=["person", "person"])
    click(table, "attend", on=True)
    wait(60)  # at the hand-over, where nobody is thinking
    click(table, "hand_over")
    wait(7.5)
    make_move(table, "end")
    click(table, "hand_over")
    click(table, "time_out")
    assert table.match.state.view(0).clock == 37.5
    assert [step.seat for step in table.match.steps] == [0, 1]


def test_a_race_is_played_whole():
    table = cardlab.table(SpeedTrader(players=3), seed=1, seats=["simple", "person", "person"])
    while not table.frame["race"]["decisive"]:
        click(table, "race", claims={})
    seat, before = table.frame["race"]["decisive"][0], table.match.at
    click(table, "race", claims={str(seat): "soon"})
    assert (table.match.at, bool(table.error)) == (before, True)
    click(table, "race", claims={str(seat): 0.05})
    assert [claim.seat for claim in table.match.state.view(0).claims if claim.won][-1] == seat


@pytest.mark.parametrize(("window", "after"), [(None, 3), (3, 6)])
def test_a_race_is_undone_whole_unless_it_was_timed(window, after):
    seats = ["simple", "person", "person"]
    table = cardlab.table(SpeedTrader(players=3, window=window), seed=1, seats=seats)
    for kind in ("race", "race", "undo"):
        click(table, kind, claims={})
    assert table.match.at == after


def test_a_link_names_the_game_the_deal_and_the_options():
    page = play_page()
    click(page, "visit", link="?game=speed-trader&seed=9&players=3&window=null&utm_source=x")
    assert (page.match.game, page.match.seed) == (SpeedTrader(players=3, window=None), 9)
    assert page.about["link"] == "?game=speed-trader&seed=9&players=3&window=null"
    click(page, "visit", link="?game=poker")
    assert "no game called 'poker'" in page.error


def test_a_table_is_kept_only_once_its_page_asks(table):
    make_move(table, "4D 5C 9S")
    assert open_store().count(ListedGame) == 0
    click(table, "resume", place="here")
    other = cardlab.table(Merchant())
    click(other, "resume", place="here")
    assert other.match.states == table.match.states


@pytest.mark.parametrize(
    ("how", "told"),
    [
        ({"seats": ["person"]}, "list for 2 seats"),
        ({"seats": ["person", "exprt"]}, "Did you mean 'expert'"),
        ({"names": ["Host", "Host "]}, "Two seats are called 'Host'"),
        ({"names": ["x" * 25, ""]}, "24 characters"),
    ],
)
def test_bad_seating_is_named(how, told):
    with pytest.raises(CardlabError, match=told):
        cardlab.table(StrategicTrader(), **how)
