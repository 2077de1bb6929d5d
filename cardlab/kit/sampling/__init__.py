"""Samples for any game of piles: deals that the real rules replay to what a seat has seen."""
