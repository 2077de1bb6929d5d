"""A game for any number of seats as a PettingZoo environment."""

from typing import Any

from gymnasium import spaces
from pettingzoo import AECEnv

from cardlab.core.errors import unknown
from cardlab.core.game import Game
from cardlab.envs.base import RENDER_MODES, MatchEnv
from cardlab.envs.decision import Observation


class TurnsEnv(MatchEnv, AECEnv):  # type: ignore[misc]  # PettingZoo has no types
    """Seat n is the agent player_n. It is selected until its actions have made a move."""

    def __init__(self, game: Game, render_mode: str | None = None) -> None:
        super().__init__(game, render_mode)
        name = f"{game.name.replace('-', '_')}_v0"
        self.metadata = {"name": name, "render_modes": RENDER_MODES, "is_parallelizable": False}
        self.possible_agents = agents = [f"player_{seat}" for seat in range(game.players)]
        self.observation_spaces = {agent: self._layout.observation_space() for agent in agents}
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Discrete(len(self.actions)) for agent in agents
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal number `seed`, which also fixes the deals of later resets that give none."""
        self._deal(seed, self._checked(options))
        self.agents = list(self.possible_agents)
        self._report()

    def observe(self, agent: str) -> Observation:
        if agent not in self.possible_agents:
            raise unknown("agent", agent, self.possible_agents)
        return self._observe(self.possible_agents.index(agent))

    def step(self, action: int | None) -> None:
        """An action that the mask forbids does nothing but set that agent's `info["illegal"]`."""
        if self.match and (self._ended or self._given_up):
            self._was_dead_step(action)
        else:
            self._act(action)
            self._report()

    def _report(self) -> None:
        seats = dict(zip(self.agents, range(self.game.players), strict=True))
        self.agent_selection = self.agents[self._seat]
        self.rewards = {agent: self._reward(seat) for agent, seat in seats.items()}
        self._cumulative_rewards = dict(self.rewards)  # nothing is paid before the end
        self.terminations = dict.fromkeys(seats, self._ended)
        self.truncations = dict.fromkeys(seats, self._given_up)
        self.infos = {agent: self._info(seat) for agent, seat in seats.items()}


def aec(game: Game, render_mode: str | None = None) -> TurnsEnv:
    """A PettingZoo environment for a game, with whatever options and deck it has."""
    return TurnsEnv(game, render_mode)
