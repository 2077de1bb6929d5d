"""Actions and features for reinforcement learning. Cards that play alike count as one."""

from collections import Counter
from collections.abc import Iterable
from typing import get_args

from cardlab.core.encoding import Encoding, Features, one_hot, seats_from
from cardlab.games.trader.cards import HAND, PLAYS, Pile, TraderCard, worth
from cardlab.games.trader.dealer import MOST_TIES
from cardlab.games.trader.moves import ALLOW, END, THROWS, VETO, Move
from cardlab.games.trader.rules import Phase, TraderRules, TraderView


class _Tally:
    """Counts cards by their code, each as a share of that code's copies."""

    def __init__(self, cards: Iterable[TraderCard]) -> None:
        self.copies = Counter(card.code for card in cards)
        self._place = {code: place for place, code in enumerate(self.copies)}

    def __call__(self, *piles: Iterable[TraderCard]) -> list[float]:
        """A row for each pile, end to end."""
        size = len(self._place)
        rows = [0.0] * (size * len(piles))
        for number, pile in enumerate(piles):
            for code, held in Counter([card.code for card in pile]).items():
                rows[number * size + self._place[code]] = held / self.copies[code]
        return rows

    def named(self, verb: str) -> list[str]:
        return [f"{verb} {code}" for code in self.copies]


class TraderEncoding(Encoding):
    def __init__(self, game: TraderRules) -> None:
        def of_kind(*kinds: str) -> _Tally:
            return _Tally(card for card in game.pack if card.kind in kinds)

        self._all, self._cash = _Tally(game.pack), of_kind("cash")
        self._tabled, payable = of_kind("certificate", "set maker"), of_kind("certificate", "cash")
        self._used = of_kind(*set(game.deck.kinds) - {"certificate", "set maker", "cash"})
        self._riches = max(1, worth(card for card in game.pack if card.code in payable.copies))
        self.most_repeats = max([2, *payable.copies.values()])
        self.actions = (
            *self._all.named("play"),
            *self._used.named("discard"),
            *(self._all.named("pass") if game.partners[0] is not None else ()),
            *(f"rival +{seat}" for seat in game.rivals[0]),
            *self._tabled.named("theirs"),
            *of_kind("certificate").named("mine"),
            *payable.named("pay"),
            *(move.verb for move in (END, ALLOW, VETO, *THROWS)),
        )

    def spell(self, view: TraderView, move: Move) -> list[str]:
        if move.card is None:
            return _named("pay", move.mine) if move.verb == "pay" else [move.verb]
        verb = move.verb if move.verb in ("discard", "pass") else "play"
        actions = [f"{verb} {move.card.code}"]
        if move.rival is not None:
            actions.append(f"rival +{(move.rival - view.turn) % view.game.players}")
        return actions + _named("theirs", move.theirs) + _named("mine", move.mine)

    def features(self, view: TraderView) -> Features:
        seats = seats_from(view.seat or 0, view.game.players)
        tables, aimed = [view.holdings[seat] for seat in seats], view.aimed or END
        target = view.game.sets_to_win or max(1, self._tabled.copies.total() // 2)
        return {
            "hand": self._all(view.hand),
            "locked card": self._all(view.hand[len(view.playable) :]),
            "partner holds": self._all(view.partner_holds),
            "unseen": self._all(view.unseen),
            "deck in": self._used(view.deck_in),
            "deck out": [view.deck_out_size / len(view.game.pack)],
            "bank": self._cash(*[table.bank for table in tables]),
            "singles": self._tabled(*[table.singles + table.waiting for table in tables]),
            "in sets": self._tabled(*[sum(table.sets, ()) for table in tables]),
            "sets": [min(1, len(table.sets) / target) for table in tables],
            "wealth": [table.wealth / self._riches for table in tables],
            "hand size": [min(1, view.hand_sizes[seat] / (2 * HAND)) for seat in seats],
            "locked": [view.locked[seat] for seat in seats],
            "turn": one_hot(view.turn, seats),
            "to move": one_hot(view.to_move, seats),
            "phase": one_hot(view.phase, get_args(Phase)),
            "plays left": [view.plays_left / PLAYS],
            "aimed card": self._used([aimed.card] if aimed.card else []),
            "aimed at": one_hot(aimed.rival, seats),
            "at stake": self._tabled(aimed.mine, aimed.theirs),
            "throw": one_hot(view.throw, [throw.verb for throw in THROWS]),
            "ties": [view.ties / MOST_TIES],
            "idle": [view.idle],
            "clock": _time_gone(view),
        }


def _named(verb: str, cards: Pile) -> list[str]:
    return [f"{verb} {card.code}" for card in cards]


def _time_gone(view: TraderView) -> list[float]:
    game = view.game
    if game.last_round:
        return [view.round / game.last_round]
    return [view.elapsed / game.seconds, view.turn_elapsed / game.turn_seconds]
