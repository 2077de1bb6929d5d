"""compare, sweep and report."""

import pandas as pd
import pytest

import cardlab
from cardlab import CardlabError, Merchant, StrategicTrader, compare, report, simulate, sweep
from cardlab.experiments import replay
from tests.experiments import toys
from tests.experiments.toys import Rolls


def by_measure(results):
    return results.set_index("measure")


def test_two_bots_play_every_seat_of_the_same_deals():
    results = compare(Rolls(players=3, edge=3), toys.adds, toys.keeps, games=300, others=toys.keeps)
    seats = results.played.groupby(["contender", "seed"]).seat.agg(tuple)
    assert set(seats) == {(0, 1, 2)} and len(seats) == 200
    score, wins = by_measure(results).loc["score"], by_measure(results).loc["win rate"]
    assert 0.7 < score.low < score.difference == pytest.approx(1) and score.high < 1.3
    assert wins.settled and wins.games == 300
    assert wins.difference == pytest.approx(wins.first_mean - wins.second_mean)


def test_a_bot_does_not_differ_from_itself():
    results = compare(Rolls(), "random", "random", games=20)
    assert (results.difference == 0).all() and not results.settled.any()
    assert results.games_to_settle.isna().all()


def test_a_close_call_asks_for_more_games_than_were_played():
    wins = compare(Merchant(), toys.first_move, "random", games=60).iloc[0]
    assert not wins.settled and wins.games_to_settle > 60


def test_two_rule_sets_are_compared_from_the_first_seat():
    results = compare(Rolls(edge=1), Rolls(), bot=toys.keeps, games=36)
    wins = results.iloc[0]
    assert (wins["first"], wins.second) == ("edge=1", "edge=0")
    assert wins.difference == pytest.approx(5 / 36)
    assert results.equals(compare(Rolls(edge=1), Rolls(), toys.keeps, games=36))


def test_a_comparison_replays_a_deal_on_which_the_two_differ():
    results = compare(Merchant(), "simple", "random", games=30)
    both = results.played[results.played.seed == replay(results, 0).seed]
    assert sorted(both.won) == [False, True]
    assert [replay(both, row).line[-1].outcome.scores[0] for row in both.index] == list(both.score)


def test_an_interrupted_comparison_keeps_whole_pairs():
    results = compare(Rolls(), toys.adds, toys.interrupting(after=60))
    assert results.interrupted and set(results.played.groupby("seed").size()) == {4}


def test_turns_are_compared_only_where_both_won():
    game = cardlab.DeckBuilder(max_turns=13)
    results = compare(game, game.but(max_turns=20), games=8)
    rows, wins = by_measure(results), results.played.groupby("seed").won.all().sum()
    assert rows.games["turns when both won"] == wins < 8
    assert rows.difference["ended capped"] == -rows.difference["win rate"] > 0


def test_each_row_of_a_sweep_is_that_variants_simulation():
    results = sweep(Rolls(), games=20, players=[2, 3], edge={"none": 0, "big": 6})
    assert list(results.edge) == ["none", "big"] * 2
    for label, row in results.iterrows():
        game = Rolls(players=row.players, edge=6 * (row.edge == "big"))
        assert row.win_rate == simulate(game, games=20).query("seat == 0").won.mean()
        assert replay(results, label).game == game


def test_a_variant_that_the_rules_refuse_says_why_and_the_rest_go_on():
    results = sweep(Rolls(edge=1), games=5, players=[5, 6])
    assert list(results.games) == [5, 0] and results.refused[1] == "Six play level."
    with pytest.raises(CardlabError, match="No game was played"):
        replay(results, 1)


@pytest.mark.slow
def test_each_kind_of_card_is_removed_in_turn():
    game = StrategicTrader()
    results = sweep(game, games=6, without="each")
    assert list(results.without) == ["nothing", *game.deck.kinds]
    rows = results.set_index("without")
    change = rows.decisions["raid"] - rows.decisions["nothing"]
    assert rows.decisions_change["raid"] == pytest.approx(change)
    assert replay(rows, "raid").game.deck == game.deck.without("raid")
    decks = sweep(game, games=6, deck=[game.deck, game.deck.without("raid")])
    assert list(decks.decisions) == list(rows.decisions[["nothing", "raid"]])


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: sweep(Rolls()), "has: players, edge"),
        (lambda: sweep(Rolls(), egde=[1]), "Did you mean 'edge'"),
        (lambda: sweep(Rolls(), edge=[1, 99]), "edge must be"),
        (lambda: sweep(Rolls(), edge=[]), "no values"),
        (lambda: sweep(Rolls(), edge=[0] * 40, players=[2] * 40), "1,000 variants at most"),
        (lambda: sweep(Rolls(), without="each"), "no deck"),
        (lambda: sweep(StrategicTrader(), without="raids"), "Did you mean 'raid'"),
        (lambda: compare(Merchant(), cardlab.DeckBuilder()), "same terms"),
        (lambda: compare(Merchant(), "random", bot="simple"), "two rule sets"),
        (lambda: report(Merchant(), skill_games=-1), "skill_games must be"),
    ],
)
def test_a_wrong_call_is_explained(call, said):
    with pytest.raises(CardlabError, match=said):
        call()


def test_a_report_finds_what_is_known_of_a_game():
    rows = by_measure(report(Rolls(edge=1), toys.keeps, games=36))
    known = {
        "win rate of Player 1": 26 / 36,
        "first seat's lead over the others": 11 / 36,
        "ties": 5 / 36,
        "games in which the lead changes": 10 / 36,
        "forced moves": 0,
        "moves to choose from": 2,
        "median": 2,
    }
    for measure, truth in known.items():
        assert rows.value[measure] == pytest.approx(truth), measure
        assert rows.low[measure] <= truth <= rows.high[measure], measure
    assert replay(rows, "ties").line[-1].outcome.reason == "tie"


def test_a_report_counts_forced_moves_and_opens_the_longest_game():
    rows = by_measure(report(Merchant(), "random", games=10, skill_games=0))
    games = [replay(rows.played, label).line[:-1] for label in rows.played.index]
    widths = pd.Series([len(state.moves()) for line in games for state in line])
    assert rows.value["forced moves"] == pytest.approx((widths == 1).mean())
    assert rows.value["moves to choose from"] == pytest.approx(widths[widths > 1].mean())
    assert len(replay(rows, "longest game").line) - 1 == max(map(len, games))


@pytest.mark.slow
def test_a_report_measures_what_skill_earns():
    rows = by_measure(report(Merchant(), games=10, skill_games=200))
    gap = rows.value["win rate of expert"] - rows.value["win rate of random"]
    assert rows.value["expert minus random"] == pytest.approx(gap)
    assert rows.low["expert minus random"] > 0.1
    assert all(replay(rows, label).at == 0 for label in rows.index)
