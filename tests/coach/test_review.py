from random import Random

import pytest

import cardlab
from cardlab.coach import Review, hindsight, review
from cardlab.core.state import Exact
from cardlab.kit.state import PileView
from cardlab.testing.walks import random_walk
from tests.coach.test_analysis import Toll
from tests.coach.truth import GuessToWin
from tests.games.pile_games import Stick, Swaps, Tricks


def played(game, seed, *moves):
    match = cardlab.Match(game, seed)
    for move in moves:
        match.play(move)
    if not moves:
        match.play_out("random")
    return match


def judged(match, **settings):
    return Review(match, **settings).advance().decisions()


@pytest.mark.parametrize(
    ("game", "sign"), [(Tricks(hand_size=3), 1), pytest.param(Swaps(), -1, marks=pytest.mark.slow)]
)
def test_cost_and_luck_add_up_to_the_whole_game(game, sign):
    match = played(game, 4)
    decisions = judged(match, seat=1, budget=10)
    assert [d.at for d in decisions] == [at for at, s in enumerate(match.steps) if s.seat == 1]
    result = game.worth(match.state.outcome, 1)
    assert [d.next for d in decisions] == [*(d.before for d in decisions[1:]), result]
    for d in decisions:
        assert d.move == match.moves[d.at]
        assert 0 <= d.low <= d.cost <= d.high
        assert d.cost == pytest.approx(sign * (d.before - d.after))
        assert d.swing == pytest.approx(sign * (d.next - d.before))


def test_slicing_changes_nothing_and_later_moves_of_the_match_are_left_out():
    match = played(Tricks(hand_size=3), 4)
    whole, sliced = judged(match, budget=8), Review(match, budget=8)
    match.undo()
    while not sliced.advance(0).done:
        assert sliced.decisions() == whole[: len(sliced.decisions())]
        assert sliced.progress < 1
    assert sliced.decisions() == whole
    assert whole[-1].verdict == "forced"


def test_a_clear_mistake_is_a_slip_with_the_better_move():
    (slip,) = judged(played(Toll(gates=6), 1, 6), budget=60)
    assert (slip.verdict, slip.better, slip.cost) == ("slip", 1, 5)
    (sound,) = judged(played(Toll(gates=6), 1, 1), budget=60)
    assert (sound.verdict, sound.better, sound.cost) == ("best", None, 0)


def test_a_move_is_not_called_best_for_doing_no_worse_in_a_few_deals():
    class Free(Toll):
        def play(self, table, toll):
            super().play(table, 0)

    found = [judged(played(Free(), 1, move), budget=8, later_play=lambda *_: 1) for move in (1, 2)]
    assert [(d.verdict, d.cost) for (d,) in found] == [("best", 0), ("close", 0)]


def test_a_sound_move_that_turns_out_badly_is_bad_luck():
    matches = (played(Stick(), seed, "turn", "turn") for seed in range(99))
    match = next(m for m in matches if str(m.state.view(0).row) == "4S 6S")
    last = judged(match, budget=100, later_play=lambda view, rng: "stop")[-1]
    assert last.verdict != "slip"
    assert last.luck < -3


def test_a_legal_move_that_is_not_listed_is_judged_like_any_other(monkeypatch):
    monkeypatch.setattr(PileView, "moves", lambda view: [1])
    monkeypatch.setattr(PileView, "exact", lambda view: Exact({1: 8.0}, ""))
    (slip,) = judged(played(Toll(gates=9), 1, 9), budget=40)
    assert (slip.verdict, slip.better, slip.cost, slip.exact) == ("slip", 1, 8, False)


@pytest.mark.parametrize(("move", "verdict"), [(1, "best"), (2, "close"), (3, "slip")])
def test_exact_values_judge_without_noise_but_forgive_a_trifle(monkeypatch, move, verdict):
    monkeypatch.setattr(PileView, "exact", lambda view: Exact({1: 8.0, 2: 8.001, 3: 8.5}, "none"))
    (decision,) = judged(played(Toll(), 1, move))
    assert (decision.verdict, decision.before, decision.exact) == (verdict, 8, True)
    assert decision.low == decision.cost == decision.high


@pytest.mark.slow
def test_equal_moves_are_hardly_ever_called_slips():
    reviews = [judged(played(GuessToWin(rounds=4), s), seed=s, budget=40) for s in range(150)]
    verdicts = [decision.verdict for decisions in reviews for decision in decisions]
    assert verdicts.count("slip") <= 0.04 * len(reviews)
    assert verdicts.count("close") > 0.6 * len(reviews)


@pytest.mark.slow
@pytest.mark.parametrize("kind", [*cardlab.GAMES.values(), Swaps], ids=lambda kind: kind.name)
def test_moving_hidden_cards_changes_no_judgement(kind):
    state = [state for state in random_walk(kind(), 7, most=8) if len(state.moves()) > 1][-1]
    seat, move, found = state.to_move, state.moves()[-1], set()
    for world in (state.but(), state.view(seat).sample(Random(1))):
        match = cardlab.Match(world)
        match.play(move)
        (decision,) = judged(match, seat=seat, budget=2)
        found.add(decision._replace(next=0, luck=0))
    assert len(found) == 1


@pytest.mark.slow
def test_review_has_a_row_for_each_decision_of_all_seats_or_of_one():
    match = played(Tricks(hand_size=2), 4)
    frame = cardlab.review(match, budget=6)
    assert list(frame.move) == list(map(str, match.moves))
    assert frame[frame.seat == 1].reset_index(drop=True).equals(review(match, seat=1, budget=6))
    empty = review(cardlab.Match(Tricks(), 1))
    assert empty.empty
    assert list(empty.columns) == list(frame.columns)


def test_what_cannot_be_reviewed_is_refused():
    match = played(Tricks(hand_size=1), 1)
    for function in (review, hindsight):
        with pytest.raises(cardlab.CardlabError, match="A state is not a match"):
            function(match.state)
    with pytest.raises(cardlab.CardlabError, match="Seats run"):
        review(match, seat=2)


def can_win(state):
    return (
        bool(state.outcome.winners)
        if state.outcome
        else any(map(can_win, map(state.play, state.moves())))
    )


def test_hindsight_finds_the_move_that_lost_a_winnable_deal():
    kinds = set()
    for seed in range(40):
        match = played(cardlab.Merchant(customers=4, shop_size=8), seed)
        found, alive = hindsight(match), list(map(can_win, match.states))
        assert found.winnable == alive[0]
        assert found.text.startswith("With hindsight")
        assert found.at == (alive.index(False) - 1 if alive[0] and not alive[-1] else None)
        if found.at is not None:
            assert found.move == match.moves[found.at]
            assert can_win(match.states[found.at].play(found.better))
        kinds.add((alive[0], alive[-1]))
    assert len(kinds) == 3


def test_a_game_without_a_solver_has_no_hindsight():
    assert hindsight(played(Tricks(), 1)) is None


def test_a_tie_in_speed_is_worth_half_a_win_before_it_comes_and_after():
    match = cardlab.Match(cardlab.SpeedTrader(), 33)
    assert match.play_out("expert").outcome.scores == (19, 19)
    last = cardlab.review(match, seat=0).iloc[-1]
    assert (last.before, last.next) == (0.5, 0.5)
