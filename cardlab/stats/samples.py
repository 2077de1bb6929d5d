"""Confidence intervals for the results of many games."""

from collections.abc import Sequence
from math import inf, isfinite, nan, sqrt
from numbers import Real
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cardlab.core.errors import CardlabError, quote
from cardlab.stats.estimate import LEVEL, Estimate, wilson, z_quantile
from cardlab.stats.quantiles import beta_quantile, t_quantile

FEWEST = 10  # deals, under which the shape of a spread cannot be seen
_RARE = 20  # values that differ from a usual one, under which their spread is not to be trusted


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
        rate, errors = _errors(values, groups)
        worth = float(count := len(errors))
        if 1 < count < n and 0 < rate < 1:
            variance = float(errors.var(ddof=1)) / count
            worth = max(count, rate * (1 - rate) / max(variance, rate * (1 - rate) / n))
    if not n:
        return Estimate.exactly(nan)
    found = wilson(rate, worth, level)
    low = min(found.low, _least_rate(rate * worth, worth, level))
    return Estimate(
        rate, low, max(found.high, 1 - _least_rate((1 - rate) * worth, worth, level)), n
    )


def _least_rate(seen: float, trials: float, level: float) -> float:
    """A safer lower end for few trials or a rare event, where Wilson's 95% can cover only 84%."""
    if level < LEVEL or not seen or (seen > 3.5 and trials > 50):
        return 1.0
    return beta_quantile(0.7 * (1 - level), seen, trials - seen + 1)


def mean_interval(
    values: ArrayLike, *, deals: ArrayLike | None = None, level: float = LEVEL
) -> Estimate:
    """Student's interval for a mean, widened for a long tail. Missing values are left out.

    Values that share a value of `deals` are treated as one draw.
    """
    return wary_mean(values, deals, level)


def wary_mean(
    values: ArrayLike,
    deals: ArrayLike | None = None,
    level: float = LEVEL,
    surprise: float = 0.0,
    limits: Sequence[float] = (),
    fewest: int = 2,
) -> Estimate:
    """Student's interval for a mean, with each end widened for an outlier not yet seen.

    Usually the outlier has half weight, and is as far out as the furthest value. If nearly all
    values are equal it has full weight, at `surprise_in` or `surprise`. `limits` fix its place.
    """
    numbers, groups = _observed(values, deals)
    mean, errors = _errors(numbers, groups)
    count = len(errors)
    if count < fewest:
        return Estimate(mean, nan, nan, len(numbers))
    lopsided = not limits and _is_lopsided(errors)
    unseen = max(surprise_in(mean + errors), surprise) if lopsided else 0.0
    squares, t = float(np.square(errors).sum()), _t(level, count - 1)
    weight = 1.0 if unseen or limits else 0.5 * (count >= FEWEST)

    def reach(side: int) -> float:
        far = max(unseen, (side * errors).max(), *(side * (limit - mean) for limit in limits))
        size = count + weight
        variance = (squares + weight * far**2 * count / size) / (size - 1)
        student = t * sqrt(squares / (count - 1) / count)
        return float(max(student, weight * far / size + t * sqrt(variance / size)))

    return Estimate(mean, mean - reach(-1), mean + reach(1), len(numbers))


def surprise_in(values: ArrayLike) -> float:
    """How far an outlier might be from these values: their range or their median's size."""
    known = _observed(values, None)[0]
    return float(max(np.ptp(known), abs(np.median(known))) or 1.0) if len(known) else 1.0


def _is_lopsided(errors: Any) -> bool:
    unusual = np.count_nonzero(~np.isclose(errors, np.median(errors)))
    return bool(unusual < _RARE and unusual <= len(errors) / 2)


def ratio_interval(parts: ArrayLike, wholes: ArrayLike) -> Estimate:
    """The sum of one count over the sum of another, where each game gives a pair of counts."""
    part, whole = np.asarray(parts, float), np.asarray(wholes, float)
    if not whole.any():
        return Estimate(nan, nan, nan, len(whole))
    ratio = part.sum() / whole.sum()
    found = wary_mean(ratio + (part - ratio * whole) / whole.mean(), fewest=FEWEST)
    return found._replace(value=ratio)


def share_interval(parts: ArrayLike, wholes: ArrayLike) -> Estimate:
    """The interval of a ratio from 0 to 1, at least as wide as for independent trials."""
    found, total = ratio_interval(parts, wholes), int(np.sum(wholes))
    if not isfinite(found.reach):
        return found
    apart = rate_interval(int(np.sum(parts)), total)
    return found._replace(low=min(found.low, apart.low), high=max(found.high, apart.high)).within(
        0, 1
    )


def quantile_interval(values: ArrayLike, share: float) -> Estimate:
    """A quantile, between two order statistics. An end is open where the sample is too small."""
    from scipy.special import bdtr

    ordered = np.sort(np.asarray(values, float))
    n, tail = len(ordered), (1 - LEVEL) / 2
    low, high = np.searchsorted(bdtr(np.arange(n + 1), n, share), [tail, 1 - tail])
    value = np.quantile(ordered, share, method="inverted_cdf")
    return Estimate(value, ordered[low - 1] if low else -inf, ordered[high] if high < n else inf, n)


def rate_difference(differences: ArrayLike, level: float = LEVEL) -> Estimate:
    """The mean of paired differences between rates, each from -1 to 1.

    Each end allows for one more deal, won by that side. Otherwise, a few deals that all came out
    alike would pass for certainty.
    """
    return wary_mean(differences, None, level, limits=(-1.0, 1.0)).within(-1.0, 1.0)


def sample_to_settle(difference: Estimate, power: float = 0.8) -> float:
    """The sample size at which this difference would be significant, with chance `power`."""
    if not (difference.value and isfinite(difference.reach)):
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


def _errors(values: Any, groups: Any) -> tuple[float, Any]:
    """The mean, and the residual of each independent draw: a value, or a whole group."""
    if not len(values):
        return nan, values
    mean = float(values.mean())
    if groups is None:
        return mean, values - mean
    sums = np.bincount(np.unique(groups, return_inverse=True)[1], values - mean)
    return mean, sums * len(sums) / len(values)


def _t(level: float, freedom: int) -> float:
    z_quantile(level)  # which refuses a level that is none
    return t_quantile(level, freedom) if freedom > 0 else nan
