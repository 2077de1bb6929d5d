import asyncio
import csv
import pickle
import random
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import cardlab
from cardlab import CardlabError, Match, Merchant, simulate
from cardlab.experiments import Simulation, playing, progress, replay, summary, write_csv
from tests.experiments import toys
from tests.experiments.toys import Rolls


@pytest.mark.parametrize("kind", cardlab.GAMES.values())
def test_a_row_is_the_game_that_a_match_plays(kind):
    game = kind()
    results = simulate(game, "random", games=2)
    assert list(results.seat) == [*range(game.players)] * 2
    for row in results[results.seat == game.players - 1].itertuples():
        match = Match(game, row.seed)
        end = match.play_out("random").outcome
        told = row.seat in end.winners, end.scores[row.seat], end.payoffs[row.seat], end.reason
        assert (row.won, row.score, row.payoff, row.reason) == told
        assert row.decisions == len(match.moves)


def test_a_batch_is_the_same_deals_for_ever():
    assert list(simulate(Rolls(), games=2).seed) == [61705039033] * 2 + [61705039034] * 2


def test_a_longer_batch_extends_a_shorter_and_another_seed_shares_no_deal():
    short, long, other = (simulate(Rolls(), games=n, seed=s) for n, s in [(9, 1), (40, 1), (40, 2)])
    assert_frame_equal(short, long[:18])
    assert not set(long.seed) & set(other.seed)


def test_named_deals_are_played_in_order_however_large():
    results = simulate(Merchant(), "random", seeds=[2**64 - 1, np.int64(7), 7])
    assert list(results.seed) == [2**64 - 1, 7, 7]
    assert replay(results, 0).seed == 2**64 - 1


@pytest.mark.parametrize("bot", ["random", "simple"])
def test_the_numpy_path_is_taken_and_gives_the_plain_engines_rows(bot, monkeypatch):
    game = Merchant()
    plain = simulate(game, lambda view, rng: game.bot(bot)(view, rng), games=25)
    monkeypatch.setattr(playing, "states", None)
    assert_frame_equal(simulate(game, bot, games=25), plain.assign(bot=bot))


@pytest.mark.slow
def test_random_merchant_agrees_with_an_independent_model():
    results = simulate(Merchant(), "random", games=100_000)
    assert results.won.mean() == pytest.approx(0.3921, abs=0.005)
    assert results.score.mean() == pytest.approx(7.84, abs=0.05)
    assert (results.score == 0).mean() == pytest.approx(0.0483, abs=0.002)


def test_different_bots_never_share_a_name():
    bots = [lambda view, rng: "add", lambda view, rng: "keep", "random"]
    assert list(simulate(Rolls(players=3), bots, 1).bot) == ["<lambda>", "<lambda> (2)", "random"]


def test_a_bot_that_uses_global_chance_repeats_and_leaves_it_as_it_was():
    before = random.getstate()
    results = simulate(Rolls(), toys.uses_global_chance, games=30)
    assert random.getstate() == before
    random.random(), np.random.random()
    assert_frame_equal(results, simulate(Rolls(), toys.uses_global_chance, games=30))


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"games": 0}, "games must be"),
        ({"games": 1.5}, "games must be"),
        ({"games": 10**12}, "games must be"),
        ({"seeds": range(10**30)}, "at most"),
        ({"seeds": []}, "empty"),
        ({"seeds": 7}, "list of deal numbers"),
        ({"seeds": [-1]}, "whole number"),
        ({"seed": "x"}, "whole number"),
        ({"jobs": 0}, "jobs must be"),
        ({"bots": "simpel"}, "Did you mean 'simple'"),
        ({"bots": ["random"] * 2}, "1 by seat"),
        ({"game": Merchant}, "with brackets"),
    ],
)
def test_a_wrong_argument_is_named(options, named):
    with pytest.raises(CardlabError, match=named):
        simulate(**{"game": Merchant(), **options})


