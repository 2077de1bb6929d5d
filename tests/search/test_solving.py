# ruff: noqa: RUF012

import random
from functools import cache
from itertools import permutations

import pytest

import cardlab
from cardlab.classics import Hearts, KuhnPoker, LeducPoker
from cardlab.core.cards import DECK, Cards
from cardlab.core.chance import shuffled
from cardlab.search.gametree import GameTree, size
from cardlab.testing.walks import random_walk
from tests.games import planted
from tests.games.pile_games import Stick, Tricks
from tests.search.tiny_games import Goofspiel, Nim


@pytest.fixture(scope="module")
def kuhn():
    return cardlab.solve(KuhnPoker())


def test_kuhn_has_its_published_value_and_equilibrium(kuhn):
    assert kuhn.value == pytest.approx(-1 / 18, abs=0.002)
    assert kuhn.exploitability <= 0.001
    chance = kuhn.strategy.set_index(["cards", "after", "move"]).chance
    assert len(chance) == 24
    bluff = chance["Hand: JS", "", "bet"]
    assert chance["Hand: KS", "", "bet"] == pytest.approx(3 * bluff, abs=0.03)
    assert chance["Hand: QS", "check, bet", "call"] == pytest.approx(bluff + 1 / 3, abs=0.03)
    assert chance["Hand: JS", "check", "bet"] == pytest.approx(1 / 3, abs=0.02)
    assert kuhn.history.exploitability.iloc[0] > 100 * kuhn.history.exploitability.iloc[-1]


@pytest.mark.slow
def test_leduc_has_its_published_value():
    solution = cardlab.solve(LeducPoker())
    assert solution.value == pytest.approx(-0.0856, abs=0.002)
    assert solution.exploitability <= 0.002
    assert len(solution.strategy.groupby(["seat", "cards", "after"])) == 936


def test_the_solutions_bot_earns_the_value_in_real_deals(kuhn):
    games = cardlab.simulate(KuhnPoker(), [kuhn.bot, kuhn.bot], games=1500, progress=False)
    found = cardlab.experiments.mean_interval(games[games.seat == 0].payoff, level=0.999)
    assert found.low < kuhn.value < found.high


def test_any_bots_exploitability_can_be_asked_for(kuhn):
    def always_bets(view, rng):
        return view.moves()[-1]

    def bets_a_third(view, rng):
        return view.moves()[rng.random() < 1 / 3]

    def draws_twice(view, rng):
        rng.random()
        return rng.choice(view.moves())

    # Against one who always bets and calls: win 2 with the king, lose 1 with the jack.
    assert kuhn.exploitability_of(always_bets)[:3] == pytest.approx([1 / 3] * 3)
    assert kuhn.exploitability_of("random").value == pytest.approx(11 / 24)
    third, noisy = map(kuhn.exploitability_of, (bets_a_third, draws_twice))
    assert third.high - third.low < 0.01 < noisy.high - noisy.low
    assert noisy.low < 11 / 24 < noisy.high
    facing_a_bet = KuhnPoker().position(hand="KS / JS")
    with pytest.raises(cardlab.CardlabError, match="not in the solved game"):
        kuhn.best_response(always_bets)(facing_a_bet.view(0), random.Random(0))


def test_expectimax_agrees_with_a_count_by_hand():
    @cache
    def best(left, total):
        turned = [best(left - {x}, total + x) if total + x <= 9 else 0 for x in left]
        return max(total, sum(turned) / len(turned))

    solution = cardlab.solve(Stick())
    assert solution.value == pytest.approx(best(frozenset([1, 2, 3, 4, 6]), 0))
    assert solution.exploitability == pytest.approx(0)
    stopping = solution.exploitability_of(lambda view, rng: "stop")
    assert stopping.value == pytest.approx(solution.value)


class Guess(cardlab.PileGame):
    """A card is put aside unseen, and another turned up. Say whether the first is higher."""

    piles = {"stock": "nobody", "aside": "nobody", "row": "everyone"}

    def start(self, table):
        table.aside.draw(table.stock)
        table.row.draw(table.stock)

    def moves(self, table):
        return ["higher", "not"]

    def play(self, table, move):
        right = (table.aside.top.rank > table.row.top.rank) == (move == "higher")
        table.end(winners=[0] * right)


@pytest.mark.slow
def test_a_whole_deck_is_small_if_few_cards_are_drawn_and_a_hidden_card_is_not_peeked_at():
    higher = [4 * (13 - rank) / 51 for rank in range(1, 14)]
    value = sum(max(chance, 1 - chance) for chance in higher) / 13
    assert cardlab.solve(Guess()).value == pytest.approx(value)


