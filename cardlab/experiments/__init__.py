"""Many games, and what they show. Data goes in, and tidy DataFrames come out."""

from typing import TYPE_CHECKING

import lazy_loader

from cardlab.stats.estimate import Estimate
from cardlab.stats.samples import mean_interval, rate_interval

if TYPE_CHECKING:
    from cardlab.experiments.cards import each_card
    from cardlab.experiments.comparison import compare
    from cardlab.experiments.replays import replay
    from cardlab.experiments.results import write_csv
    from cardlab.experiments.simulation import Simulation, simulate
    from cardlab.experiments.summaries import running_estimate, summary
    from cardlab.experiments.sweeps import sweep


# Workers import this package too, and start much sooner without pandas.
__getattr__, _, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "cards": ["each_card"],
        "comparison": ["compare"],
        "replays": ["replay"],
        "results": ["write_csv"],
        "simulation": ["Simulation", "simulate"],
        "summaries": ["running_estimate", "summary"],
        "sweeps": ["sweep"],
    },
)
__all__ += ["Estimate", "mean_interval", "rate_interval"]
