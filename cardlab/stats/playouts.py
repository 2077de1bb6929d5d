"""Confidence intervals for moves that were played out. They do not need SciPy."""

from collections.abc import Sequence
from math import expm1, hypot, sqrt
from statistics import fmean, linear_regression

from cardlab.core.evaluator import Uncertainty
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


def learned_value(
    results: Sequence[float], best: Sequence[float], measure: Measure, uncertainty: Uncertainty
) -> Estimate:
    """The mean of truncated playouts. Its interval includes the evaluator's own error.

    `best` is the best move's results in the same deals and maybe more, which show their luck.
    """
    adjusted, slope = _control_variate(results, best)
    error = hypot(uncertainty.value * _error_scale(results, measure), slope * _error(best))
    found = _with_model_error(adjusted, error, LEVEL)
    return found.within(0.0, 1.0) if measure.is_chance else found


def learned_gap(
    results: Sequence[float],
    best: Sequence[float],
    measure: Measure,
    uncertainty: Uncertainty,
    level: float,
) -> Estimate:
    """How far a move's `learned_value` is behind the best move's."""
    sign, (adjusted, slope), top = better(measure), _control_variate(results, best), fmean(best)
    if len(results) == len(best):
        gaps, slope = [sign * (a - b) + 0.0 for a, b in zip(best, results, strict=True)], 1.0
    else:
        gaps = [sign * (top - result) + 0.0 for result in adjusted]
    scale = max(_error_scale(results, measure), _error_scale(best, measure))
    error = scale * hypot(uncertainty.gap, uncertainty.share * fmean(gaps))
    found = _with_model_error(gaps, hypot(error, (1 - slope) * _error(best)), level)
    return found.within(-1.0, 1.0) if measure.is_chance else found


def _control_variate(results: Sequence[float], best: Sequence[float]) -> tuple[list[float], float]:
    """A control variate: the results, less the part that went with the best move's luck."""
    paired = best[: len(results)]
    if len(paired) == len(best) or _deviation(paired) < 1e-9:
        return list(results), 0.0
    slope, top = min(1.0, max(0.0, linear_regression(paired, results).slope)), fmean(best)
    return [one - slope * (luck - top) for one, luck in zip(results, paired, strict=True)], slope


def _error(results: Sequence[float]) -> float:
    return _deviation(results) / sqrt(max(1, len(results) - 1))


def _error_scale(results: Sequence[float], measure: Measure) -> float:
    """A factor for the evaluator's error, which is smaller for a chance near 0 or 1."""
    chance = min(1.0, max(0.0, fmean(results)))
    return max(0.2, 2 * sqrt(chance * (1 - chance))) if measure.is_chance else 1.0


def _with_model_error(results: Sequence[float], error: float, level: float) -> Estimate:
    n, centre = len(results), fmean(results)
    noise = t_quantile(level, max(3, n - 1)) * _error(results)
    reach = hypot(noise, z_quantile(LEVEL) * error)
    return Estimate(centre, centre - reach, centre + reach, n)


def trailing(
    results: Sequence[float], best: Sequence[float], measure: Measure, level: float
) -> Estimate:
    """How far a move is behind the best, which was tried in the same deals and maybe more.

    It shares in the best move's luck only as far as their results went together.
    """
    found = lead(best, results, measure, level)
    if len(results) >= len(best):
        return found
    gap = better(measure) * (fmean(best) - fmean(_control_variate(results, best)[0]))
    return found._replace(value=gap, low=min(found.low, gap), high=max(found.high, gap))


def behind(best: Estimate, gap: Estimate, measure: Measure) -> Estimate:
    """The value of a move that is `gap` behind `best`, with the uncertainty of both."""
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
    """The size of a surprising result: twice the standard deviation, or 1 if that is 0."""
    return 2 * _deviation(results) or 1.0


def _deviation(results: Sequence[float]) -> float:
    centre = fmean(results)
    return sqrt(fmean([(result - centre) ** 2 for result in results]))
