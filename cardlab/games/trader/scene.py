"""Trader's table: its zones, its prompt, the cards to pick and the buttons."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal, NamedTuple

from cardlab.core.cards import by_index, faces
from cardlab.core.encoding import seats_from
from cardlab.core.events import Event, Seat
from cardlab.core.scene import Action, Clock, Counter, Deadline, Face, Panel, Scene, Total, Zone
from cardlab.core.words import counted, listed
from cardlab.games.trader.cards import PLAYS, Pile, TraderCard, worth
from cardlab.games.trader.guidance import card_rules, motions
from cardlab.games.trader.moves import THROWS, VETO, Move, aiming, regrouping, settled
from cardlab.games.trader.rules import TraderView, fallback, time_to_move

RIVALS, OWN, HAND = range(3)  # the bands, from the top
ROOMY = 3  # seats
Layout = Literal["row", "fan", "pile"]


class Choice(NamedTuple):
    prompt: str
    actions: tuple[Action, ...] = ()
    pickable: Pile = ()
    picked: Pile = ()
    marked: Pile = ()  # the cards at stake
    total: Total | None = None


def scene_of(view: TraderView, picked: tuple[str, ...], names: Sequence[str]) -> Scene:
    now, last = choice(view, picked, names), view.game.last_round
    seats = seats_from(0 if view.seat is None else view.seat + 1, view.game.players)
    zones = [zone for seat in seats for zone in _seat(view, seat, now)]
    hand = [] if view.seat is None else [_hand(view, now)]
    card = next((card for card in now.picked if card in view.hand), None)
    rounds = Counter("Round", view.round, last if last and last - view.round < 5 else None)
    return Scene(
        zones=(*_piles(view), *zones, *hand),
        panels=tuple(_panel(view, seat, names) for seat in seats),
        prompt=now.prompt,
        counters=(rounds,) if last else (),
        picked=tuple(card.face.id for card in now.picked),
        total=now.total,
        actions=now.actions,
        private=view.seat is not None,
        motions=motions(view, lambda seat: _hand_zone(view, seat) or seat),
        card_rules=card_rules(view, card, card is not None and _frees(view, card)),
    )


def scene_with_clocks(view: TraderView, picked: tuple[str, ...], names: Sequence[str]) -> Scene:
    scene, game, playing = scene_of(view, picked, names), view.game, view.outcome is None
    turn_left = game.turn_seconds - view.turn_elapsed
    clocks = [
        Clock("Game", game.seconds - view.elapsed, game.seconds, playing),
        Clock("Turn", turn_left, game.turn_seconds, view.to_move == view.turn),
        Clock("Answer", game.turn_seconds, game.turn_seconds),
    ]
    due = Deadline(time_to_move(view), str(fallback(view))) if view.legal else None
    return replace(scene, clocks=tuple(clocks[: 1 + playing + bool(view.aimed)]), deadline=due)


def _panel(view: TraderView, seat: int, names: Sequence[str]) -> Panel:
    partner, counters = view.game.partners[seat], _progress(view, seat)
    note = "" if partner is None else f"with {names[partner]}"
    if partner is not None and (partner == view.seat or names[partner] == "You"):
        note = "your partner"
    if not _hand_zone(view, seat):
        counters += (Counter("Hand", view.hand_sizes[seat]),)
    band = OWN if seat == view.seat else RIVALS
    return Panel(seat, names[seat], counters, note, seat == view.to_move, band)


def _progress(view: TraderView, seat: int) -> tuple[Counter, ...]:
    game, score = view.game, view.game.scores(view.holdings)[seat]
    if game.sets_to_win is None:
        return (Counter("Wealth", game.score_text(score)),)
    return (Counter("Team" if len(game.team(seat)) > 1 else "Sets", score, game.sets_to_win),)


def _hand_zone(view: TraderView, seat: int | None) -> str:
    """The name of the zone for a seat's hand, or "" if the table has no room to show it."""
    if seat is None or (seat != view.seat and view.game.players > ROOMY):
        return ""
    return "hand" if seat == view.seat else f"hand-{seat}"


def _seat(view: TraderView, seat: int, now: Choice) -> list[Zone]:
    held, hand = view.holdings[seat], _hand_zone(view, seat)
    zone = partial(Zone, band=OWN if seat == view.seat else RIVALS, seat=seat, size="small")

    def tabled(name: str, label: str, cards: Iterable[TraderCard], layout: Layout) -> Zone:
        shown = tuple(_face(card, now) for card in cards)
        spread = not shown or any(face.pickable for face in shown)
        return zone(f"{name}-{seat}", label, shown, "row" if spread else layout)

    zones = [
        tabled("sets", "Sets", sum(held.sets, ()), "fan"),
        tabled("table", "Singles", held.singles + held.waiting, "row"),
        tabled("bank", f"Bank ${held.cash:,}", sorted(held.bank, key=by_index), "pile"),
    ]
    if hand and seat != view.seat:
        zones.append(zone(hand, "Hand", (), "pile", view.hand_sizes[seat]))
    return zones


