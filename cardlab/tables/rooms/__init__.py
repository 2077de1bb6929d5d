"""Rooms, in which friends play on devices of their own."""
