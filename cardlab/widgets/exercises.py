"""The address at which lessons find the exercises."""

from cardlab.course.exercises import Challenge, Choice, Coding, Estimation, LongRun, Prediction, say

__all__ = ["Challenge", "Choice", "Coding", "Estimation", "LongRun", "Prediction", "say"]
