"""Slow searches for a certain win, by the real rules, and positions that are near one."""

from itertools import combinations, permutations
from random import Random

import cardlab
from cardlab.core.cards import in_order, without
from cardlab.games.deckbuilder.moves import DRAWS
from cardlab.games.trader.cards import less


def builder_keeps(state, move):
    """Whether the move clears the market in this turn, for every set of cards that is drawn."""
    seen = state.table
    if move.kind == "end":
        return False
    states = [state]
    if move.kind == "draw":
        count = DRAWS[move.spent[0]]
        states = [state.but(deck=(*top, *without(seen.deck, top))) for top in _tops(seen, count)]
    return all(_builder_wins(one.play(move)) for one in states)


def _tops(seen, count):
    assert len(seen.deck) >= count or not seen.discard
    return combinations(seen.deck, min(count, len(seen.deck)))


def _builder_wins(state):
    if state.outcome:
        return bool(state.outcome.winners)
    return any(builder_keeps(state, move) for move in state.moves())


def builder_ending(seed):
    """The last lineup, with a few cards left to draw and none to reshuffle."""
    game, rng = cardlab.DeckBuilder(), Random(seed)
    lineup = rng.sample(game.market_cards, rng.randint(1, 4))
    hand = rng.sample(without(game.market_cards + game.starting_cards, lineup), rng.randint(2, 4))
    state = game.position(lineup=lineup, hand=hand, market="", seed=seed)
    deck = state.deck[: rng.randint(0, 5)]
    return state.but(deck=deck, table=state.table.but(deck=in_order(deck)))


def trader_keeps(worlds, move, seat):
    """Whether the move wins in this turn in all these states, which look alike to the seat."""
    turn = worlds[0].mover.turn
    return _trader_wins([world.play(move) for world in worlds], seat, turn)


def _trader_wins(states, seat, turn):
    groups = {}
    for state in states:
        seen = state.mover
        if state.outcome:
            if state.outcome.payoffs[seat] < 1:
                return False
        elif seen.turn != turn or (seen.seat != seat and seen.phase == "play"):
            return False
        else:
            groups.setdefault((seen.seat, state.seen_by(seat)), []).append(state)
    for (mover, view), worlds in groups.items():
        if view.phase == "throw":
            paced = bool(view.game.pace)  # or else a drawn throw changes nothing
            throws = ["rock"] if mover == turn else ["paper", "scissors", "rock"][: 2 + paced]
            won = _trader_wins([w.play(throw) for w in worlds for throw in throws], seat, turn)
        elif mover == seat:
            won = any(trader_keeps(worlds, move, seat) for move in view.moves())
        else:
            won = _trader_wins([w.play(move) for w in worlds for move in w.moves()], seat, turn)
        if not won:
            return False
    return True


def trader_ending(seed):
    """Every state that fits a position in which only a few cards are unseen."""
    rng = Random(seed)
    kind, options = rng.choice(
        [
            (cardlab.StrategicTrader, {}),
            (cardlab.StrategicTrader, {}),
            (cardlab.StrategicTrader, {"players": 3}),
            (cardlab.StrategicTrader, {"max_rounds": 1}),
            (cardlab.PartnerTrader, {}),
            (cardlab.WealthTrader, {"minutes": rng.choice([0.1, 0.15, 0.25])}),
        ]
    )
    game = kind(**options)
    left = rng.sample(game.pack, len(game.pack))

    def take(count, kinds):
        cards = [card for card in left if card.kind in kinds][:count]
        left[:] = less(left, cards)
        return cards

    tables = [
        take(rng.randint(2, 6), ("certificate", "set maker")) + take(rng.randint(0, 1), ["cash"])
        for _ in range(game.players)
    ]
    if kind is cardlab.PartnerTrader:
        tables[2] += take(3, ("certificate", "set maker"))
    state = game.position(tables=tables, seed=seed)
    if state.outcome:
        return []
    left[:] = less(rng.sample(game.pack, len(game.pack)), state.mover.face_up)
    useful = {card.kind for card in game.pack} - {"cash"}
    seat = game.players - 1 if "max_rounds" in options else 0
    plays = 3 if game.players == 2 and not game.pace else 2
    hand = tuple(take(3, useful))
    hidden = take(rng.randint(0, 1), ["veto"])
    rivals = game.rivals[seat]
    hidden += take(len(rivals) + 2 * any(c.kind == "tip" for c in hand) - len(hidden), useful)
    # All the other cards lie face up, and Deck Out is never short, so nothing is reshuffled.
    if sum(card.kind == "tip" for card in (*hand, *hidden)) > 1:
        return []
    worlds = []
    for order in permutations(hidden):
        held = {seat: hand} | {rival: (card,) for rival, card in zip(rivals, order, strict=False)}
        hands, deck_out = [held.get(one, ()) for one in range(game.players)], order[len(rivals) :]
        sizes = tuple(map(len, hands))
        seen = state.mover.but(hand_sizes=sizes, deck_in=tuple(left), turn=seat, to_move=seat)
        seen = seen.but(idle=False, plays_left=plays)
        worlds.append(game.dealer(seen, tuple(hands), tuple(deck_out), (), "", seed, 0).state())
    return worlds
