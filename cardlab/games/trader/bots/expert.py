"""The expert plans the rest of its turn, and values each result with a heuristic."""

from random import Random

from cardlab.games.trader.bots import appeal
from cardlab.games.trader.bots.heuristic import Heuristic, SetHeuristic, WealthHeuristic
from cardlab.games.trader.cards import Pile, Tables, exchanged, less
from cardlab.games.trader.moves import THROWS, VETO, Move
from cardlab.games.trader.rules import TraderView, legal_moves

WIDTH = 3  # plays followed up at each step
AIMS_TRIED = 3  # for each card


def expert(view: TraderView, rng: Random) -> Move:
    if view.phase == "throw":
        return rng.choice(THROWS)  # no rival can outguess this
    if len(view.legal) == 1:
        return view.legal[0]
    return ranked(view)[0]


def master(view: TraderView, rng: Random) -> Move:
    """Plan as the expert does, but value each result by a network's chance to win."""
    from cardlab.games.trader.bots.master import choose, learned

    return choose(view, rng, learned(view.game))


def ranked(view: TraderView) -> list[Move]:
    """The plausible moves, the expert's favourite first."""
    if view.phase == "throw":
        return list(THROWS)
    heuristic = (SetHeuristic if view.game.sets_to_win else WealthHeuristic)(view)
    if view.phase == "play":
        values = _plan(view, heuristic)
    else:
        values = {move: _answer(view, move, heuristic) for move in view.legal}
    return sorted(values, key=lambda move: -values[move])


def _plan(view: TraderView, heuristic: Heuristic) -> dict[Move, float]:
    """The value of each plausible play, with the best plays to follow it."""
    values, leads = {}, []
    for move in plausible(view):
        hand = less(view.hand, [move.card]) if move.card else view.hand
        tables = results(view, move)
        bonus = _bonus(view, move, heuristic)
        values[move] = bonus + sum([heuristic.value(each, hand) for each in tables]) / len(tables)
        if move.card and view.plays_left > 1:
            leads.append((move, hand, tables, bonus))
    for move, hand, tables, bonus in sorted(leads, key=lambda lead: -values[lead[0]])[:WIDTH]:
        locked = tuple(shut or move.verb == "pass" for shut in view.locked)
        after = view.but(hand=hand, plays_left=view.plays_left - 1, locked=locked)
        best = [max(_plan(after.but(holdings=each), heuristic).values()) for each in tables]
        # Of two orders of the same plays, the one that gains sooner is the safer.
        values[move] = bonus + 0.99 * sum(best) / len(best) + 0.01 * (values[move] - bonus)
    return values


def plausible(view: TraderView) -> list[Move]:
    uses: dict[tuple[str, str], list[Move]] = {}
    for move in legal_moves(view):
        uses.setdefault((move.verb, move.card.code if move.card else ""), []).append(move)
    for (verb, _), moves in uses.items():
        if len(moves) > AIMS_TRIED and verb != "fee":
            moves[:] = sorted(moves, key=lambda move: _promise(view, move))[-AIMS_TRIED:]
    return [move for moves in uses.values() for move in moves]


def _promise(view: TraderView, move: Move) -> tuple[bool, bool, int]:
    """A quick score for a move: whether it makes a set now, or soon, and its dollars."""
    makes_set, dollars = appeal(view, move)
    colours = [card.colour for card in view.hand]
    soon = bool(move.theirs) and move.theirs[0].colour in colours
    if view.game.sets_to_win is None:
        return False, False, dollars + 2 * makes_set
    if move.rival is not None:
        rival = view.holdings[move.rival]
        helps = move.verb == "swap" and rival.single(move.mine[0].colour) is not None
        dollars = len(rival.sets) - 2 * helps - any(card.colour in colours for card in move.mine)
    return makes_set, soon, dollars


def _bonus(view: TraderView, move: Move, heuristic: Heuristic) -> float:
    """The value of a pass or a Tip, which does not show on any table."""
    if move.card and move.verb == "pass":
        return heuristic.gift(move.card, view.holdings)
    if move.card and move.verb == "tip":
        return 0.4 * heuristic.fresh * min(move.card.value, 3) * (view.plays_left - 1)
    return 0.0


def _answer(view: TraderView, move: Move, heuristic: Heuristic) -> float:
    tables, hand = after_answer(view, move)
    return sum([heuristic.value(each, hand) for each in tables]) / len(tables)


def after_answer(view: TraderView, move: Move) -> tuple[list[Tables], Pile]:
    """The equally likely tables after this answer to a rival's card, and the hand that is left."""
    assert view.aimed and view.seat is not None
    if move == VETO:
        veto = next(card for card in view.hand if card.kind == "veto")
        return [view.holdings], less(view.hand, [veto])
    if move.verb == "pay":
        return [exchanged(view.holdings, view.turn, view.seat, (), move.mine)], view.hand
    return results(view, view.aimed), view.hand


def results(view: TraderView, move: Move) -> list[Tables]:
    """The equally likely tables after a play, if nobody vetoes and rivals pay cheaply."""
    tables, seat, card, rival = view.holdings, view.turn, move.card, move.rival
    if card is None or move.verb in ("discard", "pass", "tip"):
        return [tables]
    if move.verb in ("fee", "dividend"):
        for payer in view.game.rivals[seat] if rival is None else [rival]:
            tables = exchanged(tables, seat, payer, (), tables[payer].usual_payment(card.value))
        return [tables]
    if rival is None:
        grown = tables[seat].plus(card, move.mine[0].colour if move.mine else "")
        return [(*tables[:seat], grown, *tables[seat + 1 :])]
    ways = (
        [((), move.theirs), (move.mine, ())] if move.verb == "rps" else [(move.mine, move.theirs)]
    )
    return [exchanged(tables, seat, rival, gives, takes) for gives, takes in ways]
