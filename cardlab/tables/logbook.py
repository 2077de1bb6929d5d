"""The reviews of one person's finished games, kept beside the games."""

from collections.abc import Iterator, Sequence
from hashlib import blake2b
from statistics import median
from typing import Any, NamedTuple

from msgspec.structs import replace

from cardlab.catalogue import catalogue
from cardlab.coach.decisions import Review
from cardlab.coach.summary import sized, unit_of
from cardlab.core.errors import CardlabError
from cardlab.core.words import counted
from cardlab.play.match import Match
from cardlab.storage.records import BriefReview, ListedGame
from cardlab.storage.store import UnreadableRecord
from cardlab.tables import settings
from cardlab.tables.saved_games import SavedGames

RECENT, CHARTED = 5, 40  # games


class Slip(NamedTuple):
    game: ListedGame
    at: int
    position: str  # the same in every game where its seat saw the same


Entries = list[tuple[ListedGame, BriefReview | None]]


class Logbook:
    """An entry is a review in brief, and which of its slips have been put right since."""

    def __init__(self, saved: SavedGames) -> None:
        self.saved, self._store, self._user = saved, saved.store, saved.user

    def games(self) -> list[ListedGame]:
        """The finished games in which the user had one seat, the last played first."""
        known = catalogue()
        return [one for one in self.saved.games() if is_own(one) and one.name in known]

    def get(self, game: ListedGame) -> BriefReview | None:
        try:
            return self._completed(game, self._store.get(BriefReview, self._name(game)))
        except UnreadableRecord:  # the coach can work it out again
            return None

    def _completed(self, game: ListedGame, entry: BriefReview | None) -> BriefReview | None:
        """An entry that was stored without its positions is given them, once."""
        if entry is None or entry.positions is not None:
            return entry
        try:
            match = self.saved.open(game.key).match
        except CardlabError:
            return replace(entry, positions=[f"{game.key} {at}" for at in entry.slips])
        entry = _with_positions(entry, match, seat_in(game))
        self.put(game, entry := replace(entry, summary="") if entry.penalised else entry)
        return entry

    def put(self, game: ListedGame, entry: BriefReview) -> None:
        self._store.put(self._name(game), entry, self._user)

    def solved(self, game: ListedGame, at: int) -> None:
        with self._store.transaction():
            if entry := self.get(game):
                self.put(game, replace(entry, solved=sorted({*entry.solved, at})))

    def entries(self) -> Entries:
        """Each game with its entry, if it has one yet. Entries of deleted games go."""
        kept = self._store.all(BriefReview, self._user)
        for name in kept.keys() - map(self._name, filter(is_own, self.saved.games())):
            self._store.delete(BriefReview, name)
        return [(x, self._completed(x, kept.get(self._name(x)))) for x in self.games()]

    def progress(self) -> dict[str, Any]:
        """What My games shows: the slips left to practise, and each game's error rates."""
        entries, rates = self.entries(), dict[str, list[float]]()
        for game, entry in reversed(entries):
            if entry and entry.choices and not (game.helped or entry.penalised):
                rates.setdefault(game.name, []).append(entry.cost / entry.choices)
        return {
            "unreviewed": sum(entry is None for _, entry in entries),
            "games": [game.key for game, _ in entries],
            "slips": len(unsolved(entries)),
            "penalised": sum(entry.penalised for _, entry in entries if entry),
            "history": [_history(name, found) for name, found in rates.items()],
        }

    def _name(self, game: ListedGame) -> str:
        # A game's key can change hands, so an entry goes by the moves that it is about.
        told = f"{game.link} {game.line} {seat_in(game)}"
        return f"{self._user}/{blake2b(told.encode(), digest_size=10).hexdigest()}"


def is_own(game: ListedGame) -> bool:
    finished = game.end and game.moves and game.listed
    return bool(finished and (game.seat is not None or game.alone) and game.counts)


def seat_in(game: ListedGame) -> int:
    return game.people[0] if game.seat is None else game.seat


def slips_in(entries: Entries) -> list[Slip]:
    """Each slip once, though several games may have reached its position."""
    found: dict[str, Slip] = {}
    for game, entry in entries:
        for at, position in zip(entry.slips, entry.positions or (), strict=True) if entry else ():
            found.setdefault(position, Slip(game, at, position))
    return list(found.values())


def unsolved(entries: Entries) -> list[Slip]:
    each = [(entry, slips_in([(game, entry)])) for game, entry in entries if entry]
    solved = {slip.position for entry, slips in each for slip in slips if slip.at in entry.solved}
    return [slip for slip in slips_in(entries) if slip.position not in solved]


def entry_for(match: Match, seat: int, names: Sequence[str]) -> Iterator[BriefReview | None]:
    review = Review(match, seat)
    yield from review.slices()
    summary = review.summary(names)
    slips = [decision for decision in review.decisions() if decision.verdict == "slip"]
    costliest = [slip.at for slip in sorted(slips, key=lambda slip: -slip.cost)]
    entry = BriefReview(summary.choices, float(summary.cost), str(summary), costliest, [])
    yield _with_positions(entry, match, seat)


def _with_positions(entry: BriefReview, match: Match, seat: int) -> BriefReview:
    line, setup = match.line, settings.link(match.game, None)
    seen = [f"{setup} {line[at].view(seat)!r}" for at in entry.slips]
    return replace(
        entry,
        positions=[blake2b(text.encode(), digest_size=8).hexdigest() for text in seen],
        penalised=match.game.penalty is not None and not line[-1].outcome.winners,
    )


def _history(name: str, rates: list[float]) -> dict[str, Any]:
    """Medians, because one game that was thrown away would swamp a mean."""
    kind = catalogue()[name]
    measure, recent = kind.measure, min(RECENT, max(1, len(rates) // 2))
    late, early = rates[-recent:], rates[-2 * recent : -recent]
    games = "game" if recent == 1 else f"{recent} games"
    told = f"In your last {games} a choice {'typically ' * (recent > 1)}cost "
    told += sized(median(late), measure, fine=True)
    if early:
        told += f", against {sized(median(early), measure, fine=True)} in the {games} before"
    return {
        "title": f"{kind.title}, {counted(len(rates), 'game')}",
        "told": f"{told}.",
        "unit": f"{unit_of(measure)}s",
        "first": max(0, len(rates) - CHARTED) + 1,
        "rates": [rate * (100 if measure.is_chance else 1) for rate in rates[-CHARTED:]],
    }
