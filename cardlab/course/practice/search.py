"""Search."""

from math import log
from random import Random

from cardlab.course.practice._working import chance, worked
from cardlab.course.variants import Variant


def tree_size(rng: Random) -> Variant:
    moves, depth = rng.randint(3, 7), rng.randint(3, 5)
    return worked(
        f"Every position has {moves} moves. How many positions are in the tree to a depth of "
        f"{depth} moves, counting the first position too?",
        "+".join(f"{moves}^{level}" for level in range(depth + 1)),
        unit="positions",
        hint="Count each level of the tree.",
        why="Each level is that many times as large as the one above it:",
        slips={"That is only the last level.": f"{moves}^{depth}"},
    )


def minimax(rng: Random) -> Variant:
    scores = rng.sample(range(1, 30), 6)
    pairs = [scores[at : at + 2] for at in (0, 2, 4)]
    worst = [min(pair) for pair in pairs]
    return Variant(
        "You choose a pair of scores, and your rival then chooses which of the two you get. The "
        f"pairs are {', '.join(f'({a}, {b})' for a, b in pairs)}. What can you make sure of?",
        max(worst),
        hint="Your rival will pick the lower score of any pair.",
        explanation=f"The pairs are worth {worst[0]}, {worst[1]} and {worst[2]}. Take the best.",
        slips={
            "That needs your rival’s help.": max(scores),
            "That is the result if your rival picks the pair.": min(map(max, pairs)),
        },
        plain=True,
    )


def expectimax(rng: Random) -> Variant:
    total, low, over = rng.randint(4, 5), rng.randint(1, 2), rng.randint(7, 9)
    high = rng.randint(low + 1, 10 - total - low)
    both = total + low + high
    after = [max(total + card, both / 2) for card in (low, high)]
    return worked(
        f"Your total is {total}, and the cards left are {low}, {high} and {over}. You may stop "
        "and score your total, or turn up a card and add it. A total over 10 scores nothing. What "
        "is turning worth, with the best play afterwards?",
        f"({after[0]:g}+{after[1]:g}+0)/3",
        hint="After each card, take the better of stopping and turning again.",
        why=f"After a small card, turning again is worth {both}/2. Take the better choice after "
        "each card, and average:",
        slips={"That leaves out the card that puts you over.": f"({after[0]}+{after[1]})/2"},
    )


def ucb1(rng: Random) -> Variant:
    n, visits = 10 * rng.randint(4, 20), rng.randint(6, 25)
    wins = rng.randint(2, visits - 2)
    return worked(
        f"A move has won {wins} of its {visits} playouts, and all the moves together have had {n}. "
        "What is its UCB1 score, the mean plus √(2 ln N / n)?",
        f"{wins}/{visits}+sqrt(2*{log(n):.4f}/{visits})",
        hint="N is all the playouts, and n is this move’s. The logarithm is the natural one.",
        why=f"ln {n} is {log(n):.4f}, so the score is:",
        slips={
            "That is the mean alone.": f"{wins}/{visits}",
            "That uses the logarithm to base 10.": f"{wins}/{visits}+sqrt(2*{log(n, 10)}/{visits})",
            "That is the bonus alone.": f"sqrt(2*{log(n)}/{visits})",
        },
    )


def peeking(rng: Random) -> Variant:
    p, prize, safe = chance(rng, 55, 75, 5), rng.randint(8, 16), rng.randint(2, 4)
    return worked(
        f"A hidden card is red {p:.0%} of the time. You may take {safe} chips, or guess its colour "
        f"for {prize} chips if right and none if wrong. A search imagines the card, and then "
        "chooses as if it could see it. By how much does it overrate this position?",
        f"{prize}-{p}*{prize}",
        unit="chips",
        hint="What does the search get in each imagined deal? What can an honest player get?",
        why="The search always guesses right. The best honest play is to guess red. The gap is:",
        slips={
            "That is the honest value, and not the gap.": f"{p}*{prize}",
            "An honest guess is worth more than the safe chips.": f"{prize}-{safe}",
        },
    )
