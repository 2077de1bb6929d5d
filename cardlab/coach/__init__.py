"""What each move is worth, why, and whether a game turned on choices or on cards."""

from cardlab.coach.analysis import Analysis, MoveValue
from cardlab.coach.decisions import Decision, Review
from cardlab.coach.frames import explore, odds, review
from cardlab.coach.postmortem import Postmortem, hindsight

__all__ = [
    "Analysis",
    "Decision",
    "MoveValue",
    "Postmortem",
    "Review",
    "explore",
    "hindsight",
    "odds",
    "review",
]
