"""A window whose games are kept on its owner's shelf: the play page's, and a lesson's."""

from collections.abc import Callable, Generator
from hashlib import blake2b
from typing import Any

import msgspec

from cardlab.catalogue import catalogue
from cardlab.core.errors import CardlabError
from cardlab.core.game import Game
from cardlab.core.words import counted
from cardlab.core.work import at_once
from cardlab.play import record
from cardlab.play.match import Match
from cardlab.storage.records import Invitation, ListedGame
from cardlab.tables import settings
from cardlab.tables.dealing import OwnWindow, playable_seed
from cardlab.tables.messages import Host, Message, field
from cardlab.tables.room import Room
from cardlab.tables.seating import Seating
from cardlab.tables.shelf import CLEARED, MANY_GAMES, Shelf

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
            same = type(old.match.game) is type(room.match.game)
            with self.shelf.store.transaction():
                if not listed or (same and len(old.match.line) == 1):
                    self.shelf.forget(old.key)  # a lesson's position, or a deal that nobody began
                brought = bool(room.match.line[-1].steps)
                self.shelf.add(room, place=self._place, listed=listed, brought=brought)
        super()._begin(room, in_place=in_place)

    def about(self) -> dict[str, Any]:
        count = self.shelf.count() if self.shelf and "games" in self.facts else 0
        crowded = {"games": count, "cleared": CLEARED} if count >= MANY_GAMES else None
        return super().about() | {"crowded": crowded}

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
        wins = [(one.score, seed) for seed, one in results.items() if one.won]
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
        games = [one for one in self.shelf.games() if one.listed]
        found = [one for one in games if one.key == message.get("key")]
        games = [one for one in games if not one.place and one.seat is None]
        if seed is not None:
            found += [one for one in games if one.link == link]
        elif game == type(game)():
            found += [one for one in games if one.name == game.name and not one.end]
        self.gradually(self._arriving(found, game, seed), self._take_up)

    def _arriving(
        self, found: list[ListedGame], game: Game, seed: int | None
    ) -> Generator[None, None, Room]:
        """The first game found, or a new one. There is always a table, to reach My games from."""
        assert self.shelf
        try:
            if found:
                return (yield from self._fetching(found[0].key))
        except CardlabError as error:
            self.complain(f"This is a new game, as the one that you had cannot be opened. {error}")
        seed = playable_seed(game) if seed is None else seed
        return self.shelf.open_at(settings.link(game, seed)) or self.shelf.add_once_played(
            Room(Match(game, seed), Seating.of(game, None))
        )

    def _on_resume(self, message: Message) -> None:
        """A lesson's table says where it is, and may bring a game that the browser kept."""
        self._place, self.shelf = field(message, "place", str)[:300] or "?", self._find_shelf()
        found = [one for one in self.shelf.games() if one.place == self._place]
        if self.room.match.state.start and self.room.key not in [one.key for one in found]:
            is_begun = not found and self.room.match.line[-1] is not self._opening.line[-1]
            add = self.shelf.add if is_begun else self.shelf.add_once_played
            add(self.room, place=self._place, listed=not self.facts["compact"])
        if found:
            self.resume(found[0].key)
        elif message.get("record"):
            self._begin(self._brought(message), in_place=True)

    def _on_carry(self, message: Message) -> None:
        """Take in a game or some results that an earlier release kept in the browser."""
        shelf = self._find_shelf()
        if "results" in message:
            setup = settings.link(settings.from_link(field(message, "setup", str))[0], None)
            return shelf.carry_results(setup, field(message, "results", dict))
        room = self._brought(message)
        room.key = blake2b(repr(room.data()).encode(), digest_size=8).hexdigest()
        if not any(one.key == room.key for one in shelf.games()):
            shelf.copy(room, counts=not room.over, brought=True)
        return None

    def _brought(self, message: Message) -> Room:
        match = Match.from_json(field(message, "record", str), type(self.room.match.game))
        return Room(match, Seating.saved(match.game, message, self.room.seating))

    def _on_list(self, message: Message) -> None:
        if self.shelf:
            known = catalogue()
            games = [x for x in self.shelf.games() if x.listed and x.moves and x.name in known]
            games.sort(key=lambda one: bool(one.end))
            most = _PAGE * max(1, field(message, "pages", int))
            rooms = self.shelf.store.all(Invitation, self.shelf.owner)
            listing = {"games": games[:most], "more": len(games[most:]), "rooms": [*rooms.values()]}
            self.host.show(shelf=msgspec.to_builtins(listing))

    def _on_clear_oldest(self, message: Message) -> None:
        if self.shelf and "games" in self.facts and self.shelf.count() >= MANY_GAMES:
            self.shelf.forget_oldest(but=self.room.key)
        self.host.show(about=self.about())
        self._on_list(message)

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


def _name_of(opening: Match) -> str:
    """Names a table across reloads. A replay has no name, for there is nothing to resume."""
    if opening.state.start is None or opening.at + 1 < len(opening.line):
        return ""
    saved = record.to_record(opening.state)
    text = record.text_of({name: part for name, part in saved.items() if name != "check"})
    return blake2b(text.encode(), digest_size=8).hexdigest()
