"""Move values for the coach, and the master's search, which uses the same short playouts."""

from math import comb
from random import Random
from statistics import fmean

import numpy as np

from cardlab.core.cards import Cards
from cardlab.core.chance import Stream
from cardlab.core.evaluator import STREAM, Evaluator, Look, Uncertainty
from cardlab.games.merchant.bots.afterstates import Afterstates
from cardlab.games.merchant.bots.lookahead import Futures, play_on, serving
from cardlab.games.merchant.bots.network import first_best, learned, win_chances
from cardlab.games.merchant.bots.reasons import percent, shop_kept
from cardlab.games.merchant.rules import MerchantView
from cardlab.search.network import Array

LOOKS = Look(40, 64), Look(5, 240), Look(2, 600)
UNCERTAINTY = Uncertainty(value=0.006, gap=0.003, share=0.06)
REASON_DEALS = 150
_CUSTOMERS = "next customer", "next two customers", "next three customers"
# The master searches where the network errs most: when few cards are left in Items.
SEARCHED, MARGIN, RIVALS, SAMPLES = range(4, 18), 0.015, 3, 240


def searched_trade(view: MerchantView, rng: Random) -> Cards:
    moves = view.moves()
    values = win_chances(Afterstates.after(view, moves), view.to_come, learned())
    close = [
        at for at in map(int, np.argsort(-values)[:RIVALS]) if values[at] > values.max() - MARGIN
    ]
    if len(close) < 2 or view.to_come < 2 or len(view.unseen_items) not in SEARCHED:
        return moves[int(first_best(values))]
    samples = SAMPLES * 120 // max(120, comb(len(view.shop), 3)) // len(close)
    if samples < 20:
        return moves[int(first_best(values))]
    futures, weights = Futures.imagined(view, rng, samples), learned(np.float32)
    found = [play_on(view, moves[at], futures, weights).mean() for at in close]
    return moves[close[int(np.argmax(0.8 * np.array(found) + 0.2 * values[close]))]]


class MerchantEvaluator(Evaluator):
    """Playouts stop after one more trade, if the network was trained on these options.

    With other options its values cannot be trusted, so playouts go to the end, in fewer deals.
    """

    later_play = "the master's network plays on"

    def __init__(self, view: MerchantView, seed: int) -> None:
        game, self._view, self._weights = view.game, view, learned(np.float32)
        usual = game == type(game)() and len(view.traded) == 4 * (len(view.served) % 8)
        self._depth = 1 if usual else view.to_come
        self.uncertainty = (
            UNCERTAINTY if self._depth < view.to_come - 1 else Uncertainty(0.001, 0.001)
        )
        cost = max(1, self._depth // 2) * max(120, comb(game.shop_size, 3)) / 120
        self.looks = [Look(moves, max(12, round(deals / cost))) for moves, deals in LOOKS]
        self._futures = Futures.imagined(view, Stream(seed, STREAM), self.looks[-1].deals)
        self._found: dict[Cards, Array] = {}
        self._served: dict[Cards, list[float]] = {}

    def moves(self) -> list[Cards]:
        view, moves = self._view, self._view.moves()
        values = win_chances(Afterstates.after(view, moves), view.to_come, self._weights)
        return [moves[at] for at in np.argsort(-values, stable=True)]

    def results(self, move: Cards, deals: int) -> list[float]:
        found = self._found.get(move, np.empty(0))
        if len(found) < deals:
            futures = self._futures.part(len(found), deals)
            more = play_on(self._view, move, futures, self._weights, self._depth)
            found = self._found[move] = np.concatenate((found, more))
        return list(found[:deals].tolist())

    def reason(self, better: Cards, worse: Cards, gap: float) -> str | None:
        """Explain the gap by the chance to serve the next few customers, if that is half of it."""
        view = self._view
        value = fmean(self.results(better, self.looks[0].deals))
        for customers in range(1, min(view.to_come, len(_CUSTOMERS)) + 1):
            ours, theirs = (self._serving(move, customers) for move in (better, worse))
            if (ours - theirs) * value > ours * gap / 2:
                who = "last customer" if view.to_come == 1 else _CUSTOMERS[customers - 1]
                about = "about " * (customers > 1)
                told = f"serves the {who} {about}{percent(ours)} of the time"
                kept = shop_kept(view, better, worse)
                return f"{kept}, and " * bool(kept) + f"{told}, against {percent(theirs)}"
        return None

    def _serving(self, move: Cards, customers: int) -> float:
        if len(self._served.get(move, ())) < customers:
            most = 1 if customers == 1 else min(self._view.to_come, len(_CUSTOMERS))
            futures = self._futures.part(0, REASON_DEALS)
            self._served[move] = serving(self._view, move, futures, self._weights, most)
        return self._served[move][customers - 1]
