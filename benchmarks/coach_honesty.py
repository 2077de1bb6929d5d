"""How often the coach's intervals miss, whether it agrees with itself, and what it charges.

python -m benchmarks.coach_honesty [coverage] [agreement] [merchant] [deckbuilder] [--games N]
"""

import pickle
from argparse import ArgumentParser
from itertools import product
from math import isclose
from random import Random
from statistics import fmean, stdev

import cardlab
from cardlab.coach import Analysis, Review
from cardlab.core.words import seat_names
from cardlab.experiments import mean_interval, rate_interval
from cardlab.tables import advice
from tests.coach.truth import Guess, GuessToWin, endgames, true_values

POSITIONS, REPEATS, REVIEWS = 16, 15, 150
FIRST = 3_000_000  # no deal from here on was used for tuning
MERCHANT_LOSS, BUILDER_LOSS = 0.312, 1.05  # to the expert: of random play, and of the simple bot


def rate(label: str, hits: list[bool]) -> None:
    print(f"{label}: {sum(hits)} of {len(hits)}, {rate_interval(hits):.1%}")


def coverage(label: str, analyses: list[list[bool]]) -> None:
    """The moves of one analysis share their deals, so the error is taken over analyses."""
    shares = [fmean(covered) for covered in analyses if covered]
    error = 1.96 * stdev(shares) / len(shares) ** 0.5
    intervals = sum(map(len, analyses))
    print(f"{label}: {fmean(shares):.1%} ± {error:.1%}, {intervals} in {len(shares)} analyses")


def merchant() -> None:
    known = [(state, true_values(state)) for state in endgames(POSITIONS, 2, first_seed=1000)]
    for budget in (60, 400):
        values, dropped, gaps = [], [], []
        for seed, (state, truth) in enumerate(known * REPEATS):
            found = Analysis(state.view(0), seed, budget, "simple").advance().values()
            best, *rest = rows = [row for row in found if row.samples]
            inside = {row: row.low <= truth[row.move] <= row.high for row in rows}
            values.append(list(inside.values()))
            dropped.append([inside[row] for row in rest if row.samples < best.samples])
            gaps.append([r.gap_low <= truth[best.move] - truth[r.move] <= r.gap_high for r in rest])
        coverage(f"Values covered, budget {budget}", values)
        coverage(f"Gaps covered, budget {budget}", gaps)
        if budget > 100:
            coverage(f"Dropped moves' values covered, budget {budget}", dropped)

    false, caught = [], []
    for seed, (state, truth) in enumerate(known * REPEATS):
        worst, *_, best = sorted(truth, key=truth.get)
        false.append(slips(cardlab.Match(state.play(best)), seed, 200, "simple"))
        if truth[best] - truth[worst] >= 0.2:
            caught.append(slips(cardlab.Match(state.play(worst)), seed, 200, "simple"))
    rate("Merchant's best move called a slip", false)
    rate("A Merchant move that costs 20 points or more called a slip", caught)


def slips(match: cardlab.Match, seed: int, budget: int, later_play: str) -> bool:
    decisions = Review(match, 0, seed, budget, later_play).advance().decisions()
    return any(decision.verdict == "slip" for decision in decisions)


def equal_moves() -> None:
    view = GuessToWin(rounds=2).deal(1).view(0)
    runs = [Analysis(view, seed, 180).advance().values()[1:] for seed in range(REVIEWS)]
    coverage("Gaps covered when all moves are equal", [[r.gap_low <= 0 for r in rs] for rs in runs])
    for game in (GuessToWin(), Guess()):
        found = []
        for seed in range(1000, 1000 + REVIEWS):
            match = cardlab.Match(game, seed)
            match.play_out("random")
            found.append(slips(match, seed, 60, "random"))
        rate(f"Reviews with any slip when all moves are equal, by {game.measure.name}", found)


def played(game: cardlab.Game, seed: int, bot: str) -> cardlab.Match:
    match = cardlab.Match(game, seed)
    match.play_out(bot)
    return match


def agreement() -> None:
    """Play the top option and another, as a person would, and see what the review says of them."""
    contradicted, other_hint = [], []
    for kind, seed in product(cardlab.GAMES.values(), range(FIRST, FIRST + 4)):
        states = [state for state in played(kind(), seed, "simple").states if state.moves()[1:]]
        state = Random(seed).choice(states)
        seat, names = state.to_move, seat_names(state.game.players)
        *_, shown = advice.explore(pickle.loads(pickle.dumps(state.view(seat))), names)
        options = [row for row in shown["moves"] if row["value"] is not None]
        other_hint.append(shown["hint"] != options[0]["move"])
        for option in options[0], options[-1]:
            match = cardlab.Match(state.but())  # it begins here, so it has one decision
            match.play(option["move"])
            (found,) = Review(match, seat).advance().decisions()
            agrees = isclose(found.after, option["value"]) and found.before == options[0]["value"]
            contradicted.append(not agrees or (option is options[0] and found.cost > 0))
    rate("The review contradicts the options", contradicted)
    rate("The hint is not the top option", other_hint)


def charges(game: cardlab.Game, weak: str, loss: float, games: int) -> None:
    form = ".1%" if game.measure.is_chance else ".2f"
    for bot, count in (weak, games), ("expert", max(2, games // 2)):
        matches = (played(game, seed, bot) for seed in range(FIRST, FIRST + count))
        reviews = [Review(match).advance().decisions() for match in matches]
        cost = [sum(d.cost for d in made) for made in reviews]
        slips = [sum(d.cost for d in made if d.verdict == "slip") for made in reviews]
        print(
            f"{game.title}, {bot}, {count} games: charged {mean_interval(cost):{form}}, of "
            f"which slips are {sum(slips) / sum(cost):.0%}; a slip in {sum(map(bool, slips))}"
        )
        if bot == weak:
            share = mean_interval([one / loss for one in slips])
            print(f"  Slips, as a share of its loss to the expert: {share:.0%}", flush=True)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="*", default=["coverage", "agreement", "merchant", "deckbuilder"]
    )
    parser.add_argument("--games", type=int, default=8, help="that a weak bot is charged for")
    given = parser.parse_args()
    if "coverage" in given.parts:
        merchant()
        equal_moves()
    if "agreement" in given.parts:
        agreement()
    if "merchant" in given.parts:
        charges(cardlab.Merchant(), "random", MERCHANT_LOSS, given.games)
    if "deckbuilder" in given.parts:
        charges(cardlab.DeckBuilder(), "simple", BUILDER_LOSS, given.games)