@pytest.mark.parametrize("jobs", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_a_bots_error_names_the_first_deal_the_position_and_its_line(jobs):
    deal = next(seed for seed in range(99) if 6 in Rolls().deal(seed).rolls)
    with pytest.raises(CardlabError) as caught:
        simulate(Rolls(), toys.raises_on_six, seeds=range(99), jobs=jobs)
    for part in (f"On deal {deal},", "IndexError", "toys.py", "[view.roll // 6", "You rolled 6."):
        assert part in str(caught.value)
    assert isinstance(caught.value.__cause__, IndexError)


@pytest.mark.parametrize(
    ("bot", "said"),
    [
        (lambda view, rng: None, "returned None"),
        (lambda view, rng: "fold", "returned 'fold', which is not a legal move.*keep or add"),
        (toys.exits_on_six, "raised SystemExit"),
        (lambda view: "add", "takes 1 positional argument"),
    ],
)
def test_nonsense_from_a_bot_is_explained(bot, said):
    with pytest.raises(CardlabError, match=said):
        simulate(Rolls(), bot)


def test_a_fault_in_the_rules_is_not_blamed_on_the_bot(monkeypatch):
    monkeypatch.setattr(toys.RollsState, "resolve", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError, match="rules failed on deal 5"):
        simulate(Rolls(), seeds=[5])


def test_a_game_that_never_ends_is_stopped(monkeypatch):
    monkeypatch.setattr(toys.RollsState, "resolve", lambda state, *_: state)
    monkeypatch.setattr(playing, "MAX_DECISIONS", 50)
    with pytest.raises(CardlabError, match="has not ended in 50 moves"):
        simulate(Rolls())


def test_an_interrupt_hands_back_every_finished_game(capsys):
    results = simulate(Rolls(), toys.interrupting(after=51))
    assert results.interrupted
    assert_frame_equal(results, simulate(Rolls(), toys.interrupting(after=50), games=25))
    assert "25 of 1,000 games" in capsys.readouterr().err


def test_slices_may_stop_inside_a_game_and_still_add_up_to_simulate():
    simulation = Simulation(Rolls(players=4), toys.uses_global_chance, games=12)
    simulation.advance(0)
    assert simulation.finished == 0 and simulation.results().empty
    while not simulation.done:
        simulation.advance(0)
        random.random()
    whole = simulate(Rolls(players=4), toys.uses_global_chance, games=12)
    assert_frame_equal(simulation.results(), whole)


def test_another_task_runs_between_slices_and_can_cancel():
    simulation = Simulation(Rolls(), games=10**7)

    async def page():
        asyncio.get_running_loop().call_later(0.01, simulation.cancel)
        return [len(simulation.results()) async for _ in simulation.slices(0.002)]

    assert asyncio.run(page())[-1] == 2 * simulation.finished < 10**6
    assert simulation.results().interrupted


def test_a_simulation_cannot_go_on_past_a_bots_error():
    simulation = Simulation(Rolls(), toys.raises_on_six)
    for said in ("IndexError", "stopped by an error"):
        with pytest.raises(CardlabError, match=said):
            simulation.advance(10)


@pytest.mark.parametrize(
    ("wanted", "terminal", "delay", "shown"),
    [
        (None, True, 60, False),
        (None, True, 0, True),
        (None, False, 0, False),
        (False, True, 0, False),
        (True, False, 60, True),
    ],
)
def test_the_bar_shows_when_asked_for_or_when_someone_is_waiting(
    wanted, terminal, delay, shown, capsys, monkeypatch
):
    monkeypatch.setattr(progress, "DELAY", delay)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    simulate(Rolls(), games=5, progress=wanted)
    assert ("of 5 games" in capsys.readouterr().err) == shown


def test_a_row_replays_after_joining_filtering_sorting_and_pickling():
    parts = [simulate(Merchant(shop_size=n), lambda v, r: v.moves()[-1], 6) for n in (9, 12)]
    results = pickle.loads(pickle.dumps(pd.concat(parts, ignore_index=True)))
    best = results[results.score > 0].sort_values("score").assign(extra=1)
    for label, row in best.iterrows():
        for match in (replay(best, label), replay(best, row)):
            assert match.at == 0 and match.seed == row.seed and repr(match.game) == row.game
            assert match.line[-1].outcome.scores == (row.score,)


def test_a_summarys_row_leads_to_its_own_games():
    rows = summary(simulate(Rolls(), [toys.adds, toys.keeps], games=4))
    assert set(rows[rows.bot == "keeps"].played.seat) == {1}
    assert set(rows.set_index("bot")[["games"]][1:].played.seat) == {1}


def test_a_column_that_has_become_the_index_still_picks_the_game():
    rows = summary(pd.concat([simulate(Rolls(), bot, 1) for bot in (toys.adds, toys.keeps)]))
    rows = rows[rows.seat == 0].set_index("bot")
    for row in ("keeps", rows.loc["keeps"], rows[1:], list(rows.itertuples())[1]):
        assert replay(rows, row).line[-1].steps[0].move == "keep"
    with pytest.raises(CardlabError, match="needs its bot column"):
        replay(rows.reset_index(drop=True), 1)


def test_a_replay_that_would_be_another_game_is_refused():
    move = ["add"]
    results = simulate(Rolls(), lambda view, rng: move[0], games=1)
    move[0] = "keep"
    with pytest.raises(CardlabError, match="Has the bot changed"):
        replay(results, 0)
    with pytest.raises(CardlabError, match="No row is labelled 9"):
        replay(results, 9)
    with pytest.raises(CardlabError, match="do not remember"):
        replay(pd.DataFrame(dict(results)), 0)


@pytest.mark.parametrize(
    "name", ["=1+1", "+1", "-1", "@a", " =1", "\t=1", "a;=1", 'a;"=1', "é\n=1"]
)
@pytest.mark.parametrize("split", ",;\t")
def test_no_cell_of_a_csv_is_a_formula(name, split, tmp_path):
    results = simulate(Rolls(), games=1).assign(bot=name, lineup=name, **{name: 1})
    write_csv(results, tmp_path / "ours.csv")
    results.set_index("bot").to_csv(tmp_path / "pandas.csv")
    for path in tmp_path.iterdir():
        with path.open(encoding="utf-8-sig", newline="") as file:
            cells = [cell.strip() for row in csv.reader(file, delimiter=split) for cell in row]
        assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]


def test_a_csv_reads_back_with_its_negative_numbers(tmp_path):
    results = simulate(Rolls(), games=3).assign(payoff=-1.5, bot="Zoë ♠")
    back = pd.read_csv(write_csv(results, tmp_path / "out.csv"))
    assert_frame_equal(back, pd.DataFrame(results))


@pytest.mark.slow
def test_a_simulation_loads_neither_scipy_nor_joblib_and_a_worker_no_pandas():
    code = """
import sys, cardlab.tournaments.bot_server, cardlab.experiments.playing
assert "pandas" not in sys.modules
cardlab.simulate(cardlab.Merchant(), "random", games=5)
assert not {"scipy", "joblib", "plotly"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_row_or_a_path_in_place_of_the_results_is_explained(tmp_path):
    results = simulate(Rolls(), games=2)
    with pytest.raises(CardlabError, match=r"replay\(results, row\)"):
        replay(results.iloc[0])
    with pytest.raises(CardlabError, match="a DataFrame and then a path"):
        write_csv(tmp_path / "out.csv", results)