def test_a_reshuffle_is_counted_too():
    class Again(Guess):
        deck = "AS 2S 3S"

        def play(self, table, move):
            table.stock.take(table.aside)
            table.stock.shuffle()
            table.end(winners=[0] * (table.stock[0].rank > table.row.top.rank))

    pairs = list(permutations([1, 2, 3], 2))
    assert cardlab.solve(Again()).value == pytest.approx(sum(a > b for a, b in pairs) / len(pairs))


def test_a_game_on_the_full_contract_is_solved_through_its_shuffles():
    class Tiny(planted.Shed):
        def setup(self, seed):
            first, second, _ = shuffled(DECK[:12:4], seed, "deck")
            winner = int(second.rank > first.rank or first.rank == 2)
            outcome = planted.Outcome((winner,), "high", (0, 0), (1.0 - winner, float(winner)))
            return super().setup(0).but(to_move=None, outcome=outcome, played=Cards([first]))

    assert cardlab.solve(Tiny()).value == pytest.approx(1 / 3)


class Lucky(Stick):
    def play(self, table, move):
        table.end([random.randrange(100)])


class Friendly(KuhnPoker):
    def _pay(self, table, loser):
        table.end([table.stake[0]] * 2)


@pytest.mark.parametrize(
    ("game", "told"),
    [
        (Tricks(), r"about 10\^2\d positions.*hand_size=1 \(about [\d,]+\)"),
        (cardlab.Merchant(), r"too large.*10\^\d+ positions"),
        (Tricks(players=3), r"3 players, and about .* Try players=2"),
        (Hearts(), "4 players"),
        (Friendly(), "not opposed"),
        (Lucky(), "luck that cannot be counted"),
        (KuhnPoker, "is not a game"),
    ],
    ids=str,
)
def test_a_game_that_cannot_be_solved_is_told_why(game, told):
    with pytest.raises(cardlab.CardlabError, match=told):
        cardlab.solve(game)


def test_the_size_is_estimated_well_and_progress_rises_to_it():
    tree = GameTree(Stick())
    shares = list(tree.grow())
    assert size(Stick()) == pytest.approx(tree.positions, rel=0.3)
    assert shares == sorted(shares)
    assert shares[-1] > 0.7


class Recall(cardlab.PileGame):
    """See a card go under the stock, and name its rank once the stock has been dealt out."""

    players, deck = 2, "AS 2S 3S"
    piles, seat_piles = {"stock": "nobody", "out": "nobody"}, {"hand": "owner"}

    def start(self, table):
        table.hand[0].draw(table.stock)

    def moves(self, table):
        return ["bury"] if table.hand[0] else [1, 2, 3]

    def play(self, table, move):
        if move == "bury":
            table.stock.take(table.hand[0], under=True)
            table.out.draw(table.stock, 3)
            table.next_seat = 0
        else:
            table.end(winners=[table.out.top.rank != move])


def test_a_seat_remembers_where_it_saw_a_card_go():
    assert cardlab.solve(Recall()).value == pytest.approx(1)


@pytest.mark.parametrize("source", ["shuffle", "global", "own"])
def test_a_bots_chance_is_covered_wherever_it_comes_from(kuhn, source):
    own = random.Random(1)
    random.seed(1)

    def uniform(view, rng):
        moves = view.moves()
        {"shuffle": rng, "global": random, "own": own}[source].shuffle(moves)
        return moves[0]

    found = kuhn.exploitability_of(uniform)
    assert found.low < 11 / 24 < found.high < found.low + 0.05


@pytest.mark.parametrize("cards", [8, pytest.param(13, marks=pytest.mark.slow)])
def test_nim_is_solved_in_every_position_though_its_cards_have_many_orders(cards):
    solution = cardlab.solve(Nim(cards=cards))
    assert solution.value == bool(cards % 4)
    for seed in range(10):
        for state in random_walk(Nim(cards=cards), seed)[:-1]:
            view = state.view(state.to_move)
            assert solution.values(view) == pytest.approx(
                {take: int((len(view.heap) - take) % 4 == 0) for take in view.moves()}, abs=1e-4
            )


def test_goofspiel_is_even_and_its_solution_plays_real_deals():
    solution = cardlab.solve(Goofspiel(ranks=3))
    assert solution.value == pytest.approx(0, abs=0.002)
    assert solution.exploitability <= 0.001
    assert all(cardlab.Match(solution.game, n).play_out(solution.bot).outcome for n in range(20))


def test_an_order_that_the_rules_go_by_is_not_left_out():
    class Blunt(Nim):
        def play(self, table, count):
            table.end(winners=[table.heap[-count].suit != "S"])

    class Blind(Blunt):
        piles = {"heap": "nobody"}

    assert cardlab.solve(Blunt(cards=4)).value == pytest.approx(3 / 4)
    assert cardlab.solve(Blind(cards=4)).value == pytest.approx(1 / 4)
