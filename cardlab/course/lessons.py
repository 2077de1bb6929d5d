"""The lessons, in order. Navigation and the home page are made from this list."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    teaches: str

    @property
    def file(self) -> str:
        return f"{self.name}.ipynb"


PARTS = {
    "Chance and choice": (
        Lesson("01-merchant-rules", "How is Merchant played?", "The rules, and counting trades"),
        Lesson(
            "02-which-trade",
            "Which trade should I make?",
            "Conditional probability and looking ahead",
        ),
        Lesson(
            "03-can-every-deal-be-won",
            "Can every deal be won?",
            "Monte Carlo, intervals, and luck against skill",
        ),
        Lesson(
            "04-beat-our-bot",
            "Can you beat our bot?",
            "Writing a bot, fair comparisons and overfitting",
        ),
    ),
    "Plans and risks": (
        Lesson(
            "05-deckbuilder-rules",
            "How is the deck-builder played?",
            "The rules, and the odds of a hand",
        ),
        Lesson(
            "06-the-aces",
            "Why did the aces beat me?",
            "An invariant, its proof, and planning a turn",
        ),
        Lesson("07-a-good-score", "Is 12 turns a good score?", "Distributions, risk and par"),
    ),
    "Other players": (
        Lesson(
            "08-speed-or-luck",
            "Is Speed Trader speed or luck?",
            "Hypergeometric odds, and races between reaction times",
        ),
        Lesson(
            "09-their-hand",
            "What is in their hand?",
            "Hidden information, search and mixed strategies",
        ),
        Lesson(
            "10-the-clock",
            "Does the clock decide who gets rich?",
            "Expected value, seat bias and stalling",
        ),
        Lesson(
            "11-pass-or-play",
            "Is a pass worth a play?",
            "Cooperation without talk, and testing a claim",
        ),
    ),
    "Your own game": (
        Lesson(
            "12-fix-a-game",
            "Can you fix a game?",
            "Sweeps, design reports and a new game in a few cells",
        ),
    ),
    "Game AI": (
        Lesson(
            "13-thinking-ahead",
            "How does a bot think ahead?",
            "Expectimax, and tree search checked against it",
        ),
        Lesson(
            "14-when-to-bluff",
            "When should you bluff?",
            "Best responses, regret and equilibrium",
        ),
    ),
}
LESSONS = tuple(lesson for part in PARTS.values() for lesson in part)


def parts_in(folder: Path) -> dict[str, tuple[Lesson, ...]]:
    """The course, and after it the folder's own notebooks that open with a title, by name."""
    taken = {"index", "play", "dashboard", *(lesson.name for lesson in LESSONS)}
    paths = [x for x in sorted(folder.glob("*.ipynb")) if x.stem not in taken]
    own = [Lesson(x.stem, _title(x), "") for x in paths if re.fullmatch(r"[\w-]+", x.stem)]
    own = [lesson for lesson in own if lesson.title]
    return PARTS | ({"More lessons": tuple(own)} if own else {})


def lessons_in(folder: Path) -> list[Lesson]:
    return [lesson for part in parts_in(folder).values() for lesson in part]


def _title(path: Path) -> str:
    with suppress(OSError, ValueError, LookupError, TypeError, StopIteration):
        cells = json.loads(path.read_bytes())["cells"]
        prose = next("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")
        return str(re.findall(r"\A\s*# +(.+)", prose)[0]).strip()
    return ""
