"""Outcomes over a grid of options or decks."""

import os
from collections.abc import Iterable, Mapping
from itertools import islice, product
from math import prod
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cardlab.core.decks import Edits, SheetDeck, deck_among
from cardlab.core.errors import CardlabError, check_known, quote
from cardlab.core.game import Game
from cardlab.experiments.comparison import paired
from cardlab.experiments.results import Results, as_summary, origin_of
from cardlab.experiments.running import Study, dealt, run_study
from cardlab.experiments.schedules import Matchup, Players, numbered, seated, sides
from cardlab.experiments.summaries import as_columns, leads, observed, summary
from cardlab.kit.own_cards import OwnDeck
from cardlab.play.match import check_game
from cardlab.stats.estimate import Estimate
from cardlab.stats.samples import rate_difference

MAX_VARIANTS = 1000
NOTHING = "nothing"
_RESULTS = "game", "games", "score", "lead", "decisions", "payoff", "lost", "refused", "without"
Axis = list[tuple[Any, Any]]  # each value as a cell shows it, and as the game takes it


class SweptCard(NamedTuple):
    """The card that a sweep varies, in the deck where it has this code, and any other edits."""

    label: str
    code: str
    deck: SheetDeck
    edits: Edits

    def deck_with(self, cells: Mapping[str, Any]) -> SheetDeck:
        return self.deck.edited(
            {**self.edits, self.code: {**self.edits.get(self.code, {}), **cells}}
        )


def sweep(
    game: Game,
    bots: Players = None,
    games: int = 1000,
    seed: int = 0,
    jobs: int = 1,
    *,
    without: str | Iterable[str] | None = None,
    seeds: Iterable[int] | None = None,
    progress: bool | None = None,
    **grid: Any,
) -> Results:
    """`sweep(game, "simple", shop_size=range(8, 13))`: a row per variant, on the same deals.

    Give an option a list of values, or a dict from labels to values. `without="each"` takes each
    kind of card out of the deck in turn. `card="raid", count=range(9)` varies one card's count, and
    any other column does likewise. Win rate and score are those of the first seat.
    """
    return run_study(sweep_study(game, bots, grid, without, games, seed, seeds), jobs, progress)


def sweep_study(
    game: Game, bots: Players, grid: Mapping[str, Any], without: Any, *deals: Any
) -> Study:
    """`deals` say which to play, as for `dealt`."""
    grid = dict(grid)
    own = "card" in check_game(game).options and not isinstance(grid.get("card"), SweptCard)
    card = None if own else grid.pop("card", None)
    if not isinstance(card, SweptCard | None):
        deck = game.settings[deck_option(game)]
        card = SweptCard(str(card), deck.code_of(card), deck, {})
    if card and not grid.keys() & card.deck.columns:
        columns = " or as ".join(card.deck.columns)
        raise CardlabError(f"With card, give the values to try as {columns}.")
    axes = {name: _axis(game, name, values, card) for name, values in grid.items()}
    if without is not None:
        axes["without"] = _kinds(check_game(game), without)
    if not axes:
        options = ", ".join(check_game(game).options) or "none"
        raise CardlabError(f"Give an option a list of values. {game.title} has: {options}.")
    if prod(map(len, axes.values())) > MAX_VARIANTS:
        raise CardlabError(f"A sweep takes {MAX_VARIANTS:,} variants at most.")
    variants, matchups = _variants(game, bots, axes, card)
    played = yield dealt(matchups, *deals)
    del played["table"]
    first_seat = played[played["seat"] == 0]
    frame = variants.merge(pd.DataFrame(summary(first_seat, "game")), "left", "game")
    counts = [name for name in frame.columns if name == "games" or name.startswith("ended_")]
    frame[counts] = frame[counts].fillna(0).astype(int)
    if several := [one for one in matchups if tests_the_seats(one)]:
        frame = frame.merge(pd.DataFrame(_lead(one, played) for one in several), "left", "game")
    if without is not None:
        frame = frame.join(_changes(variants, first_seat, axes))
    refused = frame.pop("refused")
    frame["game"] = frame.pop("game")
    return as_summary(frame.join(refused) if refused.notna().any() else frame, played, "game")


def stepped(first: float, last: float, step: float) -> list[float]:
    """A range that includes its end."""
    if not (step > 0 and 0 <= (steps := (last - first) / step) < MAX_VARIANTS):
        raise CardlabError(
            f"A range runs upwards, by a step above 0, through {MAX_VARIANTS:,} values at most."
        )
    return [round(first + n * step, 9) for n in range(int(steps + 1e-9) + 1)]


def tests_the_seats(matchup: Matchup) -> bool:
    """Whether the first seat's lead is the seat's doing. Among unlike bots it is the bot's."""
    return len(sides(matchup.game)) > 1 and len(set(matchup.names)) == 1


def gap_between(results: Results, column: str, names: tuple[str, str], level: float) -> Estimate:
    """One variant less another, in a column of a sweep, deal by deal as `compare` has it."""
    played, origin = results.played, origin_of(results)
    both = played[played["game"].isin(names)]
    first = both[both["seat"] == 0]
    if column != "lead":
        source = {"win_rate": "won", "score_if_won": "score"}.get(column, column)
        return paired(observed(first, source), first, "game", names, level)[1]
    games = {matchup.label: matchup.game for matchup in origin.matchups}
    one, other = (
        pd.Series(
            leads(games[name], both[both["game"] == name]), first["seed"][first["game"] == name]
        )
        .groupby(level=0)
        .mean()
        for name in names
    )
    return rate_difference((one - other).dropna() / 2, level).times(2)


