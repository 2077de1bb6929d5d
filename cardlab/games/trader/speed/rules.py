"""Speed Trader's rules. Each seat answers a flip in secret, and then the flip is settled."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from struct import unpack_from
from typing import Any, NamedTuple

from cardlab.core.chance import Stream, digest, drawn_seed, shuffled
from cardlab.core.errors import CardlabError, quote, unknown
from cardlab.core.events import Event, Log
from cardlab.core.game import Game
from cardlab.core.options import option
from cardlab.core.state import Outcome, State, View
from cardlab.core.words import counted
from cardlab.games.trader.cards import Pile, TraderCard, less
from cardlab.games.trader.decks.deck import Deck

# Reaction times in seconds: the part that never varies, and the median of the whole.
# Saved games depend on these figures.
LEVELS = {"slow": (0.55, 1.15), "average": (0.38, 0.75), "quick": (0.28, 0.5)}
MOST_PLAYERS = 8


def reaction_time(level: str, seed: int, flip: int, seat: int) -> float:
    (word,) = unpack_from("<Q", digest(seat + 1, seed, "reflexes", flip), 8 * seat)
    seconds: float = timed(*LEVELS[level], word / 2**64)
    return round(seconds, 3)


def timed(fixed: float, median: float, lot: Any) -> Any:
    """A shifted log-logistic draw: like a person's times, bunched early with a long, slow tail."""
    share = 0.005 + 0.99 * lot  # trimmed, so that even slow seats make a 3 s window
    return fixed + (median - fixed) * (share / (1 - share)) ** 0.25


def read_reflexes(given: object) -> str | tuple[str, ...]:
    """Read the `reflexes` option: one level for all seats, or a level for each."""
    if isinstance(given, str) and "," in given:
        given = given.split(",", MOST_PLAYERS)
    if not isinstance(given, list | tuple):
        return _level(given)
    if len(given) > MOST_PLAYERS:
        raise CardlabError(f"reflexes names {MOST_PLAYERS} seats at most, not {quote(given)}.")
    return tuple(map(_level, given))


def _level(given: object) -> str:
    if isinstance(given, str) and given.strip().lower() in LEVELS:
        return given.strip().lower()
    raise unknown("level of reflexes", given, LEVELS)


CLAIM, WAIT = "claim", "wait"


class SpeedRules(Game):
    players: int = option(2, "Players", 2, MOST_PLAYERS)
    window: float | None = option(3.0, "Seconds to claim", 0.1, 60, none="untimed")
    reflexes: str | tuple[str, ...] = option(
        "average", "Bots' reflexes", choices=tuple(LEVELS), read=read_reflexes
    )

    def validate(self) -> None:
        if not isinstance(self.reflexes, str) and len(self.reflexes) != self.players:
            raise CardlabError(
                f"reflexes names {counted(len(self.reflexes), 'level')} for {self.players} "
                "players. Give one for each seat, or a single word for all."
            )

    @cached_property
    def certificates(self) -> Pile:
        return Deck.stand_in().certificates


class Answer(NamedTuple):
    """A sealed answer. A claim that was timed carries its seconds."""

    move: str
    seconds: float | None = None


class Claim(NamedTuple):
    """A claim in a finished flip. It is `valid` if the colours matched, however late it came."""

    flip: int
    seat: int
    seconds: float | None  # None in the untimed game, unless a time was given
    valid: bool
    won: bool


