"""Counted and learned values are given only for the rules that they were made for."""

import pickle

import cloudpickle
import pytest

import cardlab
from cardlab.coach import Analysis
from cardlab.games.trader import train
from tests.coach.truth import endgames


class Giveaway(cardlab.Merchant):
    """The aim is to be stuck."""

    def worth(self, outcome, seat):
        return float(not outcome.winners)


def test_a_subclass_is_valued_by_its_own_rules():
    (state,) = endgames(1, to_come=1)
    truth = {move: 1 - value for move, value in state.view(0).exact().values.items()}
    changed = Giveaway(shop_size=8).position(**dict(state.start.position), seed=state.start.seed)
    rows = Analysis(changed.view(0), budget=600).advance().values()
    assert not any(row.exact for row in rows)
    assert all(row.value == pytest.approx(truth[row.move], abs=0.15) for row in rows)
    assert changed.game.solve(changed) is None
    assert changed.game.grades == ()


@pytest.mark.parametrize("kind", cardlab.GAMES.values(), ids=lambda kind: kind.name)
def test_a_subclass_keeps_its_table_and_no_advice_that_assumes_the_rules(kind):
    other = type("Other", (kind,), {})
    for game in other(), pickle.loads(cloudpickle.dumps(other())):
        view = game.deal(7).view(0)
        assert (view.exact(), view.odds(), view.why(view.moves()[0])) == (None, {}, None)
        assert (game.aids.evaluator, view.shortlist()) == (None, view.moves())
        assert view.scene() == kind().deal(7).view(0).scene()


def learned(game):
    return game.aids.evaluator(game.deal(7).view(0), 0) is not None


@pytest.mark.parametrize(
    "game",
    [
        cardlab.DeckBuilder(fours="HS"),
        cardlab.DeckBuilder(fives="CD"),
        cardlab.DeckBuilder(hand_size=6),
        cardlab.DeckBuilder(max_turns=12),
        cardlab.StrategicTrader(deck=cardlab.Deck.stand_in().without("veto")),
        cardlab.StrategicTrader(players=8),
        cardlab.StrategicTrader(players=3, target=5),
        cardlab.StrategicTrader(max_rounds=2),
        cardlab.PartnerTrader(target=8),
        cardlab.WealthTrader(pace=1),
        cardlab.WealthTrader(turn_seconds=6),
        cardlab.WealthTrader(minutes=60),
    ],
    ids=repr,
)
def test_a_network_is_not_asked_about_options_that_it_never_met(game):
    assert not learned(game)


def test_it_is_asked_about_those_that_it_was_trained_on():
    games = [game for tables in train.TABLES.values() for game in tables]
    assert all(map(learned, {*games, cardlab.DeckBuilder(), cardlab.DeckBuilder(max_turns=50)}))
