"""A table: a message comes in, is checked against the permissions, and a frame goes out.

It knows nothing of widgets, sockets, threads or processes. Its transport does.
"""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from cardlab.catalogue import first_game
from cardlab.core.game import Game
from cardlab.play.match import Match
from cardlab.tables import dealing, permissions, playtests
from cardlab.tables import messages as m
from cardlab.tables.client import Client, RoomSeat
from cardlab.tables.coach_panel import CoachPanel
from cardlab.tables.live_match import LiveMatch
from cardlab.tables.my_games import MyGames
from cardlab.tables.permissions import Feature, Mode, Role
from cardlab.tables.practice import Practice
from cardlab.tables.saved_games import SavedGames
from cardlab.tables.seating import Seating
from cardlab.tables.thinking_panel import ThinkingPanel
from cardlab.tables.transport import Transport, acknowledge


class Table:
    """One page's table. With a `seat` it is in a room, and otherwise it is its user's own.

    Nothing is shown until `client.enter`, or until the page asks for a game.
    """

    def __init__(
        self,
        live: LiveMatch,
        transport: Transport,
        features: Feature,
        *,
        saved_games: Callable[[], SavedGames],
        seat: RoomSeat | None = None,
        invite: Callable[[Game, str, str, str], str] = lambda game, grade, bot, playtest: "",
        compact: bool = False,
        explorer: bool = False,
        panel: str = "",
    ) -> None:
        self.features, self._invite = features, invite
        self.client = client = Client(live, transport, seat)
        self.games = MyGames(client, saved_games, compact=compact)
        self.coach = CoachPanel(client, explorer=explorer)
        self.thinking, self.practice = ThinkingPanel(client, panel), Practice(client, self.games)
        client.facts |= {"coach": Feature.COACH in features, "friends": Feature.FRIENDS in features}
        if Feature.MY_GAMES in features:
            self.games.offer_every_game()
        client.panels += [self.games] * (seat is None)
        client.panels.append(
            playtests.PlaytestPanel(client, lambda: (self.games.saved.store, self.games.saved.user))
        )
        client.panels += [self.coach, self.practice, self.thinking] * (Feature.COACH in features)

    @property
    def role(self) -> Role:
        if (seat := self.client.seat) is None:
            return Role.OWNER
        return Role.ONLOOKER if seat.number is None else Role.PLAYER

    @property
    def mode(self) -> Mode:
        client = self.client
        if self.practice.puzzle:
            return Mode.PRACTISING
        if client.live.over:
            return Mode.TRYING_AGAIN if client.trial else Mode.REVIEWING
        if client.trial:
            return Mode.TRYING
        return Mode.PAUSED if client.is_paused else Mode.PLAYING

    def close(self) -> None:
        self.client.close()

    def receive(self, message: m.Message) -> None:
        client, delay = self.client, time.time() - (message.sent or time.time())
        if isinstance(message, m.Click) and delay > client.transport.patience:
            client.complain("That click took too long to arrive, so it was not played.")
        elif not isinstance(message, m.Positional) or message.version == client.version:
            if not isinstance(message, m.Attend):  # which the page sends by itself
                client.complain("")
            return client.handle(partial(self._act_on, message), message.ticket)
        return acknowledge(client.transport, message.ticket)

    def _act_on(self, message: m.Message) -> None:
        if not permissions.allows(message, self.role, self.mode, self.features):
            return
        client, games, coach, practice = self.client, self.games, self.coach, self.practice
        match message:
            case m.Pick():
                client.toggle(message.card)
            case m.Act() if client.seat and self.mode is Mode.REVIEWING:
                coach.try_move(message.move)  # a room's finished game stays as it is
            case m.Act():
                client.act(message.move)
            case m.HandOver():
                client.hand_over()
            case m.Undo():
                client.shown.undo()
            case m.Redo():
                client.shown.redo()
            case m.GoTo():
                client.shown.go_to(message.at)
            case m.Step():
                client.step()
            case m.TimeOut():
                client.live.time_out()
            case m.Race():
                client.race(message.claims)
            case m.Look():
                client.live.note_look()
            case m.Attend():
                client.is_attending = message.on
            case m.Again():
                games.start_over()
            case m.Deal():
                games.deal(message)
            case m.Open():
                dealing.open_file(client, message.upload, games.begin)
            case m.Save():
                client.transport.give(*dealing.download(client.live, message.option))
            case m.Ask():
                coach.asking = message.what
            case m.Choose():
                coach.choose(message.move)
            case m.Try():
                coach.try_move(message.move)
            case m.ComeBack():
                client.trial = None
            case m.Review():
                coach.review(message.seat)
            case m.Revisit():
                coach.revisit(message.at)
            case m.Think():
                self.thinking.panel = message.panel
            case m.Grow():
                self.thinking.grow(message.playouts, message.step)
            case m.Visit():
                games.visit(message.link, message.key, practice.resume if message.puzzle else None)
            case m.Resume():
                games.resume_in_a_lesson(message)
            case m.Carry():
                games.carry(message)
            case m.TakeDown():
                games.take_down(message.key, coach.review)
            case m.Forget():
                games.forget(message.key, message.pages)
            case m.ClearOldest():
                games.clear_oldest(message.pages)
            case m.List():
                games.show_list(message.pages)
            case m.Progress():
                practice.show_progress(message.review)
            case m.Practise():
                practice.begin(message.key)
            case m.NextPuzzle():
                practice.next_puzzle()
            case m.StopPractising():
                practice.stop()
            case m.Answer():
                practice.answer(message.move)
            case m.Invite():
                game, bot = client.live.match.game, client.live.seating.usual_bot
                code = self._invite(game, games.grade(client.live), bot, client.live.playtest)
                client.transport.show(invited=code)
            case m.Comment():
                playtests.comment(games.saved.store, games.saved.user, client.live, message.text)
            case _:
                raise NotImplementedError(f"{type(message).__name__} is allowed, but does nothing")


def awaiting_a_visit(transport: Transport, features: Feature, **given: Any) -> Table:
    """The play page's table. Its first deal is unseen, as the page then asks for a game."""
    game = first_game()
    table = Table(LiveMatch(Match(game, 0), Seating.of(game, None)), transport, features, **given)
    table.client.show_about()
    return table
