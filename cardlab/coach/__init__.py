"""What each move is worth, why, and whether a game turned on choices or on cards."""

from cardlab.coach.analysis import Analysis
from cardlab.coach.decisions import Review
from cardlab.coach.frames import explore, odds, review
from cardlab.coach.postmortem import hindsight

__all__ = ["Analysis", "Review", "explore", "hindsight", "odds", "review"]
