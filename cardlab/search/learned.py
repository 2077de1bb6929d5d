"""A bot that plays the move that its network values most, and the file that holds one."""

import io
import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import Any
from zipfile import BadZipFile

import numpy as np

from cardlab.core.errors import CardlabError
from cardlab.core.files import FilePath, read_up_to, write_whole
from cardlab.core.game import Game
from cardlab.core.state import Move, View
from cardlab.search.coders import Coder, coder_for
from cardlab.search.network import Array, Network, Weights
from cardlab.search.playouts import choices

FORMAT, MAX_FILE = 1, 50_000_000


class LearnedBot:
    """Make one with `cardlab.train` or `load_bot`.

    `about` is plain data: the game's name, its coder's words, and how training went. `scales` say
    which of the coder's columns the network reads, and how each is centred and scaled.
    """

    __name__ = "trained"

    def __init__(self, network: Network, scales: Weights, about: dict[str, Any]) -> None:
        self.network, self.scales, self.about = network, scales, about
        self._coders: dict[Game, Coder] = {}

    def __call__(self, view: View, rng: Random) -> Move:
        """A network that was trained by playing this game."""
        moves = choices(view)
        if len(moves) == 1:
            return moves[0]
        return moves[int(self.judge([view], [moves])[0].argmax())]

    def judge(
        self, views: Sequence[View], moves: Sequence[Sequence[Move]]
    ) -> tuple[Array, Array, Array]:
        """The value of every move of these views of one game, and the rows behind those."""
        of_views, of_moves = map(self._scaled, ("view", "move"), self._rows(views, moves))
        of_views[:, 0] = 1  # the network's constant
        owners = np.arange(len(views)).repeat(list(map(len, moves)))
        return self.network.of_pairs(of_views, of_moves, owners), of_views, of_moves

    def _rows(self, views: Sequence[View], moves: Sequence[Sequence[Move]]) -> tuple[Array, Array]:
        game = views[0].game
        if game not in self._coders:
            if game.name != self.about["game"]:
                raise CardlabError(f"This bot learned {self.about['title']}, not {game.title}.")
            self._coders = {**dict(list(self._coders.items())[-30:])}
            self._coders[game] = coder_for(game)(game, self.about["words"])
        rows = self._coders[game].rows(views, moves)
        if [part.shape[1] for part in rows] != self.about["widths"]:
            raise CardlabError(
                f"This bot learned {game.title} with other options or cards. Train it again."
            )
        return rows

    def _scaled(self, kind: str, rows: Array) -> Array:
        found: Array = rows.take(self.scales[f"{kind} columns"], 1)
        found -= self.scales[f"{kind} means"]
        found *= self.scales[f"{kind} scales"]
        return found

    @property
    def verdict(self) -> str:
        """How it did beside the game's simple bot, on deals that it had not learned from."""
        return str(self.about.get("verdict", ""))

    @property
    def curve(self) -> Any:
        """A DataFrame of how well it played as training went on, against random rivals if any."""
        import pandas as pd

        return pd.DataFrame(self.about["curve"])

    def save(self, path: FilePath) -> Path:
        """Write a file of numbers and text. It holds no code, so it is safe to load anyone's."""
        parts: dict[str, Any] = {x: w.astype(np.float16) for x, w in self.network.weights.items()}
        about = np.frombuffer(json.dumps(self.about | {"format": FORMAT}).encode(), np.uint8)
        np.savez_compressed(file := io.BytesIO(), about=about, **parts, **self.scales)  # type: ignore[arg-type]
        return write_whole(path, file.getvalue())

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_coders": {}}

    def __repr__(self) -> str:
        return f"<A bot for {self.about['title']}. {self.verdict}>"


def load_bot(path: FilePath) -> LearnedBot:
    """The bot in a file that `save` wrote. It goes by the file's name."""
    data = read_up_to(path, MAX_FILE, "read the bot")
    try:
        with np.load(io.BytesIO(data), allow_pickle=False) as file:
            if sum(part.file_size for part in file.zip.infolist()) > MAX_FILE:
                raise ValueError
            about = json.loads(file["about"].tobytes())
            weights = {x: file[x].astype(np.float32) for x in ("hidden", "second", "out", "direct")}
            scales = {name: file[name] for name in file if name.startswith(("view ", "move "))}
        is_chance, is_later = about["is_chance"], about["format"] > FORMAT
    except (ValueError, KeyError, TypeError, OSError, EOFError, AttributeError, BadZipFile):
        raise CardlabError(f"{path} is not a bot that cardlab.train made.") from None
    if is_later:
        raise CardlabError(f"{path} was made by a later cardlab. Upgrade to use it.")
    bot = LearnedBot(Network(weights, is_chance), scales, about)
    bot.__name__ = Path(path).stem
    return bot


loaded_once = lru_cache(maxsize=8)(load_bot)
