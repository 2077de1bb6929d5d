"""Each practice question's answer by another road: from the numbers in its words, in their order.

They count cases, iterate or integrate, where the questions use formulas. Chances are shares.
"""

from itertools import combinations, permutations, product
from math import log, prod
from statistics import fmean, pstdev, pvariance

import numpy as np
from scipy import optimize, stats

RATES = (np.arange(2000) + 0.5) / 2000
BEATS = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]])


def share(cases, event, given=lambda case: True):
    return fmean([event(case) for case in cases if given(case)])


def runs(p, n, event):
    cases = product((0, 1), repeat=n)
    return sum(prod(p if won else 1 - p for won in run) for run in cases if event(run))


def hundredths(p):
    return [x < round(100 * p) for x in range(100)]


def fixed_point(step, start):
    for _ in range(3000):
        start = step(start)
    return start


def root(gap):
    return optimize.brentq(gap, 0, 1)


def streaks(stay, turn, steps):
    return np.linalg.matrix_power([[stay, 1 - stay], [turn, 1 - turn]], steps)[0, 0]


def believed(a, b, wins, losses, of=RATES):
    return np.average(of, weights=stats.beta.pdf(RATES, a, b) * RATES**wins * (1 - RATES) ** losses)


def orders(counts):
    fewer = ([*counts[:at], n - 1, *counts[at + 1 :]] for at, n in enumerate(counts) if n)
    return sum(map(orders, fewer)) or 1


def turning(total, left):
    after = [(total + card, left - {card}) for card in left]
    return fmean(0 if t > 10 else max(t, turning(t, rest) if rest else 0) for t, rest in after)


def ruin(p, start, goal):
    steps = np.diag([p] * goal, 1) + np.diag([1 - p] * goal, -1)
    steps[[0, goal]] = np.eye(goal + 1)[[0, goal]]
    return np.linalg.matrix_power(steps, 4096)[start, goal]


def switching(n, shown):
    others = range(1, n)  # you point at card 0, and by symmetry the dealer shows the lowest he may
    left = [[x for x in others if x != ace][shown:] + [ace] * (ace > 0) for ace in range(n)]
    return fmean(cards.count(ace) / len(cards) for ace, cards in enumerate(left))


def two_games(first, second):
    return list(product(hundredths(first), hundredths(second)))


def groups(p, if_so, if_not):
    return [(kind, x) for kind in hundredths(p) for x in hundredths(if_so if kind else if_not)]


def posterior(priors, rates, wins, losses):
    weights = np.array(priors) * stats.binom.pmf(wins, wins + losses, rates)
    return weights[0] / weights.sum()


def pairs(n):
    return combinations(range(n), 2)


def size(moves, depth):
    return 1 + sum(size(moves, depth - 1) for _ in range(moves if depth else 0))


def mean_of(sd, n):
    return np.linalg.norm(np.full(n, sd / n))


