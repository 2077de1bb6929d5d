"""The designer's loop: edit a card, sweep it, study each, and send on the report or the deck."""

import base64
import html
import re
import shlex

import pytest
from pandas.testing import assert_frame_equal

import cardlab
from cardlab import CardlabError, Deck, StrategicTrader, charts, report, simulate, sweep
from cardlab.charts.decks import card_table
from cardlab.charts.reports import readable, verdict
from cardlab.experiments import each_card, replay
from tests.experiments import toys
from tests.experiments.toys import Rolls

OURS = Deck.stand_in()
SMALL = Deck.read(
    b"name,kind,count,value,colour\nA,certificate,8,1,red\nB,certificate,4,2,blue\n"
    b"Cash,cash,6,1,\nTip,tip,3,2,\nVeto,veto,2,,\nRaid,raid,2,,"
)


def test_an_edit_changes_one_card_by_its_code_name_or_kind():
    assert len(OURS.but("Raid", count=6)) == 98 and OURS.but("raid", 0) == OURS.without("raid")
    assert OURS.but("RPS Trader", 1) == OURS.but("rps", 1) != OURS == OURS.but("red", 4, 1)
    assert [card.value for card in OURS.but("red", 5, 9).alike["red"]] == [9] * 5
    assert len(OURS.but("$1", value=2).alike["2"]) == 11
    assert StrategicTrader(deck=OURS.but("fee", value=5)).notice


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: OURS.but("riad", 1), "Did you mean 'raid'"),
        (lambda: OURS.but("cash", 1), "several cards. Choose 1, 2"),
        (lambda: OURS.but("raid", value=2), "no value"),
        (lambda: OURS.but("raid", -1), "count of raid must be"),
        (lambda: OURS.but("raid", 500), "1 to 500 cards"),
        (lambda: sweep(StrategicTrader(), count=[1]), "which card"),
        (lambda: sweep(StrategicTrader(), card="raid"), "count or as value"),
        (lambda: sweep(StrategicTrader(), card="fee", value=[1, 0]), "value of fee must be"),
        (lambda: each_card(cardlab.Merchant()), "no deck"),
        (lambda: charts.write_sheets(OURS, "x.html", "A5"), "no paper"),
    ],
)
def test_a_wrong_edit_is_explained(call, said):
    with pytest.raises(CardlabError, match=said):
        call()


def test_a_sweep_of_a_card_plays_each_edited_deck():
    game = StrategicTrader(deck=SMALL)
    results = sweep(game, games=10, card="raid", count=[0, 5])
    rows = simulate(game.but(deck=SMALL.but("raid", 5)), games=10)
    assert results.decisions[1] == pytest.approx(rows.decisions.mean())
    assert results.lead[1] == pytest.approx(rows.won[::2].mean() - rows.won[1::2].mean())
    chart = charts.sweep(results, "lead")
    assert chart.layout.xaxis.title.text == "Raid count"
    assert list(chart.data[1].y) == pytest.approx(list(100 * results.lead))  # as its table has it
    assert "points" in chart.layout.title.text and "points" in chart.layout.yaxis.title.text


@pytest.mark.slow
def test_every_draw_of_a_card_is_accounted_for_and_a_removal_is_played():
    game = StrategicTrader(deck=SMALL)
    results = each_card(game, "random", games=12)
    rows, whole = results.set_index("card"), simulate(game, "random", games=12)
    assert list(rows.used + rows.discarded + rows.dead) == pytest.approx([1] * 6)
    ends = [replay(whole, label).line[-1] for label in whole.index[::2]]
    told = sum(event.details[1] for end in ends for event in end.events if event.kind == "draw")
    assert rows.drawn.sum() == pytest.approx(12 + told / 12)
    tips = sum(event.kind == "tip" for end in ends for event in end.events)
    assert rows.used["tip"] * rows.drawn["tip"] == pytest.approx(tips / 12)
    less = simulate(game.but(deck=SMALL.without("tip")), "random", games=12)
    assert rows.decisions_change["tip"] == pytest.approx((less.decisions - whole.decisions).mean())
    more = less.won.astype(int) - whole.won
    assert rows.lead_change["tip"] == pytest.approx(more[::2].mean() - more[1::2].mean())
    assert "pair" in rows.refused["red"]
    assert card_table(results)["Without it: lead"][0] == "unplayable"
    assert "A cause" in charts.cards(results).layout.title.text
    assert "Not a cause" in charts.cards(results, "win_link").layout.title.text
    for gap in ("lead_change", "win_link"):
        layout = charts.cards(results, gap).layout
        assert "points" in layout.xaxis.title.text and "%" not in "".join(layout.yaxis2.ticktext)
        assert float(layout.yaxis2.ticktext[0]) == pytest.approx(100 * results[gap].max(), abs=0.5)


@pytest.mark.slow
def test_among_unlike_bots_no_card_is_said_to_change_the_first_seats_lead():
    results = each_card(StrategicTrader(deck=SMALL), ["simple", "random"], games=2)
    assert results.lead_change.isna().all() and results.win_change.notna().any()


@pytest.mark.parametrize(
    ("edge", "bots", "games", "said"),
    [
        (2, toys.keeps, 36, "has an advantage"),
        (0, toys.keeps, 36, "no clear advantage"),
        (0, [toys.adds, toys.keeps], 36, "different bots"),
        (6, toys.keeps, 5, "Too few games"),
    ],
)
def test_a_report_gives_its_verdict_on_the_first_seat(edge, bots, games, said):
    page = report(Rolls(edge=edge), bots, games)
    assert said in verdict(page)
    title = page.charts()[0].layout.title.text.replace("<br>", " ")
    assert said.replace("has an advantage", "points more often") in title


def test_a_reports_table_gives_a_lead_in_points_as_its_verdict_does():
    page = report(cardlab.SpeedTrader(players=2), games=20, skill_games=10)
    table = readable(page).set_index("Figure")
    value, interval = table.loc["first seat's lead over the others"].iloc[:2]
    assert f"is {value.removesuffix(' points')} ({interval}) points" in verdict(page)
    assert (
        table.Value["expert minus random"]
        == f"{100 * page.value[page.section == 'skill'].iloc[-1]:+.1f} points"
    )


@pytest.mark.slow
def test_a_saved_report_can_be_made_again_from_what_it_says(tmp_path, monkeypatch):
    from typer.testing import CliRunner

    from cardlab.cli.main import app

    monkeypatch.chdir(tmp_path)
    game = StrategicTrader(deck=SMALL, max_rounds=9)
    first = report(game, "random", games=12, seed=5)
    text = first.save("first.html").read_text("utf-8")
    name, data = re.search(r'download="(.+?)" href="data:[\w/-]+;base64,(.+?)"', text).groups()
    (tmp_path / name).write_bytes(base64.b64decode(data))
    command, python = map(
        html.unescape, re.findall("(?s)<pre>(.+?)</pre>", text.split("Make it again")[1])
    )
    assert CliRunner().invoke(app, shlex.split(command)[1:]).exit_code == 0
    assert (tmp_path / "report.html").read_text("utf-8") == text
    exec(python.replace("cardlab.report(", "again = cardlab.report(").split(".save")[0], made := {})
    assert_frame_equal(made["again"], first)
