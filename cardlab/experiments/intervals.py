"""The intervals that this package offers, from cardlab.stats."""

from cardlab.stats.estimate import Estimate
from cardlab.stats.samples import mean_interval, rate_interval

__all__ = ["Estimate", "mean_interval", "rate_interval"]
