"""A window whose people choose what is played: new deals, set-up, links and files."""

import random
from hashlib import blake2b
from typing import Any

from cardlab.core.chance import read_seed
from cardlab.core.game import Game
from cardlab.play import settings
from cardlab.play.match import Match
from cardlab.play.messages import Message, field
from cardlab.play.room import Room
from cardlab.play.seating import Seating
from cardlab.play.window import Host, Window


class OwnWindow(Window):
    def __init__(self, room: Room, host: Host, *, compact: bool = False) -> None:
        super().__init__(room, host)
        self._compact, self._opening, self._keeping = compact, room.match.branch(), False

    def about(self) -> dict[str, Any]:
        """`opening` names the table across reloads. A replay has nothing to resume."""
        first, name = self._opening, ""
        if first.state.start and first.at + 1 == len(first.line):
            name = blake2b(first.to_json().encode(), digest_size=8).hexdigest()
        return super().about() | {"compact": self._compact, "opening": name}

    def refresh(self) -> None:
        super().refresh()
        match, seating = self.room.match, self.room.seating
        if self._keeping and match.state.start:
            seats = {"seats": seating.kinds, "names": list(seating.given_names)}
            self.host.show(kept={"record": match.to_json(), **seats})

    def put(self, match: Match) -> None:
        """Another match, at the same seats if they suit it."""
        old = self.room.match.game
        fits = type(match.game) is type(old) and match.game.players == old.players
        self.enter(Room(match, self.room.seating if fits else Seating.of(match.game, None)))

    def _take_up(self, match: Match, seating: Seating) -> None:
        """Another line of the same deal goes into the same match, which a cell may be holding."""
        first, ours = match.states[0], self.room.match.states[0]
        if first == ours and first.start == ours.start:
            self.room.match.follow(match)
            match = self.room.match
        self.enter(Room(match, seating))

    def _seating(self, game: Game, message: Message) -> Seating:
        """The seats that the page names. A bot written in a notebook is known by its name."""
        own = dict(zip(self.room.seating.kinds, self.room.seating.players, strict=True))
        seats = [own.get(kind, kind) for kind in map(str, field(message, "seats", list))]
        return Seating.of(game, seats, field(message, "names", list))

    def _on_again(self, message: Message) -> None:
        start = self._opening.branch() if self._compact else Match(self.room.match.states[0])
        self._take_up(start, self.room.seating)

    def _on_deal(self, message: Message) -> None:
        game, seating = self.room.match.game, self.room.seating
        if "options" in message:
            game = settings.adjusted(game, field(message, "options", dict), message["upload"])
            seating = self._seating(game, message)
        seed = read_seed(field(message, "seed", str)) if message.get("seed") else None
        if message.get("grade") and seed is None:
            seed = game.graded_seed(field(message, "grade", str), random.SystemRandom())
        self.enter(Room(Match(game, seed), seating))

    def _on_open(self, message: Message) -> None:
        self.put(Match.from_json(field(message, "upload", bytes), type(self.room.match.game)))

    def _on_save(self, message: Message) -> None:
        match = self.room.match
        if "option" in message:
            self.host.give(*settings.option_file(match.game, field(message, "option", str)))
        else:
            self.host.give(f"{match.game.name}-{match.seed}.json", match.to_json().encode())

    def _on_visit(self, message: Message) -> None:
        self._keeping = True
        game, seed = settings.from_link(field(message, "link", str))
        self.enter(Room(Match(game, seed), Seating.of(game, None)))
        self._on_resume(message)

    def _on_resume(self, message: Message) -> None:
        """The page will keep the record from now on, and may hold one from before a reload."""
        self._keeping, ours = True, self.room.match
        if message.get("record"):
            match = Match.from_json(field(message, "record", str), type(ours.game))
            if not self._compact or match.states[0] == ours.states[0]:
                self._take_up(match, self._seating(match.game, message))
