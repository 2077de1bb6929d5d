"""Write a game's playthrough and saved game: `python -m tests.games.store merchant`.

The playthrough may be written again when wording changes. A saved game is never replaced.
"""

import sys
from pathlib import Path

import cardlab
from cardlab.testing.walks import random_walk
from tests.games.walk import playthrough

if __name__ == "__main__":
    tests = Path(__file__).parents[1]
    for name in sys.argv[1:]:
        kind = cardlab.GAMES[name]
        (tests / "playthroughs" / f"{name}.txt").write_text(playthrough(kind), encoding="utf-8")
        saved = tests / "saved" / f"{name}-v1.json"
        if not saved.exists():
            cardlab.Match(random_walk(kind(), 7)[-1]).save(saved)