def _lead(matchup: Matchup, played: pd.DataFrame) -> dict[str, Any]:
    found = rate_difference(leads(matchup.game, played[played["game"] == matchup.label]))
    return {"game": matchup.label, **as_columns(found, "lead")}


def _axis(game: Game, name: str, values: Any, card: SweptCard | None) -> Axis:
    deck = deck_among(game.settings)[1]
    of_a_card = card and name in card.deck.columns
    if (
        not card
        and name not in game.options
        and name in (deck.columns if deck else ["count", "value"])
    ):
        example = next(iter(deck.kinds if isinstance(deck, OwnDeck) else ["raid"]))
        raise CardlabError(f"Say which card's {name} to vary, as in card={example!r}.")
    if not of_a_card:
        check_known(f"option of {game.title}", name, game.options)
    if isinstance(values, Mapping):
        given = list(values.items())
    else:
        single = isinstance(values, str | pd.DataFrame) or not isinstance(values, Iterable)
        each = [values] if single else islice(values, MAX_VARIANTS + 1)
        given = [(_cell(name, place, value), value) for place, value in enumerate(each, 1)]
    if not given:
        raise CardlabError(f"{name} has no values to try.")
    if card and of_a_card:
        for _, value in given:
            card.deck_with({name: value})
        return given
    return [(cell, game.options[name].check(name, value)) for cell, value in given]


def _cell(name: str, place: int, value: object) -> object:
    if isinstance(value, os.PathLike):
        return Path(value).name
    if isinstance(value, list | tuple) and all(isinstance(part, str | Real) for part in value):
        return " ".join(map(str, value))
    if value is None:
        return "none"
    return value if isinstance(value, str | Real) else f"{name} {place}"


def deck_option(game: Game) -> str:
    if name := deck_among(game.settings)[0]:
        return name
    raise CardlabError(
        f"{game.title} has no deck option, so there are no cards to change or leave out."
    )


def _kinds(game: Game, without: Any) -> Axis:
    kinds = list(game.settings[deck_option(game)].kinds)
    if isinstance(without, str):
        without = kinds if without == "each" else [without]
    if not isinstance(without, Iterable):
        raise CardlabError(f'without is "each", or a list of kinds of card, not {quote(without)}.')
    chosen = [
        check_known("kind of card in this deck", x, kinds) for x in islice(without, MAX_VARIANTS)
    ]
    return [(NOTHING, None), *((kind, kind) for kind in dict.fromkeys(chosen))]


def _variants(
    game: Game, bots: Players, axes: Mapping[str, Axis], card: SweptCard | None
) -> tuple[pd.DataFrame, list[Matchup]]:
    """A row for every point of the grid, and a matchup for each that the rules allow."""
    points = [dict(zip(axes, point, strict=True)) for point in product(*axes.values())]
    whose = {name: f"{card.label} " if card and name in card.deck.columns else "" for name in axes}
    column = {name: "card_" * bool(whose[name] and name in _RESULTS) + name for name in axes}
    labels = numbered(
        ", ".join(f"{whose[k]}{k}={cell}" for k, (cell, _) in p.items()) for p in points
    )
    lines, matchups = [], []
    for label, point in zip(labels, points, strict=True):
        line = {column[name]: cell for name, (cell, _) in point.items()}
        line |= {"game": label, "refused": None}
        try:
            variant = _varied(game, {name: value for name, (_, value) in point.items()}, card)
        except CardlabError as error:
            line["refused"] = str(error)
        else:
            matchups.append(seated(variant, bots, label))
        lines.append(line)
    if not matchups:
        raise CardlabError(f"The rules allow none of these variants. {lines[0]['refused']}")
    return pd.DataFrame(lines), matchups


def _varied(game: Game, options: dict[str, Any], card: SweptCard | None) -> Game:
    if card:
        cells = {name: options.pop(name) for name in card.deck.columns if name in options}
        if other := options.get(deck := deck_option(game)):
            card = SweptCard(card.label, other.code_of(card.label), other, {})
        options[deck] = card.deck_with(cells)
    if kind := options.pop("without", None):
        deck = deck_option(game)
        options[deck] = options.get(deck, game.settings[deck]).without(kind)
    return game.but(**options)


def _changes(variants: pd.DataFrame, rows: pd.DataFrame, axes: Mapping[str, Axis]) -> pd.DataFrame:
    """What each removal does, against the whole deck on the same deals."""
    labels, step = variants["game"].to_numpy(), len(axes["without"])
    lines = []
    for place, label in enumerate(labels):
        pair, line = (label, labels[place - place % step]), dict[str, float]()
        both = rows[rows["game"].isin(pair)]
        for column, name in (("won", "win_change"), ("decisions", "decisions_change")):
            found = paired(both[column], both, "game", pair)[1]
            line |= as_columns(found, name)
        lines.append(line if place % step else dict.fromkeys(line, np.nan))
    return pd.DataFrame(lines)
