"""Large numbers and the central limit theorem."""

from random import Random
from statistics import NormalDist

from cardlab.course.practice._working import chance, worked
from cardlab.course.variants import Variant


def standard_error(rng: Random) -> Variant:
    sd, n = rng.randint(3, 15), 10 * rng.randint(3, 40)
    return worked(
        f"A game’s score has a standard deviation of {sd}. What is the standard deviation of the "
        f"mean of {n} independent scores?",
        f"{sd}/sqrt({n})",
        hint="The error of a mean shrinks with a square root.",
        why="The standard error is σ/√n:",
        slips={
            "Divide by the root of the number of games.": f"{sd}/{n}",
            "That is for the total, not the mean.": f"{sd}*sqrt({n})",
        },
    )


def games_needed(rng: Random) -> Variant:
    n, factor = 50 * rng.randint(2, 20), rng.randint(3, 6)
    return worked(
        f"You have estimated a mean from {n} games. How many games in all would make its standard "
        f"error {factor} times smaller?",
        f"{n}*{factor}^2",
        unit="games",
        hint="The standard error is σ/√n.",
        why=f"√n must grow {factor} times, so n grows by the square of that:",
        slips={"The error shrinks only with the root of the number of games.": f"{n}*{factor}"},
    )


def standard_score(rng: Random) -> Variant:
    mean, sd, n = rng.randint(8, 20), rng.randint(3, 8), rng.randint(4, 10) ** 2
    total = n * mean + rng.randint(10, 60)
    return worked(
        f"A score has a mean of {mean} and a standard deviation of {sd}. In {n} games you score "
        f"{total} in all. How many standard deviations of the total is that above its mean?",
        f"({total}-{n}*{mean})/({sd}*sqrt({n}))",
        hint="Find the mean and the standard deviation of the total.",
        why="The total has mean nμ and standard deviation σ√n:",
        slips={
            "That uses the spread of one game.": f"({total}-{n}*{mean})/{sd}",
            "Variances add, so the spread grows only by √n.": f"({total}-{n}*{mean})/({sd}*{n})",
        },
    )


def ahead(rng: Random) -> Variant:
    loss, n = chance(rng, 2, 5), 100 * rng.randint(4, 15)
    return worked(
        f"A hand loses {loss} of a chip on average, with a standard deviation of 1.1. By the "
        f"central limit theorem, what is the chance of being ahead after {n} hands, to the "
        "nearest whole percent?",
        f"-{loss}*{n}/(1.1*sqrt({n}))",
        then=NormalDist().cdf,
        unit="%",
        within=0.75,
        hint="Find z for a total of 0. Then look up Φ in a table, or on a calculator.",
        why="It is Φ(z), where z is the total’s mean over its standard deviation:",
        slips={
            "That is the chance of being behind.": f"{loss}*sqrt({n})/1.1",
            "That is for one hand, and not for the total.": f"-{loss}/1.1",
        },
    )


def chebyshev(rng: Random) -> Variant:
    sd, n, gap = rng.randint(4, 9), 10 * rng.randint(6, 20), rng.randint(2, 3)
    return worked(
        f"A score has a standard deviation of {sd}. By Chebyshev’s inequality, what is the most "
        f"that the chance can be that the mean of {n} games is out by {gap} or more?",
        f"{sd}^2/({n}*{gap}^2)",
        unit="%",
        hint="The bound is the variance of the mean, over the square of the gap.",
        why="The mean has a variance of σ²/n, so the bound is:",
        slips={
            "Square the gap as well.": f"{sd}^2/({n}*{gap})",
            "The bound uses the variance, not the standard deviation.": f"{sd}/({n}*{gap}^2)",
        },
    )
