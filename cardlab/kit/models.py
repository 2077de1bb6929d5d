"""The ways in which the solver may count a kit game's deals, from the exact one to the smallest."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import count
from random import Random
from typing import Any, TypeVar

from cardlab.core.cards import Card, by_index
from cardlab.core.chance import Oracle
from cardlab.core.state import Move
from cardlab.kit.cards import traits
from cardlab.kit.dealer import Dealer, Run
from cardlab.kit.history import Turn
from cardlab.kit.lazy import LazyDealer, OrderMatters
from cardlab.kit.rules import PileRules
from cardlab.kit.sampling.replay import mixed, renamed
from cardlab.kit.state import PileState, boxed
from cardlab.search.models import Model, Unsound

T = TypeVar("T")
_TRIALS = 1_000  # turns of the rules for the first check of a model. Later ones get fewer


def models(game: PileRules) -> list[Model]:
    names = frozenset(place.name for place in game._outline.places)
    return [Lazy(game), Blind(game), Orderless(game, names)]


class Lazy(Model):
    """Exact. Only the order of cards that nobody has seen, and no rule has read, stays open."""

    game: PileRules

    def __init__(self, game: PileRules) -> None:
        super().__init__(game)
        self._dealer = dealer = LazyDealer(game)
        dealer.trusts, dealer.orderless, dealer.assumed = False, (), False
        dealer.fixed, dealer.rank = set(), by_index

    def key(self, view: Any) -> Hashable:
        return view, *[turn.move for turn in view._turns]  # the moves spread the hashes

    def _happening(self, state: Any, move: Move) -> Callable[[Oracle], PileState]:
        before, dealer = state or boxed(self.game, 0), self._dealer

        def happen(oracle: Oracle) -> PileState:
            dealer.loose = [*vars(before).get("loose", ())]
            laid = (
                before
                if dealer.rank is by_index
                else before.but(piles=dealer.arranged(before.piles))
            )
            after: PileState = laid.after(move, dealer)
            vars(after)["loose"] = dealer.loose
            return after

        return happen


class Orderless(Lazy):
    """Leaves out orders that the rules come across, where other orders give the same game."""

    ignores = "the order of some cards"

    def __init__(self, game: PileRules, orderless: frozenset[str]) -> None:
        super().__init__(game)
        self._orderless, self._rng, self._checks = orderless, Random(0), count(1)
        self._dealer.trusts, self._dealer.orderless = True, orderless

    def key(self, view: Any) -> Hashable:
        return view.seat, *[_without_order(turn, frozenset) for turn in view._observed]

    def one_way(self, state: Any, move: Move, rng: Random, number: int) -> tuple[float, Any]:
        self._dealer.fixed, self._dealer.assumed = set(), False
        return self._runs(lambda: super(Orderless, self).one_way(state, move, rng, number))

    def outcomes(self, state: Any, move: Move) -> Iterable[tuple[float, Any]]:
        dealer = self._dealer
        dealer.fixed, dealer.assumed = set(), False
        found = self._outcomes(state, move, by_index)
        groups = (x for _, after in found for x in vars(after)["loose"])  # which `moves` may read
        if not (dealer.assumed or any(group.shown_in for group in groups)):
            return found
        usual = self._signature(found)
        for rank in self._ranks(_TRIALS // next(self._checks) ** 2 // len(found)):
            known = len(dealer.fixed)
            other = self._signature(self._outcomes(state, move, rank))
            if len(dealer.fixed) > known:
                usual = self._signature(found := self._outcomes(state, move, by_index))
                other = self._signature(self._outcomes(state, move, rank))
            if other != usual:
                raise Unsound(Orderless(self.game, frozenset()) if self._orderless else None)
        return found

    def _outcomes(self, state: Any, move: Move, rank: Callable[[Card], Any]) -> list[Any]:
        self._dealer.rank = rank
        try:
            return self._runs(lambda: list(super(Orderless, self).outcomes(state, move)))
        finally:
            self._dealer.rank = by_index

    def _runs(self, rules: Callable[[], T]) -> T:
        try:
            return rules()
        except OrderMatters as pile:
            raise Unsound(Orderless(self.game, self._orderless - {*pile.args})) from None

    def _ranks(self, more: int) -> Iterator[Callable[[Card], Any]]:
        yield lambda card: -card.index
        if more:
            yield lambda card: (str(traits(card)[0]), card.index)
        for _ in range(1 + more):
            deck = mixed(self.game._outline.deck, self._rng)
            yield {card: at for at, card in enumerate(deck)}.__getitem__

    def _signature(self, found: list[Any]) -> list[Any]:
        """All that the outcomes hold, but for the order of loose cards."""
        told = []
        for chance, state in found:
            loose = self._dealer.loose = vars(state)["loose"]
            turn = _without_order(next(reversed(state.turns)), frozenset)
            piles = self._dealer.arranged(state.piles)
            told.append((chance, piles, state.counts, set(loose), turn, set(state.moves())))
        return told


class Blind(Model):
    """Leaves out which card is which, for rules that only count cards. One deal stands for all."""

    game: PileRules
    ignores = "which card is which"

    def __init__(self, game: PileRules) -> None:
        super().__init__(game)
        self._blanks, self._rng, self._checks = _Unshuffled(game), Random(0), count(1)

    def key(self, view: Any) -> Hashable:
        return view.seat, *[_without_order(turn, _nothing) for turn in view._turns]

    def one_way(self, state: Any, move: Move, rng: Random, number: int) -> tuple[float, Any]:
        before = state or boxed(self.game, 0)
        blank = {card: object.__new__(_Blank) for card in self.game._outline.deck}
        try:
            before.but(piles=tuple(renamed(before.piles, blank))).after(move, self._blanks)
        except Exception:
            raise Unsound from None
        return 0.0, before.resolve(move, None)

    def outcomes(self, state: Any, move: Move) -> Iterable[tuple[float, Any]]:
        before, deck = state or boxed(self.game, 0), self.game._outline.deck
        after = self.one_way(state, move, self._rng, 0)[1]
        # Blank cards cannot tell when a rule asks `card is Card("AS")`, so each is tried each way.
        for _ in range(1 + _TRIALS // len(deck) // next(self._checks) ** 2):
            cards = mixed(deck, self._rng)
            for turn in range(len(cards)):
                names = dict(zip(cards, cards[turn:] + cards[:turn], strict=True))
                piles, seed = tuple(renamed(before.piles, names)), self._rng.getrandbits(32)
                if _counted(before.but(piles=piles, seed=seed).resolve(move, None)) != _counted(
                    after
                ):
                    raise Unsound
        return [(1.0, after)]


class _Blank(Card):
    """A card that objects to being read."""

    __slots__ = ()
    __hash__ = object.__hash__

    def __getattribute__(self, name: str) -> Any:
        if name == "__class__":
            return _Blank
        raise Unsound

    def __eq__(self, other: object) -> bool:
        if type(other) is _Blank:
            return self is other
        raise Unsound


class _Unshuffled(Dealer):
    def order(self, at: int) -> Run:
        return self.piles[at]


def _counted(state: PileState) -> object:
    return _without_order(next(reversed(state.turns)), _nothing), state.counts, state.moves()


def _nothing(cards: Run) -> None:
    return None


def _without_order(turn: Turn, keep: Callable[[Run], Hashable]) -> Hashable:
    """A turn, with only what `keep` makes of each flow's cards."""
    flows = [(*flow[:2], len(flow.cards) + flow.unseen, keep(flow.cards)) for flow in turn.flows]
    told = [event[:3] if event.kind == "cards" else event for event in turn.events]
    return turn.seat, turn.move, *flows, *told, *turn[4:]
