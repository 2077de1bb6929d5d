"""Gathering the evidence about whose work each hand-in is."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from random import Random

from cardlab.core.chance import Stream
from cardlab.core.game import Bot, Game
from cardlab.core.state import View
from cardlab.core.turn import bot_move
from cardlab.core.words import counted
from cardlab.tournaments import likeness
from cardlab.tournaments.calls import COACH
from cardlab.tournaments.handins import HandIn
from cardlab.tournaments.referee import Referee

POSITIONS, _FROM_ONE_GAME = 60, 10
_OBVIOUS: list[Bot] = [
    lambda view, rng: view.moves()[0],
    lambda view, rng: view.moves()[-1],
    lambda view, rng: rng.choice(view.moves()),
]


def evidence(
    game: Game,
    referee: Referee,
    handed: Mapping[str, HandIn],
    deals: Sequence[int],
    starters: Iterable[str],
    workers: int,
) -> dict[str, str]:
    """What a teacher should look at, for each hand-in that has anything."""
    found = {name: list(_calls(referee, name)) for name in handed}
    views = list(islice(_positions(game, deals), POSITIONS))
    able = (
        [name for name in handed if referee.moves[name]]
        if len(views) >= likeness.LEAST_POSITIONS
        else []
    )
    pool = ThreadPoolExecutor(workers)
    try:
        asked = list(pool.map(lambda name: referee.ask(name, _turns(views)), able))
    except KeyboardInterrupt:  # which must not lose the games that have been played
        print("Interrupted, so the bots’ moves were not compared.", file=sys.stderr)
        able, asked = [], []
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    moves = dict(zip(able, asked, strict=True))
    ours = {x: _while_matched(bot, views, asked) for x, bot in game.bots.items() if x != "random"}
    obvious = [_moves(rule, views) for rule in _OBVIOUS]
    code = {name: hand_in.code() for name, hand_in in handed.items()}
    for name, sentences in likeness.evidence(code, moves, ours, obvious, starters).items():
        found[name] += sentences
    return {name: " ".join(sentences) for name, sentences in found.items() if sentences}


def _calls(referee: Referee, name: str) -> Iterator[str]:
    for called, times in sorted(referee.calls[name].items()):
        whom = called if called == COACH else f"our {called}"
        yield f"It called {whom} in {times} of {counted(referee.moves[name], 'move')}."


def _positions(game: Game, deals: Sequence[int]) -> Iterator[View]:
    """Different views that have a choice, from random play of the tournament's deals."""
    seen = set()
    for deal in deals[: 4 * POSITIONS]:
        state, views = game.deal(deal), []
        while state.to_move is not None and len(state.steps) < 5 * _FROM_ONE_GAME:
            view = state.view(state.to_move)
            views += [view] * (len(view.moves()) > 1)
            state = state.play(bot_move(_OBVIOUS[-1], state))
        for view in views[:: 1 + len(views) // _FROM_ONE_GAME]:
            if (text := repr(view)) not in seen:
                seen.add(text)
                yield view


def _turns(views: list[View]) -> list[tuple[View, Random]]:
    return [(view, Stream(at, "likeness")) for at, view in enumerate(views)]


def _moves(bot: Bot, views: list[View]) -> list[str]:
    return [str(view.check(bot(view, rng))) for view, rng in _turns(views)]


def _while_matched(bot: Bot, views: list[View], theirs: Sequence[likeness.Moves]) -> likeness.Moves:
    """One of our bots' moves. Some take seconds, so it stops once no hand-in can be like it."""
    moves: list[str | None] = []
    misses = [0] * len(theirs)
    for at, (view, rng) in enumerate(_turns(views)):
        if min(misses, default=len(views)) > (1 - likeness.SAME_MOVES) * len(views):
            break
        moves.append(str(view.check(bot(view, rng))))
        misses = [n + (own[at] != moves[-1]) for n, own in zip(misses, theirs, strict=True)]
    return moves + [None] * (len(views) - len(moves))