@dataclass(frozen=True, repr=False)
class SpeedView(View):
    game: SpeedRules
    flip: int  # counted from 1
    held: tuple[Pile, ...]  # by seat: one card, or none once Deck Out is empty
    centre: Pile  # top card last
    won: tuple[Pile, ...]
    events: Log[Event]
    claims: tuple[Claim, ...] = ()
    elapsed: float = 0.0
    answer: Answer | None = None  # this seat's, until the flip is settled
    outcome: Outcome | None = None
    to_move: int | None = 0
    seat: int | None = 0

    @property
    def clock(self) -> float:
        return self.elapsed

    @property
    def unseen(self) -> Pile:
        """The cards in Deck Out, in an order that reveals nothing."""
        face_up = [card for pile in (self.centre, *self.held, *self.won) for card in pile]
        return less(self.game.certificates, face_up)

    @property
    def matching(self) -> tuple[int, ...]:
        """The seats whose card has the colour of the top centre card."""
        if self.outcome:
            return ()
        colour = self.centre[-1].colour
        return tuple([seat for seat, (card,) in enumerate(self.held) if card.colour == colour])

    @property
    def outs(self) -> tuple[int, int]:
        """How many cards in Deck Out would match this seat's card, and how many a rival's."""
        colours = [card.colour for (card,) in self.held]
        mine, unseen = colours.pop(self.seat or 0), [card.colour for card in self.unseen]
        return unseen.count(mine), sum(colour in colours for colour in unseen)

    def moves(self) -> list[str]:
        return [CLAIM, WAIT] if self.seat is not None and self.seat == self.to_move else []

    def check(self, move: object) -> str:
        if (move is CLAIM or move is WAIT) and self.seat == self.to_move is not None:
            return str(move)
        return str(super().check(move))

    def sample(self, rng: Random) -> "SpeedState":
        """A state that fits this view. It assumes that rivals who have answered were right."""

        right = [Answer(CLAIM if s in self.matching else WAIT) for s in range(self.to_move or 0)]
        if self.seat is not None and self.answer:
            right[self.seat] = self.answer
        seed, table = drawn_seed(rng), self.but(seat=self.to_move, answer=None)
        return SpeedState(table, tuple(shuffled(self.unseen, seed, "deck")), seed, tuple(right))

    def describe(self, move: str, names: Sequence[str] | None = None) -> str:
        return move.capitalize()

    def standing(self) -> tuple[float, ...]:
        return tuple(map(len, self.won))


# What each answer does


@dataclass(frozen=True, repr=False)
class SpeedState(State):
    table: SpeedView  # as the seat to move sees it
    deck: Pile  # top card first
    seed: int
    answers: tuple[Answer, ...] = ()  # by seat, of those who have answered this flip

    def __post_init__(self) -> None:
        self.share(self.table)

    def seen_by(self, seat: int | None) -> SpeedView:
        if seat == self.to_move:
            return self.table
        own = self.answers[seat] if seat is not None and seat < len(self.answers) else None
        return self.table.but(seat=seat, answer=own)

    def cards(self) -> list[TraderCard]:
        seen = self.table
        return [card for pile in (*seen.held, seen.centre, *seen.won, self.deck) for card in pile]

    def resolve(self, move: str, seconds: float | None) -> "SpeedState":
        answers = (*self.answers, Answer(move, seconds if move == CLAIM else None))
        seat = len(answers)
        if seat == self.game.players:
            return self._settled(answers)
        return self.but(
            table=self.table.but(seat=seat, to_move=seat), to_move=seat, answers=answers
        )

    def _settled(self, answers: tuple[Answer, ...]) -> "SpeedState":
        seen, deck = self.table, self.deck
        matching, window = seen.matching, seen.game.window
        times = {
            seat: self._time(seat) if seconds is None else seconds
            for seat, (move, seconds) in enumerate(answers)
            if move == CLAIM
        }
        winner = self._winner({s: times[s] for s in matching if s in times}) if matching else None
        claims = [
            Claim(seen.flip, s, time, s in matching, s == winner) for s, time in times.items()
        ]
        events = seen.events.plus(*_told(seen, matching, claims, winner))
        held, centre, won = seen.held, seen.centre, seen.won
        took = window and (window if winner is None else times[winner])
        if winner is not None:
            prize = (*centre, *[held[seat][0] for seat in matching])
            centre, won = (), (*won[:winner], won[winner] + prize, *won[winner + 1 :])
            held, deck = _redrawn(held, deck, matching, winner)
        seen = seen.but(
            flip=seen.flip + bool(deck),
            held=held,
            centre=centre + deck[:1],
            won=won,
            events=events,
            claims=(*seen.claims, *claims),
            elapsed=seen.elapsed + (took or 0.0),
            to_move=0,
            seat=0,
        )
        if not deck:
            seen = _scored(seen)
        return self.but(
            table=seen,
            deck=deck[1:],
            answers=(),
            to_move=seen.to_move,
            outcome=seen.outcome,
            events=seen.events,
        )

    def _time(self, seat: int) -> float | None:
        game = self.table.game
        if game.window is None:
            return None
        level = game.reflexes if isinstance(game.reflexes, str) else game.reflexes[seat]
        return reaction_time(level, self.seed, self.table.flip, seat)

    def _winner(self, valid: dict[int, float | None]) -> int | None:
        first, window = list(valid), self.table.game.window
        if window is not None:
            best = min([window, *[time for time in valid.values() if time is not None]])
            first = [seat for seat in valid if valid[seat] == best]
        if len(first) > 1:
            return Stream(self.seed, "lot", self.table.flip).choice(first)
        return first[0] if first else None


