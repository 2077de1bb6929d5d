"""The binomial and geometric distributions."""

from random import Random

from cardlab.course.practice._working import chance, worked
from cardlab.course.variants import Variant


def exactly(rng: Random) -> Variant:
    p, n, k = chance(rng, 30, 70, 5), rng.randint(5, 8), rng.randint(2, 4)
    return worked(
        f"A bot wins {p:.0%} of its deals. What is the chance that, of {n} deals, it wins "
        f"exactly {k}?",
        f"C({n},{k})*{p}^{k}*(1-{p})^{n - k}",
        unit="%",
        hint="Find the chance of one order of wins and losses. How many such orders are there?",
        why="The binomial formula is the number of orders times the chance of each:",
        slips={
            "That is the chance of just one order of wins and losses.": f"{p}^{k}*(1-{p})^{n - k}",
            "That leaves out the chance of the losses.": f"C({n},{k})*{p}^{k}",
        },
    )


def at_least_two(rng: Random) -> Variant:
    p, n = chance(rng, 10, 35), rng.randint(4, 8)
    one = f"{n}*{p}*(1-{p})^{n - 1}"
    return worked(
        f"A bot wins {p:.0%} of its deals. What is the chance that it wins at least two of {n}?",
        f"1-(1-{p})^{n}-{one}",
        unit="%",
        hint="Only two results fall short.",
        why="Take away the chances of no win and of one win:",
        slips={
            "That is the chance of at least one.": f"1-(1-{p})^{n}",
            "That is the chance of exactly two.": f"C({n},2)*{p}^2*(1-{p})^{n - 2}",
        },
    )


def spread(rng: Random) -> Variant:
    p, n = chance(rng, 15, 85, 5), 10 * rng.randint(2, 20)
    return worked(
        f"A bot wins {p:.0%} of its deals, and plays {n}. What is the standard deviation of its "
        "number of wins?",
        f"sqrt({n}*{p}*(1-{p}))",
        hint="One deal has a variance of p(1 − p).",
        why="The deals are independent, so their variances add. Then take the root:",
        slips={
            "That is the variance.": f"{n}*{p}*(1-{p})",
            "That is the mean.": f"{n}*{p}",
            "That is for the share of wins, not their number.": f"sqrt({p}*(1-{p})/{n})",
        },
    )


def first_win(rng: Random) -> Variant:
    p, k = chance(rng, 15, 45), rng.randint(3, 6)
    return worked(
        f"You win {p:.0%} of deals. What is the chance that your first win comes in deal {k}?",
        f"(1-{p})^{k - 1}*{p}",
        unit="%",
        hint="What must happen in the deals before it?",
        why=f"This is the geometric distribution: {k - 1} losses, and then a win:",
        slips={
            "That has one loss too many.": f"(1-{p})^{k}*{p}",
            "That lets the one win come in any of those deals.": f"{k}*(1-{p})^{k - 1}*{p}",
        },
    )


def no_memory(rng: Random) -> Variant:
    p, lost, more = chance(rng, 10, 40), rng.randint(3, 6), rng.randint(2, 4)
    return worked(
        f"You win {p:.0%} of deals, independently, and have just lost {lost} in a row. What is the "
        f"chance that you lose the next {more} as well?",
        f"(1-{p})^{more}",
        unit="%",
        hint="Does the pack remember?",
        why="Past losses change nothing, so only the deals to come count:",
        slips={"That pays again for losses that have already happened.": f"(1-{p})^{lost + more}"},
    )


def waiting(rng: Random) -> Variant:
    p, wins = chance(rng, 15, 45), rng.randint(2, 5)
    return worked(
        f"You win {p:.0%} of deals, and play until you have won {wins}. What is the expected "
        "number of deals that you play?",
        f"{wins}/{p}",
        hint="How long is the wait for one win, on average?",
        why="Each win takes 1/p deals on average, and the waits add:",
        slips={
            "That is the wait for one win.": f"1/{p}",
            "That counts only the losses.": f"{wins}*(1-{p})/{p}",
        },
    )
