"""The pars of the first deals, stored because the expert is too slow for a lesson to wait on.

After any change to the expert, run `python -m cardlab.games.deckbuilder.pars` to make them again.
"""

import json
from pathlib import Path

from cardlab.games.deckbuilder.game import DeckBuilder

_FILE = Path(__file__).with_name("pars.json")
_DEALS = 400


def stored_pars() -> dict[int, int]:
    """The expert's score by deal number, with the default options."""
    return dict(enumerate(json.loads(_FILE.read_text(encoding="utf-8"))))


if __name__ == "__main__":
    game = DeckBuilder()
    pars = [game.par(seed) for seed in range(_DEALS)]
    _FILE.write_text(json.dumps(pars) + "\n", encoding="utf-8")
