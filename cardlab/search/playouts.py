"""Playing an imagined game to its end."""

from collections.abc import Iterator
from itertools import takewhile
from random import Random
from time import monotonic
from typing import Any

from cardlab.core.errors import CardlabError, is_whole, quote
from cardlab.core.game import Bot, Game, random_bot
from cardlab.core.state import MAX_SECONDS, Move, Outcome, State, View

LONGEST_GAME = 20_000
MAX_PLAYOUTS = 10_000_000


def playout(state: State, rng: Random, bot: str | Bot = random_bot) -> Outcome:
    """How the game ends when `bot` plays every seat from here."""
    if not isinstance(state, State):
        raise CardlabError("A playout starts from a state. To imagine one, use view.sample(rng).")
    choose = state.game.bot(bot)
    for _ in range(LONGEST_GAME):
        if state.outcome:
            return state.outcome
        state = state.play(choose(state.seen_by(state.to_move), rng))
    raise endless(state.game)


def endless(game: Game) -> CardlabError:
    return CardlabError(
        f"A game of {game.title} was still going after {LONGEST_GAME:,} moves, so its moves "
        "cannot be valued. Check that the rules always bring it to an end."
    )


def choices(view: object) -> list[Move]:
    """The moves worth trying, for a view whose seat is to move."""
    if not isinstance(view, View):
        if isinstance(view, State):
            raise CardlabError("A state holds the hidden cards. Give state.view(state.to_move).")
        if isinstance(getattr(view, "state", None), State):
            raise CardlabError(
                "A match holds the hidden cards. Give match.state.view(match.state.to_move)."
            )
        raise CardlabError(f"{quote(view)} is not a view. Get one with state.view(state.to_move).")
    if view.to_move is None:
        raise CardlabError("The game is over, so there is no move to choose.")
    if view.seat != view.to_move:
        whose = "an onlooker" if view.seat is None else f"seat {view.seat}"
        raise CardlabError(
            f"This is the view of {whose}, but seat {view.to_move} is to move. "
            f"Give state.view({view.to_move})."
        )
    return view.shortlist() or view.moves()


def check_count(name: str, count: Any) -> int:
    if is_whole(count, 1, MAX_PLAYOUTS):
        return int(count)
    raise CardlabError(
        f"{name} counts games to play out: a whole number from 1 to {MAX_PLAYOUTS:,}, "
        f"not {quote(count)}."
    )


def allowance(playouts: int, seconds: float | None) -> Iterator[int]:
    """Count so many playouts or, given `seconds`, as many as fit in that time, and one at least."""
    if seconds is None:
        yield from range(playouts)
        return
    if not (isinstance(seconds, int | float) and 0 < seconds <= MAX_SECONDS):
        raise CardlabError(f"seconds is a time for one move, above 0, not {quote(seconds)}.")
    until = monotonic() + seconds
    yield from takewhile(lambda done: not done or monotonic() < until, range(MAX_PLAYOUTS))
