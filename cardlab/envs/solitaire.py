"""A game for one as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from cardlab.core.errors import CardlabError
from cardlab.core.game import Game
from cardlab.envs.base import RENDER_MODES, MatchEnv
from cardlab.envs.decision import Observation
from cardlab.games import game_named
from cardlab.play.match import check_game


class SolitaireEnv(MatchEnv, gymnasium.Env[Any, Any]):
    """Takes a game, or its name, and options. The only reward is the payoff, at the last step."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012

    def __init__(self, game: Game | str, render_mode: str | None = None, **options: Any) -> None:
        game = game_named(game)() if isinstance(game, str) else check_game(game)
        super().__init__(game.but(**options), render_mode)
        if self.game.players != 1:
            raise CardlabError(f"{game.title} has several players, so use cardlab.envs.aec(game).")
        self.observation_space = self._layout.observation_space()
        self.action_space = gymnasium.spaces.Discrete(len(self.actions))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Deal number `seed`, which also fixes the deals of later resets that give none."""
        self._deal(seed)
        super().reset(seed=None if seed is None else int(seed))
        return self._observe(0), self._info(0)

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """An action that the mask forbids does nothing but set `info["illegal"]`."""
        paid = self.match.state.outcome and self._ended
        self._act(action)
        reward = 0.0 if paid else self._reward(0)
        return self._observe(0), reward, self._ended, self._given_up, self._info(0)

    def action_masks(self) -> NDArray[np.bool_]:
        """The mask, under the name that sb3-contrib looks for."""
        return self._decision().mask().astype(bool)

    def _info(self, seat: int) -> dict[str, Any]:
        return {"action_mask": self._decision().mask(), **super()._info(seat)}
