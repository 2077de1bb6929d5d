"""Reinforcement learning."""

from random import Random

from cardlab.course.practice._working import chance, worked
from cardlab.course.variants import Variant


def discounting(rng: Random) -> Variant:
    gamma, (a, b, c) = chance(rng, 60, 90, 10), rng.sample(range(1, 10), 3)
    total = f"{a}+{gamma}*{b}+{gamma}^2*{c}"
    return worked(
        f"A game gives rewards of {a}, {b} and {c}, in that order, and ends. With a discount of "
        f"{gamma}, what is the return from its start?",
        total,
        hint="The first reward is not discounted.",
        why="Each later step is discounted once more:",
        slips={"That discounts the first reward too.": f"{gamma}*({total})"},
    )


def q_update(rng: Random) -> Variant:
    old, rate = chance(rng, 5, 25, 5), chance(rng, 10, 40, 10)
    hit, stand = rng.sample([chance(rng, 30, 45, 5), chance(rng, 60, 90, 5)], 2)
    return worked(
        f"Q for hitting a hand is {old}. You hit, get no reward, and reach a hand where Q is {hit} "
        f"for hit and {stand} for stand. The learning rate is {rate}, with no discount. What is "
        "the first Q after the Q-learning update?",
        f"{old}+{rate}*({max(hit, stand)}-{old})",
        hint="The target is the reward, plus the best Q of the next hand.",
        why="Move part of the way from the old value to the target:",
        slips={
            "Move by a share of the gap, not of the target.": f"{old}+{rate}*{max(hit, stand)}",
            "The target uses the best next move, not the mean.": (
                f"{old}+{rate}*(({hit}+{stand})/2-{old})"
            ),
        },
    )


def exploring(rng: Random) -> Variant:
    epsilon, moves = chance(rng, 5, 40, 5), rng.randint(3, 6)
    return worked(
        f"A bot explores {epsilon:.0%} of the time, by picking any of its {moves} moves at random. "
        "Otherwise it plays its one favourite. How often does it play the favourite?",
        f"1-{epsilon}+{epsilon}/{moves}",
        unit="%",
        hint="Can exploring pick the favourite too?",
        why="Add the times that it exploits, and the times that it explores and picks that move:",
        slips={"Exploring sometimes picks the favourite too.": f"1-{epsilon}"},
    )


def running_mean(rng: Random) -> Variant:
    n, mean, score = rng.randint(3, 9), rng.randint(4, 9), rng.randint(14, 30)
    return worked(
        f"A move has averaged {mean} over {n} games. In the next it scores {score}. What is its "
        "average now?",
        f"{mean}+({score}-{mean})/{n + 1}",
        hint="The new game is one among how many?",
        why="A running mean moves by the surprise, divided by the new number of games:",
        slips={
            "Divide by the number of games with the new one.": f"{mean}+({score}-{mean})/{n}",
            "That gives the new game as much weight as all the others.": f"({mean}+{score})/2",
        },
    )


def bellman(rng: Random) -> Variant:
    reward, again, gamma = rng.randint(2, 9), chance(rng, 55, 90, 5), chance(rng, 70, 90, 10)
    return worked(
        f"Each turn pays {reward}. After it, the game goes on with a chance of {again:.0%}, and "
        f"otherwise ends. With a discount of {gamma}, what is the value of the game before a turn?",
        f"{reward}/(1-{gamma}*{again})",
        hint="If the game goes on, you are back where you began.",
        why=f"Solve the Bellman equation, V = {reward} + {gamma} × {again} × V:",
        slips={
            "That leaves out the discount.": f"{reward}/(1-{again})",
            "That forgets that the game may end.": f"{reward}/(1-{gamma})",
        },
    )
