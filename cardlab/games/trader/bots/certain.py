"""Finds the moves that win in this turn, whatever is drawn and however the rivals answer.

It plays the real rules. Hidden cards matter only as a Veto, a throw or a Tip's draw, so the search
keeps stand-ins for them, and puts each that is possible in place when it is needed.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import combinations

from cardlab.core.hooks import Certain
from cardlab.core.work import Allowance, OutOfWork
from cardlab.games.trader.cards import Pile, TraderCard
from cardlab.games.trader.dealer import TraderState
from cardlab.games.trader.moves import ALLOW, THROWS, VETO, Move
from cardlab.games.trader.rules import TraderView, time_to_move

MOST_STEPS = 10_000  # moves made in one search
# The most cards that one play is sure to bring to its player's table. A duel can be lost.
_BRINGS = {"certificate": 1, "set maker": 1, "raid": 1, "swap": 1, "takeover": 2}
_CHARGES = "fee", "dividend"


class _Unseen:
    """Where the unseen cards may be. In a turn, only a Veto or a draw changes that."""

    def __init__(self, view: TraderView) -> None:
        self._view = view
        self._later: dict[object, _Unseen] = {}

    def after(self, shown: object, state: TraderState, hand: Pile) -> "_Unseen":
        """The same for a later state, in which the seat holds `hand` and has been `shown` more."""
        if shown not in self._later:
            seat, passed = self._view.seat, self._view.passed + state.passed
            self._later[shown] = _Unseen(state.mover.but(seat=seat, hand=hand, passed=passed))
        return self._later[shown]

    @cached_property
    def deck_out(self) -> list[TraderCard]:
        """The cards that Deck Out may hold, least useful first."""
        trail = self._view.trail
        cards = [card for card in self._view.unseen if trail.batch[card.index] == trail.reshuffles]
        return sorted(cards, key=_use)

    @cached_property
    def vetoes(self) -> dict[int, list[TraderCard]]:
        """For each seat, a Veto from each batch of cards that it may hold one from."""
        trail, found = self._view.trail, {}
        vetoes = {trail.batch[x.index]: x for x in self._view.unseen if x.kind == "veto"}
        for team, ways in trail.teams.items():
            for at, seat in enumerate(team):
                held = {max(one, ~one) for hands in ways for one in hands[at]}
                found[seat] = [card for batch, card in vetoes.items() if batch in held]
        return found


def certain(view: TraderView, steps: int = MOST_STEPS) -> Certain | None:
    """The moves that keep a certain win, those that need the fewest plays first."""
    game, unseen = view.game, _Unseen(view)
    if game.pace > time_to_move(view):
        return None  # a move that is quicker than `pace` would still count, so nothing is sure
    if not _in_reach(view, view.seat or 0, unseen, view.plays_left):
        return None
    search, found = _Search(view, steps), []
    with suppress(OutOfWork):
        for plays in range(view.plays_left + 1):
            for move in view.legal:
                if move not in found and search.keeps(search.root, move, unseen, plays):
                    found.append(move)
    paced = f", at {game.pace:g} s a move" if game.pace else ""
    return Certain(found, 1.0, f"wins in this turn for certain{paced}") if found else None


class _Search:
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

    def keeps(self, state: TraderState, move: Move, unseen: _Unseen, plays: int) -> bool:
        """Whether the seat's move wins, with at most `plays` cards played, its own included."""
        if move in THROWS:
            return self._duel(state, unseen, plays)
        if move.card and not (plays and _in_reach(state.mover, self._seat, unseen, plays, move)):
            return False
        after, plays = self._after(state, move), plays - bool(move.card)
        if move.verb != "tip" or after.outcome or after.mover.turn != self._turn:
            return self._wins(after, unseen, plays)
        kept = state.mover.hand_sizes[self._seat] - 1
        hand, drawn = after.mover.hand[:kept], len(after.mover.hand) - kept

        def wins_with(cards: Pile) -> bool:
            shown = cards, drawn, frozenset(after.mover.deck_in)
            later = unseen.after(shown, after, hand + cards)
            return self._wins(_holding(after, self._seat, hand + cards), later, plays)

        # More cards can do no harm, so a win without them needs no count of the draws.
        return wins_with(()) or all(map(wins_with, _draws(unseen, state.mover, drawn)))

    def _wins(self, state: TraderState, unseen: _Unseen, plays: int) -> bool:
        seen = state.mover
        if state.outcome:
            return state.outcome.payoffs[self._seat] == 1
        if seen.turn != self._turn or not _in_reach(seen, self._seat, unseen, plays):
            return False
        if seen.phase == "throw":
            return self._duel(state, unseen, plays)
        if seen.seat != self._seat:
            return seen.phase != "play" and self._answered(state, unseen, plays)
        # Two orders of the same plays often meet.
        tables = tuple([(frozenset(held.cards), frozenset(held.sets)) for held in seen.holdings])
        turn = seen.plays_left, seen.elapsed, seen.idle, seen.locked, frozenset(seen.deck_in)
        if (key := (tables, seen.hand, turn, unseen, plays)) not in self._known:
            self._known[key] = any(self.keeps(state, move, unseen, plays) for move in seen.legal)
        return self._known[key]

    def _answered(self, state: TraderState, unseen: _Unseen, plays: int) -> bool:
        """Whether the seat wins after every answer that the rival to move could give."""
        seen, rival = state.mover, state.to_move or 0
        for veto in unseen.vetoes[rival]:
            after = self._after(_holding(state, rival, (veto, *seen.hand[1:])), VETO)
            later = unseen.after((rival, veto), after, after.hands[self._seat])
            if not self._wins(after, later, plays):
                return False
        answers = [ALLOW]
        if seen.phase == "pay":
            answers = [Move("pay", mine=cards) for cards in seen.mine.payments(seen.owed)]
        return all(self._wins(self._after(state, move), unseen, plays) for move in answers)

    def _duel(self, state: TraderState, unseen: _Unseen, plays: int) -> bool:
        if not state.throw:
            state = self._after(state, THROWS[0])
            if not state.throw:
                return self._wins(state, unseen, plays)
        # The first throw is rock. A drawn throw changes nothing but the clock.
        throws = THROWS[1:] + THROWS[:1] * bool(state.mover.game.pace)
        return all(self._wins(self._after(state, one), unseen, plays) for one in throws)

    def _after(self, state: TraderState, move: Move) -> TraderState:
        self._allowance.spend()
        return state.resolve(move, None, draws=False)


