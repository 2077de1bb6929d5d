"""Who may send which message, and when. Anything that is not listed here is refused."""

from enum import Flag, auto
from typing import Any, Generic, NamedTuple, TypeVar

from cardlab.core.errors import CardlabError
from cardlab.tables import messages as m


class Role(Flag):
    OWNER = auto()  # of a table of their own, where they play every person's seat
    PLAYER = auto()  # dealt in, in a room
    ONLOOKER = auto()  # anyone else in a room
    HOST = auto()


class Mode(Flag):
    """What one table is doing."""

    PLAYING = auto()
    PAUSED = auto()
    TRYING = auto()  # a line, beside a game that goes on
    REVIEWING = auto()  # the game is over, wherever in it the table stands
    TRYING_AGAIN = auto()  # a line, beside a game that is over
    PRACTISING = auto()


class Phase(Flag):
    """How far a room has got."""

    GATHERING = auto()
    PLAYING = auto()
    PAUSED = auto()
    OVER = auto()


class Feature(Flag):
    """What only some tables have."""

    NONE = 0
    COACH = auto()
    MY_GAMES = auto()
    FRIENDS = auto()


When = TypeVar("When", Mode, Phase)


class Rule(NamedTuple, Generic[When]):
    who: Role
    when: When
    needs: Feature = Feature.NONE


OWNER, PLAYER, ONLOOKER, HOST = Role
ANYONE, GUEST = OWNER | PLAYER | ONLOOKER, PLAYER | ONLOOKER
ALWAYS, ANY_PHASE, UNDER_WAY = ~Mode(0), ~Phase(0), Phase.PLAYING | Phase.PAUSED
ON_TRIAL, AFTERWARDS = Mode.TRYING | Mode.TRYING_AGAIN, Mode.REVIEWING | Mode.TRYING_AGAIN
COACH, MY_GAMES = Feature.COACH, Feature.MY_GAMES

AT_A_TABLE: dict[type[m.Message], list[Rule[Mode]]] = {
    m.Pick: [Rule(OWNER | PLAYER, ~Mode.PAUSED)],
    m.Act: [Rule(OWNER | PLAYER, ~Mode.PAUSED & ~Mode.PRACTISING)],
    m.HandOver: [Rule(OWNER, ALWAYS)],
    m.Undo: [Rule(OWNER, ALWAYS)],  # in a room, what others have seen stands
    m.Redo: [Rule(OWNER, ALWAYS), Rule(GUEST, AFTERWARDS)],
    m.GoTo: [Rule(OWNER, ALWAYS), Rule(GUEST, AFTERWARDS)],
    m.Step: [Rule(OWNER, ~Mode.PRACTISING), Rule(GUEST, ON_TRIAL | Mode.REVIEWING)],
    m.TimeOut: [Rule(OWNER, ~Mode.PRACTISING)],  # a room keeps its own time
    m.Race: [Rule(OWNER, ~Mode.PRACTISING), Rule(PLAYER, ~Mode.REVIEWING)],
    m.Look: [Rule(OWNER, Mode.PLAYING)],
    m.Attend: [Rule(ANYONE, ALWAYS)],
    m.Again: [Rule(OWNER, ALWAYS)],
    m.Deal: [Rule(OWNER, ALWAYS)],
    m.Open: [Rule(OWNER, ALWAYS)],
    m.Save: [Rule(OWNER, ALWAYS)],
    m.Ask: [Rule(ANYONE, ALWAYS, COACH)],
    m.Choose: [Rule(OWNER | PLAYER, ~Mode.PAUSED, COACH)],
    m.Try: [Rule(OWNER | PLAYER, ~Mode.PAUSED, COACH)],
    m.ComeBack: [Rule(OWNER | PLAYER, ON_TRIAL | Mode.PRACTISING, COACH)],
    m.Review: [Rule(ANYONE, ALWAYS, COACH)],
    m.Revisit: [Rule(OWNER, ALWAYS, COACH), Rule(GUEST, AFTERWARDS, COACH)],
    m.Think: [Rule(ANYONE, ALWAYS, COACH)],
    m.Grow: [Rule(ANYONE, ALWAYS, COACH)],
    m.Resume: [Rule(OWNER, ALWAYS)],
    m.Visit: [Rule(OWNER, ALWAYS, MY_GAMES)],
    m.Carry: [Rule(OWNER, ALWAYS, MY_GAMES)],
    m.List: [Rule(OWNER, ALWAYS, MY_GAMES)],
    m.TakeDown: [Rule(OWNER, ALWAYS, MY_GAMES)],
    m.Forget: [Rule(OWNER, ALWAYS, MY_GAMES)],
    m.ClearOldest: [Rule(OWNER, ALWAYS, MY_GAMES)],
    m.Progress: [Rule(OWNER, ALWAYS, MY_GAMES | COACH)],
    m.Practise: [Rule(OWNER, ALWAYS, MY_GAMES | COACH)],
    m.NextPuzzle: [Rule(OWNER, ALWAYS, MY_GAMES | COACH)],
    m.StopPractising: [Rule(OWNER, ALWAYS, MY_GAMES | COACH)],
    m.Answer: [Rule(OWNER, Mode.PRACTISING, MY_GAMES | COACH)],
    m.Comment: [Rule(OWNER | PLAYER, AFTERWARDS)],
    m.Invite: [Rule(OWNER, ALWAYS, Feature.FRIENDS)],
}

