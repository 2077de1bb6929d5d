"""One person's games, in the store."""

import secrets
import time
from collections.abc import Generator, Mapping
from hashlib import blake2b
from typing import Any
from weakref import WeakValueDictionary

import msgspec
from msgspec.structs import replace

from cardlab.core.errors import CardlabError
from cardlab.core.game import Game
from cardlab.core.work import at_once
from cardlab.storage.records import (
    CarriedResults,
    ChosenGrade,
    Ending,
    ListedGame,
    Result,
    SavedMatch,
)
from cardlab.storage.store import Store
from cardlab.tables import marks, playtests, settings
from cardlab.tables.frame import deal_number, ending
from cardlab.tables.live_match import LiveMatch
from cardlab.tables.seating import Seating

MANY_GAMES = 2_000  # from here on, the table offers to clear old ones
CLEARED = 500  # games, at one press
_NOTES = ("listed", "counts", "brought", "place", "seat", "parent")  # what no match knows of itself
_OpenMatches = WeakValueDictionary[str, LiveMatch]
_OPEN: WeakValueDictionary[tuple[Store, str], _OpenMatches] = WeakValueDictionary()


class SavedGames:
    """Each game is two records: its SavedMatch, and a small ListedGame that lists and finds it."""

    def __init__(self, store: Store, user: str) -> None:
        self.store, self.user = store, user
        self._open = _OPEN.setdefault((store, user), WeakValueDictionary())

    def games(self) -> list[ListedGame]:
        """What is listed of each game, the last played first."""
        return sorted(self.store.all(ListedGame, self.user).values(), key=lambda one: -one.played)

    def count(self) -> int:
        return self.store.count(ListedGame, self.user)

    def recall(self, live: LiveMatch) -> LiveMatch:
        """Give a new match what is known of its deal. To have seen its cards before is help."""
        game, seed, link = live.match.game, str(deal_number(live.match)), _link(live)
        earlier = [one for one in self.games() if (one.name, one.seed) == (game.name, seed)]
        live.grade = live.grade or max([x.grade for x in earlier if x.link == link], default="")
        live.helped |= any(one.moves or one.helped for one in earlier)
        live.helped |= seed in self._carried(settings.link(game, None))
        return live

    def grade(self, game: Game) -> str | None:
        """The kind of deal that the user last chose for this game, if they ever have."""
        chosen = self.store.get(ChosenGrade, self._name(game.name)) if game.grades else None
        return chosen.grade if chosen else None

    def choose_grade(self, game: Game, grade: str) -> None:
        self.store.put(self._name(game.name), ChosenGrade(grade), self.user)

    def add(self, live: LiveMatch, **notes: Any) -> LiveMatch:
        """Keep this match now, and after each change. `notes` are further fields of its listing."""
        return self._follow(live, self._keep(live, None, counts=not live.over, **notes))

    def add_once_played(self, live: LiveMatch, **notes: Any) -> LiveMatch:
        """The same, from when a person first does something in it."""

        def done() -> object:
            steps = [x for x in live.match.line[-1].steps if x.seat in live.seating.people]
            return steps, live.helped, live.seen, live.clocked and live.watch.spent

        def keep(live: LiveMatch) -> None:
            if done() != nothing:
                self._follow(live, self._keep(live, None, **notes))

        nothing, live.keep, self._open[live.key] = done(), keep, live
        return live

    def copy(self, live: LiveMatch, **notes: Any) -> None:
        """Keep this match as it stands now."""
        live.own_seat = notes.get("seat")
        self._keep(live, None, **notes)

    def open(self, key: str) -> LiveMatch:
        return at_once(self.opening(key))

    def opening(
        self, key: str, kind: type[Game] | None = None, old: Seating | None = None
    ) -> Generator[None, None, LiveMatch]:
        """If a client in this process has it open, that very match, so that both see one game."""
        listed = self.store.get(ListedGame, self._name(key))
        if listed is None:
            raise CardlabError("That game is no longer among your games.")
        if live := self._in_use(key):
            return live
        live = yield from LiveMatch.reading(
            self.store.get(SavedMatch, self._name(key)), key, kind, old
        )
        return self._in_use(key) or self._follow(live, listed)

    def _in_use(self, key: str) -> LiveMatch | None:
        live = self._open.get(key)
        return live if live and live.watchers else None

    def open_at(self, link: str) -> LiveMatch | None:
        """A match at this deal that another tab is in, though it may not be stored yet."""
        matches = (live for live in list(self._open.values()) if live.watchers)
        return next((live for live in matches if _link(live) == link), None)

    def forget(self, key: str) -> None:
        with self.store.transaction():
            for kind in (ListedGame, SavedMatch):
                self.store.delete(kind, self._name(key))

    def forget_oldest(self, but: str) -> None:
        """Delete the games that were played longest ago, except the one with this key."""
        with self.store.transaction():
            games = [one for one in self.games() if one.listed and one.key != but]
            for game in games[-CLEARED:]:
                self.forget(game.key)

    def bring_forward(self, key: str) -> None:
        with self.store.transaction():
            if listed := self.store.get(ListedGame, self._name(key)):
                self.store.put(self._name(key), replace(listed, played=time.time()), self.user)

    def _follow(self, live: LiveMatch, listed: ListedGame) -> LiveMatch:
        def keep(live: LiveMatch) -> None:
            nonlocal listed
            listed = self._keep(live, listed, **{name: getattr(listed, name) for name in _NOTES})

        live.keep, live.own_seat, self._open[live.key] = keep, listed.seat, live
        return live

    def _keep(self, live: LiveMatch, before: ListedGame | None, **notes: Any) -> ListedGame:
        """No game is written over: not a finished one, nor one that another kernel has moved on."""
        saved, name = live.saved(), self._name(live.key)
        listed = replace(_listing(live, saved), **notes)
        with self.store.transaction():
            stored = self.store.get(ListedGame, name)
            if before and before.line == listed.line:  # only its clock or its place has changed
                if not stored or stored.line != listed.line:
                    marks.note_game(self.store, self.user, listed, live)
                    return before
                listed = replace(listed, played=stored.played, end=stored.end)
            if stored and stored.line != listed.line:
                again = self._set_aside_by(live, listed.line) if live.over else None
                if stored.end or again or (before and stored.line != before.line):
                    self._set_aside(stored)
                    listed = replace(listed, counts=True)
                if again:  # a review has led back to its own line, so the two change places
                    self.forget(again.key)
                    live.helped, saved = again.helped, replace(saved, helped=again.helped)
                    listed = replace(again, key=live.key, parent=listed.parent)
            self._put(listed, saved)
            playtests.note_game(self.store, self.user, listed, live)
            marks.note_game(self.store, self.user, listed, live)
        return listed

    def _set_aside(self, listed: ListedGame) -> None:
        if saved := self.store.get(SavedMatch, self._name(listed.key)):
            self._put(replace(listed, key=secrets.token_hex(8), parent=listed.key), saved)

    def _set_aside_by(self, live: LiveMatch, line: str) -> ListedGame | None:
        return next((x for x in self.games() if (x.parent, x.line) == (live.key, line)), None)

    def _put(self, listed: ListedGame, saved: SavedMatch) -> None:
        for record in (saved, listed):
            self.store.put(self._name(listed.key), record, self.user)

    def _name(self, key: str) -> str:
        return f"{self.user}/{key}"

    def results(self, game: Game) -> dict[str, Result]:
        """The best result on each deal that was played alone at these options."""
        setup = settings.link(game, None)
        found = list(self._carried(setup).items())
        for one in self.games():
            own = one.alone and one.counts and one.seat is None
            if one.end and one.setup == setup and one.seed and one.moves and own:
                found.append((one.seed, Result(one.end.won, one.end.score)))
        sign = 1 if game.measure.higher_is_better else -1
        return dict(sorted(found, key=lambda one: (one[1].won, sign * (one[1].score or 0))))

    def _carried(self, setup: str) -> dict[str, Result]:
        found = self.store.all(CarriedResults, self.user).get(self._name(setup))
        return dict(found.deals) if found else {}

    def carry_results(self, setup: str, results: Mapping[str, Any]) -> None:
        """Take in the results that a browser kept for one game and set of options."""
        kept = self._carried(setup)
        for seed, result in results.items():
            if isinstance(result, dict) and seed.isdecimal() and len(seed) <= 20:
                score = result.get("score")
                score = score if isinstance(score, int | float) and abs(score) < 1e9 else None
                kept[seed] = Result(result.get("won") is True, score)
        self.store.put(self._name(setup), CarriedResults(kept), self.user)


def _link(live: LiveMatch) -> str:
    return settings.link(live.match.game, deal_number(live.match))


def _listing(live: LiveMatch, saved: SavedMatch) -> ListedGame:
    match, seating, seed = live.match, live.seating, deal_number(live.match)
    seats = seating.people if live.own_seat is None else [live.own_seat]
    return ListedGame(
        key=live.key,
        name=match.game.name,
        title=match.game.title,
        seed="" if seed is None else str(seed),
        link=_link(live),
        setup=settings.link(match.game, None),
        grade=live.grade,
        names=seating.names,
        people=seating.people,
        alone=len(seating.people) == 1,
        helped=live.helped,
        moves=len(match.line) - 1,
        end=msgspec.convert(ending(live, seats), Ending) if live.over else None,
        line=blake2b(repr(saved.moves).encode(), digest_size=8).hexdigest(),
        played=time.time(),
        playtest=live.playtest,
    )
