"""Every kind of record in the store. Each docstring gives the record's key and its owner.

A user is known by a random id. docs/architecture.md says how to add a kind, or to change one.
"""

from typing import Annotated, Any, ClassVar, Literal, NamedTuple

from msgspec import Meta, Struct, field

Number = int | float
Score = bool | int | float | None  # a game on the kit may score True or False


class Part(Struct, frozen=True):
    """A value inside a record."""


class Record(Part, frozen=True):
    KIND: ClassVar[str]
    VERSION: ClassVar[int] = 1  # the store's format when this kind last needed a migration


# Games


class Ending(Part, frozen=True):
    headline: str
    won: bool
    score: Score  # of a solitaire
    unbeaten: str = ""  # the word for a game that was neither won nor lost


class ListedGame(Record, frozen=True):
    """What My games shows of a game. Key: user/game. Owner: the user."""

    KIND = "game"
    key: str
    name: str
    title: str
    seed: str  # empty for a set position
    link: str
    setup: str  # the link without its deal
    grade: str
    names: list[str]
    people: list[int]
    alone: bool
    helped: bool
    moves: int
    end: Ending | None
    line: str  # a digest of the moves
    played: float
    listed: bool = True  # a lesson's small table is not
    counts: bool = True  # a game that came here finished is no result
    brought: bool = False  # some of its moves came from a file
    place: str = ""  # which table of which lesson it is at
    seat: int | None = None  # its owner's, in a game with friends
    parent: str = field(default="", name="from")  # the game that it was set aside from
    playtest: str = ""


class SavedMatch(Record, frozen=True, omit_defaults=True):
    """A saved game, with its seats and its clock. Key and owner: as its ListedGame."""

    KIND = "room"  # as stores have always had it. A room of friends is a SavedRoom
    format: str
    version: int
    game: str
    options: dict[str, Any]
    seed: int | str
    moves: list[str | dict[str, Any]]
    seats: list[str]
    names: list[str]
    at: int
    spent: Number = 0
    grade: str = ""
    helped: bool = False
    seen: bool = False
    position: dict[str, Any] | None = None
    check: dict[str, Any] | None = None
    playtest: str = ""  # the key of the Playtest that it belongs to


class Result(Part, frozen=True):
    won: bool
    score: Score


class CarriedResults(Record, frozen=True):
    """Results that a browser kept, by deal number. Key: user/setup. Owner: the user."""

    KIND, VERSION = "results", 2
    deals: dict[str, Result]


class BriefReview(Record, frozen=True):
    """The coach's review of a finished game. Key: user/digest of the game. Owner: the user."""

    KIND = "review"
    choices: int
    cost: Number
    summary: str
    slips: list[int]  # places among the moves, the costliest first
    solved: list[int]  # those put right since
    positions: list[str] | None = None  # a digest of what was seen at each slip
    penalised: bool = False  # the game was lost, and so scored as no number of turns


class PracticeRound(Record, frozen=True):
    """How far a user has got in a round of puzzles. Key and owner: the user."""

    KIND = "practice round"
    scope: str | None = None  # the one game being practised, if it is not all of them
    positions: tuple[str, ...] = ()  # those that have been set. The last is on the table
    helped: bool = False  # in that one
    shown: dict[str, Any] = {}  # the verdict on the last answer to it


class ChosenGrade(Record, frozen=True):
    """The kind of winnable deal that a user wants. Key: user/name of the game. Owner: the user."""

    KIND = "chosen grade"
    grade: str


class SavedRoom(Record, frozen=True):
    """A room of friends. Key: its code. Owner: its maker."""

    KIND = "party"
    code: str
    host: str
    game: str
    options: dict[str, Any]
    bot: str
    grade: str
    coach: bool
    paused: bool
    guests: dict[str, str]
    players: tuple[str, ...]
    finished: tuple[str, ...]
    replaced: tuple[str, ...] = field(name="stand_ins")
    matches: list[tuple[str, SavedMatch]] = field(name="rooms")
    maker: str = ""  # if that is not the host
    chosen: dict[str, tuple[int, int]] = {}
    helped: tuple[str, ...] = ()
    ended: bool = False
    playtest: str = ""


class Invitation(Record, frozen=True):
    """A room of friends, as My games lists it. Key: code/user. Owner: the user."""

    KIND = "invitation"
    code: str
    title: str
    names: list[str]


# Lessons


class Question(NamedTuple):
    id: str  # a digest of what is asked, so it follows the question and not its place
    kind: str
    text: str
    choices: list[str]
    unit: str


