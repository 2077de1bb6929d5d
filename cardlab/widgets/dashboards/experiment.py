"""Everything that the controls set, which is also what the page's address holds."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self
from urllib.parse import parse_qsl, urlencode

from cardlab.core.decks import SheetDeck, deck_among
from cardlab.core.errors import CardlabError, check_known, quote
from cardlab.core.game import Game
from cardlab.core.options import Option
from cardlab.games import Deck
from cardlab.tables.settings import typed
from cardlab.widgets.dashboards.saved import Upload
from cardlab.widgets.dashboards.scenario import Scenario, each_edit, unedited_deck

MAX_GAMES = 100_000  # of each setting
MAX_LINK = 8_000
GAMES_FIELD = Option(1_000, "Games", 1, MAX_GAMES)
BATCH_FIELD = Option(0, "Batch of deals", 0, 999_999)


class Method(NamedTuple):
    title: str
    games: int  # unless others are asked for
    about: str


METHODS = {
    "play": Method("Play and compare", 1_000, ""),
    "sweep": Method("Sweep a range", 300, "Play the same deals at each value of one thing."),
    "cards": Method(
        "Each card",
        200,
        "See how often each card is drawn, played and left dead in a hand. Then the same games are "
        "played without each card in turn, to see what that does to the balance and the length.",
    ),
    "report": Method(
        "Design report",
        400,
        "Who wins, whether going first helps, how long a game takes and what skill earns, as one "
        "file that you can send on.",
    ),
}


class Axis(NamedTuple):
    """Something that a sweep can vary: over `choices`, or from a first to a last by a step."""

    label: str
    span: tuple[Any, ...]
    choices: tuple[Any, ...] = ()


@dataclass(frozen=True)
class Experiment:
    scenarios: tuple[Scenario, ...]
    method: str = "play"
    games: int = GAMES_FIELD.default
    batch: int = BATCH_FIELD.default
    over: str = ""  # what a sweep varies: an option, or a card's cell, as in raid.count
    span: tuple[Any, ...] = ()

    @property
    def game(self) -> Game:
        return self.scenarios[0].game

    @property
    def played(self) -> tuple[Scenario, ...]:
        """The scenarios to play. Only the method "play" uses a second."""
        return self.scenarios if self.method == "play" else self.scenarios[:1]

    @property
    def methods(self) -> dict[str, Method]:
        lacking = {"cards": deck_among(self.game.settings)[1] is None, "sweep": not self.axes}
        return {name: method for name, method in METHODS.items() if not lacking.get(name)}

    @cached_property
    def axes(self) -> dict[str, Axis]:
        """A card's axes are those of the deck before any edit, so that no edit moves them."""
        game, first = self.game, self.scenarios[0]
        found = {name: _axis(spec, game.settings[name]) for name, spec in game.options.items()}
        if deck := unedited_deck(type(game), first.uploads)[1]:
            found |= _card_axes(deck)
            edited = deck_among(game.settings)[1]
            if edited and self.over and self.over not in found:  # a code that an edit has made
                found[self.over] = _card_axes(edited).get(self.over)
        return {name: axis for name, axis in found.items() if axis}

    def but(self, **changes: Any) -> Self:
        """A copy with some changes. A method or axis that no longer applies is reset."""
        new = replace(self, **changes)
        new = new if new.method in new.methods else replace(new, method="play")
        if new.over not in new.axes:
            new = replace(new, over=next(iter(new.axes), ""), span=())
        return new if new.span or not new.over else replace(new, span=new.axes[new.over].span)

    def sized(self, games: Any, batch: Any, span: Any) -> Self:
        """A copy with these sizes, once they are checked. One that is `...` stays as it is."""
        return self.but(
            games=self.games if games is ... else GAMES_FIELD.check(GAMES_FIELD.label, games),
            batch=self.batch if batch is ... else BATCH_FIELD.check(BATCH_FIELD.label, batch),
            span=self.span if span is ... else _checked_span(span),
        )

    @property
    def notices(self) -> list[str]:
        return list(dict.fromkeys(s.game.notice for s in self.played if s.game.notice))

    def shown(self) -> dict[str, Any]:
        """What is asked, and what else could be, as study.js draws it."""
        return {
            "methods": [[name, method.title] for name, method in self.methods.items()],
            "method": self.method,
            "about": METHODS[self.method].about,
            "axes": [[name, axis.label] for name, axis in self.axes.items()],
            "over": self.over,
            "span": self.span if self.over and not self.axes[self.over].choices else None,
        }

    def about(self) -> list[list[str]]:
        """Each scenario in words."""
        others = [scenario.game for scenario in reversed(self.played)]
        told = list(map(Scenario.described, self.played, others))
        if self.method == "sweep":
            axis = self.axes[self.over]
            span = "each choice" if axis.choices else "{} to {}".format(*self.span)
            if not axis.choices and self.span[2] != 1:
                span += f", in steps of {self.span[2]}"
            told[0].append(f"Varying “{axis.label}”: {span}")
        return told

    def link(self) -> str:
        given: dict[str, Any] = {"game": self.game.name}
        for prefix, scenario in zip(("", "b."), self.scenarios, strict=False):
            given |= {prefix + name: value for name, value in _parts(scenario).items()}
        if self.method != "play":
            given["ask"] = self.method
        if self.method == "sweep":
            given |= {"over": self.over, "span": ",".join(map(str, self.span))}
        return "?" + urlencode(given | {"games": self.games, "batch": self.batch}, safe=",")

    @classmethod
    def from_link(cls, query: str, kinds: Mapping[str, type[Game]]) -> Self:
        """Read an experiment from a link's query. Unknown parameters are ignored."""
        if len(query) > MAX_LINK:
            raise CardlabError(f"A link to the dashboard has {MAX_LINK:,} characters at most.")
        given = dict(parse_qsl(query.removeprefix("?")))
        kind = kinds[check_known("game", given.get("game", next(iter(kinds))), kinds)]
        method = check_known("thing to ask", given.get("ask", "play"), METHODS)
        second = {key[2:]: text for key, text in given.items() if key.startswith("b.")}
        scenarios = tuple(_scenario(kind, parts) for parts in (given, second)[: 1 + bool(second)])
        sizes = {name: typed(given[name]) for name in ("games", "batch") if name in given}
        span = list(map(typed, given["span"].split(","))) if "span" in given else ...
        asked = cls(scenarios, method, METHODS[method].games, over=given.get("over", ""))
        return asked.sized(sizes.get("games", ...), sizes.get("batch", ...), span)


