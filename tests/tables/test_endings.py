"""What the table says of a game that was neither won nor lost."""

import pytest

import cardlab
from cardlab.tables.frame import ending
from cardlab.tables.live_match import LiveMatch
from cardlab.tables.seating import Seating


@pytest.mark.parametrize(
    ("players", "goal", "end", "headline", "word"),
    [
        (1, "high score", {"scores": [0], "reason": "tie"}, "It is a tie", "Tied"),
        (1, "high score", {"scores": [0]}, "You scored 0", "Finished"),
        (1, "win", {"winners": []}, "This deal is lost before the first move", None),
        (2, "win", {"winners": []}, "Nobody won", None),
        (2, "high score", {"scores": [3, 3]}, "tied", "Tied"),
        (3, "high score", {"scores": [3, 3, 1]}, "shared the win", "Tied"),
        (3, "high score", {"scores": [1, 3, 3]}, "shared the win", None),
    ],
)
def test_a_game_that_ends_level_at_the_deal_is_not_lost(players, goal, end, headline, word):
    rules = {
        "players": players,
        "goal": goal,
        "piles": {"stock": "nobody"},
        "start": lambda game, table: table.end(**end),
        "moves": lambda game, table: [],
        "play": lambda game, table, move: None,
    }
    game = type("Dealt", (cardlab.PileGame,), rules)()
    told = ending(LiveMatch(cardlab.Match(game, 1), Seating.of(game, None)), [0])
    assert told["headline"].endswith(headline)
    assert (told["won"], told.get("unbeaten")) == (False, word)
