"""Intervals for what many games show."""

from math import inf, nan, sqrt
from numbers import Real
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cardlab.core.errors import CardlabError, quote
from cardlab.stats.estimate import LEVEL, Estimate, wilson, z_quantile


def rate_interval(
    outcomes: ArrayLike,
    trials: int | None = None,
    *,
    deals: ArrayLike | None = None,
    level: float = LEVEL,
) -> Estimate:
    """Wilson's interval for a rate: `rate_interval(39, 100)`, or `rate_interval(results.won)`.

    Outcomes that share a value of `deals` count for less, as far as they go together.
    """
    if trials is not None:
        wins: Any = outcomes
        whole = isinstance(trials, Real) and float(trials).is_integer()
        if not (whole and isinstance(wins, Real) and 0 <= float(wins) <= trials):
            raise CardlabError(
                f"There cannot be {quote(wins)} successes in {quote(trials)} trials."
            )
        n, worth = int(trials), float(trials)
        rate = float(wins) / n if n else nan
    else:
        values, groups = _observed(outcomes, deals)
        if np.any((values < 0) | (values > 1)):
            raise CardlabError("A rate is made of True and False. For others, use mean_interval.")
        n = len(values)
        rate, variance, count = _spread(values, groups)
        worth = float(count)
        if count < n and 0 < rate < 1:
            worth = max(count, rate * (1 - rate) / max(variance, rate * (1 - rate) / n))
    return wilson(rate, worth, level)._replace(n=n) if n else Estimate.exactly(nan)


def mean_interval(
    values: ArrayLike, *, deals: ArrayLike | None = None, level: float = LEVEL
) -> Estimate:
    """Student's interval for a mean. Missing values are left out.

    Values that share a value of `deals` are treated as one draw.
    """
    numbers, groups = _observed(values, deals)
    mean, variance, count = _spread(numbers, groups)
    half = _t(level, count - 1) * sqrt(variance)
    return Estimate(mean, mean - half, mean + half, len(numbers))


def ratio_interval(parts: ArrayLike, wholes: ArrayLike) -> Estimate:
    """The sum of one count over the sum of another, where each game gives a pair of counts."""
    part, whole = np.asarray(parts, float), np.asarray(wholes, float)
    if not whole.any():
        return Estimate(nan, nan, nan, len(whole))
    ratio = part.sum() / whole.sum()
    return mean_interval(ratio + (part - ratio * whole) / whole.mean())._replace(value=ratio)


def quantile_interval(values: ArrayLike, share: float) -> Estimate:
    """A quantile, between two order statistics. An end is open where the sample is too small."""
    from scipy.special import bdtr

    ordered = np.sort(np.asarray(values, float))
    n, tail = len(ordered), (1 - LEVEL) / 2
    low, high = np.searchsorted(bdtr(np.arange(n + 1), n, share), [tail, 1 - tail])
    value = np.quantile(ordered, share, method="inverted_cdf")
    return Estimate(value, ordered[low - 1] if low else -inf, ordered[high] if high < n else inf, n)


def rate_difference(differences: ArrayLike) -> Estimate:
    """The mean of paired differences between rates, each from -1 to 1.

    The spread includes half a deal won by each side. Otherwise, a few deals that all came out
    alike would pass for certainty.
    """
    values = np.asarray(differences, float)
    n = len(values)
    if n < 2:
        return mean_interval(values)
    mean = float(values.mean())
    half = _t(LEVEL, n - 1) * sqrt((values.var() * n + 1 + mean**2) / (n * (n - 1)))
    return Estimate(mean, mean - half, mean + half, n).within(-1.0, 1.0)


def sample_to_settle(difference: Estimate, power: float = 0.8) -> float:
    """The sample whose interval would leave out zero, with chance `power`, at this difference."""
    if not difference.value or difference.n < 2:
        return nan
    deviation = difference.reach / _t(LEVEL, difference.n - 1) * sqrt(difference.n)
    needed = ((z_quantile(LEVEL) + NormalDist().inv_cdf(power)) * deviation / difference.value) ** 2
    return float(max(2, np.ceil(needed)))


def _observed(values: ArrayLike, deals: ArrayLike | None) -> tuple[Any, Any]:
    try:
        numbers = np.asarray(values, float)
    except (TypeError, ValueError):
        numbers = np.asarray(nan)
    if numbers.ndim != 1:
        raise CardlabError(f"An interval needs a list of numbers, not {quote(values)}.")
    known = ~np.isnan(numbers)
    if deals is None:
        return numbers[known], None
    if np.shape(deals) != numbers.shape:
        raise CardlabError("deals needs one entry for each value.")
    return numbers[known], np.asarray(deals)[known]


def _spread(values: Any, groups: Any) -> tuple[float, float, int]:
    """The mean, its variance when whole groups are drawn at random, and the number of groups."""
    if not len(values):
        return nan, nan, 0
    mean = float(values.mean())
    errors = values - mean
    if groups is not None:
        errors = np.bincount(np.unique(groups, return_inverse=True)[1], errors)
    count = len(errors)
    if count < 2:
        return mean, inf, count
    return mean, float(np.square(errors).sum()) * count / (count - 1) / len(values) ** 2, count


def _t(level: float, freedom: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(freedom, NormalDist().cdf(z_quantile(level)))) if freedom > 0 else nan
