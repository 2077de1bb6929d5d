"""What Trader tells the coach: plausible moves, reasons and odds."""

from collections import Counter
from collections.abc import Sequence
from math import comb, prod

from cardlab.core.evaluator import Evaluator
from cardlab.core.words import counted, listed
from cardlab.games.trader.bots.expert import after_answer, ranked, results
from cardlab.games.trader.cards import Holdings, TraderCard, worth
from cardlab.games.trader.moves import AIMS, THROWS, Move
from cardlab.games.trader.rules import TraderView


def shortlist(view: TraderView) -> list[Move]:
    return ranked(view)[:6] if view.legal else []


def evaluator(view: TraderView, seed: int) -> Evaluator | None:
    from cardlab.games.trader.bots.evaluator import TraderEvaluator, is_learned

    return TraderEvaluator(view, seed) if is_learned(view) else None


def alike(view: TraderView, move: Move) -> Move:
    """One move to stand for all of equal value: any throw, or any copy of the same card."""
    if view.phase == "throw":
        return THROWS[0]
    return view.check(str(move._replace(exact=False))) if move.exact else move


def why(view: TraderView, move: Move, versus: Move | None) -> str:
    move, versus = view.check(move), None if versus is None else view.check(versus)
    this = _effect(view, move)
    if versus is None or (other := _effect(view, versus)) == this:
        return this
    return f"{this}; if you {view.describe(versus)} instead, that {other}"


def merits(view: TraderView, move: Move) -> tuple[float, ...]:
    if view.phase == "throw":
        return ()
    seat = view.seat or 0
    tables = (results(view, move) if view.aimed is None else after_answer(view, move)[0])[0]
    mine, rivals = tables[seat], sum(len(tables[rival].sets) for rival in view.rivals)
    return len(mine.sets), -rivals, mine.wealth, len(mine.singles), move.verb != "discard"


def _effect(view: TraderView, move: Move) -> str:
    card, aimed = move.card, view.aimed
    if aimed is None:
        return _play(view, move, card) if card else _ending(view)
    if move.verb == "pay":
        broken = len(view.mine.sets) - len(view.mine.losing(move.mine).sets)
        over = worth(move.mine) - view.owed
        cost = f"pays ${worth(move.mine):,}" + f", ${over:,} too much," * (over > 0)
        return f"{cost} and breaks {counted(broken, 'set') if broken else 'no set'}"
    if move.verb == "veto":
        saved = listed(aimed.theirs or view.mine.cheapest_payment(view.owed))
        return f"spends a Veto to keep {saved}"
    if move.verb == "allow":
        keeps = " and keeps your Veto" * (len(view.legal) > 1)
        return f"{'risks' if aimed.verb == 'rps' else 'gives up'} {listed(aimed.theirs)}{keeps}"
    return "wins as often as any throw, against a rival who picks at random"


def _ending(view: TraderView) -> str:
    unused = counted(view.plays_left, "play")
    return f"leaves {unused} unused and keeps {counted(len(view.hand), 'card')} in hand"


def _play(view: TraderView, move: Move, card: TraderCard) -> str:
    if move.verb == "discard":
        return f"gives up {card.pretty} to make room in your hand"
    if move.verb == "tip":
        drawn = counted(min(card.value, view.deck_out_size + len(view.deck_in)), "card")
        return f"draws {drawn}, with {counted(view.plays_left - 1, 'play')} left this turn"
    if move.verb == "pass":
        theirs = view.holdings[view.partner or 0]
        makes = bool(card.colour) or card.kind == "set maker"
        makes = makes and len(theirs.plus(card).sets) > len(theirs.sets)
        return f"gives your partner {card.pretty}" + ", which would make them a set" * makes
    gains = _gains(view, move, results(view, move)[0])
    if move.verb == "rps":
        return f"risks {listed(move.mine)} on an even chance that it {gains}"
    if move.verb in ("fee", "dividend"):
        gains += " if the payer spares sets first, then dollars"
    aims = move.verb in AIMS
    return gains + ", unless it is vetoed" * (aims and any(c.kind == "veto" for c in view.unseen))


def _gains(view: TraderView, move: Move, after: Sequence[Holdings]) -> str:
    """Words for how the move changes the sets or the money on the table."""
    game, seat = view.game, view.turn
    if game.has_won(after, seat):
        return "wins the game"
    more = [len(now.sets) - len(was.sets) for was, now in zip(view.holdings, after, strict=True)]
    gain, facts = after[seat].wealth - view.mine.wealth, []
    if more[seat] > 0:
        facts.append(f"brings you to {counted(len(after[seat].sets), 'set')}")
    if game.sets_to_win is None or move.verb in ("bank", "fee", "dividend"):
        facts.append(f"{'costs' if gain < 0 else 'gains'} you ${abs(gain):,}")
    if game.sets_to_win is not None:
        new = [card for card in after[seat].singles if card not in view.mine.singles]
        facts += [f"adds a single in {card.colour} ({_partners(view, card)})" for card in new[:1]]
    if len(after[seat].waiting) > len(view.mine.waiting):
        facts.append("leaves a Set Maker waiting for your next single")
    facts += [
        f"{'gives' if more[rival] > 0 else 'costs'} Player {rival + 1} "
        + ("a set" if abs(more[rival]) == 1 else f"{abs(more[rival])} sets")
        for rival in view.rivals
        if more[rival]
    ]
    return listed(facts) if facts else "makes no set"


def _partners(view: TraderView, single: TraderCard) -> str:
    if any(card.colour == single.colour and card != single for card in view.hand):
        return "you hold another"
    unseen = sum(card.colour == single.colour for card in view.unseen)
    return f"{unseen or 'no'} more unseen"


def odds(view: TraderView) -> dict[str, float]:
    """Chances from counting the unseen cards. It ignores what rivals chose to keep."""
    if view.seat is None or view.outcome:
        return {}
    trail, unseen, chances = view.trail, view.unseen, {}
    pool = [card for card in unseen if trail.batch[card.index] == trail.reshuffles]
    if view.deck_out_size and view.mine.singles:
        pairs = sum(
            card.kind == "set maker" or bool(view.mine.single(card.colour)) for card in pool
        )
        chances["The top card of Deck Out would make you a set"] = pairs / len(pool)
    leader = max(view.rivals, key=view.standing().__getitem__)
    team = view.game.team(leader)
    hands = {hands[team.index(leader)] for hands in trail.teams[team]}
    if len(hands) == 1 and "veto" in view.game.deck.kinds:
        held = Counter(max(batch, ~batch) for batch in hands.pop())
        cards = Counter(trail.batch[card.index] for card in unseen)
        others = Counter(trail.batch[card.index] for card in unseen if card.kind != "veto")
        none = prod(comb(others[batch], n) / comb(cards[batch], n) for batch, n in held.items())
        chances[f"Player {leader + 1} holds a Veto, by the unseen cards alone"] = 1 - none
    return chances
