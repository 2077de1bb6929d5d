"""Bayesian updating."""

from random import Random

from cardlab.course.practice._working import chance, worked
from cardlab.course.variants import Variant


def which_bot(rng: Random) -> Variant:
    strong, weak = chance(rng, 60, 85, 5), chance(rng, 20, 45, 5)
    wins, losses = rng.randint(3, 5), rng.randint(2, 3)
    a, b = (f"{p}^{wins}*(1-{p})^{losses}" for p in (strong, weak))
    return worked(
        f"A bot wins either {strong:.0%} or {weak:.0%} of its deals, and the two are equally "
        f"likely. It wins {wins} and loses {losses}. What is the chance that it is the stronger?",
        f"{a}/({a}+{b})",
        unit="%",
        hint="How likely is that record from each bot?",
        why="The priors are equal, so divide one likelihood by the sum of both:",
        slips={
            "That ignores the losses.": f"{strong}^{wins}/({strong}^{wins}+{weak}^{wins})",
            "That is the likelihood, not the posterior.": f"C({wins + losses},{wins})*{a}",
        },
    )


def posterior_odds(rng: Random) -> Variant:
    rare, wins = rng.randint(5, 20), rng.randint(2, 4)
    strong, weak = chance(rng, 70, 90, 10), chance(rng, 20, 40, 10)
    ratio = f"({strong}/{weak})^{wins}"
    return worked(
        f"For each expert there are {rare} beginners. An expert wins {strong:.0%} of deals, and a "
        f"beginner {weak:.0%}. A stranger plays {wins} and wins them all. What is the chance that "
        "they are an expert?",
        f"{ratio}/({ratio}+{rare})",
        unit="%",
        hint="Multiply the prior odds by the likelihood ratio, once for each win.",
        why=f"The odds were 1 to {rare}. Multiply the 1 by the ratio, and turn odds into a chance:",
        slips={"That ignores how rare experts are.": f"{ratio}/({ratio}+1)"},
    )


def succession(rng: Random) -> Variant:
    wins, losses = rng.randint(5, 14), rng.randint(2, 4)
    return worked(
        f"Your prior for a win rate is uniform. You then win {wins} deals and lose {losses}. What "
        "is the chance that you win the next?",
        f"({wins}+1)/({wins + losses}+2)",
        unit="%",
        hint="A uniform prior is Beta(1, 1).",
        why=f"It is the mean of the posterior, Beta({wins + 1}, {losses + 1}):",
        slips={"That is the share won so far, with no prior.": f"{wins}/{wins + losses}"},
    )


def posterior_mean(rng: Random) -> Variant:
    a, b, wins, losses = (
        rng.randint(2, 6),
        rng.randint(7, 12),
        rng.randint(6, 15),
        rng.randint(2, 5),
    )
    return worked(
        f"Your prior for a win rate is Beta({a}, {b}). You see {wins} wins and {losses} losses. "
        "What is the posterior mean?",
        f"({a}+{wins})/({a}+{b}+{wins}+{losses})",
        unit="%",
        hint="The wins add to the first number, and the losses to the second.",
        why=f"The posterior is Beta({a + wins}, {b + losses}), whose mean is:",
        slips={
            "That ignores the prior.": f"{wins}/{wins + losses}",
            "That is the posterior’s peak, not its mean.": (
                f"({a + wins}-1)/({a + b + wins + losses}-2)"
            ),
        },
    )


def two_more(rng: Random) -> Variant:
    a, b = rng.randint(2, 9), rng.randint(2, 9)
    return worked(
        f"Your posterior for a win rate is Beta({a}, {b}). What is the chance of winning both of "
        "the next two deals?",
        f"({a}/{a + b})*({a + 1}/{a + b + 1})",
        unit="%",
        hint="A first win would change the posterior.",
        why="Multiply the chance of the first by the chance of the second, given the first:",
        slips={
            "That treats the win rate as known. A first win would raise it.": f"({a}/{a + b})^2"
        },
    )
