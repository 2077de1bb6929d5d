"""The reviews of one person's finished games, kept beside the games."""

from collections.abc import Iterator, Sequence
from hashlib import blake2b
from statistics import median
from typing import Any

from msgspec.structs import replace

from cardlab.catalogue import catalogue
from cardlab.coach.decisions import Review
from cardlab.coach.summary import sized, unit_of
from cardlab.core.words import counted
from cardlab.play.match import Match
from cardlab.storage.records import BriefReview, ListedGame
from cardlab.storage.store import UnreadableRecord
from cardlab.tables.saved_games import SavedGames

RECENT, CHARTED = 5, 40  # games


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
            return self._store.get(BriefReview, self._name(game))
        except UnreadableRecord:  # the coach can work it out again
            return None

    def put(self, game: ListedGame, entry: BriefReview) -> None:
        self._store.put(self._name(game), entry, self._user)

    def solved(self, game: ListedGame, at: int) -> None:
        with self._store.transaction():
            if entry := self.get(game):
                self.put(game, replace(entry, solved=sorted({*entry.solved, at})))

    def entries(self) -> list[tuple[ListedGame, BriefReview | None]]:
        """Each game with its entry, if it has one yet. Entries of deleted games go."""
        kept = self._store.all(BriefReview, self._user)
        for name in kept.keys() - map(self._name, filter(is_own, self.saved.games())):
            self._store.delete(BriefReview, name)
        return [(game, kept.get(self._name(game))) for game in self.games()]

    def progress(self) -> dict[str, Any]:
        """What My games shows: the slips left to practise, and each game's error rates."""
        entries, rates = self.entries(), dict[str, list[float]]()
        for game, entry in reversed(entries):
            if entry and entry.choices and not game.helped:
                rates.setdefault(game.name, []).append(entry.cost / entry.choices)
        return {
            "unreviewed": sum(entry is None for _, entry in entries),
            "slips": {game.key: entry and len(unsolved(entry)) for game, entry in entries},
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


def unsolved(entry: BriefReview) -> list[int]:
    return [at for at in entry.slips if at not in entry.solved]


def entry_for(match: Match, seat: int, names: Sequence[str]) -> Iterator[BriefReview | None]:
    review = Review(match, seat)
    yield from review.slices()
    summary = review.summary(names)
    slips = [decision for decision in review.decisions() if decision.verdict == "slip"]
    costliest = [slip.at for slip in sorted(slips, key=lambda slip: -slip.cost)]
    yield BriefReview(summary.choices, float(summary.cost), str(summary), costliest, [])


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
