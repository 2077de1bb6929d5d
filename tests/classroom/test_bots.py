import pytest

from cardlab.classroom import bots, classes
from cardlab.core.errors import CardlabError
from cardlab.storage.store import open_store


def test_every_hand_in_is_kept_and_a_second_press_adds_nothing():
    store, taught = open_store(), classes.make("Stats", "teacher")
    classes.join(taught, "ann", "Ann")
    assert "handed in to Stats" in bots.hand_in(store, "ann", "merchant", "a = 1")
    assert "already" in bots.hand_in(store, "ann", "merchant", "a = 1")
    bots.hand_in(store, "ann", "merchant", "a = 2")
    kept = bots.handed_in(store, taught, "ann", "merchant")
    assert [each.source for each in kept] == ["a = 1", "a = 2"]


@pytest.mark.parametrize(
    ("game", "source", "why"),
    [
        ("merchant", "a = 1", "no class"),
        ("chess", "a = 1", "chess"),
        ("merchant", " \n", "no code"),
        ("merchant", "#" * 100_001, "100,000"),
    ],
    ids=["no class", "no game", "empty", "long"],
)
def test_a_refusal_names_its_cause(game, source, why):
    with pytest.raises(CardlabError, match=why):
        bots.hand_in(open_store(), "ann", game, source)
