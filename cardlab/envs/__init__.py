"""Gymnasium and PettingZoo environments. Importing this registers an id for each solitaire."""

try:
    import gymnasium
    import pettingzoo  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"cardlab.envs needs Gymnasium and PettingZoo, and {error.name} is not installed. "
        'In your checkout of cardlab, run: pip install ".[envs]"',
        name=error.name,
    ) from None

from cardlab.envs.policies import as_bot
from cardlab.envs.solitaire import SolitaireEnv
from cardlab.envs.turns import aec
from cardlab.games import GAMES

__all__ = ["SolitaireEnv", "aec", "as_bot"]

for _kind in GAMES.values():
    if _kind.players == 1:
        gymnasium.register(
            f"cardlab/{_kind.__name__}-v0", "cardlab.envs:SolitaireEnv", kwargs={"game": _kind.name}
        )
