"""The practice questions, by topic. A module here is a topic, and each of its questions is a
function from a generator to a `Variant`. The names of both are ids, under which work is filed.
"""

from importlib import import_module

from cardlab.core.errors import unknown
from cardlab.course.variants import Maker
from cardlab.course.work import RIGHT, Lessons
from cardlab.storage.records import Answer

TOPICS = {
    "counting": "Counting",
    "rules": "Independence and the rules of chance",
    "conditional": "Conditional probability and Bayes’ rule",
    "expectation": "Expectation and variance",
    "binomial": "The binomial and geometric distributions",
    "limits": "Large numbers and the central limit theorem",
    "inference": "Intervals, tests and power",
    "bayesian": "Bayesian updating",
    "markov": "Markov chains",
    "search": "Search",
    "equilibrium": "Regret and equilibrium",
    "learning": "Reinforcement learning",
}


def questions(topic: str) -> dict[str, Maker]:
    """By id, in the order in which they are set."""
    if topic not in TOPICS:
        raise unknown("topic", topic, TOPICS)
    module = import_module(f"{__name__}.{topic}")
    return {
        name: each
        for name, each in vars(module).items()
        if getattr(each, "__module__", "") == module.__name__ and not name.startswith("_")
    }


def filed_under(topic: str) -> str:
    """What stands for a lesson's id in this topic's records. No lesson's id has a dot."""
    return f"practice.{topic}"


def link(topic: str) -> str:
    return f"practice.ipynb?topic={topic}"


def solved(work: Lessons, topic: str) -> list[Answer]:
    """The variants that were right before their answers were shown, oldest first."""
    answers = work.get(filed_under(topic), {}).values()
    return sorted((each for each in answers if each.state == RIGHT), key=lambda each: each.at)
