"""Conditional probability and Bayes' rule."""

from random import Random

from cardlab.course.practice._working import chance, worked
from cardlab.course.variants import Variant


def cards_seen(rng: Random) -> Variant:
    seen, tens = rng.randint(8, 24), rng.randint(1, 7)
    return worked(
        f"A pack of 52 has 16 cards worth ten. You have seen {seen} cards, with {tens} of those "
        "among them. What is the chance that the next card is worth ten?",
        f"(16-{tens})/(52-{seen})",
        unit="%",
        hint="Cross out what you have seen, above the line and below it.",
        why="Divide the tens that are left by the cards that are left:",
        slips={
            "That was the chance before you saw anything.": "16/52",
            "The cards that you saw have left the pack too.": f"(16-{tens})/52",
        },
    )


def from_a_tally(rng: Random) -> Variant:
    both, first, second = rng.randint(20, 60), rng.randint(31, 60), rng.randint(5, 30)
    return worked(
        f"Of 200 deals, {both} were won by both bots, {first} by the expert alone, and {second} by "
        "the simple bot alone. You pick one that the simple bot won, at random. What is the "
        "chance that the expert won it too?",
        f"{both}/({both}+{second})",
        unit="%",
        hint="Count only among the deals that the simple bot won.",
        why="P(A | B) is the share of B in which A happens too:",
        slips={
            "That is the other way round: P(simple | expert).": f"{both}/({both}+{first})",
            "That is the chance that both win, among all the deals.": f"{both}/200",
        },
    )


def total_probability(rng: Random) -> Variant:
    first, p, q = chance(rng, 20, 80, 10), chance(rng, 55, 80), chance(rng, 20, 45)
    return worked(
        f"You go first in {first:.0%} of games. You win {p:.0%} of those, and {q:.0%} of the "
        "others. What is your chance to win a game?",
        f"{first}*{p}+(1-{first})*{q}",
        unit="%",
        hint="Weigh each group by how often it happens.",
        why="By the law of total probability:",
        slips={"That takes the two groups to be equally common.": f"({p}+{q})/2"},
    )


def bayes(rng: Random) -> Variant:
    prior, if_so, if_not = chance(rng, 10, 40, 5), chance(rng, 70, 95, 5), chance(rng, 10, 40, 5)
    return worked(
        f"A rival has a strong hand {prior:.0%} of the time. They bet {if_so:.0%} of their strong "
        f"hands and {if_not:.0%} of the others. They have bet. What is the chance of a strong "
        f"hand?",
        f"{prior}*{if_so}/({prior}*{if_so}+(1-{prior})*{if_not})",
        unit="%",
        hint="Out of 1,000 hands, how many bets are strong, and how many are not?",
        why="By Bayes’ rule, divide the strong bets by all the bets:",
        slips={
            "That is P(bet | strong). You were asked for P(strong | bet).": f"{if_so}",
            "That ignores how rare a strong hand is.": f"{if_so}/({if_so}+{if_not})",
            "That is P(strong and bet). Divide it by P(bet).": f"{prior}*{if_so}",
        },
    )


def second_ace(rng: Random) -> Variant:
    n, aces = rng.randint(9, 24), rng.randint(3, 6)
    return worked(
        f"A pile of {n} cards has {aces} aces, and a rival is dealt two cards. You ask whether "
        "they hold at least one ace, and they do. What is the chance that they hold two?",
        f"C({aces},2)/(C({n},2)-C({n - aces},2))",
        unit="%",
        hint="How many hands have at least one ace?",
        why="Divide the hands with two aces by those with at least one:",
        slips={
            "That would be right if you knew that their first card was an ace.": (
                f"{aces - 1}/{n - 1}"
            ),
            "That was the chance before they answered.": f"C({aces},2)/C({n},2)",
        },
    )


def switching(rng: Random) -> Variant:
    n = rng.randint(5, 12)
    shown = rng.randint(1, n - 3)
    return worked(
        f"One of {n} face-down cards is the ace, and you point at one. The dealer, who knows "
        f"where it is, always turns up {shown} of the others, never the ace. You switch to another "
        "face-down card at random. What is the chance that it is the ace?",
        f"({n - 1}/{n})/{n - 1 - shown}",
        unit="%",
        hint="Has the dealer told you anything about your first card?",
        why="Your first card keeps its chance. The rest is shared among the other face-down cards:",
        slips={
            "That would be right if the dealer had turned up cards blindly.": f"1/{n - shown}",
            "That is the chance if you do not switch.": f"1/{n}",
        },
    )