def _redrawn(
    held: tuple[Pile, ...], deck: Pile, empty: tuple[int, ...], winner: int
) -> tuple[tuple[Pile, ...], Pile]:
    """Seats without a card draw, from the winner round the table, while cards last."""
    cards, start = list(held), empty.index(winner)
    for seat in empty[start:] + empty[:start]:
        cards[seat], deck = deck[:1], deck[1:]
    return tuple(cards), deck


def _scored(seen: SpeedView) -> SpeedView:
    scores = tuple(map(len, seen.won))
    winners = tuple(seat for seat, score in enumerate(scores) if score == max(scores))
    shares = tuple((seat in winners) / len(winners) for seat in range(len(scores)))
    return seen.but(
        outcome=Outcome(winners, "exhausted", scores, shares),
        events=seen.events.plus(Event("exhausted", None, "Deck Out was empty, so play ended.")),
        to_move=None,
        seat=None,
    )


def _told(
    seen: SpeedView, matching: tuple[int, ...], claims: list[Claim], winner: int | None
) -> list[Event]:
    """The events of a finished flip. None is logged earlier, so the log reveals no answer."""
    told = "Flip {0} was {1}." if matching else "Flip {0} was {1}, which matched nobody."
    events = [Event("flip", None, told, (seen.flip, seen.centre[-1]))]
    for seat in matching:
        claim = next((claim for claim in claims if claim.seat == seat), None)
        kind, told = _fate(claim, seen.game.window, claims, winner)
        details = (claim and claim.seconds, len(seen.centre) + len(matching))
        events.insert(1 if seat == winner else len(events), Event(kind, seat, told, details))
    told = "{who} claimed falsely, holding {0}."
    for claim in claims:
        if not claim.valid:
            events.append(Event("false", claim.seat, told, (seen.held[claim.seat][0].colour,)))
    return events


def _fate(
    claim: Claim | None, window: float | None, claims: list[Claim], winner: int | None
) -> tuple[str, str]:
    """What became of a seat that held a match: the kind of event, and its template."""
    if claim is None:
        return "missed", "{who} held a match but did not claim."
    if window is None:
        if claim.won:
            return "won", "{who} claimed the match and won {1} cards."
        return "beaten", "{who} claimed too, but lost the lot."
    if claim.won:
        return "won", "{who} claimed in {0:.3f} s and won {1} cards."
    if winner is None:
        return "late", "{who} claimed in {0:.3f} s, after the flip had closed."
    if any(other.won and other.seconds == claim.seconds for other in claims):
        return "beaten", "{who} claimed in {0:.3f} s too, but lost the lot."
    return "beaten", "{who} claimed in {0:.3f} s, too late."
