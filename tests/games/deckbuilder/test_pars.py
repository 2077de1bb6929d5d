import pytest

from cardlab import DeckBuilder
from cardlab.games.deckbuilder.pars import stored_pars


@pytest.mark.slow
def test_a_sample_of_the_stored_pars_is_what_the_expert_scores():
    pars, game = stored_pars(), DeckBuilder()
    assert list(pars) == list(range(400))
    sample = [*range(0, 400, 21), min(pars, key=pars.get), max(pars, key=pars.get)]
    assert [game.par(seed) for seed in sample] == [pars[seed] for seed in sample], (
        "The expert has changed. Run: python -m cardlab.games.deckbuilder.pars"
    )