def _piles(view: TraderView) -> list[Zone]:
    zone = partial(Zone, band=OWN, size="small")
    aimed = faces([view.aimed.card]) if view.aimed and view.aimed.card else ()
    return [
        zone("deck-out", "Deck Out", (), "pile", view.deck_out_size),
        zone("in-play", "In play", aimed, sink="deck-out"),
        zone("deck-in", "Deck In", faces(view.deck_in), "pile"),
    ]


def _hand(view: TraderView, now: Choice) -> Zone:
    shown = tuple(
        _face(card, now).but(badge="passed" * (card in view.passed), mood="dim" * bool(now.total))
        for card in sorted(
            view.hand,
            key=lambda card: (view.game.deck.kinds.index(card.kind), card.value, card.code),
        )
    )
    held = ", ".join(card.pretty for card in view.partner_holds)
    note = held and f"Your partner holds what you passed: {held}"
    return Zone("hand", "Your hand", shown, band=HAND, note=note)


def _face(card: TraderCard, now: Choice) -> Face:
    if card in now.pickable or card in now.marked:
        return card.face.but(
            pickable=card in now.pickable, mood="marked" if card in now.marked else ""
        )
    return card.face


_BUTTONS = {
    "bank": "Put in bank",
    "table": "Put on table",
    "raid": "Raid",
    "swap": "Swap",
    "rps": "Challenge",
    "takeover": "Take over",
    "fee": "Charge",
    "dividend": "Charge every rival",
    "tip": "Draw",
    "discard": "Discard",
    "pass": "Pass to partner",
}
_NEEDS = {
    "raid": "a rival has a single",
    "takeover": "a rival has a set",
    "swap": "you and a rival each have a single",
    "rps": "you and a rival each have a single",
    "veto": "a card is aimed at you",
}


def choice(view: TraderView, picked: tuple[str, ...], names: Sequence[str]) -> Choice:
    if view.outcome:
        return Choice(view.game.ending(view.outcome).tell(names))
    if view.aimed:
        return _answer(view, view.aimed, picked, names)
    if not view.legal:
        whose = Event("", None, "It is {0:own} turn.", (Seat(view.turn),))
        return Choice(_news(view, names) + whose.tell(names))
    cards = _among(view.hand, picked)
    if cards:
        return _with_card(view, cards[-1], picked, names)
    start = "Your turn" if view.plays_left == PLAYS else f"{counted(view.plays_left, 'play')} left"
    most = f"up to {PLAYS} cards, one at a time" if view.plays_left == PLAYS else "another card"
    prompt = f"{start}. Play {most}." if view.hand else "You have no cards to play."
    end = Action("End turn", "end", primary=not view.hand)
    return Choice(_news(view, names) + prompt, (end,), view.hand)


def _news(view: TraderView, names: Sequence[str]) -> str:
    """A sentence on the throws or Veto that have just happened, or "" if there were none."""
    sequels = ("coin", "take", "set", "freed", "moved", "waits", "shuffle", "draw")
    last = next(event for event in reversed(view.events) if event.kind not in sequels)
    return f"{last.tell(names)} " if last.kind in ("throw", "veto") else ""


def _among(cards: Sequence[TraderCard], picked: tuple[str, ...]) -> Pile:
    by_id = {card.face.id: card for card in cards}
    return tuple(by_id[name] for name in dict.fromkeys(picked) if name in by_id)


def _with_card(
    view: TraderView, card: TraderCard, picked: tuple[str, ...], names: Sequence[str]
) -> Choice:
    """The choice once a hand card is picked. Picked table cards select one of its uses."""

    def button(label: str, move: Move | None, primary: bool = False) -> Action:
        return Action(label, move and str(settled(view, move._replace(card=card))), primary)

    moves = [move for move in view.legal if move.card and move.card.code == card.code]
    uses = [move for move in moves if move.verb not in ("discard", "pass")]
    mine = tuple(dict.fromkeys(single for move in uses for single in move.mine))
    theirs = tuple(dict.fromkeys(other for move in uses for other in move.theirs))
    stake = _among(mine, picked)[-1:] or mine * (len(mine) == 1)
    prize = _among(theirs, picked)[-1:]
    fits = [move for move in uses if move.mine == stake and set(prize) <= set(move.theirs)]
    ready = fits[0] if len(fits) == 1 else None

    if not uses:
        prompt, main = f"{card.pretty} does nothing until {_NEEDS[card.kind]}.", []
    elif card.kind == "fee" and not ready:
        richest = max(uses, key=lambda move: view.holdings[move.rival or 0].wealth)
        prompt = f"Who pays you ${card.value:,}?"
        main = [button(names[move.rival or 0], move, move is richest) for move in uses]
    else:
        prompt = f"{_sentence(view, ready, card, names)}." if ready else _pick(card, stake, prize)
        main = [button(_BUTTONS[uses[0].verb], ready, primary=True)]
    others = [button(_BUTTONS[move.verb], move) for move in moves if move not in uses]
    shown = (
        ready.mine + ready.theirs if ready else (() if stake else mine) + (() if prize else theirs)
    )
    return Choice(
        prompt,
        (*main, *others, Action("End turn", "end")),
        pickable=view.hand + mine + theirs,
        picked=(card, *_among(mine, picked)[-1:], *prize),
        marked=shown,
    )


