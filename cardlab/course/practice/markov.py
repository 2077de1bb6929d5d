"""Markov chains."""

from random import Random

from cardlab.course.practice._working import chance, worked
from cardlab.course.variants import Variant


def _streaks(rng: Random) -> tuple[float, float, str]:
    stay, turn = chance(rng, 55, 85, 5), chance(rng, 10, 40, 5)
    words = (
        f"After a win, a player wins the next game {stay:.0%} of the time. After a loss, they win "
        f"it {turn:.0%} of the time. Earlier games make no difference."
    )
    return stay, turn, words


def two_steps(rng: Random) -> Variant:
    stay, turn, words = _streaks(rng)
    return worked(
        f"{words} They have just won. What is the chance that they win the game after next?",
        f"{stay}*{stay}+(1-{stay})*{turn}",
        unit="%",
        hint="The game in between may go either way.",
        why="Add the path through a win and the path through a loss:",
        slips={"That is only the path through a win.": f"{stay}^2"},
    )


def stationary(rng: Random) -> Variant:
    stay, turn, words = _streaks(rng)
    return worked(
        f"{words} What share of their games do they win in the long run?",
        f"{turn}/({turn}+1-{stay})",
        unit="%",
        hint="In the long run, as many winning streaks begin as end.",
        why=f"Solve π × (1 − {stay}) = (1 − π) × {turn}:",
        slips={"That takes wins and losses to be equally common.": f"({stay}+{turn})/2"},
    )


def ruin(rng: Random) -> Variant:
    p, start = chance(rng, 40, 48), rng.randint(2, 5)
    goal, ratio = start + rng.randint(2, 5), f"((1-{p})/{p})"
    return worked(
        f"You win each bet {p:.0%} of the time, and otherwise lose it. You bet a chip at a time, "
        f"from {start} chips until you have {goal} or none. What is the chance that you reach "
        "your goal?",
        f"({ratio}^{start}-1)/({ratio}^{goal}-1)",
        unit="%",
        hint="Let h(k) be the chance from k chips. Then h(k) = p h(k + 1) + (1 − p) h(k − 1).",
        why="The gaps between one h and the next grow by (1 − p)/p each time. Summing them gives:",
        slips={
            "That is for a fair bet.": f"{start}/{goal}",
            "That is only the path with no loss.": f"{p}^{goal - start}",
        },
    )


def two_in_a_row(rng: Random) -> Variant:
    p = chance(rng, 20, 80)
    return worked(
        f"You win {p:.0%} of deals, independently. What is the expected number of deals until you "
        "have won two in a row?",
        f"1/{p}+1/{p}^2",
        hint="Use two states: no streak, and one win. A loss sends you back to the start.",
        why="With a = 1 + pb + (1 − p)a from the start, and b = 1 + (1 − p)a after a win, a is:",
        slips={
            "That is the wait for any two wins.": f"2/{p}",
            "A try at two in a row takes more than one deal.": f"1/{p}^2",
        },
    )


def distance(rng: Random) -> Variant:
    a, b = chance(rng, 36, 49), chance(rng, 35, 45)
    c = round(1 - a - b, 2)
    return worked(
        f"After a poor shuffle of three cards, the ace is on top {a:.0%} of the time, in the "
        f"middle {b:.0%} and at the bottom {c:.0%}. What is the total variation distance of its "
        f"place from uniform, as a number from zero to one?",
        f"(({a}-1/3)+({b}-1/3)+(1/3-{c}))/2",
        hint="Compare each chance with a third.",
        why="It is half the sum of the gaps:",
        slips={"That is the sum of the gaps. The distance is half of it.": f"2*(1/3-{c})"},
    )
