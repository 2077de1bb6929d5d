"""The environments pass their own projects' checks, and play the very games that cardlab plays."""

import copy
import subprocess
import sys
from random import Random

import cloudpickle
import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import cardlab
from cardlab.envs import SolitaireEnv, aec, as_bot
from cardlab.envs.base import PATIENCE
from tests.envs.games import OWN_DECK, any_legal
from tests.games.pile_games import Tricks

# Before 1.28, PettingZoo warns of any game but its own that has an action mask.
pytestmark = pytest.mark.filterwarnings(
    "error",
    "ignore:Observation space for each agent probably",
    "ignore:Observation is not a NumPy",
    "ignore::ResourceWarning",  # the collector may come upon an earlier test's garbage here
)
MERCHANT = "cardlab/Merchant-v0"
DEAD_DEAL = next(seed for seed in range(1000) if cardlab.Merchant().deal(seed).outcome)
TABLES = [
    cardlab.SpeedTrader(),
    cardlab.StrategicTrader(),
    cardlab.WealthTrader(minutes=3),
    cardlab.PartnerTrader(),
    cardlab.StrategicTrader(players=3, deck=OWN_DECK),
    cardlab.Merchant(shop_size=3),  # nearly always over at the deal
    pytest.param(Tricks(), marks=pytest.mark.slow),
]


def episode(env, seed, policy=any_legal):
    """The rewards of each step, and the last info."""
    rng, rewards, ended = Random(seed), [], False
    observation, info = env.reset(seed=seed)
    while not ended:
        observation, reward, ended, _, info = env.step(policy(observation, rng))
        rewards.append(reward)
    return rewards, info


def first_legal(observation, rng):
    return observation["action_mask"].argmax()


@pytest.mark.parametrize(
    ("name", "options"),
    [
        (MERCHANT, {}),
        (MERCHANT, {"shop_size": 3, "preview": 2}),
        ("cardlab/DeckBuilder-v0", {}),
        ("cardlab/DeckBuilder-v0", {"hand_size": 8, "max_turns": 1}),
    ],
)
def test_solitaires_pass_gymnasiums_checks(name, options):
    env = gymnasium.make(name, **options).unwrapped
    assert options.items() <= env.game.settings.items()
    check_env(env)


@pytest.mark.parametrize("game", TABLES, ids=repr)
def test_games_pass_pettingzoos_checks(game):
    api_test(aec(game), num_cycles=200)
    seed_test(lambda: aec(game), num_cycles=20)


def test_each_of_the_six_has_an_id():
    ours = {name for name in gymnasium.registry if name.startswith("cardlab/")}
    assert ours == {f"cardlab/{kind.__name__}-v0" for kind in cardlab.GAMES.values()}


def test_a_seed_is_the_deal_number_and_fixes_the_later_deals():
    def deals(seed):
        env, found = SolitaireEnv("merchant"), []
        for given in (seed, None, None):
            env.reset(seed=given)
            assert env.match.state == cardlab.Merchant().deal(env.match.seed)
            found.append(env.match.seed)
        return found

    assert deals(7)[0] == 7
    assert deals(7) == deals(np.int64(7))
    assert len({*deals(7), *deals(8), *deals(None), *deals(None)}) == 12


def test_a_deal_lost_before_any_choice_is_an_episode_of_one_forced_action():
    env = gymnasium.make(MERCHANT)
    observation, _ = env.reset(seed=DEAD_DEAL)
    assert np.flatnonzero(observation["action_mask"]).tolist() == [0]
    _, reward, ended, cut, info = env.step(0)
    assert (reward, ended, cut, info["won"], info["reason"]) == (0, True, False, False, "stuck")


@pytest.mark.parametrize(
    ("game", "seeds"),
    [(cardlab.Merchant(), [DEAD_DEAL, *range(25)]), (cardlab.DeckBuilder(), [0, 1])],
    ids=["merchant", "deckbuilder"],
)
def test_a_policy_plays_alike_in_the_environment_and_as_a_bot(game, seeds):
    env = SolitaireEnv(game)
    for seed in seeds:
        rewards, info = episode(env, seed, first_legal)
        end = cardlab.Match(game, seed).play_out(as_bot(first_legal))
        assert env.match.state == end
        assert rewards == [*[0] * (len(rewards) - 1), end.outcome.payoffs[0]]
        assert (info["won"], info["score"]) == (bool(end.outcome.winners), end.outcome.scores[0])
        assert env.step(0)[1:3] == (0, True)


@pytest.mark.parametrize("game", TABLES[:4], ids=repr)
def test_each_agent_is_paid_its_seats_payoff(game):
    env, paid = aec(game), {}
    env.reset(seed=3)
    for agent in env.agent_iter():
        observation, paid[agent], ended, _, _ = env.last()
        if not ended:
            assert agent == f"player_{env.match.state.to_move}"
        env.step(None if ended else first_legal(observation, None))
    end = cardlab.Match(game, 3).play_out(as_bot(first_legal))
    assert env.match.state == end
    assert tuple(paid[agent] for agent in env.possible_agents) == end.outcome.payoffs


