"""The stored playthroughs."""

from cardlab.testing.walks import random_walk


def playthrough(kind, seed=7):
    """One random game, told in full."""
    states = random_walk(kind(), seed)
    lines = [f"{kind.title}, deal {seed}", "", repr(states[0]), ""]
    for before, after in zip(states, states[1:], strict=False):  # noqa: RUF007
        lines.append(f"> {after.steps[-1].move}")
        lines += [f"    {event}" for event in after.events[len(before.events) :]]
    return "\n".join([*lines, "", repr(states[-1]), str(states[-1].outcome), ""])
