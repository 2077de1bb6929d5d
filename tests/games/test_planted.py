"""The promises can fail: each fault that is planted in a sound game breaks the one meant for it."""

import pytest

from cardlab import IllegalMove
from cardlab.testing import promises
from cardlab.testing.promises import PROMISES, BrokenPromise, hold
from tests.games import planted

FAULTS = {
    promises.moving_hidden_cards_changes_neither_view_nor_scene: [
        planted.ViewHoldsTheNextCard,
        planted.ViewHoldsItOutsideEquality,
    ],
    promises.a_seat_cannot_place_a_card_that_it_was_never_shown: [
        planted.ViewHoldsItAndSamplesAgree,
        planted.SampleKeepsTheRivalsHand,
        planted.SampleKeepsItLaterOn,
    ],
    promises.games_end_and_cards_are_conserved: [planted.LosesACard],
    promises.every_listed_move_applies_and_keeps_every_card: [
        planted.LosesACardAfterOneMove,
        planted.RefusesWhatItLists,
        planted.RefusesOneMoveAtOneTime,
    ],
    promises.playing_on_leaves_the_past_alone: [planted.DrawsInPlace, planted.SortsInPlace],
}


@pytest.mark.parametrize("promise", PROMISES)
def test_the_game_is_sound_until_a_fault_is_planted(promise):
    hold(planted.Shed(), promise)


@pytest.mark.parametrize(
    ("kind", "promise"), [(kind, promise) for promise, kinds in FAULTS.items() for kind in kinds]
)
def test_a_planted_fault_is_caught_with_a_deal_that_shows_it(kind, promise):
    words = promise.__name__.replace("_", " ")
    with pytest.raises(BrokenPromise, match=rf"{kind.__name__}\(\), deal \d+, .*{words}") as broken:
        hold(kind(), promise)
    assert isinstance(broken.value.__cause__, AssertionError | IllegalMove)
