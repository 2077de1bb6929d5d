"""Expectation and variance."""

from random import Random

from cardlab.course.practice._working import chance, worked
from cardlab.course.variants import Variant


def a_bet(rng: Random) -> Variant:
    win, lose, prize = chance(rng, 20, 45), chance(rng, 30, 49), rng.randint(3, 6)
    return worked(
        f"A bet wins {prize} chips {win:.0%} of the time, and loses 1 chip {lose:.0%} of the time. "
        "Otherwise nothing changes hands. What is its expected gain?",
        f"{prize}*{win}-1*{lose}",
        unit="chips",
        hint="Weigh each result by its chance.",
        why="E[X] is the sum of each value times its chance:",
        slips={
            "That leaves out the losses.": f"{prize}*{win}",
            "That counts a draw as a loss.": f"{prize}*{win}-(1-{win})",
        },
    )


def variance(rng: Random) -> Variant:
    p, prize = chance(rng, 10, 45, 5), rng.randint(2, 9)
    spread = f"{p}*{prize}^2+(1-{p})*1^2-({p}*{prize}-(1-{p}))^2"
    return worked(
        f"A bet wins {prize} chips {p:.0%} of the time, and otherwise loses 1. What is the "
        "variance of its gain?",
        spread,
        hint="Find the mean, and the mean of the squares.",
        why="Var(X) = E[X²] − E[X]²:",
        slips={
            "That is the standard deviation. The variance is its square.": f"sqrt({spread})",
            "That is E[X²]. Take away the square of the mean.": f"{p}*{prize}^2+1-{p}",
        },
    )


def linearity(rng: Random) -> Variant:
    n, aces, k = rng.randint(11, 17), rng.randint(3, 5), rng.randint(2, 4)
    return worked(
        f"A shuffled pile of {n} cards has {aces} aces. You draw {k}. What is the expected number "
        "of aces that you draw?",
        f"{k}*{aces}/{n}",
        hint="What is the chance that the last card you draw is an ace, before you see any?",
        why="Each card is an ace with the same chance, and expectations add even when dependent:",
        slips={"That is the chance of at least one ace.": f"1-C({n - aces},{k})/C({n},{k})"},
    )


def rescaled(rng: Random) -> Variant:
    sd, times, fee = rng.randint(2, 9), rng.randint(2, 6), rng.randint(3, 20)
    return worked(
        f"A score has a standard deviation of {sd}. You are paid {times} chips for each point, "
        f"and a bonus of {fee}. What is the variance of your pay?",
        f"{times}^2*{sd}^2",
        hint="Does a fixed bonus spread anything out?",
        why="Var(aX + b) = a² Var(X):",
        slips={
            "A variance grows by the square of the factor.": f"{times}*{sd}^2",
            "A fixed bonus moves every result alike, and adds no spread.": (
                f"({times}*{sd})^2+{fee}"
            ),
            "That is the standard deviation.": f"{times}*{sd}",
        },
    )


def a_difference(rng: Random) -> Variant:
    a, b = rng.randint(7, 15), rng.randint(2, 6)
    return worked(
        f"Two players’ scores are independent, with standard deviations of {a} and {b}. What is "
        "the standard deviation of the first score minus the second?",
        f"sqrt({a}^2+{b}^2)",
        hint="Which add: standard deviations, or variances?",
        why="Variances of independent variables add, for a difference as for a sum:",
        slips={
            "Standard deviations do not add. Variances do.": f"{a}+{b}",
            "Subtracting a random score adds to the spread.": f"sqrt({a}^2-{b}^2)",
            "Spreads do not cancel. The variances add.": f"{a}-{b}",
        },
    )


def the_higher_card(rng: Random) -> Variant:
    n, k = rng.randint(6, 16), rng.randint(2, 3)
    return worked(
        f"Cards numbered 1 to {n} are shuffled. You draw {k}, and keep the highest. What is its "
        "expected value?",
        f"{k}*({n}+1)/({k}+1)",
        hint="Your cards cut the rest into gaps, and all the gaps have the same expected size.",
        why=f"On average the cards split 0 to {n + 1} into {k + 1} equal steps. Go up {k} of them:",
        slips={"That is the mean of one card.": f"({n}+1)/2"},
    )
