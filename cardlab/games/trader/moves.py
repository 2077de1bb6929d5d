"""Trader's moves and their text. Reading a move back also checks it, and says why it is illegal."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from cardlab.core.cards import separated
from cardlab.core.errors import IllegalMove, quote
from cardlab.core.events import Event, Seat, row
from cardlab.core.words import listed
from cardlab.games.trader.cards import FILLER, KINDS, Holdings, Pile, TraderCard, less, worth

if TYPE_CHECKING:
    from cardlab.games.trader.rules import TraderView

SEATS = tuple(map(Seat, range(8)))  # shared, since a long log keeps all that it mentions
PLACINGS = ("bank", "table", "discard", "pass")
ACTIONS = ("rps", "raid", "swap", "fee", "dividend", "tip", "takeover")
AIMS = {
    "raid": "{who} played {0} on {1:own} {2}.",
    "swap": "{who} played {0}, offering {3} for {1:own} {2}.",
    "rps": "{who} played {0}, staking {3} against {1:own} {2}.",
    "takeover": "{who} played {0} on {1:own} set of {2}.",
    "fee": "{who} played {0} and charged {1:object} ${4:,}.",
    "dividend": "{who} played {0} and charged every rival ${4:,}.",
}
_REGROUPED = {
    "set": "{who} made a set of {0} and {1}.",
    "broke": "{who} broke up the set of {0} and {1}.",
    "freed": "{who} paired {0} with {1}, which freed a Set Maker.",
    "moved": "{who} moved {1} beside {0}, which made a set.",
    "waits": "{who} had no single for {0} to join, so it waited.",
}
_WORDS = {
    "bank": "bank {0}",
    "table": "put {0} on the table",
    "join": "put {0} beside {1}",
    "discard": "discard {0}",
    "pass": "pass {0} to your partner",
    "raid": "raid {2:own} {3}",
    "swap": "swap {1} for {2:own} {3}",
    "rps": "stake {1} against {2:own} {3}",
    "takeover": "take over {2:own} set of {3}",
    "fee": "charge {2:object} ${4:,}",
    "dividend": "charge every rival ${4:,}",
    "tip": "play {0} to draw {4}",
    "pay": "pay {1}",
    "end": "end the turn",
    "allow": "allow it",
    "veto": "veto it",
}


class Move(NamedTuple):
    """A decision. `mine` and `theirs` are cards on the table: the mover's, and the rival's."""

    verb: str
    card: TraderCard | None = None  # the card that leaves the hand
    mine: Pile = ()
    rival: int | None = None
    theirs: Pile = ()
    exact: bool = False  # it means these very cards, and not the first that play alike

    def at(self, rival: int) -> "Move":
        return row(Move, (*self[:3], rival, *self[4:]))

    def __str__(self) -> str:
        def word(card: TraderCard) -> str:
            return card.face.id if self.exact else card.code

        words = [self.verb] * (self.card is None or self.verb in PLACINGS)
        words += [word(self.card)] if self.card else []
        words += map(word, self.mine)
        words += [] if self.rival is None else [f"P{self.rival + 1}"]
        return " ".join([*words, *map(word, self.theirs)])

    def __repr__(self) -> str:
        return f"<{self}>"


END, ALLOW, VETO = Move("end"), Move("allow"), Move("veto")
THROWS = (Move("rock"), Move("paper"), Move("scissors"))  # each beats the one before it


def plain_uses(card: TraderCard, rivals: Sequence[int]) -> tuple[Move, ...]:
    """The plays of a card that need nothing on any table."""
    if card.kind in ("certificate", "set maker", "cash"):
        return (Move("bank" if card.kind == "cash" else "table", card),)
    aims = [Move("fee", card, (), rival) for rival in rivals if card.kind == "fee"]
    alone = [Move(card.kind, card)] * (card.kind in ("tip", "dividend"))
    return (*aims, *alone, Move("discard", card))


def aiming(seat: int, move: Move) -> Event:
    verb, card, mine, rival, theirs, _ = move
    assert card
    details = (card, SEATS[rival or 0], theirs, mine, card.value)
    return row(Event, (verb, seat, AIMS[verb], details))


def regrouping(seat: int, before: Holdings, after: Holdings) -> tuple[Event, ...]:
    """The events of each set that is broken or made, and of each Set Maker that moves or waits."""
    one_more = len(after.sets) > len(before.sets) and after.sets[:-1] == before.sets
    if one_more and not after.waiting and after.sets[-1][1].colour:
        return (row(Event, ("set", seat, _REGROUPED["set"], after.sets[-1])),)  # the usual case
    old, new = {*map(id, before.sets)}, {*map(id, after.sets)}  # a set that stays is the same tuple
    made = {pair[0].index: pair for pair in after.sets if id(pair) not in old}
    told: list[tuple[str, Pile]] = []
    for pair in before.sets:
        if id(pair) not in new and len(gone := less(pair, after.cards)) < 2:
            told.append(("broke", pair) if gone else ("freed", made.pop(pair[0].index)))
    told += [("set", pair) for pair in made.values() if pair[1].colour]
    for pair in made.values():
        if not pair[1].colour:
            told.append(("set" if less(pair[1:], before.cards) else "moved", pair))
    told += [("waits", (card,)) for card in less(after.waiting, before.waiting)]
    return tuple([row(Event, (kind, seat, _REGROUPED[kind], cards)) for kind, cards in told])


def in_words(move: Move, names: Sequence[str]) -> str:
    verb = "join" if move.verb == "table" and move.mine else move.verb
    value = move.card.value if move.card else 0
    details = (move.card, move.mine, Seat(move.rival or 0), move.theirs, value)
    words = Event(verb, None, _WORDS.get(verb, f"throw {verb}"), details)
    return words.tell(names)


# Reading a move, and refusing an illegal one

_PLACES = {"cash": "bank", "certificate": "table", "set maker": "table"}
_AIMED = {
    "raid": "a rival and one of their singles, as in 'raid P2 red'",
    "swap": "your single, a rival and their single, as in 'swap red P2 blue'",
    "rps": "your single, a rival and their single, as in 'rps red P2 blue'",
    "takeover": "a rival and one of their sets, as in 'takeover P2 red'",
    "fee": "a rival, as in 'fee P2'",
}


def read_move(view: "TraderView", text: str) -> Move:
    """The legal move that the text names."""
    return settled(view, _read(view, text))


def settled(view: "TraderView", move: Move) -> Move:
    """The move, with `exact` set if its short text would mean other copies of its cards."""
    return move if _read(view, str(move)) == move else move._replace(exact=True)


def _read(view: "TraderView", text: str) -> Move:
    plain = re.sub(r"\bplayer\s*(?=\d)", "p", text.casefold().replace("set maker", "wild"))
    words = [word for word in separated(plain.replace("$", " ")) if word not in FILLER]
    if view.phase == "play":
        return _play(view, words, text)
    if words == ["veto"] and view.phase != "throw":
        if VETO in view.legal:
            return VETO
        if any(card.kind == "veto" for card in view.hand):
            raise IllegalMove("A passed card cannot be played before your own turn.")
        raise IllegalMove("You hold no Veto.")
    if view.phase == "pay":
        if words[:1] != ["pay"]:
            raise IllegalMove(f"You owe ${view.owed:,} first. Pay it, as in '{view.legal[0]}'.")
        return _payment(view, words[1:])
    answers = THROWS if view.phase == "throw" else (ALLOW,)
    for answer in answers:
        if words == [answer.verb]:
            return answer
    raise IllegalMove(
        f"A card is waiting for your answer, which can be {listed(view.legal, 'or')}."
    )


def _play(view: "TraderView", words: list[str], text: str) -> Move:
    if words in (["end"], ["end", "turn"]):
        return END
    verb = words.pop(0) if words and words[0] in PLACINGS else ""
    if not (words and any(_means(words[0], card) for card in view.game.deck)):
        some = listed([f"'{move}'" for move in (*view.legal[:-1][:4], END)], "or")
        raise IllegalMove(f"{quote(text)} is not a move here. You could play {some}.")
    (card,) = _find(words[:1], view.hand, "in your hand")
    words, place = words[1:], _PLACES.get(card.kind)
    if verb == "pass":
        _check_pass(view)
    elif verb and verb != (place or "discard"):
        where = {"bank": "in your bank", "table": "on your table", None: "on Deck In once used"}
        raise IllegalMove(f"You cannot {verb} {card.pretty}. It goes {where[place]}.")
    elif card.kind == "set maker":
        return _set_maker(view, card, words)
    elif not verb and card.kind == "veto":
        raise IllegalMove("A Veto answers a card aimed at you. For now you can only discard it.")
    elif not verb and card.kind in _AIMED:
        return _aim(view, card, words)
    partner = [f"p{view.partner + 1}"] if verb == "pass" and view.partner is not None else []
    if words and words != partner:
        raise IllegalMove(f"Play one card at a time: {quote(' '.join(words))} is left over.")
    return Move(verb or place or card.kind, card)


def _check_pass(view: "TraderView") -> None:
    if view.partner is None:
        raise IllegalMove("There are no partners in this game. To play nothing more, say 'end'.")
    if view.locked[view.partner]:
        raise IllegalMove("You can pass only one card a turn.")
    if not view.can_pass:
        raise IllegalMove("Your partner's hand is full, so it cannot take another card.")


def _set_maker(view: "TraderView", card: TraderCard, words: list[str]) -> Move:
    singles = view.mine.singles
    if len(words) > 1:
        raise IllegalMove("A Set Maker joins just one single.")
    dearest = tuple(sorted(singles, key=lambda single: -single.value)[:1])
    return Move("table", card, _find(words, singles, "among your singles") or dearest)


def _aim(view: "TraderView", card: TraderCard, words: list[str]) -> Move:
    seats = [int(word[1:]) - 1 for word in words if re.fullmatch(r"p\d{1,3}", word)]
    words = [word for word in words if not re.fullmatch(r"p\d{1,3}", word)]
    seats = seats or list(view.rivals)
    wanted = {"fee": [0], "raid": [1], "takeover": [1, 2]}.get(card.kind, [2])
    if len(seats) != 1 or len(words) not in wanted:
        raise IllegalMove(f"{KINDS[card.kind].title} names {_AIMED[card.kind]}.")
    (rival,) = seats
    if rival not in view.rivals:
        who = {view.seat: "yourself", view.partner: "your partner"}.get(rival, "an empty seat")
        rivals = listed([f"P{seat + 1}" for seat in view.rivals], "or")
        raise IllegalMove(f"You cannot aim a card at {who}. Aim it at {rivals}.")
    theirs = view.holdings[rival]
    if card.kind == "takeover":
        for pair in theirs.sets:
            if len(_found(words, pair)) == len(words):
                return Move("takeover", card, (), rival, pair)
        raise IllegalMove(f"P{rival + 1} has no set of {quote(' '.join(words))}.")
    mine = _find(words[:-1], view.mine.singles, "among your singles")
    prize = _find(words[-1:], theirs.singles, f"among P{rival + 1}'s singles")
    return Move(card.kind, card, mine, rival, prize)


def _payment(view: "TraderView", words: list[str]) -> Move:
    payable = view.mine.payable
    if any(word.partition(".")[0] == "wild" for word in words):
        raise IllegalMove("A Set Maker is worth nothing, and cannot pay.")
    cards = payable if words == ["all"] else _find(words, payable, "in your bank or on your table")
    if worth(cards) < view.owed and len(cards) < len(payable):
        poor = " You have too little, so you must give all." * (view.mine.wealth < view.owed)
        raise IllegalMove(f"That makes ${worth(cards):,}, and you owe ${view.owed:,}.{poor}")
    paid = {card.index for card in cards}
    return Move("pay", None, tuple(card for card in payable if card.index in paid))


def _means(word: str, card: TraderCard) -> bool:
    return word == card.code or word == card.face.id


def _found(words: Sequence[str], among: Sequence[TraderCard]) -> dict[int, TraderCard]:
    """Match each word to a different card, where one fits. The keys are the words' indexes."""
    found: dict[int, TraderCard] = {}
    left = list(among)
    for at, word in sorted(enumerate(words), key=lambda entry: "." not in entry[1]):
        place = next((n for n, card in enumerate(left) if _means(word, card)), None)
        if place is not None:
            found[at] = left.pop(place)
    return found


def _find(words: Sequence[str], among: Sequence[TraderCard], where: str) -> Pile:
    found = _found(words, among)
    for at, word in enumerate(words):
        if at not in found:
            other = "other " * any(_means(word, card) for card in among)
            there = listed([card.code for card in among])
            raise IllegalMove(
                f"There is no {other}{quote(word)} {where}, only {there}."
                if among
                else f"There is nothing {where}."
            )
    return tuple(found[at] for at in range(len(words)))
