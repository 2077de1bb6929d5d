"""Gymnasium and PettingZoo environments. Importing this registers an id for each of the six."""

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
from cardlab.envs.seat import SeatEnv, SolitaireEnv
from cardlab.envs.turns import aec
from cardlab.games import GAMES

__all__ = ["SeatEnv", "SolitaireEnv", "aec", "as_bot"]

for _kind in GAMES.values():
    _class = "SolitaireEnv" if _kind().players == 1 else "SeatEnv"
    gymnasium.register(
        f"cardlab/{_kind.__name__}-v0", f"cardlab.envs:{_class}", kwargs={"game": _kind.name}
    )
