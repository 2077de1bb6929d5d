"""A scene: what one seat sees and may do, as plain data. Text, SVG and the table all draw it."""

from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Design:
    """What is printed on a card.

    A "playing" card has its rank as `value` and its suit letter as `symbol`. The other styles take
    a `colour` as #rrggbb and a `symbol` from `cardlab.render.symbols.SYMBOLS`.
    """

    style: Literal["playing", "back", "certificate", "cash", "action", "own"]
    value: str = ""
    symbol: str = ""
    title: str = ""
    text: str = ""
    colour: str = ""
    numbers: tuple[tuple[str, str], ...] = ()  # on a designer's "own" card, each after its label


@dataclass(frozen=True)
class Face:
    """A card as it lies on the table."""

    id: str  # follows the card from zone to zone, and names it in picks; "" for a back
    label: str  # its text form, such as 7S
    spoken: str  # what a screen reader says
    design: Design
    pickable: bool = False
    badge: str = ""  # a few characters on the card, such as its worth just now
    mood: Literal["", "dim", "marked"] = ""
    # In a "free" zone: card widths across and down, and degrees of turn.
    at: tuple[float, float, float] = (0, 0, 0)

    def but(self, **changes: Any) -> "Face":
        return Face(**vars(self) | changes)


BACK = Face("", "", "a face-down card", Design("back"))


@dataclass(frozen=True)
class Zone:
    """A named place for cards.

    A "row" wraps, a "fan" overlaps, a "column" overlaps downwards, a "free" zone places each face
    by its `at`, and a "pile" shows its last face and a count; a click spreads out its faces. A
    pile that is `down` shows a back, so any faces it lists are what it is known to hold, in no
    telling order.
    """

    name: str  # unique in the scene
    label: str
    faces: tuple[Face, ...] = ()
    layout: Literal["row", "fan", "column", "pile", "free"] = "row"
    hidden: int = 0  # how many more cards it holds, face down
    down: bool = False
    band: int = 0  # zones of one band lie side by side; bands run down the table
    seat: int | None = None  # the seat whose panel holds it
    size: Literal["small", "normal", "large"] = "normal"
    note: str = ""
    source: str = ""  # the zone that newly seen cards come from
    sink: str = ""  # the zone that cards go to when they leave sight

    @property
    def count(self) -> int:
        return len(self.faces) + self.hidden


@dataclass(frozen=True)
class Counter:
    """A labelled number. With `of`, it is drawn as progress."""

    label: str
    value: int | str
    of: int | None = None


@dataclass(frozen=True)
class Panel:
    """A seat's place at the table. It holds the zones that name this seat."""

    seat: int
    name: str
    counters: tuple[Counter, ...] = ()
    note: str = ""
    active: bool = False
    band: int = 0


@dataclass(frozen=True)
class Total:
    """The running total of the picked cards, against what is needed."""

    have: str
    need: str
    working: str = ""  # the sum spelled out
    verdict: str = ""
    mood: Literal["", "good", "bad"] = ""


@dataclass(frozen=True)
class Action:
    """A button. It plays `move`, or is disabled without one. A `warning` asks first."""

    label: str
    move: str | None
    primary: bool = False
    warning: str = ""


@dataclass(frozen=True)
class Clock:
    """Seconds left on a clock. The browser runs it down while a person decides, if `running`."""

    label: str
    left: float
    of: float
    running: bool = True


@dataclass(frozen=True)
class Deadline:
    """After this many seconds of a person's decision, the table plays `move` with that time."""

    seconds: float
    move: str


@dataclass(frozen=True)
class Race:
    """Every seat answers at once, with `claim` and a reaction time, or else with `wait`.

    The engine takes the answers one seat after another. A race lasts `window` seconds at most
    (None is untimed), and moves `view.clock` on by the time that it took.
    """

    number: int  # tells one race from the next
    seats: tuple[int, ...]
    claim: str
    wait: str
    window: float | None


@dataclass(frozen=True)
class Reaction:
    """A true claim in a race, how long it took, and whether it was the first."""

    seat: int
    seconds: float
    won: bool


@dataclass(frozen=True)
class Motion:
    """Cards that left or entered a face-down place, so that two scenes cannot show their way.

    A place is a zone's name, or the number of a seat whose hand has no zone.
    """

    event: int  # the index of the event that tells of it
    source: str | int
    target: str | int
    count: int = 1
    card: str = ""  # its id, if everyone saw it


@dataclass(frozen=True)
class CardRule:
    """A rule to say beside the picture of the card with this id."""

    card: str
    text: str


@dataclass(frozen=True)
class Scene:
    zones: tuple[Zone, ...]
    prompt: str = ""  # what to do next, or, at the end, what happened
    counters: tuple[Counter, ...] = ()
    panels: tuple[Panel, ...] = ()
    picked: tuple[str, ...] = ()  # those of the picks asked for that stand
    total: Total | None = None
    actions: tuple[Action, ...] = ()
    actions_band: int = 99  # the prompt and buttons lie under this band
    private: bool = False  # holds something that other seats may not see
    clocks: tuple[Clock, ...] = ()
    deadline: Deadline | None = None
    race: Race | None = None
    reactions: tuple[Reaction, ...] = ()  # at the end of a game of races
    motions: tuple[Motion, ...] = ()  # the latest, oldest first
    card_rules: tuple[CardRule, ...] = ()
