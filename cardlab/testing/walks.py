"""Random games and option variants, for the contract suite to test."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from cardlab.core.chance import Stream
from cardlab.core.errors import CardlabError
from cardlab.core.game import Game


def variants(kind: type[Game]) -> list[Game]:
    """The default game, and one for each end of each option's range that the game accepts."""
    games = [kind()]
    for name, spec in kind.options.items():
        ends = [spec.low, spec.high] if spec.low is not None else list(spec.choices)
        for value in [*ends[:1], *ends[-1:], *[None] * bool(spec.none)]:
            with suppress(CardlabError):
                games.append(kind(**{name: value}))
    return list(dict.fromkeys(games))


def random_walk(game: Game, seed: int, most: int | None = None) -> list[Any]:
    """Every state of one random game, or its first few."""
    rng, states = Stream(seed, "walk"), [game.deal(seed)]
    while states[-1].outcome is None and len(states) != most:
        states.append(states[-1].play(rng.choice(states[-1].moves())))
    return states


def moments(game: Game, seeds: Iterable[int] = (1, 2), each: int = 4) -> Iterator[Any]:
    """A few states from across some random games."""
    for seed in seeds:
        states = random_walk(game, seed, most=150)
        yield from states[:: max(1, len(states) // each)]
        yield states[-1]
