"""A window whose people choose what is played: new deals, set-up and files."""

import random
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from cardlab.core.chance import fresh_seed, read_seed
from cardlab.core.game import Game
from cardlab.play import record
from cardlab.play.match import Match
from cardlab.tables import settings
from cardlab.tables.messages import Host, Message, field
from cardlab.tables.room import Room
from cardlab.tables.seating import Seating
from cardlab.tables.window import Window

_TRIES = 1000  # at some options nearly every deal is lost at once


def playable_seed(game: Game, grade: str = "", fresh: Callable[[], int] | None = None) -> int:
    """A fresh deal that has a move to make, and is of this grade if one is named."""
    if grade:
        return game.graded_seed(grade, random.SystemRandom())
    for _ in range(_TRIES):
        if not game.deal(seed := (fresh or fresh_seed)()).outcome:
            break
    return seed


class OwnWindow(Window):
    def __init__(self, room: Room, host: Host, *, compact: bool = False) -> None:
        super().__init__(room, host)
        self.facts["compact"], self._opening = compact, room.match.branch()

    def put(self, match: Match) -> None:
        """Another match, at the same seats if they suit it."""
        old = self.room.match.game
        fits = type(match.game) is type(old) and match.game.players == old.players
        self._begin(Room(match, self.room.seating if fits else Seating.of(match.game, None)))

    def _begin(self, room: Room, *, in_place: bool = False) -> None:
        """Move to a room that has only now been made."""
        self.enter(self._in_place(room) if in_place else room)

    def _in_place(self, room: Room) -> Room:
        """Another line of the same deal goes into the same match, which a cell may be holding."""
        old, first = self.room, room.match.states[0]
        ours = old.match.states[0]
        if first == ours and first.start == ours.start and old.watchers == [self]:
            self.close()
            held, old.match = old.match, old.match.branch()
            held.follow(room.match)
            room.match = held
        return room

    def _on_again(self, message: Message) -> None:
        room = self.room
        start = self._opening.branch() if self.facts["compact"] else Match(room.match.states[0])
        self._begin(Room(start, room.seating, room.grade), in_place=True)

    def _on_deal(self, message: Message) -> None:
        game, seating = self.room.match.game, self.room.seating
        grade = field(message, "grade", str) if "grade" in message else self.room.grade
        if "options" in message:
            game = settings.adjusted(game, field(message, "options", dict), message["upload"])
            seating = Seating.saved(game, message, seating)
        if message.get("seed"):
            return self._begin(Room(Match(game, read_seed(field(message, "seed", str))), seating))
        return self.afterwards(
            partial(_seeds, game, grade),
            lambda seed: self._begin(Room(Match(game, seed), seating, grade)),
        )

    def _on_open(self, message: Message) -> None:
        saved: Any = record.loads(field(message, "upload", bytes))

        def begin(match: Match) -> None:
            if "seats" in saved:
                self._begin(Room(match, Seating.saved(match.game, saved, self.room.seating)))
            else:
                self.put(match)

        self.gradually(Match._reading(saved, type(self.room.match.game)), begin)

    def _on_save(self, message: Message) -> None:
        if "option" in message:
            option = field(message, "option", str)
            self.host.give(*settings.option_file(self.room.match.game, option))
        else:
            self.host.give(*saved_file(self.room))


def saved_file(room: Room) -> tuple[str, bytes]:
    name = f"{room.match.game.name}-{room.match.seed}.json"
    return name, record.dumps(room.data()).encode()


def _seeds(game: Game, grade: str) -> Iterator[int]:
    yield playable_seed(game, grade)
