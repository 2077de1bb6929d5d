import asyncio
import io
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from ipywidgets.widgets import widget

import cardlab
from cardlab import Deck, DeckBuilder, Merchant, SpeedTrader, StrategicTrader
from cardlab.charts.reports import report_page
from cardlab.experiments import rate_interval
from cardlab.experiments.results import csv_bytes
from cardlab.widgets import dashboard
from cardlab.widgets.dashboards import findings, page
from cardlab.widgets.dashboards.experiment import MAX_GAMES, Experiment
from cardlab.widgets.dashboards.run import Run
from cardlab.widgets.dashboards.scenario import Scenario, questions

charts_of = findings.charts_of


@pytest.fixture(autouse=True)
def no_charts(monkeypatch):
    """Figures are slow to build, and have tests of their own below."""
    monkeypatch.setattr(findings, "charts_of", lambda rows, scenarios: ())


def send(widget, kind, upload=None, **message):
    widget.receive({"type": kind, **message}, [upload] * bool(upload))


def upload(board, data, side=0, **how):
    send(board.setup, "upload", data, side=side, option="deck", name="mine.csv", **how)


def run(board, games=20, **more):
    send(board.setup, "run", games=games, **more)
    assert (board.setup.error, board.report.error) == ("", "")
    json.dumps([board.report.shown, board.listing.shown], allow_nan=False)
    return board.report.shown["found"]


def compared(game, **options):
    board = dashboard(game)
    send(board.setup, "compare", on=True)
    send(board.setup, "options", side=1, options=options)
    return board


def sent_file(widget, kind, **message):
    sent = []
    widget.send = lambda content, buffers: sent.extend(buffers)
    send(widget, kind, **message)
    return sent[0]


def csv_of(board):
    return pd.read_csv(io.BytesIO(sent_file(board.listing, "download")))


def live(board, meanwhile):
    """Start a run too long to finish, and call `meanwhile` between its slices until it ends."""

    async def session():
        send(board.setup, "run", games=MAX_GAMES)
        while board.setup.running:
            meanwhile()
            await asyncio.sleep(0.001)

    with ThreadPoolExecutor(1) as pool:  # a browser test may have left a loop on this thread
        pool.submit(asyncio.run, session()).result()
    return board.report.shown


@pytest.fixture(scope="module")
def small():
    return Merchant(customers=3, shop_size=7)


