"""One person's games, in the store."""

import secrets
import time
from collections.abc import Generator, Mapping
from hashlib import blake2b
from typing import Any
from weakref import WeakValueDictionary

from cardlab.core.errors import CardlabError
from cardlab.core.game import Game
from cardlab.play import settings
from cardlab.play.frame import deal_number, ending
from cardlab.play.messages import at_once
from cardlab.play.room import Room
from cardlab.play.seating import Seating
from cardlab.play.store import Store

MAX_GAMES = 2_000
_OPEN: WeakValueDictionary[tuple[Store, str], Room] = WeakValueDictionary()


class Shelf:
    """Each game is two documents: its "room", and a small "game" that lists and finds it."""

    def __init__(self, store: Store, owner: str) -> None:
        self.store, self.owner = store, owner

    def games(self) -> list[dict[str, Any]]:
        """What is listed of each game, the last played first."""
        return sorted(self.store.all("game", self.owner).values(), key=lambda one: -one["played"])

    def add(self, room: Room, **notes: Any) -> Room:
        """Keep this room now, and after each change. `notes` are listed with it."""
        listed = self._keep(room, {"counts": not room.over, **notes})
        return self._follow(room, listed)

    def copy(self, room: Room, **notes: Any) -> None:
        """Keep this room as it stands now."""
        self._keep(room, notes)

    def open(self, key: str) -> Room:
        return at_once(self.opening(key))

    def opening(
        self, key: str, kind: type[Game] | None = None, old: Seating | None = None
    ) -> Generator[None, None, Room]:
        """The room itself if a window of this process is in it, so that both see one game."""
        listed = self.store.get("game", self._name(key))
        if listed is None:
            raise CardlabError("That game is no longer among your games.")
        if room := self._in_use(key):
            return room
        room = yield from Room.reading(self.store.get("room", self._name(key)), key, kind, old)
        return self._in_use(key) or self._follow(room, listed)

    def _in_use(self, key: str) -> Room | None:
        room = _OPEN.get((self.store, self._name(key)))
        return room if room and room.watchers and room.key == key else None

    def forget(self, key: str) -> None:
        with self.store.transaction():
            for kind in ("game", "room"):
                self.store.delete(kind, self._name(key))

    def bring_forward(self, key: str) -> None:
        with self.store.transaction():
            if listed := self.store.get("game", self._name(key)):
                self.store.put(
                    "game", self._name(key), listed | {"played": time.time()}, self.owner
                )

    def check_space(self) -> None:
        if self.store.count("game", self.owner) >= MAX_GAMES:
            raise CardlabError(f"My games holds {MAX_GAMES:,} at most. Delete some to deal more.")

    def _follow(self, room: Room, listed: dict[str, Any]) -> Room:
        def keep(room: Room) -> None:
            listed.update(self._keep(room, listed))

        room.keep = keep
        _OPEN[self.store, self._name(room.key)] = room
        return room

    def _keep(self, room: Room, before: Mapping[str, Any]) -> dict[str, Any]:
        """No game is written over: not a finished one, nor one that another kernel has moved on."""
        data, name = room.data(), self._name(room.key)
        line = blake2b(repr(data["moves"]).encode(), digest_size=8).hexdigest()
        listed = {**before, **_listing(room), "line": line, "played": time.time()}
        with self.store.transaction():
            stored = self.store.get("game", name)
            if line == before.get("line"):  # only its clock or its place has changed
                if not stored or stored["line"] != line:
                    return dict(before)
                listed["played"] = stored["played"]
            theirs = stored and stored["line"] != before.get("line", stored["line"])
            if stored and stored["line"] != line:
                again = room.over and self._set_aside_by(room, line)
                if stored["end"] or theirs or again:
                    aside = {"key": secrets.token_hex(8), "from": room.key}
                    self._put(stored | aside, self.store.get("room", name))
                    listed["counts"] = True
                if again:  # a review has led back to its own line, so the two change places
                    self.forget(again["key"])
                    room.helped = listed["helped"] = data["helped"] = again["helped"]
                    listed["counts"] = again.get("counts", True)
            self._put(listed, data)
        return listed

    def _set_aside_by(self, room: Room, line: str) -> dict[str, Any] | None:
        ours = (one for one in self.games() if one.get("from") == room.key)
        return next((one for one in ours if one["line"] == line), None)

    def _put(self, listed: Mapping[str, Any], data: Any) -> None:
        self.store.put("room", self._name(listed["key"]), data, self.owner)
        self.store.put("game", self._name(listed["key"]), listed, self.owner)

    def _name(self, key: str) -> str:
        return f"{self.owner}/{key}"

    def results(self, game: Game) -> dict[str, dict[str, Any]]:
        """The best result on each deal that was played alone at these options."""
        setup = settings.link(game, None)
        found = list((self.store.get("results", self._name(setup)) or {}).items())
        for one in self.games():
            if one["setup"] == setup and one["end"] and one["seed"] and one["alone"]:
                found += [(one["seed"], one["end"])] * bool(one.get("counts") and one["moves"])
        sign = 1 if game.measure.higher_is_better else -1
        return dict(sorted(found, key=lambda one: (one[1]["won"], sign * (one[1]["score"] or 0))))

    def carry_results(self, setup: str, results: Mapping[str, Any]) -> None:
        """Take in the results that a browser kept for one game and set of options."""
        kept = self.store.get("results", self._name(setup)) or {}
        for seed, result in results.items():
            if isinstance(result, dict) and seed.isdecimal() and len(seed) <= 20:
                score = result.get("score")
                score = score if isinstance(score, int | float) and abs(score) < 1e9 else None
                kept[seed] = {"won": result.get("won") is True, "score": score}
        self.store.put("results", self._name(setup), kept, self.owner)


def _listing(room: Room) -> dict[str, Any]:
    match, seating, seed = room.match, room.seating, deal_number(room.match)
    return {
        "key": room.key,
        "name": match.game.name,
        "title": match.game.title,
        "seed": "" if seed is None else str(seed),
        "link": settings.link(match.game, seed),
        "setup": settings.link(match.game, None),
        "grade": room.grade,
        "names": seating.names,
        "people": seating.people,
        "alone": len(seating.people) == 1,
        "helped": room.helped,
        "moves": len(match.line) - 1,
        "end": ending(room, seating.people) if room.over else None,
    }
