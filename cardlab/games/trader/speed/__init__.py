"""Speed Trader: a race to spot matching colours."""
