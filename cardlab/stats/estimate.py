"""An estimate, and the arithmetic that its intervals share."""

from math import inf, isnan, sqrt
from statistics import NormalDist
from typing import NamedTuple, Self

from cardlab.core.errors import CardlabError, quote

LEVEL = 0.95


class Estimate(NamedTuple):
    """A value, the ends of its interval, and the number of observations behind it."""

    value: float
    low: float
    high: float
    n: int

    @classmethod
    def exactly(cls, value: float) -> Self:
        return cls(value, value, value, 0)

    @property
    def reach(self) -> float:
        """The distance to the further end."""
        return max(self.high - self.value, self.value - self.low)

    def times(self, factor: float) -> Self:
        """The estimate multiplied by `factor`, to change its unit."""
        return type(self)(self.value * factor, self.low * factor, self.high * factor, self.n)

    def within(self, floor: float, ceiling: float) -> Self:
        """The estimate with its value and ends clipped to this range."""
        value, low, high = (min(max(end, floor), ceiling) for end in self[:3])
        return type(self)(value, low, high, self.n)

    def __format__(self, spec: str) -> str:
        """f"{estimate:.1%}" is "39.2% (36.2% to 42.3%)"."""
        value, low, high = (format(x, spec or ".3g") for x in self[:3])
        if isnan(self.value):
            return "none"
        return f"{value} ({low} to {high})" if self.high - self.low < inf else value


def is_settled(difference: Estimate) -> bool:
    """Whether the interval leaves out zero."""
    return bool(difference.low > 0 or difference.high < 0)


def level_among(comparisons: int) -> float:
    """The confidence level for each of several intervals, so that all hold (Bonferroni)."""
    return 1 - (1 - LEVEL) / max(1, comparisons)


def is_settled_among(difference: Estimate, comparisons: int) -> bool:
    """Whether the interval leaves out zero, after a Bonferroni correction."""
    return is_settled(_widened(difference, comparisons))


def is_clear_of(higher: Estimate, lower: Estimate, among: int) -> bool:
    """Whether one estimate is clearly above another, when they were picked from `among`.

    The intervals are widened for every pair that could have been picked, and must not overlap.
    That is valid even if the two are correlated, as the wins of two seats are.
    """
    pairs = among * (among - 1) // 2
    return bool(_widened(higher, pairs).low > _widened(lower, pairs).high)


def _widened(found: Estimate, comparisons: int) -> Estimate:
    by = z_quantile(level_among(comparisons)) / z_quantile(LEVEL)
    low, high = (found.value + by * (end - found.value) for end in (found.low, found.high))
    return found._replace(low=low, high=high)


def z_quantile(level: float) -> float:
    """How many standard errors a two-sided interval reaches, when the spread is known."""
    if not (isinstance(level, float) and 0 < level < 1):
        raise CardlabError(f"level is a number between 0 and 1, such as 0.95, not {quote(level)}.")
    return NormalDist().inv_cdf((1 + level) / 2)


def wilson(rate: float, n: float, level: float = LEVEL) -> Estimate:
    """The interval of a rate seen in `n` independent trials."""
    z = z_quantile(level)
    centre = (rate + z * z / (2 * n)) / (1 + z * z / n)
    reach = z * sqrt(rate * (1 - rate) / n + (z / (2 * n)) ** 2) / (1 + z * z / n)
    low, high = centre - reach if rate else 0.0, centre + reach if rate < 1 else 1.0
    return Estimate(rate, low, high, int(n))
