import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from math import isnan
from types import SimpleNamespace

import pytest

import cardlab
from cardlab import Match, Merchant
from cardlab.tables import advice
from cardlab.widgets import TableWidget
from tests.widgets.clicks import click, make_move, shown

SHORT = Merchant(customers=2)


def test_the_explorer_lists_every_trade_best_first_and_follows_the_game():
    table = cardlab.table(SHORT, seed=7, explorer=True)
    for _ in range(2):
        rows = table.advice["moves"]
        assert {row["move"] for row in rows} == set(map(str, table.match.state.moves()))
        assert rows[0]["value"] == max(row["value"] for row in rows)
        make_move(table, rows[0]["move"])
    assert table.advice == {}


def test_a_hint_is_for_one_move():
    table = cardlab.table(SHORT, seed=7)
    click(table, "ask", what="hint")
    best = table.advice["moves"][0]
    click(table, "choose", move=best["move"])
    assert table.frame["picked"] == tuple(best["cards"])
    click(table, "act", move=best["move"])
    assert (table.frame["asking"], table.advice) == ("", {})


@pytest.mark.slow
def test_the_hint_is_the_top_option_in_every_answer():
    answers = list(filter(None, advice.explore(Merchant().deal(7).view(0), ["You"])))
    assert {answer["hint"] == answer["moves"][0]["move"] for answer in answers} == {True}


def test_a_review_says_when_the_table_has_left_its_line():
    match = Match(SHORT, seed=7)
    match.play_out("random")
    first = match.moves[0]
    table = cardlab.widgets.review(match)
    click(table, "revisit", at=0)
    assert not table.frame["strayed"]
    match.play(next(move for move in match.state.moves() if move != first))
    assert table.frame["strayed"]
    click(table, "review", seat=0)
    assert not table.frame["strayed"]
    assert len(table.verdicts["decisions"]) == 1


def test_the_coach_stops_at_its_time_limit_and_keeps_what_it_has(monkeypatch):
    class Slow(advice.Analysis):
        def advance(self, seconds):
            super().advance(0)
            clock.monotonic = lambda: 0 if isnan(self.values()[0].value) else 10**6

    monkeypatch.setattr(advice, "time", clock := SimpleNamespace(monotonic=lambda: 0))
    monkeypatch.setattr(advice, "Analysis", Slow)
    table = cardlab.table(Merchant(), seed=7, explorer=True)
    assert "The coach stopped" in table.error
    assert table.advice["progress"] < 1


def test_a_table_without_a_coach_gives_no_advice():
    table = cardlab.table(SHORT, seed=7, coach=False)
    click(table, "ask", what="explorer")
    click(table, "try", move="4D 5C 9S")
    assert (table.advice, table.frame["trial"]) == ({}, False)


def test_trying_a_line_neither_changes_the_deal_nor_shows_its_next_cards():
    table = cardlab.table(Merchant(), seed=7)
    before, truth = shown(table), shown(cardlab.table(table.match.state.play("4D 5C 9S")))
    click(table, "try", move="4D 5C 9S")
    assert shown(table) not in (before, truth)
    assert table.match.line == [Merchant().deal(7)]
    click(table, "come_back")
    assert shown(table) == before


def test_a_review_takes_you_back_even_after_another_line():
    match = Match(SHORT, seed=7)
    match.play_out("random")
    played = match.states
    table = cardlab.widgets.review(match)
    assert len(table.verdicts["decisions"]) == len(played) - 1
    assert "indsight" in table.verdicts["hindsight"]
    click(table, "revisit", at=0)
    match.play(next(move for move in match.state.moves() if match.state.play(move) != played[1]))
    click(table, "revisit", at=1)
    assert (match.line, match.at) == (played, 1)


def test_a_rivals_play_is_not_reviewed_while_their_hand_is_secret():
    table = cardlab.table(cardlab.StrategicTrader(), seed=1)
    click(table, "review", seat=1)
    assert "when the game is over" in table.error


def test_the_coach_calls_rivals_by_their_names_at_the_table():
    state = cardlab.StrategicTrader().position(hands="raid", tables="red / red")
    table = cardlab.table(state, names=["", "Rival"])
    first = next(filter(None, advice.explore(state.view(0), table.frame["names"])))
    told = str([first["odds"], [row["why"] for row in first["moves"]]])
    assert "Rival" in told
    assert "Player 2" not in told


@pytest.mark.slow
def test_the_coach_works_between_clicks_and_stops_when_dismissed():
    async def session():
        table = cardlab.table(Merchant(), seed=7, explorer=True)
        while not table.advice:
            await asyncio.sleep(0.001)
        assert table.advice["progress"] < 1
        click(table, "ask", what="")
        await asyncio.sleep(0.5)
        assert table.advice == {}

    with ThreadPoolExecutor() as elsewhere:  # Playwright may own this thread's event loop
        elsewhere.submit(asyncio.run, session()).result()


@pytest.mark.parametrize(("part", "look"), [("advice", "explorer"), ("thoughts", "beliefs")])
def test_readers_share_an_opening_panel_and_no_other(part, look, tmp_path, monkeypatch):
    monkeypatch.setattr("cardlab.coach.beliefs.DEALS", 20)

    def opened(seed, **more):
        match = cardlab.Match(cardlab.classics.KuhnPoker(), seed)
        how = {"explorer": True} if look == "explorer" else {"panel": look}
        return TableWidget(match, **how, **more)

    def shown(table):
        return json.loads(json.dumps(getattr(table, part)))

    others = [{"seed": 1}, {"seed": 2}, {"seed": 3}, {"seed": 1, "names": ["A", "B"]}]
    alone = [shown(opened(**each)) for each in others]
    monkeypatch.setenv("CARDLAB_SHARED", str(tmp_path))
    for _ in ("first reader", "second"):
        assert [shown(opened(**each)) for each in others] == alone
    files = list(tmp_path.iterdir())
    assert len(files) == len(others)
    for file in files:
        file.write_text('{"from": "the file"}')
    table = opened(1)
    assert shown(table) == {"from": "the file"}
    table.match.play("check")
    table.match.play("bet")
    assert shown(table).keys() == alone[0].keys()
