"""Independence and the rules of chance."""

from random import Random

from cardlab.course.practice._working import chance, worked
from cardlab.course.variants import Variant


def either(rng: Random) -> Variant:
    ranks, suits, courts = rng.randint(8, 13), rng.randint(3, 5), rng.randint(2, 4)
    n = ranks * suits
    return worked(
        f"A pack has {ranks} ranks in each of {suits} suits. One suit is hearts, and {courts} of "
        "the ranks are court cards. What is the chance that the top card is a heart or a court?",
        f"({ranks}+{courts * suits}-{courts})/{n}",
        unit="%",
        hint="Some cards are both.",
        why="Add the hearts and the courts, and take away the cards that were counted twice:",
        slips={
            "That counts the court cards of hearts twice.": f"({ranks}+{courts * suits})/{n}",
            "That is the chance of a heart and a court.": f"{courts}/{n}",
        },
    )


def both(rng: Random) -> Variant:
    p, q = chance(rng), chance(rng)
    return worked(
        f"You win Merchant {p:.0%} of the time and Blackjack {q:.0%} of the time, independently. "
        "You play each once. What is the chance that you win exactly one?",
        f"{p}*(1-{q})+(1-{p})*{q}",
        unit="%",
        hint="There are two ways for that to happen, and they cannot both happen.",
        why="Multiply within each way, since the games are independent. Then add the two ways:",
        slips={
            "That is the chance to win at least one.": f"1-(1-{p})*(1-{q})",
            "That is the chance to win both.": f"{p}*{q}",
        },
    )


def at_least_once(rng: Random) -> Variant:
    p, n = chance(rng, 5, 20), rng.randint(3, 5)
    return worked(
        f"A bot wins {p:.0%} of its deals. What is the chance that it wins at least one of {n} "
        "independent deals?",
        f"1-(1-{p})^{n}",
        unit="%",
        hint="What is the chance that it loses them all?",
        why="The complement of “at least one” is “none”:",
        slips={
            "That adds the chances, which counts two wins twice.": f"{n}*{p}",
            "That is the chance of no win at all.": f"(1-{p})^{n}",
        },
    )


def all_red(rng: Random) -> Variant:
    red, black, k = rng.randint(5, 9), rng.randint(3, 7), rng.randint(2, 3)
    n = red + black
    return worked(
        f"A shuffled pile has {red} red cards and {black} black. What is the chance that the top "
        f"{k} are all red?",
        "*".join(f"({red - gone}/{n - gone})" for gone in range(k)),
        unit="%",
        hint="Each red card that comes changes the chance of the next.",
        why="By the multiplication rule, each chance is given the cards before it:",
        slips={
            "That treats the cards as independent, as if each were put back.": f"({red}/{n})^{k}"
        },
    )


def neither(rng: Random) -> Variant:
    a, b = chance(rng, 25, 49), chance(rng, 25, 49)
    common = chance(rng, 2, 20)
    return worked(
        f"One bot wins {a:.0%} of deals and another {b:.0%}. Both win {common:.0%} of deals. What "
        "is the chance that neither wins a deal?",
        f"1-({a}+{b}-{common})",
        unit="%",
        hint="First find the chance that at least one of them wins.",
        why="Use the addition rule, and then the complement:",
        slips={
            "That assumes that the two are independent.": f"(1-{a})*(1-{b})",
            "That takes away twice the deals that both win.": f"1-{a}-{b}",
        },
    )


def same_deal(rng: Random) -> Variant:
    people, deals = rng.randint(3, 4), rng.randint(6, 14)
    return worked(
        f"Each of {people} students picks one of {deals} deals at random, independently. What is "
        "the chance that at least two pick the same deal?",
        f"1-P({deals},{people})/{deals}^{people}",
        unit="%",
        hint="What is the chance that they all differ?",
        why="This is the birthday problem. Count the ways for all to differ, and subtract:",
        slips={
            "That adds up the pairs, whose matches can overlap.": f"C({people},2)/{deals}",
            "That is the chance that somebody matches one given student.": (
                f"1-(1-1/{deals})^{people - 1}"
            ),
        },
    )
