"""What both kinds of environment share: deals, actions, rewards and pictures."""

import secrets
from collections.abc import Mapping
from typing import Any

from cardlab.core.chance import Stream, check_seed
from cardlab.core.errors import CardlabError, quote, unknown
from cardlab.core.game import Game
from cardlab.core.words import listed
from cardlab.envs.decision import Decision, Observation, layout_of
from cardlab.play.match import Match, check_game
from cardlab.play.record import opening

RENDER_MODES = ["ansi", "human", "svg"]
PATIENCE = 1_000  # illegal actions in a row, after which an episode is truncated


class MatchEnv:
    """`match` is the episode so far. `actions` names each action, and `features` each slice."""

    render_mode: str | None

    def __init__(self, game: Game, render_mode: str | None) -> None:
        if render_mode not in [None, *RENDER_MODES]:
            raise unknown("render mode", render_mode, RENDER_MODES)
        self.game, self.render_mode = check_game(game), render_mode
        self._layout = self._usual_layout = layout_of(game)
        self.actions, self.features = self._layout.actions, dict(self._layout.features)
        self._deals = Stream(secrets.randbits(64))
        self._match: Match | None = None

    @property
    def match(self) -> Match:
        if self._match is None:
            raise CardlabError("Nothing has been dealt yet. Call reset() first.")
        return self._match

    def render(self) -> Any:
        """The table as the learner, or else the seat to move, sees it."""
        if self.render_mode == "human":
            print(self._picture())
        elif self.render_mode:
            shown = self._picture()
            return shown._repr_svg_() if self.render_mode == "svg" else repr(shown)
        return None

    def close(self) -> None:
        """There is nothing to release."""

    def _picture(self) -> Any:
        return self.match

    def _let_others_move(self) -> None:
        """Let bots play the other seats, in an environment that has any."""

    @staticmethod
    def _checked(options: object) -> dict[str, Any]:
        if not isinstance(options, Mapping | None):
            raise CardlabError(f"options is a dict, not {quote(options)}.")
        # PettingZoo's own test resets with this one, and expects no error.
        return {name: x for name, x in (options or {}).items() if name != "options"}

    def _episode(self, options: Mapping[str, Any]) -> Game:
        """The game with some options changed, as long as its actions and observations stay."""
        game = self.game.but(**options)
        ours, layout = self._usual_layout, layout_of(game)
        same = (layout.actions, layout.features) == (ours.actions, ours.features)
        if not same or game.players != self.game.players:
            raise CardlabError(
                f"A reset cannot change {listed(options)}, for the spaces would change too. "
                "Make another environment for that."
            )
        self._layout = layout
        return game

    def _deal(self, seed: int | None, options: dict[str, Any]) -> None:
        position = options.pop("position", None)
        game = self._episode(options)
        # Later deals are not seed + 1, seed + 2, ..., which a vector's other copies are playing.
        if seed is None:
            seed = self._deals.getrandbits(48)
        else:
            self._deals = Stream(check_seed(seed), "episodes")
        self._match, self._state = Match(opening(game, seed, position)), None
        self._ended, self._refusals = False, 0
        self._let_others_move()
        self._show()

    def _decision(self) -> Decision:
        """The current decision. It is made again if the user has undone or played a move."""
        state = self.match.state
        if state is not self._state:
            self._state = state
            self._deciding = Decision(self._layout, state.view(self._seat))
        return self._deciding

    @property
    def _seat(self) -> int:
        seat: int = self.match.state.to_move or 0
        return seat

    def _observe(self, seat: int) -> Observation:
        if seat == self._seat:
            return self._decision().observation()
        return Decision(self._layout, self.match.state.view(seat)).observation()

    def _act(self, action: object) -> None:
        decision = self._decision()
        number = decision.number(action)
        if number not in decision.legal:
            self._refusals += 1
            return
        self._refusals = 0
        decision.take(number)
        if decision.move is not None:
            self.match.play(decision.move)
            self._let_others_move()
            self._state = None
            self._show()
        self._ended = self.match.state.outcome is not None

    @property
    def _given_up(self) -> bool:
        return self._refusals >= PATIENCE

    def _reward(self, seat: int) -> float:
        return float(self.match.state.outcome.payoffs[seat]) if self._ended else 0.0

    def _info(self, seat: int) -> dict[str, Any]:
        info: dict[str, Any] = {"illegal": self._refusals > 0 and seat == self._seat}
        if self._ended:
            end = self.match.state.outcome
            # A vector environment gives all its copies' scores the type of the first.
            info.update(won=seat in end.winners, score=float(end.scores[seat]), reason=end.reason)
        return info

    def _show(self) -> None:
        if self.render_mode == "human":
            self.render()
