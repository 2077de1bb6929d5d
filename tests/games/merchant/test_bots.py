"""How well the bots play, and that NumPy plays them move for move."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pytest

from cardlab import CardlabError, Match, Merchant
from cardlab.core.chance import MAX_SEED
from cardlab.games.merchant import train
from cardlab.games.merchant.bots import network
from cardlab.search.network import SuitNetwork
from tests.games.strength import is_clearly_ahead

SEEDS = [0, MAX_SEED, 7, 7, *range(100, 116)]


def batched(bot, seeds, **options):
    game = Merchant(**options)
    return game.batch(game.bot(bot), seeds)


@pytest.mark.parametrize(
    "bot", ["random", "simple", pytest.param("expert", marks=pytest.mark.slow)]
)
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"preview": 2},
        {"customers": 1},
        {"shop_size": 3, "customers": 2},
        {"shop_size": 8, "customers": 11, "preview": 11},
        {"shop_size": 9},
        {"shop_size": 11},
        pytest.param({"shop_size": 39, "customers": 3}, marks=pytest.mark.slow),
    ],
    ids=str,
)
def test_a_batch_has_the_plain_engines_rows(bot, options):
    rows = batched(bot, SEEDS, **options)
    for at, seed in enumerate(SEEDS):
        match = Match(Merchant(**options), seed=seed)
        outcome = match.play_out(bot).outcome
        assert {name: column[at] for name, column in rows.items()} == {
            "won": bool(outcome.winners),
            "score": outcome.scores[0],
            "payoff": outcome.payoffs[0],
            "reason": outcome.reason,
            "decisions": match.at,
        }


def test_a_batch_is_the_same_in_any_number_of_pieces():
    whole = batched("random", np.arange(9000))["score"]  # more than are played at once
    parts = [batched("random", range(at, at + 1000))["score"] for at in range(0, 9000, 1000)]
    assert list(whole) == list(np.concatenate(parts))


def test_no_seeds_give_no_rows_and_a_bad_seed_is_refused():
    assert len(batched("random", [])["won"]) == 0
    with pytest.raises(CardlabError, match="whole number"):
        batched("random", [1, -1])


def test_other_bots_and_changed_rules_are_left_to_the_plain_engine():
    class Variant(Merchant):
        pass

    assert batched(lambda view, rng: view.moves()[0], SEEDS) is None
    assert Variant().batch(Variant().bot("random"), SEEDS) is None


@pytest.mark.slow
@pytest.mark.parametrize(("games", "shop_size"), [(30_000, 10), (300, 39)])
def test_a_batch_works_in_bounded_memory(games, shop_size):
    tracemalloc.start()
    batched("random", range(games), shop_size=shop_size)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20_000_000


@pytest.mark.slow
def test_random_play_agrees_with_an_independent_model():
    rows = batched("random", range(100_000))  # each margin is three standard errors
    assert np.mean(rows["score"] == 0) == pytest.approx(0.0483, abs=0.0021)
    assert np.mean(rows["won"]) == pytest.approx(0.3921, abs=0.0047)
    assert np.mean(rows["score"]) == pytest.approx(7.84, abs=0.045)


@pytest.mark.slow
def test_the_expert_beats_the_simple_bot():
    simple, expert = (batched(bot, range(4000))["won"].mean() for bot in ("simple", "expert"))
    assert simple > 0.62
    assert expert > max(0.68, simple + 0.03)


@pytest.mark.slow
@pytest.mark.parametrize(
    "options", [{"shop_size": 8}, {"shop_size": 12}, {"customers": 5}, {"preview": 3}], ids=str
)
def test_both_bots_beat_random_play_at_other_options(options):
    by_chance = batched("random", range(400), **options)["score"]
    for bot in ("simple", "expert"):
        assert is_clearly_ahead((batched(bot, range(400), **options)["score"] - by_chance).tolist())


@pytest.mark.slow
def test_training_pairs_each_trade_with_what_came_of_it_in_the_same_deal():
    """The shipped weights have settled, so each trade's value is close to its own target."""
    expert = SuitNetwork(network.learned(np.float32))
    rows, targets = train.play(expert, 0, np.random.default_rng(0))(expert)
    assert np.corrcoef(expert.layers(rows)[-1], targets)[0, 1] > 0.75


@pytest.mark.slow
def test_the_training_script_writes_weights_like_those_shipped(tmp_path):
    file = tmp_path / "new.npz"
    subprocess.run([sys.executable, "-m", train.__name__, file, "--rounds", "1"], check=True)
    with np.load(file) as new:
        shapes = {name: new[name].shape for name in new}
        assert all(np.isfinite(new[name]).all() for name in new)
    assert shapes == {name: part.shape for name, part in network.learned().items()}


@pytest.mark.slow
def test_playing_solving_and_grading_load_no_numpy():
    program = (
        "import cardlab, random, sys\n"
        "game = cardlab.Merchant()\n"
        "match = cardlab.Match(game, seed=game.graded_seed('hard', random.Random(1)))\n"
        "game.solve(match.state), match.state.scene(), match.play_out('simple')\n"
        "assert 'numpy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
