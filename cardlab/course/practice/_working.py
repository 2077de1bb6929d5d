"""A variant whose answer is the value of its working, so that the two cannot disagree."""

from collections.abc import Callable, Mapping
from random import Random

from cardlab.course.expressions import evaluate
from cardlab.course.variants import Variant

COUNTS = ("hands", "ways", "orders", "games", "deals", "positions")  # asked for exactly


def worked(
    question: str,
    working: str,
    *,
    hint: str,
    why: str,
    slips: Mapping[str, str],
    unit: str = "",
    within: float | None = None,
    then: Callable[[float], float] = float,
) -> Variant:
    """`working` and each slip are as a student types them. `then` is a last step, such as Φ."""

    def value(typed: str) -> float:
        number = then(float(evaluate(typed).number))
        return round(number) if unit in COUNTS else number * (100 if unit == "%" else 1)

    slipped = {told: value(typed) for told, typed in slips.items()}
    return Variant(question, value(working), hint, f"{why} `{working}`", unit, within, slipped)


def chance(rng: Random, low: int = 10, high: int = 90, step: int = 1) -> float:
    """A whole percentage, as a share. It is never a half, at which many slips give the answer."""
    return rng.choice([x for x in range(low, high + 1, step) if x != 50]) / 100