def _checked_span(span: Any) -> tuple[Any, ...]:
    is_three = isinstance(span, list) and len(span) == 3
    if not (is_three and all(type(end) in (int, float) and abs(end) < 1e9 for end in span)):
        raise CardlabError(f"From, To and Step must each be a number, not {quote(span)}.")
    return tuple(span)


def _card_axes(deck: SheetDeck) -> dict[str, Axis]:
    found = {}
    words = {
        column: tuple(dict.fromkeys(cells.get(column) for cells in deck.cells.values()))
        for column in deck.columns
    }
    for code, cells in deck.cells.items():
        card = _card_label(deck, code)
        for column, cell in cells.items():
            label = f"{column.strip('_').replace('_', ' ').capitalize()} of {card}"
            if column == "count":
                # The steps must meet the count as it is, even an odd one.
                step = max(1, -(-cell // 2))
                found[f"{code}.count"] = Axis(label, (cell % step, cell + 2 * step, step))
            elif type(cell) in (int, float):
                least = min(cell, 1 if isinstance(deck, Deck) else 0) if cell >= 0 else cell - 2
                found[f"{code}.{column}"] = Axis(label, (max(least, cell - 2), cell + 2, 1))
            elif column != "name" and len(words[column]) > 1:
                found[f"{code}.{column}"] = Axis(label, (0, 0, 1), words[column])
    return found


def _card_label(deck: SheetDeck, code: str) -> str:
    if not isinstance(deck, Deck) or (first := deck.alike[code][0]).kind == "cash":
        return deck.title_of(code)
    renamed = first.kind != "certificate" and code not in first.name.casefold()
    return code + f" ({first.name})" * renamed  # the editor shows only the name


def _axis(spec: Option, value: Any) -> Any:
    if spec.choices:
        return Axis(spec.label, (0, 0, 1), tuple(spec.choices))
    if spec.upload or spec.low is None or spec.high is None:
        return None
    value = spec.low if value is None else value
    step = max(1, int(value // 5) if value > 12 else 1)
    first, last = max(spec.low, value - 2 * step), min(spec.high, value + 2 * step)
    return Axis(spec.label, tuple(int(end) if end % 1 == 0 else end for end in (first, last, step)))


def _parts(scenario: Scenario) -> dict[str, str]:
    game, bots = scenario.game, scenario.bots
    parts = {
        _key(name): data if isinstance(data, str) and typed(data) == data else json.dumps(data)
        for name, data in scenario.options.items()
        if name in game.changed
    }
    parts |= {_key(name): upload.key for name, upload in scenario.uploads.items()}
    for card, column, cell in each_edit(scenario.edits):
        prefix = "" if column in ("count", "value") else "cell."
        parts[f"{prefix}{column}.{card}"] = json.dumps(cell, ensure_ascii=False)
    return parts | {"bots": ",".join(bots[:1] if len(set(bots)) == 1 else bots)}


def _key(option: str) -> str:
    """An option's name in a link. It gets a prefix if it clashes with one of our parameters."""
    ours = ("game", "games", "batch", "bots", "ask", "over", "span", "run", "token")
    return f"option.{option}" if option in ours else option


def _scenario(kind: type[Game], parts: Mapping[str, str]) -> Scenario:
    given = {name: parts[_key(name)] for name in kind.options if _key(name) in parts}
    files = {name: given.pop(name) for name in list(given) if kind.options[name].upload}
    edits: dict[str, dict[str, Any]] = {}
    for key, text in parts.items():
        if key.startswith(("count.", "value.", "cell.")):
            column, _, card = key.removeprefix("cell.").partition(".")
            edits.setdefault(card, {})[column] = typed(text)
    return Scenario.made(
        kind,
        {name: typed(text) for name, text in given.items()},
        parts["bots"].split(",") if "bots" in parts else (),
        {name: Upload.load(key, name) for name, key in files.items()},
        edits,
    )
