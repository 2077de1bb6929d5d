"""Regret and equilibrium."""

from random import Random

from cardlab.course.practice._working import chance, worked
from cardlab.course.variants import Variant


def regret_matching(rng: Random) -> Variant:
    rock, paper, scissors = rng.randint(2, 12), rng.randint(2, 12), -rng.randint(1, 3)
    return worked(
        f"Your total regrets are {rock} for rock, {paper} for paper and {scissors} for scissors. "
        "How often does regret matching throw rock next?",
        f"{rock}/({rock}+{paper})",
        unit="%",
        hint="A negative regret counts as zero.",
        why="Each throw gets its share of the positive regret:",
        slips={
            "A negative regret counts as zero, and is not subtracted.": (
                f"{rock}/{rock + paper + scissors}"
            ),
            "A negative regret counts as zero, not as its size.": (
                f"{rock}/{rock + paper - scissors}"
            ),
        },
    )


def exploitability(rng: Random) -> Variant:
    rock, scissors = chance(rng, 51, 65), chance(rng, 5, 15)
    return worked(
        f"A rival throws rock {rock:.0%} of the time, paper {1 - rock - scissors:.0%} and scissors "
        f"{scissors:.0%}. A win gains a chip and a loss costs one. What does the best response "
        f"gain in a throw, on average?",
        f"{rock}-{scissors}",
        unit="chips",
        hint="Work out what each of your three throws gains.",
        why="Paper is best. It beats their rock, and loses to their scissors:",
        slips={"That leaves out the throws that you lose.": f"{rock}"},
    )


def _river(rng: Random) -> tuple[int, int, str]:
    pot, bet = rng.sample(range(2, 13), 2)
    return pot, bet, f"The pot holds {pot} chips, and a bet is {bet} more."


def bluffing(rng: Random) -> Variant:
    pot, bet, words = _river(rng)
    return worked(
        f"{words} Your rival can beat only a bluff. What share of your bets must be bluffs, for "
        "their call to be worth the same as their fold?",
        f"{bet}/({pot}+2*{bet})",
        unit="%",
        hint="Beside folding, a call gains the pot and your bet, or loses one bet.",
        why=f"With a share b of bluffs, solve {pot + bet}b = {bet}(1 − b):",
        slips={"A call that wins gains your bet as well as the pot.": f"{bet}/({pot}+{bet})"},
    )


def calling(rng: Random) -> Variant:
    pot, bet, words = _river(rng)
    return worked(
        f"{words} Every hand that you might call with beats a bluff. How often must you call, for "
        "your rival’s bluff to be worth the same as giving up?",
        f"{pot}/({pot}+{bet})",
        unit="%",
        hint="A bluff gains the pot when you fold, and loses the bet when you call.",
        why=f"If you call a share c, solve {pot}(1 − c) = {bet}c:",
        slips={"That is how often to fold.": f"{bet}/({pot}+{bet})"},
    )


def mixing(rng: Random) -> Variant:
    red, black = rng.sample(range(1, 10), 2)
    return worked(
        f"You and a rival each show a card. If both are red, the rival pays you {red}. If both are "
        f"black, they pay you {black}. Otherwise nobody pays. At equilibrium, how often do you "
        "show red?",
        f"{black}/({red}+{black})",
        unit="%",
        hint="Make your rival’s two cards cost them the same.",
        why=f"If you show red a share r of the time, solve {red}r = {black}(1 − r):",
        slips={"The colour that pays more is shown less often.": f"{red}/({red}+{black})"},
    )
