"""One Estimate, and every interval. Only `samples` needs NumPy."""