class CellQuestions(Record, frozen=True):
    """What one cell of a lesson asks. Key: lesson/digest of its code. No owner."""

    KIND, VERSION = "cell", 2
    questions: list[Question]


class Try(Part, frozen=True, omit_defaults=True, gc=False):
    typed: str
    read: str
    verdict: str = ""
    right: bool | None = None  # None for a prediction
    said: str | Number | None = None  # a prediction's choice or number
    checked: Literal["", "browser"] = ""  # a browser's verdict can be forged


Line = list[tuple[str, Number | None]]  # moves, each with its time


class Answer(Part, frozen=True, omit_defaults=True, gc=False):
    """What a user has done at one question."""

    question: str
    state: Literal["", "right", "predicted", "shown", "stuck"] = ""
    at: str = ""  # when it was last touched, in UTC
    tries: tuple[Try, ...] = ()
    wrong: Annotated[int, Meta(ge=0, le=10**6)] = field(default_factory=int)  # always written
    hint: bool = False
    shown: bool = False
    brought: bool = False  # its state came from a file
    checked: Literal["", "browser"] = ""  # where the try that gave it its state was
    line: Line = []  # where a challenge's table stands


class Work(Record, frozen=True):
    """The answers that a lesson shows, by question. Key: user/lesson. Owner: the user."""

    KIND, VERSION = "work", 2
    answers: dict[str, Answer]


class FirstWork(Work, frozen=True):
    """The same answers until each was first done. Starting afresh leaves these, for marks."""

    KIND, VERSION = "first work", 1


class Draft(Record, frozen=True):
    """The code in an editor. Key: user/place. Owner: the user."""

    KIND = "draft"
    place: str  # lesson/question, or code/game
    text: str
    at: float
    writer: str  # the page that it was typed in


class CodeVersion(Record, frozen=True):
    """Code as it once was. Key: user/place/digest of its text. Owner: the user."""

    KIND = "code version"
    place: str
    text: str
    at: float
    note: str


# Classes


class Class(Record, frozen=True):
    """Key: its code. Owner: the user who made it."""

    KIND = "class"
    code: str
    name: str
    secret: str  # in its private link
    maker: str
    made: float
    teachers: list[str] = field(default_factory=list, name="screens")  # who needs no link
    is_open: bool = True
    joined: int = 0  # how many ever have, or have been listed
    deals: list[tuple[str, int]] = []
    assigned: int = 0  # how many assignments have ever been set


class Membership(Record, frozen=True):
    """A student in a class. Key: class/user. Owner: the user."""

    KIND, VERSION = "student", 2
    name: str
    number: int  # in order of joining, and never given again
    joined: float


class MarkedDeal(Record, frozen=True):
    """A deal that some class has been set, so that its games get marks. Key: game/seed."""

    KIND = "marked deal"


class Judgement(Part, frozen=True):
    """The sums of the coach's review."""

    cost: Number
    luck: Number
    low: Number
    high: Number
    slips: int
    choices: int
    samples: int


class DealResult(Part, frozen=True):
    seat: int
    won: bool
    score: Number
    rivals: list[str]
    unbeaten: str = ""  # as in Ending


class Mark(Record, frozen=True):
    """A user's play of a marked deal, until it first ends. Key: game/seed/user. Owner: the user."""

    KIND, VERSION = "mark", 2
    begun: str  # the key of the first game of it
    helped: bool  # by undo, by the coach, or by an earlier game of the deal
    brought: bool = False
    result: DealResult | None = None
    game: SavedMatch | None = None  # until the coach has judged it
    judgement: Judgement | None = None
    at: float = 0  # when it ended, if that was kept


class HandedBot(Record, frozen=True):
    """A bot handed in on the site. Key: class/user/game/its number. Owner: the user."""

    KIND = "handed-in bot"
    game: str
    source: str
    at: float


class ListedStudent(Part, frozen=True):
    """A row of a class list. Whoever joins as it has its number."""

    name: str
    ids: dict[str, str]  # by their kind: see classroom/list_files.py
    section: str = ""
    number: int = 0
    code: str = ""  # their personal join code
    aliases: list[str] = []  # their ids in Moodle's earlier worksheets
    is_current: bool = True  # it was in the latest file


class ClassList(Record, frozen=True):
    """Key: its class. No owner."""

    KIND = "class list"
    students: list[ListedStudent] = []
    maximum: float = 100  # of the latest Moodle worksheet
    columns: dict[str, str] = {}  # the heading that Canvas has for each of its assignments


