"""Finds the moves that win in this turn, whatever is drawn and however the rivals answer.

It plays the real rules. Hidden cards matter only as a Veto, a throw or a Tip's draw, so the search
keeps stand-ins for them, and puts each that is possible in place when it is needed.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from cardlab.core.hooks import Certain
from cardlab.core.work import Allowance, OutOfWork
from cardlab.games.trader.cards import Pile, TraderCard
from cardlab.games.trader.dealer import TraderState
from cardlab.games.trader.moves import ALLOW, THROWS, VETO, Move
from cardlab.games.trader.rules import TraderView, time_to_move

MOST_STEPS = 6_000  # moves made in one search
# The most cards that one play is sure to bring to its player's table. A duel can be lost.
_BRINGS = {"certificate": 1, "set maker": 1, "raid": 1, "swap": 1, "takeover": 2}


def certain(view: TraderView, steps: int = MOST_STEPS) -> Certain | None:
    """The moves that keep a certain win, those that need the fewest plays first."""
    game = view.game
    if game.pace > time_to_move(view) or not _in_reach(view, view.seat or 0, view, view.plays_left):
        return None  # a move that is quicker than `pace` would still count, so nothing is sure
    search, found = _Search(view, steps), []
    with suppress(OutOfWork):
        for plays in range(view.plays_left + 1):
            for move in view.legal:
                if move not in found and search.keeps(search.root, move, view, plays):
                    found.append(move)
    paced = f", at {game.pace:g} s a move" if game.pace else ""
    return Certain(found, 1.0, f"wins in this turn for certain{paced}") if found else None


class _Search:
    """Each method takes `counted`, the seat's latest view in which the unseen cards changed."""

    def __init__(self, view: TraderView, steps: int) -> None:
        self._seat, self._turn, self._allowance = view.seat or 0, view.turn, Allowance(steps)
        self._known: dict[object, bool] = {}
        filler = view.game.deck.certificates[:1] or view.game.pack[:1]
        hands = [filler * size for size in view.hand_sizes]
        hands[self._seat] = view.hand
        sealed = THROWS[0].verb * (view.phase == "throw" and view.to_move != view.turn)
        deck_out, shuffles = filler * view.deck_out_size, view.trail.reshuffles
        dealer = view.game.dealer(view, tuple(hands), deck_out, (), sealed, 0, shuffles)
        self.root: TraderState = dealer.state()
        self._passed = view.passed

    def keeps(self, state: TraderState, move: Move, counted: TraderView, plays: int) -> bool:
        """Whether the seat's move wins, with at most `plays` cards played, its own included."""
        if move in THROWS:
            return self._duel(state, counted, plays)
        if move.card and not (plays and _in_reach(state.mover, self._seat, counted, plays, move)):
            return False
        after, plays = self._after(state, move), plays - bool(move.card)
        if move.verb != "tip" or after.outcome or after.mover.turn != self._turn:
            return self._wins(after, counted, plays)
        kept = state.mover.hand_sizes[self._seat] - 1
        hand, drawn = after.mover.hand[:kept], len(after.mover.hand) - kept
        if self._wins(_holding(after, self._seat, hand), self._counted(after, hand), plays):
            return True  # more cards can do no harm
        return all(
            self._wins(_holding(after, self._seat, more), self._counted(after, more), plays)
            for cards in _draws(counted, state.mover, drawn)
            for more in [hand + cards]
        )

    def _wins(self, state: TraderState, counted: TraderView, plays: int) -> bool:
        seen = state.mover
        if state.outcome:
            return state.outcome.payoffs[self._seat] == 1
        if seen.turn != self._turn or not _in_reach(seen, self._seat, counted, plays):
            return False
        if seen.phase == "throw":
            return self._duel(state, counted, plays)
        if seen.seat != self._seat:
            return seen.phase != "play" and self._answered(state, counted, plays)
        # Two orders of the same plays often meet.
        tables = tuple([(frozenset(held.cards), frozenset(held.sets)) for held in seen.holdings])
        turn = seen.plays_left, seen.elapsed, seen.idle, seen.locked, frozenset(seen.deck_in)
        if (key := (tables, seen.hand, turn, counted.events, plays)) not in self._known:
            self._known[key] = any(self.keeps(state, move, counted, plays) for move in seen.legal)
        return self._known[key]

    def _answered(self, state: TraderState, counted: TraderView, plays: int) -> bool:
        """Whether the seat wins after every answer that the rival to move could give."""
        seen, rival = state.mover, state.to_move or 0
        for veto in _vetoes(counted, rival):
            after = self._after(_holding(state, rival, (veto, *seen.hand[1:])), VETO)
            if not self._wins(after, self._counted(after, after.hands[self._seat]), plays):
                return False
        answers = [ALLOW]
        if seen.phase == "pay":
            answers = [Move("pay", mine=cards) for cards in seen.mine.payments(seen.owed)]
        return all(self._wins(self._after(state, move), counted, plays) for move in answers)

    def _duel(self, state: TraderState, counted: TraderView, plays: int) -> bool:
        if not state.throw:
            state = self._after(state, THROWS[0])
            if not state.throw:
                return self._wins(state, counted, plays)
        # A drawn throw changes nothing but the clock.
        throws = [one for one in THROWS[::-1] if one.verb != state.throw or state.mover.game.pace]
        return all(self._wins(self._after(state, one), counted, plays) for one in throws)

    def _after(self, state: TraderState, move: Move) -> TraderState:
        self._allowance.spend()
        return state.resolve(move, None, draws=False)

    def _counted(self, state: TraderState, hand: Pile) -> TraderView:
        return state.mover.but(seat=self._seat, hand=hand, passed=self._passed + state.passed)