ORACLES = {
    "counting": {
        "hands": lambda n, k: len(list(combinations(range(n), k))),
        "rows": lambda n, k: len(list(permutations(range(n), k))),
        "colours": lambda *counts: orders(counts),
        "split_hands": lambda red, black, a, b: sum(
            sum(card < red for card in hand) == a
            for hand in combinations(range(red + black), a + b)
        ),
        "exactly_so_many": lambda n, hearts, k, some: share(
            combinations(range(n), k), lambda hand: sum(card < hearts for card in hand) == some
        ),
        "a_pair": lambda ranks, suits: share(
            pairs(ranks * suits), lambda hand: hand[0] % ranks == hand[1] % ranks
        ),
    },
    "rules": {
        "either": lambda ranks, suits, courts: share(
            product(range(ranks), range(suits)), lambda card: card[0] < courts or card[1] == 0
        ),
        "both": lambda p, q: share(two_games(p, q), lambda won: sum(won) == 1),
        "at_least_once": lambda p, n: runs(p, n, any),
        "all_red": lambda red, black, k: share(
            permutations(range(red + black), k), lambda top: max(top) < red
        ),
        "neither": lambda a, b, both: share(
            np.arange(0.005, 1, 0.01), lambda x: not (x < a or a - both < x < a - both + b)
        ),
        "same_deal": lambda people, deals: share(
            product(range(deals), repeat=people), lambda picks: len(set(picks)) < people
        ),
    },
    "conditional": {
        "cards_seen": lambda n, all_tens, seen, tens: fmean(
            ([1] * all_tens + [0] * (n - all_tens))[tens : n - (seen - tens)]
        ),
        "from_a_tally": lambda n, both, first, second: share(
            ["es"] * both + ["e"] * first + ["s"] * second, lambda x: "e" in x, lambda x: "s" in x
        ),
        "total_probability": lambda *rates: share(groups(*rates), lambda x: x[1]),
        "bayes": lambda *rates: share(groups(*rates), lambda x: x[0], lambda x: x[1]),
        "second_ace": lambda n, aces: share(
            pairs(n), lambda hand: max(hand) < aces, lambda hand: min(hand) < aces
        ),
        "switching": switching,
    },
    "expectation": {
        "a_bet": lambda prize, win, stake, lose: (
            prize * fmean(hundredths(win)) - stake * fmean(hundredths(lose))
        ),
        "variance": lambda prize, p, stake: pvariance(
            [prize if x else -stake for x in hundredths(p)]
        ),
        "linearity": lambda n, aces, k: share(
            combinations(range(n), k), lambda hand: sum(card < aces for card in hand)
        ),
        "rescaled": lambda sd, times, fee: pvariance([times * x + fee for x in (7 - sd, 7 + sd)]),
        "a_difference": lambda a, b: pstdev([x - y for x in (-a, a) for y in (-b, b)]),
        "the_higher_card": lambda low, n, k: share(combinations(range(low, n + 1), k), max),
    },
    "binomial": {
        "exactly": lambda p, n, k: runs(p, n, lambda run: sum(run) == k),
        "at_least_two": lambda p, n: runs(p, n, lambda run: sum(run) >= 2),
        "spread": lambda p, n: (
            np.cov(np.arange(n + 1), aweights=stats.binom.pmf(range(n + 1), n, p), ddof=0) ** 0.5
        ),
        "first_win": lambda p, k: runs(p, k, lambda run: run[-1] and sum(run) == 1),
        "no_memory": lambda p, lost, more: (
            runs(p, lost + more, lambda run: not any(run))
            / runs(p, lost + more, lambda run: not any(run[:lost]))
        ),
        "waiting": lambda p, wins: wins + stats.nbinom.mean(wins, p),
    },
    "limits": {
        "standard_error": mean_of,
        "games_needed": lambda n, factor: (
            n * next(m for m in range(1, 99) if mean_of(factor, m) < 1.000001)
        ),
        "standard_score": lambda mean, sd, n, total: (total / n - mean) / mean_of(sd, n),
        "ahead": lambda loss, sd, n: stats.norm.sf(0, -loss, mean_of(sd, n)),
        "chebyshev": lambda sd, n, gap: (mean_of(sd, n) / gap) ** 2,
    },
    "inference": {
        "margin": lambda wins, n, _, z: z * stats.sem([1] * wins + [0] * (n - wins), ddof=0),
        "p_value": lambda n, k: runs(0.5, n, lambda run: sum(run) >= k),
        "z_statistic": lambda p, wins, n: (wins - stats.binom.mean(n, p)) / stats.binom.std(n, p),
        "power": lambda n, p: runs(p, n, lambda run: run.count(0) <= 1),
        "many_tests": lambda n, level: stats.binom.sf(0, n, level),
        "bootstrap": lambda n, best: stats.multinomial.pmf([0, n], n, [best / n, 1 - best / n]),
    },
    "bayesian": {
        "which_bot": lambda a, b, wins, losses: posterior([1, 1], [a, b], wins, losses),
        "posterior_odds": lambda rare, a, b, wins: posterior([1, rare], [a, b], wins, 0),
        "succession": lambda wins, losses: believed(1, 1, wins, losses),
        "posterior_mean": believed,
        "two_more": lambda a, b: believed(a, b, 0, 0, of=RATES**2),
    },
    "markov": {
        "two_steps": lambda stay, turn: streaks(stay, turn, 2),
        "stationary": lambda stay, turn: streaks(stay, turn, 1024),
        "ruin": ruin,
        "two_in_a_row": lambda p: np.linalg.inv(np.eye(2) - [[1 - p, p], [1 - p, 0]])[0].sum(),
        "distance": lambda *places: max(
            sum(event) - k / 3 for k in (1, 2) for event in combinations(places, k)
        ),
    },
    "search": {
        "tree_size": size,
        "minimax": lambda *scores: np.reshape(scores, (3, 2)).min(axis=1).max(),
        "expectimax": lambda total, a, b, c, _: turning(total, {a, b, c}),
        "ucb1": lambda wins, visits, n, c: wins / visits + (log(n**c) / visits) ** 0.5,
        "peeking": lambda p, safe, prize: (
            fmean(max(safe, prize * red, prize * (not red)) for red in hundredths(p))
            - max(safe, *(prize * hundredths(p).count(guess) / 100 for guess in (True, False)))
        ),
    },
    "equilibrium": {
        "regret_matching": lambda *regrets: regrets[0] / np.clip(regrets, 0, None).sum(),
        "exploitability": lambda *mix: (BEATS @ mix).max(),
        "bluffing": lambda pot, bet: root(lambda b: b * (pot + bet) - (1 - b) * bet),
        "calling": lambda pot, bet: root(lambda c: (1 - c) * pot - c * bet),
        "mixing": lambda red, black: RATES[np.minimum(RATES * red, (1 - RATES) * black).argmax()],
    },
    "learning": {
        "discounting": lambda a, b, c, gamma: np.polyval([c, b, a], gamma),
        "q_update": lambda old, hit, stand, rate: (1 - rate) * old + rate * max(hit, stand),
        "exploring": lambda epsilon, moves: share(
            product(hundredths(epsilon), range(moves)), lambda x: not x[0] or x[1] == 0
        ),
        "running_mean": lambda mean, n, score: fmean([mean] * n + [score]),
        "bellman": lambda reward, again, gamma: fixed_point(
            lambda v: reward + gamma * again * v, 0
        ),
    },
}
