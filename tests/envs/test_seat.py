import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

import cardlab
from cardlab.classics import KuhnPoker
from cardlab.envs import SeatEnv, SolitaireEnv, aec


def episode(env, **reset):
    observation, info = env.reset(**reset)
    rewards, ended = [], False
    while not ended:
        observation, reward, ended, _, info = env.step(observation["action_mask"].argmax())
        rewards.append(reward)
    return rewards, info


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["SpeedTrader", "StrategicTrader", "WealthTrader", "PartnerTrader"]
)
def test_a_seat_against_bots_passes_gymnasiums_own_checks(name):
    check_env(gymnasium.make(f"cardlab/{name}-v0").unwrapped)


def test_the_bots_play_every_other_seat_as_in_any_match():
    env = SeatEnv("strategic-trader", bots=["random", "simple", "expert"], players=3, max_rounds=3)
    rewards, info = episode(env, seed=4)
    assert info["seat"] == 1
    assert rewards[-1] == sum(rewards) == env.match.state.outcome.payoffs[1]
    again = cardlab.Match(env.game, 4)
    for seat, move, _ in env.match.steps:
        again.play(move) if seat == 1 else again.play_bot(["random", "", "expert"][seat])
    assert again.state == env.match.state


def test_the_learner_is_shown_only_its_own_cards():
    env = SeatEnv(KuhnPoker(), "ansi", bots=lambda view, rng: "bet", seat=1)
    env.reset(options={"position": {"hand": "KS / JS"}})
    assert "JS" in env.render()
    assert "KS" not in env.render()


def test_a_reset_takes_options_for_one_episode():
    env = SeatEnv("strategic-trader", max_rounds=2)
    _, info = episode(env, seed=0, options={"seat": 1, "bots": "random", "max_rounds": 1})
    assert (info["seat"], env.match.game.max_rounds) == (1, 1)
    _, info = episode(env, seed=0)
    assert (info["seat"], env.match.game.max_rounds) == (0, 2)


@pytest.mark.parametrize("make", [aec, SeatEnv, lambda _: SolitaireEnv("merchant")])
@pytest.mark.parametrize("options", [{"players": 3}, {"colour": 1}, {"position": {"x": 1}}, [1]])
def test_a_reset_refuses_what_it_cannot_change(make, options):
    with pytest.raises(cardlab.CardlabError, match=r"cannot change|There is no|is a dict"):
        make(cardlab.StrategicTrader()).reset(options=options)
