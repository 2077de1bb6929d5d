"""Means with intervals. SciPy has these, but a table must fit in memory without it."""

from collections.abc import Sequence
from math import expm1, fsum, hypot, sqrt
from statistics import NormalDist
from typing import NamedTuple

from cardlab.core.game import Measure

LEVEL = 0.95


class Interval(NamedTuple):
    value: float
    low: float
    high: float

    @classmethod
    def sure(cls, value: float) -> "Interval":
        return cls(value, value, value)


def better(measure: Measure) -> int:
    """The direction in which a value improves: 1 or -1."""
    return 1 if measure.higher_is_better else -1


def level_among(comparisons: int) -> float:
    """The level at which so many intervals all hold together (Bonferroni)."""
    return 1 - (1 - LEVEL) / max(1, comparisons)


def average(results: Sequence[float], measure: Measure) -> Interval:
    """Wilson's interval for a chance, and Student's for anything else."""
    if not measure.is_chance:
        return _student(results, _surprise(results), LEVEL)
    return wilson(mean(results), len(results), z_quantile(LEVEL))


def wilson(rate: float, n: float, z: float) -> Interval:
    """The interval of a rate seen in `n` independent trials, reaching `z` standard errors."""
    centre = (rate + z * z / (2 * n)) / (1 + z * z / n)
    reach = z * sqrt(rate * (1 - rate) / n + (z / (2 * n)) ** 2) / (1 + z * z / n)
    return Interval(rate, centre - reach if rate else 0.0, centre + reach if rate < 1 else 1.0)


def lead(
    ours: Sequence[float], theirs: Sequence[float], measure: Measure, level: float = LEVEL
) -> Interval:
    """How much better one move did than another, over the deals that both were tried in."""
    pairs = list(zip(ours, theirs, strict=False))
    gaps = [better(measure) * (a - b) + 0.0 for a, b in pairs]
    if measure.is_chance:
        return _possible(_student(gaps, 1.0, level), -1)
    return _student(gaps, _surprise([result for pair in pairs for result in pair]), level)


def behind(best: Interval, gap: Interval, measure: Measure) -> Interval:
    """The value of a move that trails `best` by `gap`, with the doubt of both."""
    value = best.value - better(measure) * gap.value
    reach = max(gap.high - gap.value, gap.value - gap.low)
    low, high = hypot(reach, best.value - best.low), hypot(reach, best.high - best.value)
    found = Interval(value, value - low, value + high)
    return _possible(found, 0) if measure.is_chance else found


def mean(results: Sequence[float]) -> float:
    return fsum(results) / len(results)


def z_quantile(level: float) -> float:
    """How many standard errors a two-sided interval reaches, when the spread is known."""
    return NormalDist().inv_cdf((1 + level) / 2)


def t_quantile(level: float, freedom: int) -> float:
    """The same when the spread is estimated: within 3% from 3 degrees of freedom up."""
    z = z_quantile(level)
    return sqrt(freedom * expm1(z * z * (freedom - 1.5) / (freedom - 1) ** 2))


def _student(results: Sequence[float], surprise: float, level: float) -> Interval:
    # A short run of equal results proves little. One imagined surprise on each side keeps the
    # interval from closing.
    n, centre = len(results), mean(results)
    variance = (n * _deviation(results) ** 2 + 2 * surprise**2) / (n + 1)
    reach = t_quantile(level, max(3, n - 1)) * sqrt(variance / n)
    return Interval(centre, centre - reach, centre + reach)


def _surprise(results: Sequence[float]) -> float:
    """For an even mix of wins and losses, this is the distance between the two."""
    return 2 * _deviation(results) or 1.0


def _deviation(results: Sequence[float]) -> float:
    centre = mean(results)
    return sqrt(mean([(result - centre) ** 2 for result in results]))


def _possible(estimate: Interval, floor: float) -> Interval:
    return Interval(*(min(1.0, max(float(floor), end)) for end in estimate))
