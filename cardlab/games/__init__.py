"""The catalogue: the one place outside a game's own folder that names it."""

from cardlab.core.errors import unknown
from cardlab.core.game import Game
from cardlab.games.merchant import Merchant

__all__ = ["GAMES", "Merchant", "game_named"]

GAMES: dict[str, type[Game]] = {
    game.name: game
    for game in (
        Merchant,
    )
}  # fmt: skip


def game_named(name: object) -> type[Game]:
    if isinstance(name, str) and name.strip().lower() in GAMES:
        return GAMES[name.strip().lower()]
    raise unknown("game", name, GAMES)
