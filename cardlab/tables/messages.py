"""Every message that a table's page can send. Its "type" is its class's name in snake case.

A move is some `Pick`s, and then one `Act` with the move of a button in the frame's `actions`.
"""

import re
from collections.abc import Mapping
from typing import Any, Literal, Union

import msgspec


def _tag(name: str) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "_", name).lower()


class Message(msgspec.Struct, frozen=True, kw_only=True, tag=_tag):
    ticket: float | None = None  # sent back as `answered`, once the message has been dealt with
    version: int | None = None  # of the frame that the page was showing
    sent: float | None = None  # when, by the server's clock


class Positional(Message, frozen=True):
    """It does nothing if the position has moved on from its `version`."""


class Click(Positional, frozen=True):
    """It is also refused if it was held up on its way."""


# Playing


class Pick(Click, frozen=True):
    card: str


class Act(Click, frozen=True):
    move: str


class HandOver(Click, frozen=True):
    """The next person at a shared screen says "that's me"."""


class Undo(Click, frozen=True): ...


class Redo(Click, frozen=True): ...


class GoTo(Message, frozen=True):
    at: int


class Step(Positional, frozen=True):
    """Make the bot's move, or the next move of a replay."""


class TimeOut(Positional, frozen=True): ...


class Race(Positional, frozen=True):
    claims: dict[int, float | None]  # each claiming seat's time


class Look(Positional, frozen=True):
    """The page has uncovered a timed flip."""


class Attend(Message, frozen=True):
    on: bool  # whether the cards are showing. It is sent again each second while a clock runs


# Dealing, and files


class Again(Message, frozen=True): ...


class Deal(Message, frozen=True):
    seed: str = ""
    grade: str | None = None
    options: dict[str, Any] | None = None
    seats: list[str] | None = None
    names: list[str] | None = None
    upload: bytes | None = None


class Open(Message, frozen=True):
    upload: bytes


class Save(Message, frozen=True):
    option: str | None = None  # a file option to download, in place of the game


# The coach


class Ask(Message, frozen=True):
    what: Literal["", "hint", "explorer"]


class Choose(Click, frozen=True):
    move: str  # whose cards are to be picked


class Try(Click, frozen=True):
    move: str


class ComeBack(Message, frozen=True): ...


class Review(Message, frozen=True):
    seat: int | None = None  # None closes the review


class Revisit(Message, frozen=True):
    at: int


class Think(Message, frozen=True):
    panel: Literal["", "tree", "beliefs"]


class Grow(Message, frozen=True):
    """By one step, by so many whole playouts, or with neither back to the start."""

    step: bool = False
    playouts: int = 0


# My games, and practice


class Visit(Message, frozen=True):
    link: str
    key: str | None = None  # the game that this tab last had at that link
    puzzle: bool = False  # whether it had a puzzle on the table


class Carry(Message, frozen=True):
    """A game, or the results for one `setup`, that an earlier release kept in the browser."""

    record: str = ""
    seats: list[str] | None = None
    names: list[str] | None = None
    setup: str = ""
    results: dict[str, Any] | None = None


class Resume(Carry, frozen=True, kw_only=True):
    place: str  # which table of which lesson this is


class List(Message, frozen=True):
    pages: int = 1


class TakeDown(Message, frozen=True):
    """Go to a listed game. A finished one opens at its end, with its review."""

    key: str


class Forget(List, frozen=True, kw_only=True):
    key: str


class ClearOldest(List, frozen=True): ...


class Progress(Message, frozen=True):
    review: bool = False  # go on to review the games that have not been


class Practise(Message, frozen=True):
    key: str | None = None  # one game's slips, or else all that have not been put right


class NextPuzzle(Message, frozen=True): ...


class StopPractising(Message, frozen=True): ...


class Answer(Positional, frozen=True):
    move: str | None = None  # None asks to be shown


class Invite(Message, frozen=True): ...


class Comment(Message, frozen=True):
    """For the designer, on a finished game of a playtest."""

    text: str


# A room of friends


class Join(Message, frozen=True):
    name: str


class Remove(Message, frozen=True):
    name: str


class Sit(Message, frozen=True):
    name: str
    seat: int


class SetUp(Message, frozen=True):
    options: dict[str, Any]
    bot: str
    grade: str
    upload: bytes | None = None


class Coach(Message, frozen=True):
    on: bool


class Start(Message, frozen=True):
    name: str = ""  # the host's, if they have not joined


class Rematch(Message, frozen=True): ...


class ToLobby(Message, frozen=True): ...


class Pause(Message, frozen=True):
    on: bool


class SeatBot(Message, frozen=True):
    name: str


class TakeSeatBack(Message, frozen=True):
    """From the bot that was playing in it."""


class TakeOver(Message, frozen=True):
    """As the room's host."""


class EndGame(Message, frozen=True): ...


KINDS: list[type[Message]] = [
    kind
    for kind in list(vars().values())
    if isinstance(kind, type) and issubclass(kind, Message)
    if kind not in (Message, Positional, Click)
]
_ANY: Any = Union[*KINDS]


class Unreadable(Message, frozen=True):
    """What `decode` makes of anything else, so that the page is still answered."""

    why: str


def decode(sent: object, upload: bytes | None = None) -> Message:
    """A message from its JSON data. A file comes as `upload`, or in the data as base64."""
    data = {**sent, "upload": upload} if upload is not None and isinstance(sent, Mapping) else sent
    try:
        message: Message = msgspec.convert(data, _ANY, str_keys=True)
    except (msgspec.ValidationError, ValueError, OverflowError) as error:
        ticket = sent.get("ticket") if isinstance(sent, Mapping) else None
        why = f"The page sent a message that could not be read. {ascii(str(error)[:200])[1:-1]}"
        return Unreadable(why, ticket=ticket if isinstance(ticket, float) else None)
    return message
