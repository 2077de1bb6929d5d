"""What helps a newcomer to follow a table: where hidden cards went, and each card's rule."""

from collections.abc import Callable, Iterator
from itertools import islice

from cardlab.core.events import Event
from cardlab.core.scene import CardRule, Motion
from cardlab.core.words import counted
from cardlab.games.trader.cards import TraderCard
from cardlab.games.trader.moves import ACTIONS, VETO
from cardlab.games.trader.rules import TraderView

RULES = {
    "certificate": "Two certificates of one colour make a set. One alone is a single.",
    "cash": "Cash goes in the bank, where it can pay fees.",
    "set maker": "{name} makes a set with any single. With no single, it waits for one.",
    "rps": "{name} stakes a single against a rival's. Rock, paper, scissors decides who gets both.",
    "raid": "{name} takes a single from a rival. Sets are safe from it.",
    "swap": "{name} exchanges one of its player's singles for a rival's.",
    "fee": "{name} makes one rival pay ${value:,} from their bank or table, with no change.",
    "dividend": "{name} makes every rival pay ${value:,} from their bank or table, with no change.",
    "tip": "{name} draws {cards} from Deck Out.",
    "takeover": "{name} takes a whole set from a rival.",
    "veto": "{name} cancels a card that is aimed at its holder, and uses up no play.",
    "freed": "A second certificate of the colour frees a Set Maker. "
    "It then joins the most valuable single, or waits for one.",
    "broke": "To pay with a certificate from a set breaks that set.",
}
MOST_RULES = 2  # at once, for a phone has no room for more
_MOST_MOTIONS = 8  # more than one move can cause
_USES = {"bank", "table", "veto", *ACTIONS}  # events that begin with a card that took effect
_OWN_TURN = _USES - {"veto"} | {"discard", "pass", "end"}


def motions(view: TraderView, hand: Callable[[int], str | int]) -> tuple[Motion, ...]:
    """The latest motions. `hand` gives the place of a seat's hand."""

    def newest_first() -> Iterator[Motion]:
        at = len(view.events)
        for kind, seat, _, details in reversed(view.events):
            at -= 1
            if kind == "shuffle":
                yield Motion(at, "deck-in", "deck-out", len(details[1]))
            elif seat is None:
                continue
            elif kind == "draw":
                yield Motion(at, "deck-out", hand(seat), details[1])
            elif kind == "pass":
                yield Motion(at, hand(seat), hand(int(details[0])))
            elif kind in _USES or kind == "discard":
                target = f"{kind}-{seat}" if kind in ("bank", "table") else "deck-in"
                yield Motion(at, hand(seat), target, card=details[0].face.id)

    return tuple(islice(newest_first(), _MOST_MOTIONS))[::-1]


def card_rules(view: TraderView, picked: TraderCard | None, frees: bool) -> tuple[CardRule, ...]:
    """The rules that are new to this seat. `frees` is whether its picked card frees a Set Maker.

    A card in hand is explained until the seat has used its kind. A rival's is explained from the
    first time that its kind is used until this seat next plays.
    """
    if view.seat is None or view.outcome:
        return ()
    if picked:
        new = _not_yet_used(view, {picked.kind: picked} | ({"freed": picked} if frees else {}))
    else:
        new = _first_seen(view)
        if view.aimed and VETO in view.legal:
            new |= _not_yet_used(view, {x.kind: x for x in view.playable if x.kind == "veto"})
    return tuple(_rule(*each) for each in list(new.items())[-MOST_RULES:])


def _rule(topic: str, card: TraderCard) -> CardRule:
    parts = {"name": card.name, "value": card.value, "cards": counted(card.value, "card")}
    return CardRule(card.face.id, RULES[topic].format(**parts))


def _topic(event: Event) -> str:
    """The key in RULES of the rule that an event follows, if any."""
    if event.kind in _USES:
        return str(event.details[0].kind)
    return event.kind if event.kind in ("freed", "broke") else ""


def _not_yet_used(view: TraderView, cards: dict[str, TraderCard]) -> dict[str, TraderCard]:
    used = {_topic(event) for event in reversed(view.events) if event.seat == view.seat}
    return {topic: card for topic, card in cards.items() if topic not in used}


def _first_seen(view: TraderView) -> dict[str, TraderCard]:
    """The topics that have first come up since this seat last played, oldest first."""
    new: dict[str, TraderCard] = {}
    is_since = True
    for event in reversed(view.events):
        is_since &= not (event.seat == view.seat and event.kind in _OWN_TURN)
        if not (is_since or new):
            break
        new.pop(topic := _topic(event), None)
        if topic and is_since:
            new[topic] = event.details[topic == "freed"]
    return dict(reversed(new.items()))
