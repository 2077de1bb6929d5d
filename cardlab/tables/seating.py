"""Who sits where."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cardlab.core.errors import CardlabError, quote, unknown
from cardlab.core.game import Bot, Game
from cardlab.core.words import counted
from cardlab.play.match import default_bot

PERSON = "person"
MAX_NAME = 24


@dataclass(frozen=True)
class Seating:
    players: tuple[str | Bot, ...]  # PERSON, a bot's name or a bot
    given_names: tuple[str, ...]  # "" where the table chooses

    @classmethod
    def of(
        cls, game: Game, seats: Sequence[str | Bot] | None, names: Sequence[str] | None = None
    ) -> "Seating":
        """Unless told otherwise, a person sits in seat 0 and simple bots in the rest."""
        if seats is None:
            seats = alone_in(game, 0)
        if names is None:
            names = [""] * game.players
        for what, given in (("seats", seats), ("names", names)):
            if not isinstance(given, list | tuple) or len(given) != game.players:
                wanted = counted(game.players, "seat")
                raise CardlabError(f"{what} must be a list for {wanted}, not {quote(given)}.")
        for player in seats:
            if not callable(player) and player not in [PERSON, *game.bots]:
                raise unknown("kind of player", player, [PERSON, *game.bots])
        seating = cls(tuple(seats), tuple(map(tidy_name, names)))
        for name in seating.names:
            if seating.names.count(name) > 1:
                raise CardlabError(f"Two seats are called {quote(name)}. Give each its own name.")
        return seating

    @classmethod
    def saved(cls, game: Game, seats: Any, names: Any, old: "Seating | None" = None) -> "Seating":
        """The seats that a page or a saved game names.

        A bot written in a notebook is known by its name, if it is among the `old` seats. Otherwise
        the usual bot takes its place.
        """
        known = {kind: kind for kind in (PERSON, *game.bots)}
        own = known | dict(zip(old.kinds, old.players, strict=True) if old else ())
        if isinstance(seats, list):
            seats = [own.get(str(kind), default_bot(game)) for kind in seats]
        return cls.of(game, seats, names)

    @property
    def people(self) -> list[int]:
        return [seat for seat, player in enumerate(self.players) if player == PERSON]

    @property
    def kinds(self) -> list[str]:
        """PERSON or the bot's name, for each seat."""
        return [
            player if isinstance(player, str) else getattr(player, "__name__", "bot")
            for player in self.players
        ]

    @property
    def usual_bot(self) -> str:
        """The game's own bot that has most seats, or "" if none has any."""
        bots = [x for x in self.players if isinstance(x, str) and x != PERSON]
        return max(bots, key=bots.count, default="")

    @property
    def names(self) -> list[str]:
        return [name or self._usual_name(seat) for seat, name in enumerate(self.given_names)]

    def _usual_name(self, seat: int) -> str:
        if self.people == [seat]:
            return "You"
        if len(self.players) == 1:
            return "The bot"
        return f"{'Player' if seat in self.people else 'Bot'} {seat + 1}"


def alone_in(game: Game, seat: int) -> list[str]:
    """A person in one seat, and the usual bot in the rest."""
    return [PERSON if one == seat else default_bot(game) for one in range(game.players)]


def with_own_bot(game: Game, bot: Bot, against: bool) -> tuple[list[str | Bot], list[str]]:
    """Seats and names. The bot has the first side, or else every side but a person's."""
    seats: list[str | Bot] = [
        bot if (seat in game.team(0)) != against else default_bot(game)
        for seat in range(game.players)
    ]
    seats[0] = PERSON if against else bot
    several = sum(one is bot for one in seats) > 1
    names = [f"Your bot {n}" if several else "Your bot" for n in range(1, game.players + 1)]
    return seats, [name * (one is bot) for name, one in zip(names, seats, strict=True)]


def tidy_name(name: object) -> str:
    if not isinstance(name, str) or len(name) > MAX_NAME:
        raise CardlabError(f"A name is text of {MAX_NAME} characters at most.")
    # A browser can cut an emoji in half, and the half cannot be sent back to it.
    return " ".join(name.encode(errors="ignore").decode().split())