@pytest.mark.slow
def test_it_opens_without_pandas_or_plotly():
    code = (
        "import sys; from cardlab.widgets import dashboard; dashboard();"
        "print(sorted({'pandas', 'plotly', 'scipy'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_a_run_shows_and_downloads_what_simulate_gives(small):
    board = dashboard(small)
    side = run(board, 60, batch=3)["sides"]["A"]
    rows = cardlab.simulate(small, "simple", games=60, seed=3)
    rate = rate_interval(rows.won)
    assert side["figures"][0]["value"] == f"{rate.value:.0%}"
    assert side["figures"][0]["interval"] == f"{rate.low:.0%} to {rate.high:.0%}"
    assert side["path"][-1] == pytest.approx([60, *rate[:3]], abs=1e-5)
    assert dict(side["endings"]) == rows.reason.value_counts().to_dict()
    assert csv_of(board).drop(columns="setting").values.tolist() == rows.values.tolist()


@pytest.mark.slow
@pytest.mark.parametrize("name", cardlab.GAMES)
def test_every_game_is_compared_drawn_and_replayed(name):
    board = dashboard()
    send(board.setup, "game", name=name)
    game = cardlab.GAMES[name]()
    assert {
        c["name"] for part in ("controls", "files") for c in board.setup.shown["settings"][0][part]
    } == set(game.options)
    found = run(board, 2, question=board.setup.shown["questions"][1])
    assert "win rate" in found["sides"]["B"]["figures"][0]["name"].lower()
    assert (game.notice in board.report.shown["notices"]) == bool(game.notice)
    for settings in (board.setup.experiment.scenarios, board.setup.experiment.scenarios[:1]):
        trial = Run(Experiment(settings, games=2))
        while trial.finished < 2:
            trial.advance(1)
        titles = [chart.layout.title.text for chart in charts_of(trial.results(), trial.scenarios)]
        assert sum("2 games" in title for title in titles) == len(titles) >= 1
    row = board.listing.shown["rows"][-1]
    send(board.listing, "watch", id=row["id"])
    match = board.replay.children[0].match
    assert (match.at, match.seed, match.game) == (
        0,
        row["seed"],
        board.setup.experiment.scenarios[1].game,
    )
    assert (len(match.line) - 1, match.line[-1].outcome.reason) == (row["decisions"], row["reason"])


def test_a_difference_is_the_paired_one_that_compare_gives(small):
    wins = run(compared(small, shop_size=9), 150)["differences"][0]
    line = cardlab.compare(small.but(shop_size=9), small, bot="simple", games=150).iloc[0]
    assert wins["gap"] == pytest.approx([100 * line[end] for end in ("difference", "low", "high")])
    assert wins["verdict"] == "B wins more often"
    back = run(compared(small.but(shop_size=9), shop_size=7), 150)["differences"][0]
    assert back["verdict"] == "B wins less often"


def test_a_close_call_says_how_many_games_would_settle_it(small):
    wins = run(compared(small, customers=4), 20)["differences"][0]
    line = cardlab.compare(small.but(customers=4), small, bot="simple", games=20).iloc[0]
    assert (wins["verdict"], wins["settled"]) == ("Too close to call", False)
    assert f"about {float(f'{line.games_to_settle:.2g}'):,.0f} games" in wins["advice"]


@pytest.mark.parametrize(
    ("options", "games", "verdict"),
    [
        ({}, 12, "The same on every deal"),
        ({"customers": 1}, 1, "Too few games to say"),
        ({"customers": 1}, 3, "Too few games to say"),
    ],
)
def test_no_verdict_is_made_of_nothing(small, options, games, verdict):
    found = run(compared(small, **options), games)
    assert {(one["verdict"], one["settled"]) for one in found["differences"]} == {(verdict, False)}


def test_turns_are_of_wins_only_and_capped_games_are_counted_apart():
    game = DeckBuilder()
    cap = int(cardlab.simulate(game, "simple", games=12).score.median())
    rows = cardlab.simulate(game.but(max_turns=cap), "simple", games=12)
    board = dashboard(game.but(max_turns=cap))
    side = run(board, 12)["sides"]["A"]
    rate, turns = side["figures"]
    assert (rate["name"], turns["name"]) == ("Win rate", "Turns in a win")
    assert float(turns["value"]) == pytest.approx(rows.score[rows.won].mean(), abs=0.051)
    assert turns["left_out"] == f"Leaves out {(~rows.won).sum()} lost"
    assert dict(side["endings"])["capped"] == (~rows.won).sum() > 0
    assert all((row["score"] == "–") != row["won"] for row in board.listing.shown["rows"])


def test_a_setting_that_never_wins_has_no_mean_turns():
    board = compared(DeckBuilder(max_turns=2), max_turns=3)
    found = run(board, 12)
    assert found["followed"] == "Win rate"
    assert found["sides"]["B"]["figures"][1]["value"] == "–"
    assert found["differences"][1]["told"] == "No deal to compare"
    assert dict(board.listing.shown["picks"]["A"])["A win"] is None


def test_seats_keep_their_bots_when_the_table_grows():
    board = dashboard(SpeedTrader())
    send(board.setup, "bot", side=0, bot="random")
    send(board.setup, "bot", side=0, seat=0, bot="expert")
    send(board.setup, "options", side=0, options={"players": 3})
    assert run(board, 2)["sides"]["A"]["even"] == "An even share is 33%"
    assert board.report.shown["described"]["A"] == ["Player 1 expert, against random", "Players: 3"]
    assert csv_of(board).bot.tolist() == ["expert", "random", "random"] * 2


def test_a_question_changes_one_thing_in_the_setting_that_is_there():
    mine = Scenario.of(Merchant(shop_size=39), ["expert"])
    assert questions(mine)["Cards in the shop: 38?"] == [
        mine,
        Scenario.of(Merchant(shop_size=38), ["expert"]),
    ]


def test_a_downloaded_deck_can_be_edited_and_played():
    board = compared(StrategicTrader())
    assert Deck.read(sent_file(board.setup, "save", side=1, option="deck")) == Deck.stand_in()
    deck = Deck.stand_in().without("veto")
    upload(board, deck.to_csv(), side=1)
    run(board, 2)
    assert [setting.game.deck for setting in board.setup.experiment.scenarios] == [
        Deck.stand_in(),
        deck,
    ]
    described = board.report.shown["described"]
    assert described["A"][1:] == ["Deck: ours"] and described["B"][1].startswith("Deck: mine.csv")


@pytest.mark.parametrize(
    ("options", "file", "cause"),
    [
        ({"players": 9}, None, "“Players” must be a whole number from 2 to 8"),
        ({"players": None}, None, "“Players” must be a whole number from 2 to 8."),
        ({}, b"name,count\nx,1\n", "kind"),
    ],
)
def test_a_refused_setting_is_named_and_never_run_as_the_old_one(options, file, cause):
    board = dashboard(StrategicTrader())
    send(board.setup, "options", side=0, options=options)
    if file:
        upload(board, file)
    assert cause in board.setup.shown["settings"][0]["refusal"]
    for more in ({}, {"question": "Does skill matter?"}):
        send(board.setup, "run", games=1, **more)
        assert "Nothing was run" in board.setup.error
    assert board.report.shown == {}
    send(board.setup, "options", side=0, options={"players": 3})
    send(board.setup, "choose", side=0, option="deck", key="")
    assert run(board, 1)


@pytest.mark.parametrize("games", [0, MAX_GAMES + 1, 10**30, 2.5, "9", None, True, float("inf")])
def test_a_run_past_the_limit_is_refused(games):
    board = dashboard()
    send(board.setup, "run", games=games)
    assert board.setup.error.startswith("Games must be a whole number from 1 to 100")
    assert board.report.shown == {}


@pytest.mark.parametrize(
    ("part", "kind", "message"),
    [
        ("setup", "game", {"name": "chess"}),
        ("setup", "bot", {"side": 0, "bot": "person"}),
        ("setup", "bot", {"side": -1, "bot": "simple"}),
        ("setup", "options", {"side": 1, "options": {}}),
        ("setup", "save", {"side": 0, "option": "customers"}),
        ("setup", "run", {"question": "Why?"}),
        ("setup", "run", {"batch": -1}),
        ("setup", "upload", {"side": 0, "option": "customers", "name": "a"}),
        ("setup", "edit", {"side": 0, "card": "raid", "column": "count", "cell": 1}),
        ("setup", "print", {"side": 0, "paper": "A4"}),
        ("setup", "method", {"name": "cards"}),
        ("setup", "open", {"key": "gone"}),
        ("listing", "watch", {"id": 2}),
        ("listing", "list", {"column": "payoff", "descending": True, "page": 0}),
        ("listing", "list", {"column": "score"}),
    ],
)
def test_a_wrong_message_is_refused_and_the_results_stay(small, part, kind, message):
    board = dashboard(small)
    run(board, 2)
    before = board.setup.shown, board.report.shown, board.listing.shown
    send(getattr(board, part), kind, **message)
    assert (error := getattr(board, part).error)
    assert "Something went wrong" not in error
    assert (board.setup.shown, board.report.shown, board.listing.shown) == before


def test_stop_keeps_the_deals_that_both_settings_finished(small):
    board, refusals = compared(small, shop_size=9), []

    def stop_soon():
        if board.report.shown["finished"] and not refusals:
            send(board.setup, "run", games=1)
            refusals.append(board.setup.error)
            send(board.setup, "stop")

    shown = live(board, stop_soon)
    assert refusals[0].startswith("One run at a time")
    assert (shown["status"], shown["games"]) == ("Stopped.", MAX_GAMES)
    deals = csv_of(board).groupby("setting").seed.agg(list)
    assert deals["A"] == deals["B"]
    assert len(deals["A"]) == shown["finished"] < MAX_GAMES
    assert run(board, 2)


def test_a_run_ends_at_the_time_limit_though_it_is_watched(small, monkeypatch):
    monkeypatch.setattr(page, "MAX_SECONDS", 0.1)
    board = dashboard(small)
    shown = live(board, lambda: send(board.report, "seen"))
    assert shown["status"].startswith("Stopped at the limit")


def test_a_run_goes_on_only_while_a_page_answers(small, monkeypatch):
    for name, value in {"MAX_UNSEEN": 3, "SLICE": 0.001, "FRAME": 0, "PLAY_FIRST": 0}.items():
        monkeypatch.setattr(page, name, value)
    board = dashboard(small)
    shown = live(board, lambda: board.report.shown["update"] > 6 or send(board.report, "seen"))
    assert "the page was closed" in shown["status"]
    assert 9 <= shown["update"] <= 12


def test_a_failing_bot_is_named_and_the_games_before_it_are_kept():
    def shaky(view, rng):
        return 1 / 0 if rng.random() < 0.005 else view.moves()[0]

    class Shaky(SpeedTrader):
        bots = property(lambda game: {**SpeedTrader().bots, "=1+1": shaky})

    board = dashboard(Shaky())
    send(board.setup, "bot", side=0, bot="=1+1")
    send(board.setup, "run", games=1000)
    assert "ZeroDivisionError" in board.report.error
    assert not board.setup.running
    rows = csv_of(board)
    assert len(rows) == 2 * board.report.shown["finished"] > 0
    assert set(rows.bot) == {"'=1+1"}, "A spreadsheet would run the name as a formula."


def test_the_list_sorts_and_pages_through_every_game(small):
    board = dashboard(small)
    run(board, 20)
    rows = []
    for number in range(board.listing.shown["pages"]):
        send(board.listing, "list", column="decisions", descending=True, page=number)
        rows += board.listing.shown["rows"]
    assert sorted(row["number"] for row in rows) == list(range(1, 21))
    moves = [row["decisions"] for row in rows]
    assert moves == sorted(csv_of(board).decisions, reverse=True)
    by_id, picks = {row["id"]: row for row in rows}, dict(board.listing.shown["picks"]["A"])
    assert [by_id[picks[end]]["decisions"] for end in ("Longest", "Shortest")] == [3, moves[-1]]
    assert [by_id[picks[end]]["won"] for end in ("A win", "A loss")] == [True, False]
    send(board.listing, "list", column="won", descending=False, page=10**9)
    assert board.listing.shown["page"] == 2


def test_a_replay_is_of_the_run_whatever_has_changed_since(small):
    board = dashboard(small)
    run(board, 3)
    send(board.setup, "game", name="deckbuilder")
    send(board.listing, "watch", id=1)
    (table,) = board.replay.children
    kept = cardlab.Match(small, 7).to_json()
    send(table, "resume", record=kept, seats=["simple"], names=[""])
    assert (table.match.game, table.match.seed) == (small, csv_of(board).seed[1])


def test_a_game_that_no_longer_replays_says_so(small, monkeypatch):
    board = dashboard(small)
    run(board, 30)
    monkeypatch.setattr("cardlab.games.merchant.game.simple", small.bots["random"])
    errors = []
    for at in range(30):
        send(board.listing, "watch", id=at)
        if board.replay.children:
            (table,) = board.replay.children
            assert bool(table.match.line[-1].outcome.winners) == csv_of(board).won[at]
        else:
            errors.append(board.listing.error)
    assert errors and all("does not end as this row says" in x for x in errors)


@pytest.mark.parametrize(("bot", "shown"), [("master", False), ("simple", True)])
def test_an_older_run_by_a_bot_that_has_changed_shows_no_game(bot, shown, monkeypatch):
    monkeypatch.setattr("cardlab.widgets.dashboards.saved.EDITION", 0)
    board = at(f"?game=strategic-trader&bots={bot}")
    run(board, 2)
    send((again := reloaded(board)).listing, "watch", id=0)
    assert bool(again.replay.children) == shown
    assert ("master bot has changed" in again.listing.error) != shown


def test_replays_that_are_put_away_are_freed(small):
    board = dashboard(small)
    run(board, 3)
    alive = getattr(widget, "_instances", None) or widget.Widget.widgets  # in ipywidgets 7
    before = set(alive)
    for row in range(3):
        send(board.listing, "watch", id=row)
    assert set(alive) > before
    send(board.listing, "put_away")
    assert set(alive) <= before


def reloaded(board):
    """A new page at the same address."""
    new = dashboard()
    send(new.setup, "address", query=board.setup.shown["address"]["link"])
    assert (new.setup.error, new.report.error) == ("", "")
    return new


def at(link):
    board = dashboard()
    send(board.setup, "address", query=link)
    return board


def test_a_reload_brings_back_the_setup_the_deck_and_the_results_without_playing(monkeypatch):
    board = at("?game=strategic-trader&players=3&bots=random,simple&b.target=4")
    upload(board, Deck.stand_in().without("veto").to_csv(), side=1)
    send(board.setup, "edit", side=1, card="fee", column="value", cell=7)
    found, rows = run(board, 3, batch=9), csv_of(board)
    monkeypatch.setattr(Run, "advance", None)
    again = reloaded(board)
    assert again.setup.experiment == board.setup.experiment
    assert again.setup.experiment.scenarios[1].game.deck == Deck.stand_in().without("veto").but(
        "fee", value=7
    )
    assert again.report.shown["found"] == found and csv_of(again).equals(rows)
    assert (again.report.shown["status"], again.report.shown["stale"]) == ("Finished.", False)


def test_runs_are_listed_and_results_left_behind_say_so():
    board = at("?game=merchant&customers=2")
    first = run(board, 4)
    send(board.setup, "game", name="speed-trader")
    assert board.report.shown["stale"] and reloaded(board).report.shown["stale"]
    run(board, 2)
    newer, older = dashboard().setup.runs
    assert (newer["title"], older["finished"]) == ("Speed Trader", 4)
    send(board.setup, "open", key=older["key"])
    assert board.report.shown["found"] == first and board.setup.shown["game"] == "merchant"
    send(board.setup, "bot", side=0, bot="random")
    send(board.report, "bring_back")
    assert (
        board.setup.experiment.scenarios[0].bots == ("simple",) and not board.report.shown["stale"]
    )
    send(board.setup, "delete", key=older["key"])
    assert board.report.shown == {} and board.setup.runs == [newer]


def test_a_run_that_was_cut_off_is_carried_on_to_the_same_rows(monkeypatch):
    board, pending = at("?game=merchant&customers=3&bots=random&b.customers=4&b.bots=random"), []
    with monkeypatch.context() as patch:
        for name, value in {"SLICE": 0, "FRAME": 0, "PLAY_FIRST": 0}.items():
            patch.setattr(page, name, value)
        patch.setattr(page, "in_slices", lambda job, take, fail: pending.append(job()))
        send(board.setup, "run", games=40)
        for _ in range(7):  # and then its kernel is never heard of again
            next(pending[0])
    again = reloaded(board)
    assert 0 < again.report.shown["finished"] == board.report.shown["finished"] < 40
    assert "page was closed" in again.report.shown["status"]
    send(again.report, "carry_on")
    pending[0].close()
    rows = csv_of(reloaded(again))
    run(again, 40)
    assert len(rows) == 80 and rows.equals(csv_of(again))


def test_setting_b_survives_a_reload_on_another_tab():
    board = reloaded(at("?game=merchant&b.customers=5&b.bots=simple&ask=report"))
    assert [one.game.customers for one in board.setup.experiment.scenarios] == [12, 5]


def test_a_link_opens_for_a_colleague_who_cannot_delete_it(monkeypatch):
    board = at("?game=strategic-trader")
    upload(board, Deck.stand_in().without("veto").to_csv())
    found = run(board, 2)
    monkeypatch.setenv("HTTP_X_CARDLAB_VISITOR", "colleague")
    theirs = reloaded(board)
    assert theirs.report.shown["found"] == found and theirs.setup.runs == []
    send(theirs.setup, "delete", key=board.setup.shown["run"])
    assert reloaded(board).report.shown["found"] == found


def test_an_upload_is_read_in_a_named_encoding_listed_and_taken_to_another_game():
    board = dashboard(StrategicTrader())
    text = Deck.stand_in().to_csv().decode("utf-8-sig").replace("Raid", "Łódź")
    upload(board, text.encode("cp1250", "replace"), encoding="cp1250")
    send(board.setup, "game", name="wealth-trader")
    assert board.setup.experiment.scenarios[0].game.deck.alike["raid"][0].name == "Łódź"
    _, (key, label) = dashboard(StrategicTrader()).setup.shown["settings"][0]["files"][0]["choices"]
    assert label.startswith("mine.csv")
    send(board.setup, "unlist", side=0, option="deck", key=key)
    assert len(board.setup.shown["settings"][0]["files"][0]["choices"]) == 1
    assert at(f"?game=wealth-trader&deck={key}").setup.error == ""


@pytest.mark.parametrize(
    ("link", "said"),
    [
        ("?game=chess", "no game called"),
        ("?game=merchant&shop_size=1", "shop_size must be"),
        ("?game=merchant&run=00", "not kept on this server"),
        ("?game=strategic-trader&deck=/etc/passwd", "not kept on this server"),
        ("?game=strategic-trader&count.riad=1", "does not hold"),
        ("?game=strategic-trader&count.raid=[]", "count of raid must be"),
        ("?ask=sweep&span=1,NaN,1", "must each be a number"),
        ("?" + "x" * 9000, "8,000 characters"),
    ],
    ids=range(8),
)
def test_a_faulty_address_is_explained(link, said):
    assert said in at(link).setup.error


def test_a_store_that_fails_does_not_cost_the_results(small, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("CARDLAB_DATA", str(tmp_path / "file"))
    board = dashboard(small)
    assert run(board, 3) and "not being kept" in board.report.shown["unkept"]


@pytest.mark.slow
def test_a_sweep_a_study_of_cards_and_a_report_are_those_of_the_library():
    game = StrategicTrader(deck=Deck.stand_in().but("raid", 6))
    for ask, wanted in [
        (
            "sweep&over=fee.value&span=1,5,2",
            cardlab.sweep(game, games=2, card="fee", value=[1, 3, 5]),
        ),
        ("cards", cardlab.experiments.each_card(game, games=2)),
    ]:
        board = at(f"?game=strategic-trader&count.raid=6&ask={ask}")
        run(board, 2)
        assert sent_file(reloaded(board).report, "download") == csv_bytes(wanted)
        assert len(board.report.shown["study"]["rows"]) == len(wanted) and board.charts.children
    send(board.setup, "method", name="report")
    run(board, 2)
    assert sent_file(reloaded(board).report, "download") == report_page(
        cardlab.report(game, games=2), board.setup.experiment.scenarios[0].file_named("deck")
    )


def test_back_returns_to_the_edits_that_another_deck_drops():
    board = dashboard()
    send(board.setup, "address", query="?game=strategic-trader&count.raid=9")
    edited = board.setup.shown["address"]
    upload(board, Deck.stand_in().without("veto").to_csv())
    assert board.setup.shown["address"]["step"] != edited["step"]


def test_a_card_s_sweep_has_its_name_and_plays_the_deck_as_it_is():
    game = StrategicTrader(deck=Deck.stand_in().but("raid", count=7))
    axes = Experiment((Scenario.of(game),)).axes
    assert axes["wild.count"].label == "Count of wild (Set Maker)"
    for code, cards in game.deck.alike.items():
        first, last, step = axes[f"{code}.count"].span
        assert {len(cards), last} <= set(range(first, last + 1, step))


def test_kept_runs_are_told_apart_by_their_step_and_batch():
    board = dashboard(Merchant())
    send(board.setup, "method", name="sweep")
    for step, batch in ((1, 0), (2, 0), (2, 3)):
        run(board, games=2, span=[9, 11, step], batch=batch)
    assert len({kept["about"] for kept in board.setup.runs[:3]}) == 3


def test_a_sweep_past_an_option_s_bounds_is_refused_by_its_label():
    board = dashboard()
    send(board.setup, "address", query="?game=strategic-trader&ask=sweep&over=target&span=1,4,1")
    send(board.setup, "run")
    assert board.setup.error.startswith("“Sets to win” must be")


def test_editing_the_card_that_is_swept_leaves_the_axis_alone():
    board = dashboard(StrategicTrader())
    send(board.setup, "method", name="sweep")
    send(board.setup, "over", name="5.count")
    for column, cell in (("value", 9), ("count", 0)):
        send(board.setup, "edit", side=0, card="5", column=column, cell=cell)
        assert board.setup.shown["study"]["over"] == "5.count"
    run(board, 1, span=[1, 3, 2])
    decks = [one.game.deck for one in board._run._runners[0].schedule.matchups]
    assert [len(deck.alike["9"]) for deck in decks] == [1, 3]


def test_a_deck_and_its_edits_come_back_with_their_game():
    board = dashboard(StrategicTrader(players=3))
    upload(board, Deck.stand_in().without("veto").to_csv())
    send(board.setup, "edit", side=0, card="raid", column="count", cell=6)
    before = board.setup.experiment.game
    for name in ("merchant", "market-day", "strategic-trader"):
        send(board.setup, "game", name=name)
        assert len(
            board.setup.shown["settings"][0]["files"][:1]
            and board.setup.shown["settings"][0]["files"][0]["choices"]
        ) == {"merchant": 0, "market-day": 1}.get(name, 2)
    assert board.setup.experiment.game == before


def test_a_sweeps_headline_agrees_with_compare():
    small, large = Merchant(customers=11), Merchant(customers=12)
    swept = cardlab.sweep(small, "random", 600, customers=[11, 12])
    assert swept.win_low[0] < swept.win_high[1]  # which alone would show no change
    assert cardlab.compare(small, large, bot="random", games=600).settled[0]
    assert cardlab.charts.sweep(swept).layout.title.text.startswith("Win rate: from")


def test_with_unlike_bots_nothing_is_called_the_first_seats_lead():
    board = dashboard(cardlab.classics.KuhnPoker())
    send(board.setup, "bot", side=0, bot="random", seat=1)
    send(board.setup, "method", name="report")
    run(board, 12)
    assert "first seat's lead" not in str(board.report.shown["study"])
    assert board.report.shown["study"]["verdict"].startswith("The seats had different bots")
    assert "lead" not in cardlab.sweep(StrategicTrader(), ["simple", "random"], 1, players=[2])


def test_a_report_names_its_deck_and_lists_the_edits():
    board = dashboard(cardlab.examples.Beacons())
    upload(board, board.setup.experiment.game.deck.but("Bay Spark", count=4).to_csv())
    send(board.setup, "edit", side=0, card="Bay-Fire", column="text", cell="<i>hot")
    assert (
        Experiment.from_link(board.setup.experiment.link(), board.setup.kinds)
        == board.setup.experiment
    )
    send(board.setup, "bot", side=0, bot="random")
    send(board.setup, "method", name="report")
    run(board, 2)
    text = sent_file(board.report, "download").decode()
    assert "mine.csv" in text and "Bay Spark: count 3 → 4" in text and "&lt;i&gt;hot" in text


def test_the_editor_says_how_many_certificates_are_in_play():
    game = StrategicTrader(players=2)
    (file,) = dashboard(game).setup.shown["settings"][0]["files"]
    assert file["left_out"] == f"{len(game.pack)} are in play with 2 players"
    assert all(x["note"].endswith("2 in play") for x in file["cards"] if "certificate" in x["name"])


def test_a_deck_keeps_its_name_and_a_deleted_run_stays_deleted():
    board = dashboard(StrategicTrader())
    for name in ("first.csv", "copy (2).csv"):
        data = Deck.stand_in().without("veto").to_csv()
        send(board.setup, "upload", data, side=0, option="deck", name=name)
    assert board.setup.shown["settings"][0]["files"][0]["choices"][1][1].startswith("first.csv")
    run(board, 2)
    other = dashboard(StrategicTrader())
    send(other.setup, "delete", key=board.setup.shown["run"])
    board._save(board._run, "Stopped.", announce=True)  # as a tab that is still playing does
    assert board.setup.runs == []
