"""What every game's `position` checks before the game sees it."""

import numpy as np
import pytest

import cardlab


@pytest.mark.parametrize("part", [10**5000, "," * 2001], ids=["number", "text"])
def test_a_huge_part_is_refused_by_name(part):
    with pytest.raises(cardlab.CardlabError, match=r"^hands "):
        cardlab.StrategicTrader().position(hands=part)


def test_a_number_from_numpy_is_a_number_and_can_be_saved():
    match = cardlab.Match(cardlab.DeckBuilder().position(turn=np.int64(3)))
    assert cardlab.Match.from_json(match.to_json()).state.view(0).turn == 3
