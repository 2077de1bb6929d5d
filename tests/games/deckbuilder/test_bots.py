from random import Random

import pytest

from cardlab import CardlabError, DeckBuilder, Match
from cardlab.games.deckbuilder.bots.heuristic import Heuristic, fitted_weights
from tests.games.strength import is_clearly_ahead

GAME = DeckBuilder()
both = pytest.mark.parametrize("bot", ["simple", "expert"])


def scores(bot, seeds, game=GAME):
    return [Match(game, seed).play_out(bot).outcome.scores[0] for seed in seeds]


@pytest.mark.slow
def test_the_simple_bot_keeps_every_game_winnable_and_wins_it():
    for seed in range(30):
        match = Match(GAME, seed)
        assert match.play_out("simple").outcome.reason == "cleared"
        assert all(state.view(0).winnable for state in match.states)


@both
def test_bots_pass_rather_than_strand_an_ace(bot):
    view = GAME.position(hand="9C AH", lineup="6C AS", market="").view(0)
    assert str(GAME.bot(bot)(view, Random(0))) == "end"


@both
def test_bots_finish_a_game_that_cannot_be_won(bot):
    state = GAME.position(hand="9C", lineup="6C AS AH", market="")
    assert Match(state).play_out(bot).outcome.reason == "stranded"


def test_the_fitted_weights_match_the_counts_that_they_weigh():
    counts = Heuristic(GAME.deal(1).view(0), Random(0), fitted_weights()).counts(())
    assert [len(row) for row in fitted_weights()] == [len(counts)] * 39


def test_the_expert_finds_the_one_way_to_finish_this_turn():
    state = GAME.position(hand="2C 3H 4C 4D KS", lineup="6C 7H AS AH JS", market="")
    assert Match(state).play_out("expert").outcome.scores == (1,)


def test_the_expert_draws_when_that_beats_paying():
    state = GAME.position(hand="KC", lineup="6C 7D 8H", market="")
    assert str(Match(state).play_bot("expert").steps[0].move) == "draw with KC"


@pytest.mark.slow
def test_the_expert_is_faster_than_the_simple_bot():
    simple, expert = scores("simple", range(20)), scores("expert", range(20))
    assert is_clearly_ahead([slow - fast for slow, fast in zip(simple, expert, strict=True)])


@pytest.mark.slow
@pytest.mark.parametrize("options", [{"lineup_size": 38}, {"hand_size": 20}, {"hand_size": 3}])
def test_the_expert_wins_under_other_options(options):
    assert Match(DeckBuilder(**options), 1).play_out("expert").outcome.reason == "cleared"


@pytest.mark.slow
def test_par_is_the_score_of_the_expert_on_that_deal():
    assert [GAME.par(seed) for seed in range(6)] == scores("expert", range(6))
    with pytest.raises(CardlabError, match="seed"):
        GAME.par(-1)
