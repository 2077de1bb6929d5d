"""The reviews of one person's finished games, kept beside the games."""

from collections.abc import Iterator, Sequence
from hashlib import blake2b
from statistics import median
from typing import Any

from cardlab.catalogue import catalogue
from cardlab.coach.decisions import Review
from cardlab.coach.summary import sized, unit_of
from cardlab.core.words import counted
from cardlab.play.match import Match
from cardlab.play.shelf import Shelf

Listed = dict[str, Any]  # a game, as the shelf lists it
RECENT, CHARTED = 5, 40  # games


class Logbook:
    """An entry is a review in brief, and which of its slips have been put right since."""

    def __init__(self, shelf: Shelf) -> None:
        self.shelf, self._store, self._owner = shelf, shelf.store, shelf.owner

    def games(self) -> list[Listed]:
        """The finished games in which the owner had one seat, the last played first."""
        known = catalogue()
        return [one for one in self.shelf.games() if is_own(one) and one["name"] in known]

    def get(self, game: Listed) -> dict[str, Any] | None:
        entry: dict[str, Any] | None = self._store.get("review", self._name(game))
        return entry

    def put(self, game: Listed, entry: dict[str, Any]) -> None:
        self._store.put("review", self._name(game), entry, self._owner)

    def solved(self, game: Listed, at: int) -> None:
        with self._store.transaction():
            if entry := self.get(game):
                self.put(game, entry | {"solved": sorted({*entry["solved"], at})})

    def entries(self) -> list[tuple[Listed, dict[str, Any] | None]]:
        """Each game with its entry, if it has one yet. Entries of deleted games go."""
        games, kept = self.games(), self._store.all("review", self._owner)
        for name in kept.keys() - map(self._name, games):
            self._store.delete("review", name)
        return [(game, kept.get(self._name(game))) for game in games]

    def progress(self) -> dict[str, Any]:
        """What My games shows: the slips left to practise, and each game's error rates."""
        entries, rates = self.entries(), dict[str, list[float]]()
        for game, entry in reversed(entries):
            if entry and entry["choices"] and not game["helped"]:
                rates.setdefault(game["name"], []).append(entry["cost"] / entry["choices"])
        return {
            "unreviewed": sum(entry is None for _, entry in entries),
            "slips": {game["key"]: entry and len(unsolved(entry)) for game, entry in entries},
            "history": [_history(name, found) for name, found in rates.items()],
        }

    def _name(self, game: Listed) -> str:
        # A game's key can change hands, so an entry goes by the moves that it is about.
        told = f"{game['link']} {game['line']} {seat_in(game)}"
        return f"{self._owner}/{blake2b(told.encode(), digest_size=10).hexdigest()}"


def is_own(game: Listed) -> bool:
    finished = game["end"] and game["moves"] and game["listed"]
    return bool(finished and ("seat" in game or game["alone"]) and game.get("counts", True))


def seat_in(game: Listed) -> int:
    return int(game["seat"] if "seat" in game else game["people"][0])


def unsolved(entry: dict[str, Any]) -> list[int]:
    return [at for at in entry["slips"] if at not in entry["solved"]]


def entry_for(match: Match, seat: int, names: Sequence[str]) -> Iterator[dict[str, Any] | None]:
    review = Review(match, seat)
    yield from review.slices()
    summary = review.summary(names)
    slips = [decision for decision in review.decisions() if decision.verdict == "slip"]
    yield {
        "choices": summary.choices,
        "cost": summary.cost,
        "summary": str(summary),
        "slips": [slip.at for slip in sorted(slips, key=lambda slip: -slip.cost)],
        "solved": [],
    }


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
