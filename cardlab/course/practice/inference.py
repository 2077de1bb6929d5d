"""Intervals, tests and power."""

from random import Random

from cardlab.course.practice._working import chance, worked
from cardlab.course.variants import Variant


def margin(rng: Random) -> Variant:
    n, p = 100 * rng.randint(2, 12), chance(rng, 20, 80)
    wins = round(n * p)
    error = f"sqrt({p}*(1-{p})/{n})"
    return worked(
        f"A bot wins {wins} of {n} deals. Its 95% interval reaches 1.96 standard errors to each "
        "side. How far is that, as a percentage of deals?",
        f"1.96*{error}",
        unit="%",
        hint="The standard error of a share is the root of p(1 − p)/n.",
        why=f"The share won is {p}, so the margin is:",
        slips={"That is one standard error.": error, "That is the whole width.": f"3.92*{error}"},
    )


def p_value(rng: Random) -> Variant:
    n = rng.randint(6, 11)
    k = n - rng.randint(1, 2)
    tail = "+".join(f"C({n},{wins})" for wins in range(k, n + 1))
    return worked(
        f"In {n} games with no draws, a bot wins {k}. The null hypothesis is that it wins half of "
        "its games, and the alternative is that it wins more. What is the p-value?",
        f"({tail})/2^{n}",
        unit="%",
        hint="A p-value counts this result, and every more extreme one.",
        why=f"Under the null hypothesis all orders are equally likely. Count {k} wins or more:",
        slips={
            "That is only the result itself. Add the more extreme ones.": f"C({n},{k})/2^{n}",
            "That is two-sided, and the alternative is one-sided.": f"2*({tail})/2^{n}",
            "That leaves out the result itself.": f"({tail}-C({n},{k}))/2^{n}",
        },
    )


def z_statistic(rng: Random) -> Variant:
    p, n = chance(rng, 20, 40, 5), 100 * rng.randint(1, 6)
    wins = round(n * p) + rng.randint(12, 30)
    return worked(
        f"The null hypothesis is that a bot wins {p:.0%} of deals. It wins {wins} of {n}. What is "
        "the z statistic, with the standard error that the null hypothesis gives, and no "
        "continuity correction?",
        f"({wins}-{n}*{p})/sqrt({n}*{p}*(1-{p}))",
        hint="How many wins would you expect, and with what standard deviation?",
        why="z is the surplus of wins, in standard deviations:",
        slips={"That divides by the variance.": f"({wins}-{n}*{p})/({n}*{p}*(1-{p}))"},
    )


def power(rng: Random) -> Variant:
    n, p = rng.randint(8, 11), chance(rng, 60, 85, 5)
    return worked(
        f"A test plays {n} games, and rejects “the bots are equal” if the new bot loses at most "
        f"one. The new bot really wins {p:.0%} of games. What is the power of the test?",
        f"{p}^{n}+{n}*{p}^{n - 1}*(1-{p})",
        unit="%",
        hint="Power is the chance to reject, given the real win rate.",
        why="Add the chances of no loss and of one loss:",
        slips={
            "That is the chance to reject when the bots are equal.": f"({n}+1)/2^{n}",
            "That is the chance to miss the difference.": f"1-{p}^{n}-{n}*{p}^{n - 1}*(1-{p})",
        },
    )


def many_tests(rng: Random) -> Variant:
    n, level = rng.randint(5, 19), chance(rng, 1, 5)
    return worked(
        f"You try {n} changes to a bot, and none does anything. Each has its own independent test, "
        f"with a {level:.0%} chance of a false alarm. What is the chance of at least one?",
        f"1-(1-{level})^{n}",
        unit="%",
        hint="What is the chance that every test stays quiet?",
        why="Take the complement of no false alarm at all:",
        slips={
            "That is for a single test.": f"{level}",
            "That adds the chances, which gives only an upper bound.": f"{n}*{level}",
        },
    )


def bootstrap(rng: Random) -> Variant:
    n, best = rng.randint(6, 20), rng.randint(2, 4)
    return worked(
        f"You have the results of {n} games, and draw a bootstrap resample from them. What is the "
        f"chance that it holds none of your best {best} games?",
        f"(1-{best}/{n})^{n}",
        unit="%",
        hint="A resample is as large as the sample, and is drawn with replacement.",
        why=f"Each of its {n} draws must miss them, independently:",
        slips={"That is for one draw. A resample has as many as the sample.": f"1-{best}/{n}"},
    )
