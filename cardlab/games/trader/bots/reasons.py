"""What makes one move better than another, found by changing one thing at a time.

Take the turn's ends that the worse move leads to, and give them the better move's tables, or its
hand, or its pass. Whichever closes most of the gap is the reason.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from cardlab.core.words import listed
from cardlab.games.trader.bots.features import TurnFeatures
from cardlab.games.trader.bots.master import Line
from cardlab.games.trader.cards import TraderCard
from cardlab.games.trader.rules import TraderView
from cardlab.search.network import Network


class Leaf(NamedTuple):
    """One way for a turn to end, and the chance to win there."""

    line: Line
    value: float
    over: bool
    sure: bool  # no hidden card had a part in it
    share: float = 1.0  # of its deal


Deals = list[list[Leaf]]


def reason(
    view: TraderView, network: Network, ours: Deals, theirs: Deals, gap: float
) -> str | None:
    if told := _ending(ours, theirs, gap):
        return told
    features = TurnFeatures(view, (view.turn + 1) % view.game.players)
    pairs = [(a, b) for one, other in zip(ours, theirs, strict=True) for a in one for b in other]

    def gain(part: str) -> float:
        mixed = [b.line._replace(**{part: getattr(a.line, part)}) for a, b in pairs]
        rows = [features.row(*line) for line in (*mixed, *[b.line for _, b in pairs])]
        after, before = network(rows).reshape(2, -1)
        return float((after - before) @ [a.share * b.share for a, b in pairs]) / len(ours)

    words = {"tables": _tables, "hand": _hand, "passed": _passed}
    most, part = max((gain(part), part) for part in words)
    return words[part](view, ours, theirs) if most > gap / 2 else None


def _mean(deals: Deals, measure: Callable[[Leaf], float]) -> float:
    return sum(leaf.share * measure(leaf) for leaves in deals for leaf in leaves) / len(deals)


def _ending(ours: Deals, theirs: Deals, gap: float) -> str | None:
    """Words for a gap that comes from winning or losing within this turn, or None."""
    wins, other_wins = (_mean(d, lambda leaf: leaf.over * leaf.value) for d in (ours, theirs))
    lost, other_lost = (_mean(d, lambda leaf: leaf.over * (1 - leaf.value)) for d in (ours, theirs))
    value = _mean(theirs, lambda leaf: leaf.value)
    if (wins - other_wins) * (1 - value + other_wins) > gap / 2:
        return f"wins in this turn {wins:.0%} of the time, against {other_wins:.0%}"
    if (other_lost - lost) * _mean(ours, lambda leaf: leaf.value) / max(1 - lost, 1e-9) > gap / 2:
        return f"loses in this turn {lost:.0%} of the time, against {other_lost:.0%}"
    return None


def _tables(view: TraderView, ours: Deals, theirs: Deals) -> str | None:
    game, seat = view.game, view.seat or 0

    def lead(leaf: Leaf) -> float:
        scores = game.scores(leaf.line.tables)
        return scores[seat] - max(scores[rival] for rival in view.rivals)

    def told(amount: float) -> str:
        size = round(abs(amount), 1 if game.sets_to_win else 0)
        words = f"{size:g} set{'s' * (size != 1)}" if game.sets_to_win else f"${size:,.0f}"
        return f"{words} {'ahead' if amount > 0 else 'behind'}" if size else "level"

    one, other = _mean(ours, lead), _mean(theirs, lead)
    if one - other >= (0.2 if game.sets_to_win else 1):
        sure = len({lead(leaf) for leaves in ours for leaf in leaves}) == 1
        return (
            f"ends the turn with you {told(one)}{' on average' * (not sure)}, against {told(other)}"
        )
    more, fewer = _differences(ours, theirs, lambda line: line.tables[seat].cards)
    if more:
        return f"ends the turn with {more} on your table" + f", rather than {fewer}" * bool(fewer)
    return f"keeps {fewer} off your table" if fewer else None


def _hand(view: TraderView, ours: Deals, theirs: Deals) -> str | None:
    more, fewer = _differences(ours, theirs, lambda line: line.hand)
    if more:
        return f"ends the turn with {more} still in your hand"
    return f"uses up {fewer}, which makes room in your hand for a new card" if fewer else None


def _passed(view: TraderView, ours: Deals, theirs: Deals) -> str | None:
    more, fewer = _differences(ours, theirs, lambda line: line.passed)
    if more:
        return f"gives your partner {more}"
    return f"does not fill your partner's hand with {fewer}" if fewer else None


def _differences(
    ours: Deals, theirs: Deals, cards: Callable[[Line], Iterable[TraderCard]]
) -> tuple[str, str]:
    """Words for the cards usually there only after our move, and only after theirs."""
    surplus: Counter[str] = Counter()
    names = {}
    for deals, sign in ((ours, 1), (theirs, -1)):
        for leaf in (leaf for leaves in deals for leaf in leaves):
            for card in cards(leaf.line):
                surplus[card.code] += sign * leaf.share / len(deals)  # type: ignore[assignment]
                names[card.code] = card.pretty
    sides = ([names[code] for code, n in surplus.items() if way * n >= 0.5] for way in (1, -1))
    more, fewer = (listed(side) if side else "" for side in sides)
    return more, fewer
