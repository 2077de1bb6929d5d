"""One learner's seat as a Gymnasium environment: alone at a solitaire, or against bots."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from cardlab.catalogue import game_named
from cardlab.core.errors import CardlabError
from cardlab.core.game import Bot, Game
from cardlab.core.state import check_seat
from cardlab.envs.base import RENDER_MODES, MatchEnv
from cardlab.envs.decision import Observation
from cardlab.play.match import by_seat, check_game

Bots = str | Bot | Sequence[str | Bot] | None


class SeatEnv(MatchEnv, gymnasium.Env[Any, Any]):
    """Takes a game, or its name, and options. The only reward is the payoff, at the last step.

    `bots` play the other seats: one for all, or a list by seat. With no `seat`, the deal chooses.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        game: Game | str,
        render_mode: str | None = None,
        *,
        bots: Bots = None,
        seat: int | None = None,
        **options: Any,
    ) -> None:
        game = game_named(game)() if isinstance(game, str) else check_game(game)
        super().__init__(game.but(**options), render_mode)
        self._usual = {"bots": bots, "seat": seat}
        self._sit(**self._usual)
        self.observation_space = self._layout.observation_space()
        self.action_space = gymnasium.spaces.Discrete(len(self.actions))

    def _sit(self, bots: Any, seat: Any) -> None:
        self._chosen = None if seat is None else check_seat(seat, self.game.players)
        self._bots = by_seat(self.game, bots)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Deal number `seed`, which also fixes the deals of later resets that give none."""
        options = {**self._usual, **self._checked(options)}
        self._sit(options.pop("bots"), options.pop("seat"))
        self._deal(seed, options)
        super().reset(seed=None if seed is None else int(seed))
        return self._observe(self._seat), self._info(self._seat)

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """An action that the mask forbids does nothing but set `info["illegal"]`."""
        paid, seat = self.match.state.outcome and self._ended, self._seat
        self._act(action)
        reward = 0.0 if paid else self._reward(seat)
        return self._observe(seat), reward, self._ended, self._given_up, self._info(seat)

    def action_masks(self) -> NDArray[np.bool_]:
        """The mask, under the name that sb3-contrib looks for."""
        return self._decision().mask().astype(bool)

    @property
    def _seat(self) -> int:
        return (self.match.seed or 0) % self.game.players if self._chosen is None else self._chosen

    def _let_others_move(self) -> None:
        while (mover := self.match.state.to_move) not in (None, self._seat):
            self.match.play_bot(self._bots[mover])

    def _picture(self) -> Any:
        return self.match.state.view(self._seat)

    def _info(self, seat: int) -> dict[str, Any]:
        ours = {"seat": seat} if self.game.players > 1 else {}
        return {"action_mask": self._decision().mask(), **ours, **super()._info(seat)}


class SolitaireEnv(SeatEnv):
    def __init__(self, game: Game | str, render_mode: str | None = None, **options: Any) -> None:
        super().__init__(game, render_mode, **options)
        if self.game.players != 1:
            raise CardlabError(
                f"{self.game.title} has several players, so use cardlab.envs.aec(game) for them "
                "all, or cardlab.envs.SeatEnv(game) for one against bots."
            )
