"""A reviewed game in three sentences: how well it was played, its luck, and what mattered most."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import fsum, isclose

from cardlab.coach.findings import Decision
from cardlab.core.game import Game, Measure
from cardlab.core.state import View
from cardlab.core.words import counted

EVEN_CHANCE, EVEN_SCORE = 0.1, 0.5  # less luck than this is called even


@dataclass(frozen=True)
class Summary:
    """One seat's game. `cost` and `luck` are the sums of the review's columns of those names.

    `at` is the costliest slip or, without one, the move that the most luck followed.
    """

    choices: int  # decisions that were not forced
    slips: int
    cost: float
    luck: float
    at: int | None
    sentences: tuple[str, ...]

    @property
    def error_rate(self) -> float:
        """The cost of an average choice."""
        return self.cost / max(1, self.choices)

    def __str__(self) -> str:
        return " ".join(self.sentences)


def until_lost(game: Game, made: Sequence[Decision]) -> tuple[Sequence[Decision], Decision | None]:
    """The decisions before the one that made the game's penalty certain, and that one."""
    for place, decision in enumerate(made):
        if game.penalty is not None and isclose(decision.after, game.penalty):
            return made[:place], decision
    return made, None


def summarise(view: View, made: Sequence[Decision], words: Callable[[Decision], str]) -> Summary:
    """`view` is the seat's last. A penalty is told as a loss, and never as so many turns."""
    if not made:
        return Summary(0, 0, 0.0, 0.0, None, ("There was no move to make.",))
    game, (before, fatal) = view.game, until_lost(view.game, made)
    slips = [decision for decision in made if decision.verdict == "slip"]
    key = max(slips, key=lambda d: d.cost) if slips else max(made, key=lambda d: abs(d.luck))
    key = fatal or key
    move = f"move {made.index(key) + 1}, “{words(key)}”"
    told = [_play(game.measure, before), _luck(game, fsum(d.luck for d in before))]
    if fatal:
        lost = f"The game was lost at {move}: after it, no play could win."
        told = [lost, f"Until then: {told[0][0].lower()}{told[0][1:]}", told[1]]
        told = told if before else [lost]
    elif game.penalty is not None and view.outcome and not view.outcome.winners:
        told.insert(0, "The game was lost.")
    elif slips:
        told.append(f"What mattered most was {move}, which cost {sized(key.cost, game.measure)}.")
    else:
        told.append(f"The game turned most after {move}, with {_luck_of(key.luck, game.measure)}.")
    cost, luck = fsum(d.cost for d in made), fsum(d.luck for d in made)
    return Summary(_choices(made), len(slips), cost, luck, key.at, tuple(told))


def sized(change: float, measure: Measure, *, fine: bool = False) -> str:
    """An amount as text, such as '12 points'. With `fine`, it has two significant figures."""
    size = abs(change) * (100 if measure.is_chance else 1)
    figures = 0 if measure.is_chance and size >= 10 else 1
    size = round(float(f"{size:.2g}"), 4) if fine else round(size, figures)
    return f"{size:g} {unit_of(measure)}{'s' * (size != 1)}"


def unit_of(measure: Measure) -> str:
    return "turn" if measure.name.endswith("turns") else "point"


def _choices(made: Sequence[Decision]) -> int:
    return sum(decision.verdict != "forced" for decision in made)


def _play(measure: Measure, made: Sequence[Decision]) -> str:
    choices, cost = _choices(made), fsum(decision.cost for decision in made)
    slips = sum(decision.verdict == "slip" for decision in made)
    if not choices:
        return "Every move was forced."
    if not slips:
        return f"Well played: no clear slip in {counted(choices, 'choice')}."
    told = f"{counted(slips, 'slip')} in {counted(choices, 'choice')}"
    of = " of the chance to win" * measure.is_chance
    return f"{told}. In all, the choices cost {sized(cost, measure)}{of}."


def _luck(game: Game, luck: float) -> str:
    source = "The cards" if game.players == 1 else "The cards and the other seats' play"
    if abs(luck) < (EVEN_CHANCE if game.measure.is_chance else EVEN_SCORE):
        return f"{source} came out about even, with {_luck_of(luck, game.measure)}."
    return f"{source} brought {_luck_of(luck, game.measure)}."


def _luck_of(luck: float, measure: Measure) -> str:
    return f"{sized(luck, measure)} of {'good' if luck >= 0 else 'bad'} luck"
