"""A window whose games are kept on its owner's shelf: the play page's, and a lesson's."""

from collections.abc import Callable, Generator
from hashlib import blake2b
from typing import Any

from cardlab.catalogue import catalogue
from cardlab.core.errors import CardlabError
from cardlab.core.words import counted
from cardlab.play import record, settings
from cardlab.play.dealing import OwnWindow, playable_seed
from cardlab.play.match import Match
from cardlab.play.messages import Host, Message, at_once, field
from cardlab.play.room import Room
from cardlab.play.seating import Seating
from cardlab.play.shelf import Shelf

_PAGE = 30  # games listed at a time


class KeptWindow(OwnWindow):
    """Nothing is kept until the page asks, with "visit" or "resume".

    So a table in a notebook of one's own begins where its cell says.
    """

    def __init__(
        self, room: Room, host: Host, shelf: Callable[[], Shelf], *, compact: bool = False
    ) -> None:
        super().__init__(room, host, compact=compact)
        self._find_shelf = shelf
        self.shelf: Shelf | None = None
        self._place = ""  # which table of which lesson this is
        self._resumed: object = None  # the state at which a game was taken up again
        self.facts["opening"] = _name_of(self._opening)

    def offer_games(self) -> None:
        self.facts["games"] = [[name, kind.title] for name, kind in catalogue().items()]

    def _begin(self, room: Room, *, in_place: bool = False) -> None:
        old, listed = self.room, not self.facts["compact"]
        if self.shelf and room.match.state.start:
            self.shelf.check_space()
            same = type(old.match.game) is type(room.match.game)
            with self.shelf.store.transaction():
                if not listed or (same and len(old.match.line) == 1):
                    self.shelf.forget(old.key)  # a lesson's position, or a deal that nobody began
                self.shelf.add(room, place=self._place, listed=listed)
        super()._begin(room, in_place=in_place)

    def resume(self, key: str) -> None:
        self._take_up(at_once(self._fetching(key)))

    def _fetching(self, key: str) -> Generator[None, None, Room]:
        assert self.shelf
        if key == self.room.key:
            return self.room
        return (yield from self.shelf.opening(key, type(self.room.match.game), self.room.seating))

    def _take_up(self, room: Room) -> None:
        if room.seen:  # as among friends, whoever leaves during a timed flip has let it go
            room.run_race({})
        if room is not self.room:
            self._resumed = room.match.state if room.match.at and not room.over else None
            self.enter(room if room.watchers else self._in_place(room))

    def _own_frame(self) -> dict[str, Any]:
        more = {"resumed": self.room.match.state is self._resumed, "tally": self._tally()}
        return super()._own_frame() | more

    def _tally(self) -> str:
        match = self.room.match
        if not (self.shelf and match.state.outcome and len(self.room.seating.people) == 1):
            return ""
        results = self.shelf.results(match.game)
        wins = [(one["score"], seed) for seed, one in results.items() if one["won"]]
        told = f"You have won {len(wins):,} of {counted(len(results), 'deal')}." * bool(results)
        if match.game.players == 1 and not match.game.measure.is_chance:
            scored = sorted(
                (one for one in wins if one[0] is not None),
                reverse=match.game.measure.higher_is_better,
            )
            best = ", ".join(f"{score:g} (deal {seed})" for score, seed in scored[:3])
            told += best and f" Your best scores: {best}."
        return told

    def _on_visit(self, message: Message) -> None:
        """Open what a link names. `key` is the game that this tab last had at that link."""
        if "games" not in self.facts:
            return
        self.shelf = self._find_shelf()
        try:
            game, seed = settings.from_link(field(message, "link", str))
        except CardlabError:
            self._on_visit({"link": ""})
            raise
        link = settings.link(game, seed)
        games = [one for one in self.shelf.games() if one["listed"]]
        found = [one for one in games if one["key"] == message.get("key")]
        games = [one for one in games if not one.get("place") and "seat" not in one]
        if seed is not None:
            found += [one for one in games if one["link"] == link]
        elif game == type(game)():
            found += [one for one in games if one["name"] == game.name and not one["end"]]
        if found:
            self.gradually(self._fetching(found[0]["key"]), self._take_up)
        else:
            seed = playable_seed(game) if seed is None else seed
            self._arrive(Room(Match(game, seed), Seating.of(game, None)))

    def _arrive(self, room: Room) -> None:
        """Show the table even if it cannot be kept, for My games is reached from there."""
        try:
            self._begin(room)
        except CardlabError as error:
            room.keep = lambda room, error=error: _refuse(error)  # type: ignore[misc]
            self.enter(room)
            raise

    def _on_resume(self, message: Message) -> None:
        """A lesson's table says where it is, and may bring a game that the browser kept."""
        self._place, self.shelf = field(message, "place", str)[:300] or "?", self._find_shelf()
        found = [one for one in self.shelf.games() if one.get("place") == self._place]
        if found:
            self.resume(found[0]["key"])
        elif message.get("record"):
            self._begin(self._brought(message), in_place=True)
        elif self.room.match.state.start:
            notes = {"place": self._place, "listed": not self.facts["compact"]}
            self.shelf.add(self.room, **notes)

    def _on_carry(self, message: Message) -> None:
        """Take in a game or some results that an earlier release kept in the browser."""
        shelf = self._find_shelf()
        if "results" in message:
            setup = settings.link(settings.from_link(field(message, "setup", str))[0], None)
            return shelf.carry_results(setup, field(message, "results", dict))
        room = self._brought(message)
        room.key = blake2b(repr(room.data()).encode(), digest_size=8).hexdigest()
        if not any(one["key"] == room.key for one in shelf.games()):
            shelf.check_space()
            shelf.copy(room, listed=True, counts=not room.over)
        return None

    def _brought(self, message: Message) -> Room:
        match = Match.from_json(field(message, "record", str), type(self.room.match.game))
        return Room(match, Seating.saved(match.game, message, self.room.seating))

    def _on_list(self, message: Message) -> None:
        if self.shelf:
            games = [one for one in self.shelf.games() if one["listed"] and one["moves"]]
            known = catalogue()
            games = [one for one in games if one["name"] in known]
            games.sort(key=lambda one: bool(one["end"]))
            most = _PAGE * max(1, field(message, "pages", int))
            rooms = self.shelf.store.all("invitation", self.shelf.owner)
            listing = {"games": games[:most], "more": len(games[most:]), "rooms": [*rooms.values()]}
            self.host.show(shelf=listing)

    def _on_take_down(self, message: Message) -> None:
        """Go to one of My games. It becomes the one that its link resumes."""
        if self.shelf:
            self.shelf.bring_forward(_key(message))
            self.gradually(self._fetching(_key(message)), self._take_up)

    def _on_look(self, message: Message) -> None:
        """The page has uncovered a flip."""
        if self.shelf and not self.trial and message.get("version") == self.version:
            self.room.note_look()

    def _on_forget(self, message: Message) -> None:
        if self.shelf:
            key, room = _key(message), self.room
            self.shelf.forget(key)
            if key == room.key:
                game = room.match.game
                self._begin(Room(Match(game, playable_seed(game)), room.seating))
            self._on_list(message)


def _key(message: Message) -> str:
    return "".join(filter(str.isalnum, field(message, "key", str)[:40]))


def _refuse(error: CardlabError) -> None:
    raise error


def _name_of(opening: Match) -> str:
    """Names a table across reloads. A replay has no name, for there is nothing to resume."""
    if opening.state.start is None or opening.at + 1 < len(opening.line):
        return ""
    text = record.text_of(record.to_record(opening.state))
    return blake2b(text.encode(), digest_size=8).hexdigest()
