"""`random` and `numpy.random`, seeded for bots that use them in place of their `rng`."""

import random
import sys

from cardlab.core.chance import digest


def global_seed(*deal_and_seat: int) -> int:
    """A seed for the global generators. It is hashed, so a bot cannot recover the deal from it."""
    return int.from_bytes(digest(1, *deal_and_seat, "global"), "little") % 2**32


def seed_globals(seed: int) -> None:
    random.seed(seed)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(seed)
