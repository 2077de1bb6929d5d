"""Whether one bot is better than another, from the same deals played by both."""

from statistics import fmean, stdev


def is_clearly_ahead(leads):
    """`leads` has a lead for each deal. A bot that is no better passes about 1 time in 100."""
    return fmean(leads) > 2.5 * stdev(leads) / len(leads) ** 0.5
