"""Intervals for moves that have been played out. A table must fit in memory without SciPy."""

from collections.abc import Sequence
from math import expm1, hypot, sqrt
from statistics import fmean

from cardlab.core.game import Measure
from cardlab.stats.estimate import LEVEL, Estimate, wilson, z_quantile


def better(measure: Measure) -> int:
    """The direction in which a value improves: 1 or -1."""
    return 1 if measure.higher_is_better else -1


def average(results: Sequence[float], measure: Measure) -> Estimate:
    """Wilson's interval for a chance, and Student's for anything else."""
    if not measure.is_chance:
        return _student(results, _surprise(results), LEVEL)
    return wilson(fmean(results), len(results))


def lead(
    ours: Sequence[float], theirs: Sequence[float], measure: Measure, level: float = LEVEL
) -> Estimate:
    """How much better one move did than another, over the deals that both were tried in."""
    pairs = list(zip(ours, theirs, strict=False))
    gaps = [better(measure) * (a - b) + 0.0 for a, b in pairs]
    if measure.is_chance:
        return _student(gaps, 1.0, level).within(-1.0, 1.0)
    return _student(gaps, _surprise([result for pair in pairs for result in pair]), level)


def behind(best: Estimate, gap: Estimate, measure: Measure) -> Estimate:
    """The value of a move that trails `best` by `gap`, with the doubt of both."""
    value = best.value - better(measure) * gap.value
    low, high = hypot(gap.reach, best.value - best.low), hypot(gap.reach, best.high - best.value)
    found = Estimate(value, value - low, value + high, gap.n)
    return found.within(0.0, 1.0) if measure.is_chance else found


def t_quantile(level: float, freedom: int) -> float:
    """Student's quantile, within 3% from 3 degrees of freedom up."""
    z = z_quantile(level)
    return sqrt(freedom * expm1(z * z * (freedom - 1.5) / (freedom - 1) ** 2))


def _student(results: Sequence[float], surprise: float, level: float) -> Estimate:
    # A short run of equal results proves little. One imagined surprise on each side keeps the
    # interval from closing.
    n, centre = len(results), fmean(results)
    variance = (n * _deviation(results) ** 2 + 2 * surprise**2) / (n + 1)
    reach = t_quantile(level, max(3, n - 1)) * sqrt(variance / n)
    return Estimate(centre, centre - reach, centre + reach, n)


def _surprise(results: Sequence[float]) -> float:
    """For an even mix of wins and losses, this is the distance between the two."""
    return 2 * _deviation(results) or 1.0


def _deviation(results: Sequence[float]) -> float:
    centre = fmean(results)
    return sqrt(fmean([(result - centre) ** 2 for result in results]))