def _holding(state: TraderState, seat: int, hand: Pile) -> TraderState:
    """The state with another hand for the seat to move."""
    hands = (*state.hands[:seat], hand, *state.hands[seat + 1 :])
    return state.but(hands=hands, mover=state.mover.but(hand=hand))


def _vetoes(view: TraderView, rival: int) -> list[TraderCard]:
    """A Veto from each batch of cards that the rival may hold one from."""
    team, trail = view.game.team(rival), view.trail
    held = {max(one, ~one) for hands in trail.teams[team] for one in hands[team.index(rival)]}
    vetoes = {trail.batch[card.index]: card for card in view.unseen if card.kind == "veto"}
    return [card for batch, card in vetoes.items() if batch in held]


def _deck_out(view: TraderView) -> list[TraderCard]:
    """The cards that Deck Out may hold."""
    trail = view.trail
    return [card for card in view.unseen if trail.batch[card.index] == trail.reshuffles]


def _draws(counted: TraderView, now: TraderView, count: int) -> Iterator[Pile]:
    """Each set of cards that could be drawn, least useful first. Copies of a card count as one."""

    def sets(cards: Pile | list[TraderCard], size: int) -> Iterator[Pile]:
        cards, seen = sorted(cards, key=lambda card: (_brings(now, card), card.code)), set()
        for some in combinations(cards, size):
            if (codes := tuple([card.code for card in some])) not in seen:
                seen.add(codes)
                yield some

    first = min(count, now.deck_out_size)
    for top in sets(_deck_out(counted), first):
        yield from (top + more for more in sets(now.deck_in, count - first))


def _in_reach(
    seen: TraderView, seat: int, counted: TraderView, plays: int, first: Move | None = None
) -> bool:
    """False only if no `plays` cards, beginning with `first`, can be sure to end the game in a win.

    Each card that comes to a table makes one set at most, and a set takes two cards.
    """
    game, mine, target = seen.game, seen.holdings[seat], seen.game.sets_to_win
    longest = (plays + 1) * max(4, game.players) * game.pace  # with every answer
    last = seen.turn + 1 == game.players and (seen.idle or seen.round == game.last_round)
    if last or seen.elapsed + longest >= game.seconds or (target and seen.aimed):
        return True
    if target is None:
        return False
    sets = target - game.scores(seen.holdings)[seat]
    needed = max(sets, 2 * sets - len(mine.singles) - len(mine.waiting))
    cards = [*seen.hand]
    tips = sum([card.value for card in cards if card.kind == "tip"])
    if tips and plays > 1:
        pool = sorted(_deck_out(counted), key=lambda card: _brings(seen, card))
        plain = tips <= seen.deck_out_size and all(card.kind != "tip" for card in pool[:tips])
        cards += pool[:tips] if plain else [*pool, *seen.deck_in, *cards]
    if first and first.card:
        cards.remove(first.card)
        plays -= 1
        needed -= 0 if first.verb in ("discard", "pass") else _brings(seen, first.card)
    return sum(sorted([_brings(seen, card) for card in cards], reverse=True)[:plays]) >= needed


def _brings(seen: TraderView, card: TraderCard) -> int:
    if card.kind not in ("fee", "dividend"):
        return _BRINGS.get(card.kind, 0)
    tables = [seen.holdings[rival] for rival in seen.game.rivals[seen.turn]]
    return sum([len(held.singles) + 2 * len(held.sets) for held in tables])
