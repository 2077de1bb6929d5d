"""A test for each rule on Speed Trader's rules page, and for its odds, times and bots."""

from collections import Counter
from itertools import count
from math import comb
from random import Random
from statistics import mean, median

import pytest
from scipy.stats import binomtest, chisquare

from cardlab import CardlabError, IllegalMove, Match, SpeedTrader
from cardlab.games.trader.speed.rules import LEVELS, reaction_time


def deals(matching, **options):
    """Deals whose first flip matches exactly these seats."""
    states = map(SpeedTrader(**options).deal, count())
    return (state for state in states if state.view(None).matching == matching)


def deal(matching, **options):
    return next(deals(matching, **options))


def flip(state, *answers):
    """Each seat's answer: the time of its claim, or a move."""
    for answer in answers:
        state = state.play(answer) if isinstance(answer, str) else state.play("claim", answer)
    return state


def winner(state):
    return next((claim.seat for claim in state.view(None).claims if claim.won), None)


def told(state):
    return [str(event) for event in state.events[2:]]


def test_each_player_and_the_centre_get_one_of_the_44_certificates():
    state = SpeedTrader(players=5).deal(1)
    view = state.view(None)
    assert [len(pile) for pile in (*view.held, view.centre, view.unseen)] == [1] * 6 + [38]
    assert list(Counter(card.colour for card in state.cards()).values()) == [4] * 11


def test_without_a_match_cards_stay_and_the_centre_pile_grows():
    state = deal(())
    before, after = state.view(0), flip(state, "wait", "wait").view(0)
    assert (after.held, after.centre[0], len(after.centre)) == (before.held, before.centre[0], 2)


def test_a_covered_card_matches_nothing():
    passed = (flip(state, "wait", "wait") for state in deals((0,)))
    state = next(state for state in passed if not state.view(0).matching)
    assert winner(flip(state, 0.4, "wait")) is None


def test_the_earliest_valid_claim_wins_whatever_its_seat():
    state = deal((0, 1))
    assert (winner(flip(state, 0.4, 0.41)), winner(flip(state, 0.41, 0.4))) == (0, 1)
    assert told(flip(state, 0.5, 0.42)) == [
        "Player 2 claimed in 0.420 s and won 3 cards.",
        "Player 1 claimed in 0.500 s, too late.",
    ]


def test_a_claim_must_come_inside_the_window():
    state = deal((0,), window=1)
    assert (winner(flip(state, 1, "wait")), winner(flip(state, 1.001, "wait"))) == (0, None)


def test_equal_times_draw_lots_and_not_by_seat():
    states = deals((0, 1))
    tied = [next(states) for _ in range(12)]
    winners = [winner(flip(state, 0.5, 0.5)) for state in tied]
    assert set(winners) == {0, 1}
    assert winners == [winner(flip(state, 0.5, 0.5)) for state in tied]


def test_a_false_claim_wins_nothing_and_costs_only_that_flip():
    state = deal((1,))
    after = flip(state, 0.1, 0.9)
    assert after.view(0).claims == ((1, 0, 0.1, False, False), (1, 1, 0.9, True, True))
    assert "Player 1 claimed falsely" in told(after)[-1]
    assert after.view(0).held[0] == state.view(0).held[0]
    assert after.moves() == ["claim", "wait"]


def test_the_winner_takes_the_centre_pile_and_every_card_of_that_colour():
    second = (flip(state, *["wait"] * 3) for state in deals((), players=3))
    state = next(state for state in second if state.view(0).matching == (0, 2))
    before, after = state.view(0), flip(state, "wait", "wait", 0.5).view(0)
    assert set(after.won[2]) == {*before.centre, *before.held[0], *before.held[2]}
    assert (after.standing(), len(after.centre)) == ((0, 0, 4), 1)


def test_players_without_a_card_draw_winner_first_before_the_next_flip():
    state = deal((0, 2), players=3)
    view = flip(state, 0.6, "wait", 0.5).view(0)
    assert view.held[2] + view.held[0] + view.centre == state.deck[:3]


def test_play_stops_once_a_flip_finds_deck_out_empty_and_only_won_cards_count():
    for seed in range(10):
        match = Match(SpeedTrader(players=8), seed)
        end = match.play_out("expert")
        view = end.view(None)
        assert (view.unseen, end.outcome.reason) == ((), "exhausted")
        assert sum(end.outcome.scores) == 44 - len(view.centre) - sum(map(len, view.held))
        assert all(end.outcome.scores[seat] == max(view.standing()) for seat in end.outcome.winners)


def test_ties_are_shared():
    match = Match(SpeedTrader(), 1)
    outcome = match.play_out(lambda view, rng: "wait").outcome
    assert (outcome.winners, outcome.payoffs, match.at) == ((0, 1), (0.5, 0.5), 2 * 42)


def test_in_the_untimed_game_a_lot_settles_valid_claims():
    states = deals((0, 1), window=None)
    ends = [flip(next(states), 500, "claim") for _ in range(12)]
    assert set(map(winner, ends)) == {0, 1}
    assert {end.view(0).clock for end in ends} == {0}


