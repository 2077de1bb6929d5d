"""The rules of play: every seat answers a flip in turn, sealed, and then the flip is settled."""

from dataclasses import dataclass

from cardlab.core.chance import Stream
from cardlab.core.events import Event
from cardlab.core.state import Outcome, State
from cardlab.games.trader.cards import Pile, TraderCard
from cardlab.games.trader.speed.reflexes import reaction_time
from cardlab.games.trader.speed.view import CLAIM, Answer, Claim, SpeedView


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
    """A flip is told only once it is settled, so that no log runs ahead of the race."""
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
