"""What the play so far shows about hidden hands, worked out from the game's own `moves`.

A seat that made a move held a hand in which it was legal. So a card is ruled out of that hand if
holding it would have made the move illegal, as any club does a discard on a club lead.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

from cardlab.core.cards import Card, bits, without
from cardlab.core.state import Move
from cardlab.kit.dealer import Flow
from cardlab.kit.moves import tidy
from cardlab.kit.pile import Pile
from cardlab.kit.rules import PileRules
from cardlab.kit.tabletop import Tabletop

Piles = list[tuple[Card, ...]]
_TRIES = 200  # deals, to find one that fits a clue which no single card decides
_SWAPS = 8  # random exchanges for each unseen card


@dataclass(frozen=True)
class Turn:
    """A move as an onlooker saw it. `move` is None if some of its cards stayed hidden."""

    game: PileRules
    seat: int
    move: Move | None
    piles: tuple[tuple[Card, ...] | int, ...]  # before it: the cards in sight, or else how many
    counts: tuple[Any, ...]
    moves_made: int
    flows: tuple[Flow, ...]

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "constraints"}

    @cached_property
    def constraints(self) -> dict[int, tuple[int, bool]]:
        """For each of the mover's hands: the cards ruled out, and whether it has other limits."""
        places = enumerate(self.game._outline.places)
        hands = [at for at, x in places if x.owner == self.seat and x.seen_by == "owner"]
        return {
            at: self._constraint(at) for at in hands if self.move is not None and self.piles[at]
        }

    def is_legal(self, at: int, hand: Iterable[Card]) -> bool | None:
        """Whether the move could be made with this hand. None if the rules cannot say."""
        piles = [*self.piles[:at], tuple(hand), *self.piles[at + 1 :]]
        laid = list(map(Pile, self.game._outline.places, piles))
        table = Tabletop(self.game, laid, self.counts, self.seat, self.moves_made)
        try:
            return self.move in tidy(self.game.moves(table))
        except Exception:  # rules need not make sense of a hand that was never dealt
            return None

    def _constraint(self, at: int) -> tuple[int, bool]:
        size: Any = self.piles[at]
        own = set(self.move) if isinstance(self.move, tuple) else {self.move}
        played = [x for flow in self.flows if flow.source == at for x in flow.cards if x in own]
        in_sight = [pile for pile in self.piles if not isinstance(pile, int)]
        others = list(without(self.game._outline.deck, played, *in_sight))
        spare = size - len(played)
        if spare <= 0:
            return 0, False
        rng = Random(0)

        def random_cards(among: Sequence[Card], count: int) -> list[Card]:
            return sorted(among, key=lambda _: rng.random())[:count]

        def is_ruled_out(card: Card) -> bool:
            """Whether the move is illegal in every tried hand that holds this card."""
            rest = without(others, [card])
            hands = [[], *(random_cards(rest, spare - 1) for _ in range(4))]
            hands += [[other] for other in rest if spare > 1]
            return all(self.is_legal(at, [*played, card, *x]) is False for x in hands)

        batches = [others[start : start + spare] for start in range(0, len(others), spare)]
        doubtful = [x for x in batches if self.is_legal(at, [*played, *x]) is False]
        sure = doubtful and (spare == 1 or self.is_legal(at, played))
        barred = (
            [card for batch in doubtful for card in batch if is_ruled_out(card)] if sure else []
        )
        free = without(others, barred)
        hands = (random_cards(free, spare) for _ in range(8 if len(free) >= spare else 0))
        return bits(barred), any(self.is_legal(at, [*played, *x]) is False for x in hands)


class Clue(NamedTuple):
    """What one earlier move reveals about a hand as it is now."""

    turn: Turn
    at: int
    barred: int  # cards that it did not hold then
    drawn: int  # how many of those it may have come by since, unseen
    played: tuple[Card, ...] | None  # with these it is the hand of then, if more is to be checked


