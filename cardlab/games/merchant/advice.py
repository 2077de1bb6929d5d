"""What the coach says of a trade, and the odds that a player can work out."""

from collections import Counter

from cardlab.core.cards import ACE, SUIT_NAMES, Cards, without
from cardlab.core.hooks import Exact
from cardlab.games.merchant.risk import risk_in
from cardlab.games.merchant.state import MerchantView

_COUNTS = ("no", "one", "two", "three", "four")


def shortlist(view: MerchantView) -> list[Cards]:
    return sorted(view.moves(), key=risk_in(view))


def exact(view: MerchantView) -> Exact | None:
    from cardlab.games.merchant.exact import win_chances

    values = win_chances(view)
    return Exact(values, "best play") if values else None


def why(view: MerchantView, move: object, versus: object) -> str:
    from cardlab.games.merchant.prospects import Prospects, serve_chances

    trade, other = view.check(move), view.check(move if versus is None else versus)
    if not view.to_come:
        return "serves the last customer and wins the game"
    chance, rival = serve_chances(Prospects.after(view, [trade, other]))
    who = "last" if view.to_come == 1 else "next"
    serving = f"the chance to serve the {who} customer is then {_percent(chance)}"
    if other != trade:
        same = _percent(chance) == _percent(rival)
        serving += " either way" if same else f", against {_percent(rival)}"
    kept, instead = without(view.shop, trade), without(view.shop, other)
    if _aces(kept) != _aces(instead) or (other == trade and _aces(view.shop)):
        return f"{_ace_words(_aces(kept), _aces(view.shop))}; {serving}"
    if (_ranks(kept) - _ranks(instead)) * (chance - rival) > 0:
        return f"keeps {_rank_words(_ranks(kept))}, not {_ranks(instead)}; {serving}"
    return serving


def odds(view: MerchantView) -> dict[str, float]:
    """Who comes next, and which suit their item will make worthless."""
    if view.outcome or not view.to_come:
        return {}
    customers = view.next_customers
    ranks = Counter(customer.rank_name for customer in customers)
    chances = {f"The next customer is a {rank}": n / len(customers) for rank, n in ranks.items()}
    items = view.unseen_items
    if len(items) >= 4:  # otherwise a reshuffle comes first, and the odds turn on the trade
        suits = Counter(item.suit for item in items)
        for suit, name in SUIT_NAMES.items():
            chances[f"{name.capitalize()} are worth $0 next"] = suits[suit] / len(items)
    return chances


def _percent(chance: float) -> str:
    """Only what is certain reads 100%, and only what is impossible 0%."""
    return f"{chance:.0%}" if chance in (0, 1) else f"{min(max(chance, 0.001), 0.999):.1%}"


def _aces(cards: Cards) -> int:
    return sum(card.rank == ACE for card in cards)


def _ranks(cards: Cards) -> int:
    return len({card.rank for card in cards})


def _rank_words(ranks: int) -> str:
    return "1 rank" if ranks == 1 else f"{ranks} different ranks"


def _ace_words(kept: int, had: int) -> str:
    if 0 < kept < had:
        return f"keeps {_COUNTS[kept]} of {_COUNTS[had]} aces"
    aces = {1: "the ace", 2: "both aces"}.get(had, f"all {_COUNTS[had]} aces")
    return f"{'keeps' if kept else 'gives up'} {aces}"
