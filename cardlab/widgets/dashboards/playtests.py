"""A designer's playtests: a link to each version, and people's games beside the bots'."""

import json
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import traitlets

from cardlab.catalogue import catalogue
from cardlab.core.chance import digest
from cardlab.core.errors import CardlabError
from cardlab.core.slices import in_slices
from cardlab.core.words import listed
from cardlab.core.work import Stop, Work
from cardlab.play.record import options_data
from cardlab.storage.records import Playtest, PlaytestGame
from cardlab.storage.store import current_user, open_store
from cardlab.tables.live_match import LiveMatch
from cardlab.tables.playtests import version
from cardlab.widgets.base import SCRIPTS, Widget, static
from cardlab.widgets.dashboards.saved import check_quota
from cardlab.widgets.dashboards.scenario import Scenario

BOT_GAMES, BOT_SECONDS = 200, 10  # at most
_LONGEST_NAME = 120


class Playtests(Widget):
    _esm = static(*SCRIPTS, *(f"dashboards/{x}.js" for x in ("part", "figures", "playtests")))

    kept: Any = traitlets.List().tag(sync=True)
    shown: Any = traitlets.Dict().tag(sync=True)

    def __init__(self) -> None:
        super().__init__()
        self.handlers = {"open": self._open, "end": self._end, "list": self._list}
        self._cancel: Stop = lambda: None
        self._bots: dict[str, list[Any]] = {}  # their games, by playtest
        self._begun = 0
        self.attempt(self._list)

    def begin(self, scenario: Scenario) -> None:
        """The same version always has the same link."""
        game, store, user = scenario.game, open_store(), current_user()
        options, bot = options_data(game), scenario.bots[-1]
        key = digest(1, user, game.name, bot, json.dumps(options)).hex()
        name = "; ".join([game.title, *scenario.described(game)[1:]])
        name = name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME]}…"
        with store.transaction():
            if not store.get(Playtest, key):
                check_quota(store.count(Playtest, user), "playtests")
                store.put(key, Playtest(name, game.name, options, bot, time.time()), user)
        self._begun += 1
        self._open(key)

    def _list(self) -> None:
        store, known = open_store(), catalogue()
        own = sorted(store.all(Playtest, current_user()).items(), key=lambda pair: -pair[1].began)
        self.kept = [
            {"key": key, "name": one.name, "link": f"?game={one.game}&playtest={key}"}
            | {"games": len({name.split("/")[1] for name in store.under(PlaytestGame, key)})}
            for key, one in own
            if one.game in known
        ]

    def _own(self, key: str) -> None:
        if key not in open_store().all(Playtest, current_user()):
            raise CardlabError("That playtest has ended.")

    def _open(self, key: str) -> None:
        self._cancel()
        self._list()
        self._own(key)
        self.shown = {"key": key, "begun": self._begun}
        take, fail = partial(setattr, self, "shown"), partial(setattr, self, "error")
        self._cancel = in_slices(partial(self._results, key, self.shown), take, fail)

    def _end(self, key: str) -> None:
        """Its link stops working and its results go. Players keep their own games."""
        self._cancel()
        self._own(key)
        with (store := open_store()).transaction():
            store.delete(Playtest, key)
            for name in store.under(PlaytestGame, key):
                store.delete(PlaytestGame, name)
        self.shown = {}
        self._list()

    def _results(self, key: str, shown: dict[str, Any]) -> Iterator[dict[str, Any] | None]:
        from cardlab.experiments.playtests import played, side_by_side  # and so pandas

        (game, bot), by_game = version(open_store(), key), dict[str, list[PlaytestGame]]()
        for one in sorted(open_store().under(PlaytestGame, key).values(), key=lambda x: -x.at):
            by_game.setdefault(one.key, []).append(one)
        people = []
        for name, sent in by_game.items():
            with suppress(CardlabError):  # the game's rules have been edited since
                match = (yield from LiveMatch.reading(sent[0].game, name)).match
                people += [played(match.line)] * (match.game == game)
        shown = shown | {"games": list(map(_listed, by_game.values())), "bot": bot}
        shown["left_out"] = len(by_game) - len(people)
        if key not in self._bots:
            yield shown | {"rows": side_by_side(game, people, [])}
            found = list[Any]()
            yield from Work(_bot_games(game, bot, found)).slices()
            self._bots[key] = found
        yield shown | {"rows": side_by_side(game, people, self._bots[key]), "done": True}


def _bot_games(game: Any, bot: str, found: list[Any]) -> Iterator[None]:
    from cardlab.experiments.playing import states
    from cardlab.experiments.playtests import played
    from cardlab.experiments.schedules import deal_seeds, seated

    until, matchup = time.monotonic() + BOT_SECONDS, seated(game, bot)
    for deal in deal_seeds(BOT_GAMES, 0):
        line = []
        for state in states(matchup, deal):
            line.append(state)
            yield
        found.append(played(line))
        if time.monotonic() > until:  # only between games, or long ones would be left out
            return


def _listed(sent: list[PlaytestGame]) -> dict[str, Any]:
    saved, winners = sent[0].game, sent[0].winners
    who = [f"Player {seat + 1} ({kind})" for seat, kind in enumerate(saved.seats)]
    comments = [
        f"{listed(f'Player {seat + 1}' for seat in one.seats)}: {one.comment}"
        for one in sorted(sent, key=lambda one: one.seats)
        if one.comment
    ]
    return {
        "at": sent[0].at,
        "result": f"{listed(who[seat] for seat in winners)} won" if winners else "Nobody won",
        "moves": len(saved.moves),
        "helped": any(one.game.helped for one in sent),
        "comments": comments,
    }
