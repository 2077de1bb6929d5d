"""Many games, and what they show. Data goes in, and tidy DataFrames come out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cardlab.experiments.comparison import compare
    from cardlab.experiments.intervals import Estimate, mean_interval, rate_interval
    from cardlab.experiments.replays import replay
    from cardlab.experiments.results import write_csv
    from cardlab.experiments.simulation import Simulation, simulate
    from cardlab.experiments.summaries import running_estimate, summary
    from cardlab.experiments.sweeps import sweep
    from cardlab.experiments.tournaments import tournament

__all__ = [
    "Estimate",
    "Simulation",
    "compare",
    "mean_interval",
    "rate_interval",
    "replay",
    "running_estimate",
    "simulate",
    "summary",
    "sweep",
    "tournament",
    "write_csv",
]

# Workers import this package too, and start much sooner without pandas.
_HOMES = {
    "Estimate": "intervals",
    "Simulation": "simulation",
    "compare": "comparison",
    "mean_interval": "intervals",
    "rate_interval": "intervals",
    "replay": "replays",
    "running_estimate": "summaries",
    "simulate": "simulation",
    "summary": "summaries",
    "sweep": "sweeps",
    "tournament": "tournaments",
    "write_csv": "results",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