def test_an_agent_that_is_not_to_move_observes_its_own_hand_and_has_no_action():
    env = aec(cardlab.StrategicTrader())
    env.reset(seed=7)
    seen = env.observe("player_1")
    names = [name.removeprefix("play ") for name in env.actions if name.startswith("play ")]
    held = {names[at] for at in np.flatnonzero(seen["observation"][env.features["hand"]])}
    assert held == {card.code for card in env.match.state.view(1).hand}
    assert not seen["action_mask"].any()


def test_a_picked_card_shows_in_the_observation_and_cannot_be_picked_again():
    env = SolitaireEnv("merchant")
    before, _ = env.reset(seed=7)
    action = first_legal(before, None)
    after, *_, info = env.step(action)
    assert np.flatnonzero(after["observation"] - before["observation"]).tolist() == [
        env.features["picked"].start + action
    ]
    assert not after["action_mask"][action]
    assert env.action_masks().tolist() == info["action_mask"].tolist()
    assert env.match.at == 0


def test_an_illegal_action_does_nothing_and_a_long_run_of_them_truncates():
    env = SolitaireEnv("merchant")
    before, info = env.reset(seed=7)
    assert not info["illegal"]
    for tries in range(1, PATIENCE + 1):
        after, reward, ended, cut, info = env.step(0)
        assert (reward, ended, cut, info["illegal"]) == (0, False, tries == PATIENCE, True)
    assert all(np.array_equal(before[key], after[key]) for key in before)


def test_agents_that_never_act_legally_do_not_loop_for_ever():
    env = aec(cardlab.SpeedTrader())
    env.reset(seed=7)
    for _ in env.agent_iter(PATIENCE + 2):
        env.step(None if env.last(observe=False)[3] else 0)
    assert env.agents == []


def test_vectors_and_copies_work():
    envs = gymnasium.make_vec(MERCHANT, 2, customers=1)
    observations, _ = envs.reset(seed=7)
    for _ in range(3):
        observations, rewards, *_ = envs.step(observations["action_mask"].argmax(axis=1))
    assert rewards.tolist() == [1, 1]
    twin = copy.deepcopy(envs.envs[0].unwrapped)
    assert twin.match.state == envs.envs[0].unwrapped.match.state


def test_a_vector_keeps_a_score_that_is_not_whole():
    class Halves(cardlab.PileGame):
        goal, piles = "high score", {"stock": "nobody"}

        def moves(self, table):
            return ["whole", "half"]

        def play(self, table, move):
            table.end([1 if move == "whole" else 1.5])

    envs = gymnasium.vector.SyncVectorEnv([lambda: SolitaireEnv(Halves())] * 2)
    envs.reset(seed=7)
    actions = [envs.envs[0].actions.index(name) for name in ("whole", "half")]
    assert envs.step(actions)[-1]["score"].tolist() == [1, 1.5]


def test_render_modes_show_the_table(capsys):
    state = cardlab.Merchant().deal(7)
    for mode, picture in {"ansi": repr(state), "svg": state._repr_svg_(), "human": None}.items():
        env = SolitaireEnv("merchant", render_mode=mode)
        env.reset(seed=7)
        assert capsys.readouterr().out == ("" if picture else f"{state!r}\n")
        assert env.render() == picture


@pytest.mark.slow
def test_a_policy_sits_at_the_table_under_its_own_name():
    table = cardlab.table(cardlab.StrategicTrader(), seed=7, seats=[as_bot(any_legal), "person"])
    table.receive({"type": "step", "version": table.frame["version"]})
    assert (table.error, table.match.at, table.about["seats"][0]) == ("", 1, "any_legal")


def test_a_policy_can_be_sent_to_a_worker():
    bot, view = as_bot(first_legal), cardlab.Merchant().deal(7).view(0)
    assert cloudpickle.loads(cloudpickle.dumps(bot))(view, None) == bot(view, None)


def dealt():
    env = SolitaireEnv("merchant")
    env.reset(seed=7)
    return env


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        (lambda: gymnasium.make(MERCHANT, shop=5), "Did you mean 'shop_size'"),
        (lambda: SolitaireEnv("speed-trader"), "use cardlab.envs.aec"),
        (lambda: aec(cardlab.SpeedTrader), "with brackets"),
        (lambda: aec(cardlab.SpeedTrader(), "video"), "no render mode"),
        (lambda: aec(cardlab.SpeedTrader()).step(1), "reset"),
        (lambda: aec(cardlab.SpeedTrader()).observe("player_9"), "no agent"),
        (lambda: SolitaireEnv("merchant").step(1), "reset"),
        (lambda: dealt().reset(seed=-1), "deal number"),
        (lambda: dealt().step(41), "from 0 to 40"),
        (lambda: dealt().step("give 7S"), "from 0 to 40"),
        (lambda: as_bot("simple"), "A policy is a function"),
        (lambda: dealt().match.play_bot(as_bot(lambda *_: 0)), "the mask allows only"),
    ],
)
def test_slips_are_explained(slip, cause):
    with pytest.raises(cardlab.CardlabError, match=cause):
        slip()


@pytest.mark.slow
@pytest.mark.parametrize("missing", ["gymnasium", "pettingzoo"])
def test_without_the_extra_the_error_says_what_to_install(missing):
    program = f"import sys; sys.modules[{missing!r}] = None; import cardlab.envs"
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert f"{missing} is not installed" in run.stderr
    assert 'pip install ".[envs]"' in run.stderr
