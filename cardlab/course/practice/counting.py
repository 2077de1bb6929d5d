"""Counting."""

from random import Random

from cardlab.course.practice._working import worked
from cardlab.course.variants import Variant


def hands(rng: Random) -> Variant:
    n, k = rng.randint(7, 18), rng.randint(3, 5)
    return worked(
        f"A shop holds {n} different cards. How many different hands of {k} can you pick from it?",
        f"C({n},{k})",
        unit="hands",
        hint="Count the ways to pick them one by one. How often does that count each hand?",
        why=f"Each hand can be picked in {k}! orders, so divide the ordered picks by that:",
        slips={
            "That counts ordered hands. The same cards in another order are one hand.": (
                f"P({n},{k})"
            ),
            "That lets a card be picked twice, and counts every order.": f"{n}^{k}",
        },
    )


def rows(rng: Random) -> Variant:
    n, k = rng.randint(6, 15), rng.randint(3, 4)
    return worked(
        f"From {n} different cards you lay {k} in a row, left to right. How many ways are there?",
        f"P({n},{k})",
        unit="ways",
        hint="How many cards could go first? How many are left for the next place?",
        why=f"There are {n} cards for the first place, and one fewer for each place after it:",
        slips={
            "That ignores the order, which matters in a row.": f"C({n},{k})",
            "That lets one card lie in two places.": f"{n}^{k}",
        },
    )


def colours(rng: Random) -> Variant:
    a, b, c = (rng.randint(2, 4) for _ in range(3))
    return worked(
        f"A pile has {a} red, {b} green and {c} blue certificates. Those of one colour look "
        "alike. In how many different orders can it lie?",
        f"{a + b + c}!/({a}!*{b}!*{c}!)",
        unit="orders",
        hint="First pretend that they all differ. Then see which swaps change nothing.",
        why="Take all the orders, and divide by the swaps within each colour:",
        slips={"That tells apart cards of one colour.": f"{a + b + c}!"},
    )


def split_hands(rng: Random) -> Variant:
    red, black, a, b = rng.randint(5, 9), rng.randint(4, 8), rng.randint(2, 3), 2
    return worked(
        f"A pile has {red} red cards and {black} black ones, all different. How many hands hold "
        f"exactly {a} red cards and {b} black?",
        f"C({red},{a})*C({black},{b})",
        unit="hands",
        hint="Choose the red cards, and then the black ones.",
        why="Every choice of red cards goes with every choice of black ones, so multiply:",
        slips={
            "That adds the two choices. You make both, so multiply.": (
                f"C({red},{a})+C({black},{b})"
            ),
            "That counts ordered hands.": f"P({red},{a})*P({black},{b})",
            "That counts every hand of that size.": f"C({red + black},{a + b})",
        },
    )


def exactly_so_many(rng: Random) -> Variant:
    n, hearts, k, some = (
        rng.randint(11, 16),
        rng.randint(3, 6),
        rng.randint(3, 4),
        rng.randint(1, 2),
    )
    return worked(
        f"A shuffled pile of {n} cards has {hearts} hearts. You draw {k}. What is the chance that "
        f"the number of hearts you draw is exactly {some}?",
        f"C({hearts},{some})*C({n - hearts},{k - some})/C({n},{k})",
        unit="%",
        hint="Count the hands that will do, and then all the hands.",
        why="This is the hypergeometric distribution. Choose the hearts, then the other cards:",
        slips={
            "That is the binomial chance, which puts each card back.": (
                f"C({k},{some})*({hearts}/{n})^{some}*(1-{hearts}/{n})^{k - some}"
            ),
            "That leaves out the ways to choose the other cards.": f"C({hearts},{some})/C({n},{k})",
        },
    )


def a_pair(rng: Random) -> Variant:
    ranks, suits = rng.randint(5, 13), rng.randint(3, 6)
    return worked(
        f"A pack has {ranks} ranks in each of {suits} suits. You are dealt two cards. What is the "
        "chance that they have the same rank?",
        f"{suits - 1}/{ranks * suits - 1}",
        unit="%",
        hint="The first card can be anything. How many of the rest match it?",
        why="Whatever the first card is, divide its matches by the cards that are left:",
        slips={"That forgets that the first card has left the pack.": f"1/{ranks}"},
    )
