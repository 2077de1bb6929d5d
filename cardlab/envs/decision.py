"""One seat's decision, made an action at a time, and what the seat observes meanwhile."""

from functools import lru_cache
from itertools import accumulate, chain
from numbers import Integral
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from cardlab.core.errors import CardlabError, quote
from cardlab.core.game import Game
from cardlab.core.state import Move, View

Observation = dict[str, NDArray[Any]]
DONE = 0  # ends a move that could go on, or a game that is over


class Layout:
    """A game's encoding, with its actions numbered and its features laid end to end."""

    def __init__(self, game: Game) -> None:
        encoding = game.encoding()
        if encoding is None:
            raise CardlabError(
                f"{game.title} cannot be an environment until its encoding() returns a "
                "cardlab.core.encoding.Encoding."
            )
        self.encoding = encoding
        self.actions = ("(done)", *encoding.actions)
        self.numbers = {name: number for number, name in enumerate(self.actions)}
        self.verbs = [name.partition(" ")[0] for name in self.actions]
        rows = {**encoding.features(game.deal(0).view(0)), "picked": self.actions}
        ends = list(accumulate(map(len, rows.values())))
        self.features = dict(zip(rows, map(slice, [0, *ends], ends), strict=False))
        self.size = ends[-1]

    def observation_space(self) -> spaces.Dict:
        return spaces.Dict(
            observation=spaces.Box(0, 1, (self.size,), np.float32),
            action_mask=spaces.Box(0, 1, (len(self.actions),), np.int8),
        )

    def spell(self, view: View, move: Move) -> tuple[int, ...]:
        try:
            return tuple([self.numbers[name] for name in self.encoding.spell(view, move)])
        except KeyError as name:
            raise CardlabError(
                f"The move {quote(str(move))} needs the action {name}, which is not among the "
                f"actions of {view.game.title}'s encoding()."
            ) from None

    def numbers_for(self, view: View) -> NDArray[np.float32]:
        """The view's features, with no action picked yet."""
        rows = chain(*self.encoding.features(view).values(), [0] * len(self.actions))
        return np.fromiter(rows, np.float32)


@lru_cache(maxsize=32)
def layout_of(game: Game) -> Layout:
    return Layout(game)


class Decision:
    """A move being chosen. Each action narrows the legal moves, until one is left."""

    def __init__(self, layout: Layout, view: View) -> None:
        self._layout, self._view = layout, view
        self._numbers = layout.numbers_for(view)
        self._open = [(layout.spell(view, move), move) for move in view.moves()]
        self.move: Move | None = None
        self._look_ahead()

    def _look_ahead(self) -> None:
        """For each action that may come next, the moves that it leaves and what they still need."""
        verbs = self._layout.verbs
        self._after: dict[int, list[tuple[tuple[int, ...], Move]]] = {}
        if self._view.outcome:
            self._after[DONE] = []
        for rest, move in self._open:
            if not rest:
                self._after.setdefault(DONE, []).append((rest, move))
            for at, action in enumerate(rest):
                if verbs[action] != verbs[rest[0]]:
                    break
                if rest.index(action) == at:
                    self._after.setdefault(action, []).append((rest[:at] + rest[at + 1 :], move))

    @property
    def legal(self) -> list[int]:
        return sorted(self._after)

    def mask(self) -> NDArray[np.int8]:
        mask = np.zeros(len(self._layout.actions), np.int8)
        mask[self.legal] = 1
        return mask

    def observation(self) -> Observation:
        return {"observation": self._numbers.copy(), "action_mask": self.mask()}

    def number(self, action: Any) -> int:
        """An action's number, from an integer of any kind or an array that holds just one."""
        given = action.item() if isinstance(action, np.ndarray) and action.size == 1 else action
        last = len(self._layout.actions) - 1
        if isinstance(given, int | Integral) and 0 <= int(given) <= last:
            return int(given)
        raise CardlabError(f"An action is a whole number from 0 to {last}, not {quote(action)}.")

    def take(self, action: int) -> None:
        """Take a legal action. `move` is set once the actions taken make one."""
        self._open = self._after[action]
        if any(rest for rest, _ in self._open):
            at = self._layout.features["picked"].start + action
            self._numbers[at] = min(1, self._numbers[at] + 1 / self._layout.encoding.most_repeats)
            self._look_ahead()
        elif len(self._open) > 1:
            first, second, *_ = (quote(str(move)) for _, move in self._open)
            raise CardlabError(f"The encoding spells the moves {first} and {second} alike.")
        elif self._open:
            self.move = self._open[0][1]
