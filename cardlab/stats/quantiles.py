"""Two of SciPy's quantiles, for the intervals that a browser shows. It has no SciPy."""

from functools import lru_cache
from itertools import count
from math import exp, lgamma, log, log1p, sqrt


@lru_cache(maxsize=4096)
def beta_quantile(chance: float, a: float, b: float) -> float:
    """By bisection, to the last digit that a float holds."""
    low, high = 0.0, 1.0
    while low < (middle := (low + high) / 2) < high:
        low, high = (middle, high) if _beta_cdf(middle, a, b) < chance else (low, middle)
    return low


def t_quantile(level: float, freedom: int) -> float:
    """How many standard errors a two-sided interval of Student's reaches."""
    share = beta_quantile(level, 0.5, freedom / 2)  # of t squared, in t squared plus the freedom
    return sqrt(freedom * share / (1 - share))


def _beta_cdf(x: float, a: float, b: float) -> float:
    """By its continued fraction (DLMF 8.17.22), from the side on which that settles quickly."""
    if x > (a + 1) / (a + b + 2):
        return 1 - _lower_tail(1 - x, b, a)
    return _lower_tail(x, a, b)


def _lower_tail(x: float, a: float, b: float) -> float:
    if not 0 < x < 1:
        return x
    fraction, c, d = 1.0, 1.0, 0.0
    for step in count(1):
        m = step // 2
        term = (
            (-(a + m) * (a + b + m) if step % 2 else m * (b - m)) * x / (a + step - 1) / (a + step)
        )
        c, d = (1 + term / c) or 1e-300, 1 / ((1 + term * d) or 1e-300)
        fraction *= c * d
        if step % 2 and abs(c * d - 1) < 1e-14:
            break
    return exp(a * log(x) + b * log1p(-x) + lgamma(a + b) - lgamma(a) - lgamma(b)) / a / fraction
