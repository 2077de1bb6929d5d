"""The figures of people's games, beside those of bots at the same version."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from cardlab.core.decks import deck_among
from cardlab.core.game import Game
from cardlab.experiments.cards import watch_cards
from cardlab.experiments.schedules import sides
from cardlab.experiments.wording import estimate_text
from cardlab.stats.samples import FEWEST, rate_interval, wary_mean


class Played(NamedTuple):
    moves: int
    winners: Sequence[int]
    cards: dict[str, int]  # how often each was played, by its code


def played(line: Sequence[Any]) -> Played:
    """What is kept of a finished game, from all its states."""
    game = line[0].game
    seen = json.loads(watch_cards(game, line)["cards"]) if deck_among(game.settings)[1] else {}
    cards = {code: fates.get("used", 0) for code, fates in seen.items()}
    return Played(len(line) - 1, line[-1].outcome.winners, cards)


def side_by_side(game: Game, *groups: Sequence[Played]) -> list[list[str]]:
    """A row for each figure: its name, and its value with a 95% interval in each group of games."""

    def row(name: str, spec: str, of: Any) -> list[str]:
        return [name, *(_cell([of(one) for one in games], spec) for games in groups)]

    rows = [["Games", *(f"{len(games):,}" for games in groups)]]
    rows.append(row("Moves in a game", ".1f", lambda one: one.moves))
    for team in (teams := sides(game)):
        who = f"Player{'s' * (len(team) > 1)} {' and '.join(str(seat + 1) for seat in team)}"
        name = f"Won by {who}" if len(teams) > 1 else "Won"
        rows.append(row(name, ".0%", lambda one, seat=team[0]: seat in one.winners))
    deck = deck_among(game.settings)[1]
    for code in deck.alike if deck else ():
        name = f"{deck.title_of(code) if deck else code}, played a game"
        rows.append(row(name, ".1f", lambda one, code=code: one.cards.get(code, 0)))
    return rows


def _cell(values: list[Any], spec: str) -> str:
    if not values:
        return "–"
    if spec.endswith("%"):
        return estimate_text(rate_interval(values), spec)
    return estimate_text(wary_mean(values, fewest=FEWEST).within(0, float("inf")), spec)
