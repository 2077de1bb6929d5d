"""Ways through a game, shared by the contract suite and the stored playthroughs."""

import cardlab
from cardlab.core.chance import Stream


def variants(kind):
    """The default game, and one for each end of each option's range that the game accepts."""
    games = [kind()]
    for name, spec in kind.options.items():
        ends = [spec.low, spec.high] if spec.low is not None else list(spec.choices)
        for value in [*ends[:1], *ends[-1:], *[None] * bool(spec.none)]:
            try:
                games.append(kind(**{name: value}))
            except cardlab.CardlabError:
                continue
    return list(dict.fromkeys(games))


def random_walk(game, seed, most=None):
    """Every state of one random game, or its first few."""
    rng, states = Stream(seed, "walk"), [game.deal(seed)]
    while states[-1].outcome is None and len(states) != most:
        states.append(states[-1].play(rng.choice(states[-1].moves())))
    return states


def moments(game, seeds=(1, 2), each=4):
    """A few states from across some random games."""
    for seed in seeds:
        states = random_walk(game, seed, most=150)
        yield from states[:: max(1, len(states) // each)]
        yield states[-1]


def playthrough(kind, seed=7):
    """One random game, told in full."""
    states = random_walk(kind(), seed)
    lines = [f"{kind.title}, deal {seed}", "", repr(states[0]), ""]
    for before, after in zip(states, states[1:], strict=False):  # noqa: RUF007
        lines.append(f"> {after.steps[-1].move}")
        lines += [f"    {event}" for event in after.events[len(before.events) :]]
    return "\n".join([*lines, "", repr(states[-1]), str(states[-1].outcome), ""])
