"""What each card of a deck does: how it is used, and what taking it out changes."""

import json
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from cardlab.core.errors import CardlabError
from cardlab.core.game import Game
from cardlab.experiments.comparison import paired
from cardlab.experiments.results import Results, as_summary
from cardlab.experiments.running import Study, dealt, run_study
from cardlab.experiments.schedules import Matchup, Players, seated
from cardlab.experiments.summaries import as_columns, leads
from cardlab.experiments.sweeps import deck_option, tests_the_seats
from cardlab.kit import PileGame
from cardlab.kit.fates import fates
from cardlab.kit.state import PileState
from cardlab.play.match import Match, check_game
from cardlab.stats.estimate import Estimate
from cardlab.stats.samples import FEWEST, rate_difference, share_interval, wary_mean

WHOLE = "the whole deck"
FATES = ("used", "discarded", "dead")


def each_card(
    game: Game,
    bots: Players = None,
    games: int = 200,
    seed: int = 0,
    jobs: int = 1,
    *,
    progress: bool | None = None,
) -> Results:
    """A row for each card of the game's deck. Cards that play alike share one.

    The whole deck plays `games` games, and so does the deck without each card, on the same deal
    numbers. The columns that end in `_change` are caused by the removal. `win_link` is no cause:
    it says only whether drawing the card and winning go together.
    """
    return run_study(card_study(game, bots, games, seed), jobs, progress)


def card_study(game: Game, bots: Players, games: int, seed: int) -> Study:
    option = deck_option(check_game(game))
    deck, refused = game.settings[option], {}
    matchups = [seated(game, bots, WHOLE)]
    for code in deck.alike:
        try:
            less = game.but(**{option: deck.edited({code: {"count": 0}})})
            _try_out(less)
        except CardlabError as error:
            refused[code] = str(error)
        else:
            matchups.append(seated(less, bots, f"no {code}"))
    played = yield dealt(matchups, games, seed, watch=partial(watch_cards, game))
    whole = played[played["game"] == WHOLE]
    seen = [json.loads(text) for text in whole["cards"][whole["seat"] == 0]]
    played = played.drop(columns=["table", "cards"])
    frame = pd.DataFrame(
        {
            "card": code,
            "name": cards[0].name if len({card.name for card in cards}) == 1 else None,
            "kind": getattr(cards[0], "kind", None),
            "count": len(cards),
            "in_play": sum(card.code == code for card in getattr(game, "pack", deck)),
            "value": getattr(cards[0], "value", None),
            "games": len(seen),
            **_use([one.get(code, {}) for one in seen], whole),
            **_removal(matchups[0], played, f"no {code}"),
            "game": WHOLE if code in refused else f"no {code}",
            "refused": refused.get(code),
        }
        for code, cards in deck.alike.items()
    )
    return as_summary(frame, played, "game")


def _try_out(game: Game) -> None:
    """A designer's rules may need a card without saying so, which a few random games show."""
    for deal in range(3 if isinstance(game, PileGame) else 0):
        try:
            Match(game, deal).play_out("random")
        except Exception as error:
            raise CardlabError(f"The rules fail without it, on deal {deal}. {error}") from error


def watch_cards(whole: Game, line: Sequence[Any]) -> dict[str, str]:
    """For each card code, as JSON: the seats that drew it, and its count for each of FATES."""
    seen: dict[str, dict[str, Any]] = {}

    def note(card: Any, what: str, seat: int | None = None) -> None:
        own = seen.setdefault(card.code, {"seats": []})
        own[what] = own.get(what, 0) + 1
        own["seats"] = sorted({*own["seats"], seat} - {None})

    if line[0].game == whole and isinstance(line[-1], PileState):
        for card, fate, seat in fates(line[-1]):
            note(card, fate, seat if fate == "drawn" else None)
    elif line[0].game == whole:
        for card, seat in _held(line[0]).items():
            note(card, "drawn", seat)
        for before, after in pairwise(line):
            move, old, new = next(reversed(after.steps)).move, _held(before), _held(after)
            # A card that has just been played can come straight back in a reshuffle.
            reshuffled = after.reshuffles > before.reshuffles
            back = _spent(before, move) & new.keys() if reshuffled else set()
            for card in (old.keys() - new.keys()) | back:
                note(card, "discarded" if move.verb == "discard" else "used")
            for card in (new.keys() - old.keys()) | back:
                note(card, "drawn", new[card])
        for card in _held(line[-1]):
            note(card, "dead")
    return {"cards": json.dumps(seen, sort_keys=True)}


def _held(state: Any) -> dict[Any, int]:
    return {card: seat for seat, hand in enumerate(state.hands) for card in hand}


def _spent(state: Any, move: Any) -> set[Any]:
    if move.verb == "veto":
        return {next(card for card in state.hands[state.to_move] if card.kind == "veto")}
    return set() if move.verb == "pass" else {move.card}


def _use(seen: list[dict[str, Any]], rows: pd.DataFrame) -> dict[str, float]:
    drawn = [one.get("drawn", 0) for one in seen]
    found = as_columns(wary_mean(drawn, fewest=FEWEST).within(0, np.inf), "drawn")
    for fate in FATES:
        found |= as_columns(share_interval([one.get(fate, 0) for one in seen], drawn), fate)
    links = []
    for one, won in zip(seen, rows["won"].to_numpy().reshape(len(seen), -1), strict=True):
        drew = np.isin(range(len(won)), one.get("seats", []))
        if 0 < drew.sum() < len(won):
            links.append(won[drew].mean() - won[~drew].mean())
    return found | as_columns(rate_difference(links), "win_link") | {"win_link_games": len(links)}


def _removal(whole: Matchup, played: pd.DataFrame, label: str) -> dict[str, float]:
    both = played[played["game"].isin([label, WHOLE])]
    first = both[both["seat"] == 0]
    lead = wins = length = Estimate.exactly(np.nan)
    if first["game"].nunique() == 2:
        if tests_the_seats(whole):
            led = first.assign(lead=leads(whole.game, both))
            by_deal = led.pivot(index="seed", columns="game", values="lead")
            lead = rate_difference((by_deal[label] - by_deal[WHOLE]).dropna() / 2).times(2)
        wins, length = (
            paired(first[x], first, "game", (label, WHOLE))[1] for x in ("won", "decisions")
        )
    found = as_columns(lead, "lead_change") | as_columns(wins, "win_change")
    return found | as_columns(length, "decisions_change")