def _sentence(view: TraderView, move: Move, card: TraderCard, names: Sequence[str]) -> str:
    words = view.describe(move._replace(card=card), names)
    makes = move.verb == "table" and len(view.mine.plus(card).sets) > len(view.mine.sets)
    results = ["frees your Set Maker"] * (move.verb == "table" and _frees(view, card))
    results += ["makes a set"] * makes
    return words[0].upper() + words[1:] + f", which {listed(results)}" * bool(results)


def _frees(view: TraderView, card: TraderCard) -> bool:
    """Whether to table this card would free a Set Maker."""
    regrouped = card.colour and regrouping(0, view.mine, view.mine.plus(card))
    return any(event.kind == "freed" for event in regrouped or ())


def _pick(card: TraderCard, stake: Pile, prize: Pile) -> str:
    if card.kind in ("swap", "rps") and not stake:
        return "Pick one of your singles" + ("." if prize else ", and one of a rival's.")
    if card.kind == "set maker":
        return "Pick the single of yours that it will join."
    return f"Pick the rival's {'set' if card.kind == 'takeover' else 'single'} that you want."


def _answer(view: TraderView, aimed: Move, picked: tuple[str, ...], names: Sequence[str]) -> Choice:
    told, stakes = aiming(view.turn, aimed).tell(names), aimed.mine + aimed.theirs
    if view.phase == "throw" and view.ties:
        told = next(event for event in reversed(view.events) if event.kind == "throw").tell(names)
    if not view.legal:
        waiting = Event("", None, "Waiting for {0:object}.", (Seat(view.to_move or 0),))
        return Choice(f"{told} {waiting.tell(names)}", marked=stakes)
    if view.phase == "throw":
        throws = tuple(Action(throw.verb.capitalize(), throw.verb) for throw in THROWS)
        ask = "Throw again." if view.ties else "Choose your throw."
        return Choice(f"{told} {ask}", throws, marked=stakes)
    veto = (Action("Veto", "veto", primary=view.phase == "veto"),) * (VETO in view.legal)
    if view.phase == "pay":
        return _payment(view, picked, told, veto)
    allow = Action("Allow" if veto else "Continue", "allow", primary=not veto)
    ask = "Will you veto it?" if veto else "You have no Veto to stop it."
    return Choice(f"{told} {ask}", (*veto, allow), marked=stakes)


def _payment(
    view: TraderView, picked: tuple[str, ...], told: str, veto: tuple[Action, ...]
) -> Choice:
    payable, owed = tuple(view.mine.payable), view.owed
    if view.mine.wealth <= owed:
        give = Action("Pay it all", str(view.legal[0]), primary=True)
        prompt = f"{told} You have ${view.mine.wealth:,} on the table, so it takes all of that."
        return Choice(prompt, (give, *veto), marked=view.legal[0].mine)
    cards = _among(payable, picked)
    paid = worth(cards)
    move = Move("pay", None, tuple(card for card in payable if card in cards))
    text = str(settled(view, move)) if paid >= owed else None
    pay = Action(f"Pay ${max(paid, owed):,}", text, primary=True)
    prompt = f"{told} Pick cards from your bank or table."
    return Choice(prompt, (pay, *veto), payable, cards, total=_total(view, cards))


def _total(view: TraderView, cards: Pile) -> Total:
    paid, owed = worth(cards), view.owed
    verdict = f"${abs(owed - paid):,} {'short' if paid < owed else 'over'}"
    verdict = "Exact" if paid == owed else verdict
    if len(view.mine.losing(cards).sets) < len(view.mine.sets):
        verdict += ", breaks a set"
    working = " + ".join(f"{card.value:,}" for card in cards)
    return Total(f"${paid:,}", f"${owed:,}", working, verdict, "good" if paid >= owed else "")