IN_A_ROOM: dict[type[m.Message], list[Rule[Phase]]] = {
    m.Join: [Rule(ONLOOKER, ANY_PHASE)],
    m.Remove: [Rule(ONLOOKER, ANY_PHASE)],  # oneself, or for a host who is gathering anyone
    m.Sit: [Rule(GUEST, Phase.GATHERING)],  # oneself in an empty seat, or for a host anyone
    m.SetUp: [Rule(HOST, Phase.GATHERING)],
    m.Start: [Rule(HOST, Phase.GATHERING)],
    m.Coach: [Rule(HOST, ANY_PHASE)],
    m.Pause: [Rule(HOST, UNDER_WAY)],
    m.SeatBot: [Rule(HOST | PLAYER, UNDER_WAY)],  # as Room.may_seat_a_bot says
    m.TakeSeatBack: [Rule(PLAYER, UNDER_WAY)],
    m.TakeOver: [Rule(GUEST, ANY_PHASE)],  # as Room.may_take_over says
    m.EndGame: [Rule(HOST, UNDER_WAY)],
    m.Rematch: [Rule(HOST, Phase.OVER)],
    m.ToLobby: [Rule(HOST, Phase.OVER)],
    m.Save: [Rule(GUEST, ANY_PHASE)],  # the deck, or once it is over the game
}

# A page sends these by itself, or they are pressed twice. At the wrong time they need no words.
_QUIET = (
    *(m.Step, m.TimeOut, m.Race, m.Look, m.ComeBack, m.Answer),
    *(m.Start, m.Pause, m.SeatBot, m.TakeSeatBack, m.EndGame, m.Rematch, m.ToLobby),
)
_NOT_NOW: dict[Mode | Phase, str] = {
    Mode.PAUSED: "The game is paused.",
    Mode.PRACTISING: "That is not possible in a puzzle.",
    Phase.PLAYING: "The game has begun.",
    Phase.PAUSED: "The game has begun.",
    Phase.OVER: "The game has begun.",
}


def allows(message: m.Message, who: Role, when: Mode | Phase, has: Feature = Feature.NONE) -> bool:
    """Whether to act on a message. A refusal that the sender should hear of is raised."""
    if isinstance(message, m.Unreadable):
        raise CardlabError(message.why)
    listed: Any = AT_A_TABLE if isinstance(when, Mode) else IN_A_ROOM
    offered = [rule for rule in listed.get(type(message), []) if rule.needs in has]
    theirs = [rule for rule in offered if rule.who & who]
    if any(when in rule.when for rule in theirs):
        return True
    if not offered:
        raise CardlabError("That is not offered here.")
    if not theirs and offered[0].who & HOST:
        raise CardlabError("Only the host can do that.")
    if not theirs:
        seat = "You have a seat already." if PLAYER in who and ONLOOKER in offered[0].who else ""
        raise CardlabError(seat or "You cannot do that in this room.")
    if isinstance(message, _QUIET):
        return False
    raise CardlabError(_NOT_NOW.get(when, "That has to wait until the game is over."))