def _holding(state: TraderState, seat: int, hand: Pile) -> TraderState:
    """The state with another hand for the seat to move."""
    hands = (*state.hands[:seat], hand, *state.hands[seat + 1 :])
    return state.but(hands=hands, mover=state.mover.but(hand=hand))


def _use(card: TraderCard) -> tuple[int, str]:
    return 3 if card.kind in (*_CHARGES, "tip") else _BRINGS.get(card.kind, 0), card.code


def _draws(unseen: _Unseen, now: TraderView, count: int) -> Iterator[Pile]:
    """Each set of cards that could be drawn, least useful first. Copies of a card count as one."""

    def sets(cards: Pile | list[TraderCard], size: int) -> Iterator[Pile]:
        cards, seen = sorted(cards, key=_use), set()
        for some in combinations(cards, size):
            if (codes := tuple([card.code for card in some])) not in seen:
                seen.add(codes)
                yield some

    first = min(count, now.deck_out_size)
    for top in sets(unseen.deck_out, first):
        yield from (top + more for more in sets(now.deck_in, count - first))


def _in_reach(
    seen: TraderView, seat: int, unseen: _Unseen, plays: int, first: Move | None = None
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
        pool = unseen.deck_out
        plain = tips <= seen.deck_out_size and all(card.kind != "tip" for card in pool[:tips])
        cards += pool[:tips] if plain else [*pool, *seen.deck_in, *cards]
    charges = sum([card.kind in _CHARGES for card in cards])

    def brings(card: TraderCard) -> int:
        if card.kind not in _CHARGES:
            return _BRINGS.get(card.kind, 0)
        tables = [seen.holdings[rival] for rival in game.rivals[seen.turn]]
        short = [held for held in tables if charges > 1 or held.cash < card.value]
        return sum([len(held.singles) + 2 * len(held.sets) for held in short])

    if first and first.card:
        cards.remove(first.card)
        plays -= 1
        needed -= 0 if first.verb in ("discard", "pass") else brings(first.card)
    return sum(sorted(map(brings, cards), reverse=True)[:plays]) >= needed