class Assignment(Record, frozen=True):
    """Key: class/its number. No owner."""

    KIND = "assignment"
    title: str
    kind: Literal["lessons", "practice", "deal", "bot", "file"]
    points: float
    due: float
    late_credit: float = 0  # the share of its points that late work earns
    number: int = 0
    lessons: dict[str, list[str]] = {}  # each one's questions when it was set
    topic: str = ""
    count: int = 0
    game: str = ""
    seed: int = 0
    target: str = ""  # our bot that earns full marks
    senders: dict[str, int] = {}  # whose each unknown hand-in is, by the teacher. 0 is nobody's


class Adjustment(Record, frozen=True):
    """What a teacher has decided for one student. Key: class/assignment/student's number."""

    KIND = "adjustment"
    due: float | None = None
    points: float | None = None
    note: str = ""


class Scored(Part, frozen=True):
    """A bot's result, or a line of a file of marks."""

    name: str
    share: float | None  # of the points. None if it cannot be told
    user: str = ""  # of a bot that was handed in on the site,
    at: float = 0  # and when
    site: str = ""
    id: str = ""
    late: bool = False  # by the course site's word
    rank: int = 0
    figures: dict[str, str] = {}
    told: str = ""  # its error and its notes
    evidence: str = ""


class Scores(Record, frozen=True):
    """An assignment's last finished tournament, or its file of marks. Key: as the assignment."""

    KIND = "scores"
    at: float
    scored: list[Scored]
    baselines: list[Scored] = []
    seed: int | None = None


class BotPage(Record, frozen=True):
    """A bot's own page, in zlib and base64. Key: class/assignment/its place among the Scores."""

    KIND = "bot page"
    page: str


class TournamentRun(Record, frozen=True):
    """A tournament that has not finished. Key: as its assignment."""

    KIND = "tournament run"
    seed: int
    games: int
    ended: str = ""  # why it will not finish


class SiteDownload(Record, frozen=True):
    """A course site's zip of hand-ins, in base64. Key: as its assignment."""

    KIND = "site download"
    data: str


# Signing in


class Key(Record, frozen=True):
    """A key that replaces the one worked out from a user's id. Key: itself. Owner: the user."""

    KIND, VERSION = "key", 2
    user: str


class Device(Record, frozen=True):
    """A browser that a key has let in, or that is signed out. Key: a digest of its token."""

    KIND = "device"
    user: str  # also the owner. Empty once it is signed out


class OneTimeCode(Record, frozen=True):
    """A teacher's way to let a student back in. Key: itself. Owner: the student."""

    KIND = "one-time code"
    user: str
    class_code: str
    class_name: str
    made: float
    used: float | None = None


# The dashboard


class DashboardUpload(Record, frozen=True):
    """A file option's value. Key: a digest of it and its user. Owner: the user."""

    KIND = "dashboard upload"
    name: str
    option: str
    data: Any
    listed: bool = True  # one that is taken off the list still opens from a run or a link


class DashboardRun(Record, frozen=True):
    """Key: a random one. Owner: the user."""

    KIND = "dashboard run"
    link: str
    title: str
    about: str
    games: int
    began: float
    owner: str  # a digest of the user's id
    played: int = 0
    finished: int = 0
    status: str = ""
    edition: int = 0  # of the rules and bots that played it: see experiments/editions.py


class DashboardGames(Record, frozen=True):
    """A run's games: columns as JSON, in zlib and base64. Key and owner: as its DashboardRun."""

    KIND, VERSION = "dashboard games", 2
    blocks: list[str]


class Playtest(Record, frozen=True):
    """A version of a game that a link opens. Key: a digest of it and its user. Owner: the user."""

    KIND = "playtest"
    name: str
    game: str
    options: dict[str, Any]
    bot: str
    began: float


class PlaytestGame(Record, frozen=True):
    """A finished game, as its designer sees it. Key: playtest/game/user. Owner: that player."""

    KIND = "playtest game"
    key: str
    seats: list[int]  # that player's
    winners: list[int]
    at: float
    game: SavedMatch
    comment: str = ""


def _kinds(base: type[Record]) -> list[type[Record]]:
    return [each for kind in base.__subclasses__() for each in (kind, *_kinds(kind))]


KINDS = {kind.KIND: kind for kind in _kinds(Record)}
FORMAT = max(kind.VERSION for kind in KINDS.values())
