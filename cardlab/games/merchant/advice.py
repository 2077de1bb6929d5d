"""What the coach says of a trade, and the odds that a player can work out."""

from collections import Counter

from cardlab.core.cards import SUIT_NAMES, Cards, without
from cardlab.core.evaluator import Evaluator
from cardlab.core.hooks import Exact
from cardlab.games.merchant.bots.heuristic import risk_in
from cardlab.games.merchant.bots.reasons import ace_words, aces, percent, rank_words, ranks
from cardlab.games.merchant.rules import MerchantView


def shortlist(view: MerchantView) -> list[Cards]:
    return sorted(view.moves(), key=risk_in(view))


def exact(view: MerchantView) -> Exact | None:
    from cardlab.games.merchant.bots.exact import win_chances

    values = win_chances(view)
    return Exact(values, "best play") if values else None


def evaluator(view: MerchantView, seed: int) -> Evaluator | None:
    from cardlab.games.merchant.bots.evaluator import MerchantEvaluator

    # A larger shop has too many trades to weigh in every imagined turn.
    return MerchantEvaluator(view, seed) if view.game.shop_size <= 13 else None


def why(view: MerchantView, move: object, versus: object) -> str:
    from cardlab.games.merchant.bots.afterstates import Afterstates, serve_chances

    trade, other = view.check(move), view.check(move if versus is None else versus)
    if not view.to_come:
        return "serves the last customer and wins the game"
    chance, rival = serve_chances(Afterstates.after(view, [trade, other]))
    who = "last" if view.to_come == 1 else "next"
    serving = f"the chance to serve the {who} customer is then {percent(chance)}"
    if other != trade:
        same = percent(chance) == percent(rival)
        serving += " either way" if same else f", against {percent(rival)}"
    kept, instead = without(view.shop, trade), without(view.shop, other)
    if aces(kept) != aces(instead) or (other == trade and aces(view.shop)):
        return f"{ace_words(aces(kept), aces(view.shop))}; {serving}"
    if (ranks(kept) - ranks(instead)) * (chance - rival) > 0:
        return f"keeps {rank_words(ranks(kept))}, not {ranks(instead)}; {serving}"
    return serving


def merits(view: MerchantView, trade: Cards) -> tuple[float, ...]:
    from cardlab.games.merchant.bots.afterstates import Afterstates, serve_chances

    if not view.to_come:
        return ()
    return aces(without(view.shop, trade)), serve_chances(Afterstates.after(view, [trade]))[0]


def odds(view: MerchantView) -> dict[str, float]:
    """Who comes next, and which suit their item will make worthless."""
    if view.outcome or not view.to_come:
        return {}
    customers = view.next_customers
    named = Counter(customer.rank_name for customer in customers)
    chances = {f"The next customer is a {rank}": n / len(customers) for rank, n in named.items()}
    items = view.unseen_items
    if len(items) >= 4:  # otherwise a reshuffle comes first, and the odds turn on the trade
        suits = Counter(item.suit for item in items)
        for suit, name in SUIT_NAMES.items():
            chances[f"{name.capitalize()} are worth $0 next"] = suits[suit] / len(items)
    return chances