def test_answers_are_sealed_until_all_are_in():
    state = deal((0, 1))
    claimed, waited = flip(state, 0.3), flip(state, "wait")
    for seat in (1, None):
        assert claimed.view(seat) == waited.view(seat)
    assert claimed.view(0) != waited.view(0)
    assert winner(flip(claimed.view(0).sample(Random(1)), 0.31)) == 0


def test_the_clock_moves_by_the_winning_time_or_else_by_the_window():
    state = deal((1,))
    assert flip(state, 0.2).view(None).clock == 0
    assert flip(state, 0.2, 0.42).view(None).clock == 0.42
    assert flip(state, 0.2, "wait").view(None).clock == flip(state, 0.2, 9).view(None).clock == 3


def test_a_claim_without_a_time_gets_one_from_that_seats_reflexes():
    state = deal((0, 1), reflexes=["slow", "Quick "])
    times = [claim.seconds for claim in flip(state, "claim", "claim").view(0).claims]
    seed = state.start.seed
    assert times == [reaction_time("slow", seed, 1, 0), reaction_time("quick", seed, 1, 1)]


@pytest.mark.parametrize("level", LEVELS)
def test_reaction_times_look_like_a_persons(level):
    times = [reaction_time(level, 1, number, 0) for number in range(2000)]
    assert median(times) == pytest.approx(LEVELS[level][1], abs=0.02)
    assert 0.3 < min(times) < median(times) < mean(times) < max(times) < 3
    assert all(time == round(time, 3) for time in times)


@pytest.mark.parametrize("reflexes", [["quick"] * 3, "fast", [], ["quick"] * 10**5])
def test_reflexes_that_do_not_fit_the_table_are_refused(reflexes):
    with pytest.raises(CardlabError, match="reflexes"):
        SpeedTrader(reflexes=reflexes)


def test_the_scene_races_for_everyone_and_the_log_keeps_the_flip_back():
    state = flip(deal(()), "wait", "wait")
    for seat in (0, 1, None):
        scene = state.view(seat).scene()
        assert (scene.race.number, scene.race.seats, scene.race.window) == (2, (0, 1), 3)
        assert not scene.private
    assert state.view(0).centre[-1].name not in str(state.events)


def test_why_and_the_shortlist_follow_the_colours():
    state = deal((1,))
    first, second = state.view(0), flip(state, "wait").view(1)
    assert (first.shortlist()[0], second.shortlist()[0]) == ("wait", "claim")
    assert "a claim is false" in first.why("claim", "wait")
    assert second.why("claim", "wait").endswith("for 2 cards, and no rival can claim")


@pytest.mark.parametrize(("bot", "makes_false_claims"), [("simple", True), ("expert", False)])
def test_only_the_simple_bot_claims_falsely_and_neither_misses(bot, makes_false_claims):
    game = SpeedTrader(players=4, reflexes="slow")
    kinds = Counter(e.kind for seed in range(10) for e in Match(game, seed).play_out(bot).events)
    assert kinds["missed"] == kinds["late"] == 0 < kinds["won"]
    assert bool(kinds["false"]) == makes_false_claims
    assert kinds["false"] < kinds["won"]


@pytest.mark.slow
@pytest.mark.parametrize("matching", [(), (0,), (1, 2)])
def test_the_odds_of_the_next_flip_agree_with_dealing_it_many_times(matching):
    view, rng = deal(matching, players=4).view(0), Random(1)
    flips = [flip(view.sample(rng), *["claim"] * 4).view(0).matching for _ in range(3000)]
    hits = [sum(0 in f for f in flips), sum(any(f) for f in flips), sum(map(bool, flips))]
    for hit, chance in zip(hits, view.odds().values(), strict=True):
        assert binomtest(hit, 3000, chance).pvalue > 0.001


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 5, 8])
def test_the_first_flip_agrees_with_the_formula(players):
    game = SpeedTrader(players=players)
    hits = sum(bool(game.deal(seed).view(0).matching) for seed in range(10_000))
    assert binomtest(hits, 10_000, 1 - comb(40, players) / comb(43, players)).pvalue > 0.001


@pytest.mark.slow
@pytest.mark.parametrize(
    "options", [{"players": 2}, {"players": 8}, {"players": 5, "window": None}]
)
def test_equal_bots_win_equally_often_in_every_seat(options):
    game = SpeedTrader(**options)
    ends = [Match(game, seed).play_out("simple").outcome for seed in range(400)]
    wins = Counter(end.winners[0] for end in ends if len(end.winners) == 1)
    assert chisquare([wins[seat] for seat in range(game.players)]).pvalue > 0.001


def test_a_seat_cannot_answer_before_its_turn():
    state = SpeedTrader().deal(7)
    with pytest.raises(IllegalMove, match="not your move"):
        state.view(1).check(state.moves()[0])
