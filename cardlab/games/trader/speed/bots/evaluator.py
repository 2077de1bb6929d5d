"""Move values for the coach and the master, from thousands of playouts at once in NumPy."""

from random import Random

import numpy as np

from cardlab.core.chance import Stream
from cardlab.core.evaluator import STREAM, Evaluator, Look, Uncertainty
from cardlab.core.words import counted
from cardlab.games.trader.speed.rules import CLAIM, LEVELS, WAIT, SpeedView, timed
from cardlab.search.network import Array

SAMPLES = 2_400  # for the master, shared among the seats


def winners(view: SpeedView, move: str | None, deals: int, seed: int) -> Array:
    """Whether each seat wins each sampled deal, if every later match is claimed."""
    names = {card.colour: at for at, card in enumerate(view.game.certificates)}
    rng, each, size = np.random.default_rng(seed), np.arange(deals), len(view.unseen)
    unseen = np.array([names[card.colour] for card in view.unseen], np.int16)
    deck = rng.permuted(np.tile(unseen[:, None], deals), axis=0)
    deck = np.concatenate((deck, np.full((view.game.players + 1, deals), -1, np.int16)))
    held = np.tile(np.array([[names[card.colour]] for (card,) in view.held], np.int16), deals)
    won = np.tile(np.array([[len(pile)] for pile in view.won]), deals)
    top, centre = np.full(deals, names[view.centre[-1].colour]), np.full(deals, len(view.centre))
    drawn, times = np.zeros(deals, int), _times(view, rng, deals + size + 1)
    for flip in range(size + 1):
        matching = (held == top) & (top >= 0)
        claims = np.where(matching, times[:, flip : flip + deals], np.inf)
        if flip == 0 and move == WAIT:
            claims[view.seat] = np.inf
        (taken,) = np.nonzero(claims.min(0) <= (view.game.window or 1))
        emptied = matching[:, taken]
        won[claims[:, taken].argmin(0), taken] += centre[taken] + emptied.sum(0)
        fresh = deck[drawn[taken] + emptied.cumsum(0) - 1, taken]
        held[:, taken] = np.where(emptied, fresh, held[:, taken])
        drawn[taken] += emptied.sum(0)
        centre[taken] = 0
        top, centre = deck[np.minimum(drawn, size), each], centre + 1
        drawn = np.minimum(drawn + 1, size)
    best: Array = won == won.max(0)
    return best


def _times(view: SpeedView, rng: np.random.Generator, count: int) -> Array:
    """Random reaction times for each seat. In the untimed game they only break ties."""
    game, shares = view.game, rng.random((view.game.players, count))
    if game.window is None:
        return shares
    levels = [game.reflexes] * game.players if isinstance(game.reflexes, str) else game.reflexes
    return np.array([timed(*LEVELS[level], row) for level, row in zip(levels, shares, strict=True)])


def waiting_pays(view: SpeedView, rng: Random) -> bool:
    deals, seed = SAMPLES // view.game.players, rng.getrandbits(64)
    wait, claim = (winners(view, move, deals, seed) for move in (WAIT, CLAIM))
    gains = (wait / wait.sum(0) - claim / claim.sum(0))[view.seat]
    return bool(gains.mean() > gains.std() / deals**0.5)


class SpeedEvaluator(Evaluator):
    """Plays whole games, so its only uncertainty is a result too rare to be sampled."""

    later_play = "every seat claims its matches"
    looks, uncertainty = (Look(2, 3_000), Look(2, 12_000)), Uncertainty(0.002, 0.002)

    def __init__(self, view: SpeedView, seed: int) -> None:
        self._view, self._seed = view, Stream(seed, STREAM).getrandbits(64)

    def moves(self) -> list[str]:
        return self._view.shortlist()

    def results(self, move: str | None, deals: int) -> list[float]:
        view = self._view
        move = view.answer.move if view.answer else move
        won = winners(view, move, deals, self._seed)
        return list((won[view.seat] / won.sum(0)).tolist())

    def reason(self, better: str, worse: str, gap: float) -> str | None:
        view = self._view
        colour, stake = view.centre[-1].colour, len(view.centre) + len(view.matching)
        ours, theirs = view.outs
        counts = (
            f"Deck Out holds {ours or 'no'} more {colour}, and "
            f"{counted(theirs, 'card') if theirs else 'nothing'} that a rival could claim"
        )
        if len(view.matching) > 1:
            return f"races a rival for {counted(stake, 'card')}" if better == CLAIM else None
        if better == WAIT:
            return f"lets the pile grow for you: {counts}" if ours > theirs else None
        return f"takes {counted(stake, 'card')} now: {counts}" if theirs or not ours else None