def clues(turns: Iterable[Turn], seat: int | None) -> Iterator[Clue]:
    """The clues to other seats' hands, from a game's turns, last first."""
    later: list[Flow] = []
    for turn in turns:
        later += turn.flows
        for at, (barred, more) in turn.constraints.items() if turn.seat != seat else ():
            if barred or more:
                came = [flow for flow in later if flow.target == at]
                went = [flow for flow in later if flow.source == at]
                barred &= ~bits({card for flow in came for card in flow.cards})
                played = tuple(card for flow in went for card in flow.cards)
                drawn = sum(flow.unseen for flow in came) - (bits(set(played)) & barred).bit_count()
                whole = more and not came and not any(flow.unseen for flow in went)
                yield Clue(turn, at, barred, max(0, drawn), played if whole else None)


def fitted(
    piles: Piles, known: Sequence[Sequence[Card]], found: Sequence[Clue], seed: int
) -> Piles:
    """This deal if it fits the clues, and otherwise its unseen cards dealt again until they do."""
    spots = [
        (at, n) for at, pile in enumerate(piles) for n, x in enumerate(pile) if x not in known[at]
    ]
    forbidden = _forbidden(spots, found)
    cards, rng = [piles[at][n] for at, n in spots], Random(seed)
    for attempt in range(_TRIES):
        if attempt or any(
            banned >> card.index & 1 for banned, card in zip(forbidden, cards, strict=True)
        ):
            if not _assign(cards, forbidden):
                break
            _metropolis(cards, forbidden, rng)
            laid = [list(pile) for pile in piles]
            for (at, n), card in zip(spots, cards, strict=True):
                laid[at][n] = card
            piles = [tuple(pile) for pile in laid]
        checked = [clue for clue in found if clue.played is not None]
        if all(
            x.turn.is_legal(x.at, (*piles[x.at], *(x.played or ()))) is not False for x in checked
        ):
            break
    return piles


def _forbidden(spots: list[tuple[int, int]], found: Sequence[Clue]) -> list[int]:
    """The cards that each spot cannot hold. A hand's first spots are its newest cards."""
    forbidden, filled = [], dict[int, int]()
    for at, _ in spots:
        newer = filled[at] = filled.get(at, -1) + 1
        banned = 0
        for clue in found:
            banned |= clue.barred if clue.at == at and newer >= clue.drawn else 0
        forbidden.append(banned)
    return forbidden


def _assign(cards: list[Card], forbidden: list[int]) -> bool:
    """Put every card in a spot that can hold it, by augmenting paths. False if there is no way."""
    holder = {n: card for n, card in enumerate(cards) if not forbidden[n] >> card.index & 1}

    def place(card: Card, tried: set[int]) -> bool:
        for n in sorted(range(len(forbidden)), key=holder.__contains__):
            if n not in tried and not forbidden[n] >> card.index & 1:
                tried.add(n)
                if n not in holder or place(holder[n], tried):
                    holder[n] = card
                    return True
        return False

    if not all(place(card, set()) for card in without(cards, holder.values())):
        return False
    cards[:] = [holder[n] for n in range(len(forbidden))]
    return True


def _metropolis(cards: list[Card], forbidden: list[int], rng: Random) -> None:
    """Shuffle by Metropolis steps, so that every deal that fits is equally likely."""
    count, chance = len(cards), rng.random
    for _ in range(_SWAPS * count + 30 if count else 0):
        a, b, c = int(chance() * count), int(chance() * count), int(chance() * count)
        if c in (a, b) or chance() < 0.7:
            c = a  # two cards change places, and otherwise three go round
        x, y, z = cards[a], cards[b], cards[c]
        to_c = x if c != a else y
        if (
            a != b
            and not (forbidden[a] >> y.index | forbidden[b] >> z.index | forbidden[c] >> to_c.index)
            & 1
        ):
            cards[a], cards[b], cards[c] = y, z, to_c
