"""Words for what a trade keeps."""

from cardlab.core.cards import ACE, Cards, without
from cardlab.games.merchant.rules import MerchantView

_COUNTS = ("no", "one", "two", "three", "four")


def shop_kept(view: MerchantView, better: Cards, worse: Cards) -> str:
    """Words for what the better trade keeps, more aces or more ranks, or "" for neither."""
    kept, instead = without(view.shop, better), without(view.shop, worse)
    if aces(kept) > aces(instead):
        return ace_words(aces(kept), aces(view.shop))
    if ranks(kept) > ranks(instead):
        return f"keeps {rank_words(ranks(kept))}, not {ranks(instead)}"
    return ""


def percent(chance: float) -> str:
    """A chance as text. It is never rounded to 0% or 100%."""
    return f"{chance:.0%}" if chance in (0, 1) else f"{min(max(chance, 0.001), 0.999):.1%}"


def aces(cards: Cards) -> int:
    return sum(card.rank == ACE for card in cards)


def ranks(cards: Cards) -> int:
    return len({card.rank for card in cards})


def rank_words(count: int) -> str:
    return "1 rank" if count == 1 else f"{count} different ranks"


def ace_words(kept: int, had: int) -> str:
    if 0 < kept < had:
        return f"keeps {_COUNTS[kept]} of {_COUNTS[had]} aces"
    which = {1: "the ace", 2: "both aces"}.get(had, f"all {_COUNTS[had]} aces")
    return f"{'keeps' if kept else 'gives up'} {which}"
