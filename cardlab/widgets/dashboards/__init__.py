"""The dashboard: simulations for people who write no code."""
