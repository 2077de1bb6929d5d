"""Which game a table of one's own shows, and its place in the user's saved games."""

from collections.abc import Callable, Generator
from functools import cached_property, partial
from hashlib import blake2b
from typing import Any
from urllib.parse import parse_qsl

import msgspec

from cardlab.catalogue import catalogue
from cardlab.core.errors import CardlabError, check_known
from cardlab.core.game import Game
from cardlab.core.words import counted
from cardlab.core.work import at_once
from cardlab.play import record
from cardlab.play.match import Match
from cardlab.storage.records import Invitation, ListedGame
from cardlab.tables import dealing, kept_decks, playtests, settings
from cardlab.tables.client import Client, Panel
from cardlab.tables.dealing import playable_seed
from cardlab.tables.live_match import LiveMatch
from cardlab.tables.messages import Carry, Deal, Resume
from cardlab.tables.saved_games import CLEARED, MANY_GAMES, SavedGames
from cardlab.tables.seating import PERSON, Seating

_PAGE = 30  # games listed at a time


class MyGames(Panel):
    """Nothing is saved until the page asks, with Visit or Resume.

    So a table in a notebook of one's own begins where its cell says.
    """

    def __init__(self, client: Client, find: Callable[[], SavedGames], *, compact: bool) -> None:
        self.client, self._find, self._is_compact = client, find, compact
        self.is_saving = self.is_offered = False
        self._opening = client.live.match.branch()
        self._place = ""  # which table of which lesson this is
        self._grades: dict[str, str] = {}  # as chosen for each game, while nothing is saved
        self._resumed: object = None  # the state at which a game was taken up again
        if not client.seat:
            client.facts |= {"compact": compact, "opening": _name_of(self._opening)}

    @cached_property
    def saved(self) -> SavedGames:
        return self._find()

    def offer_every_game(self) -> None:
        self.is_offered = True
        self.client.facts["games"] = [[name, kind.title] for name, kind in catalogue().items()]

    # Changing the game on the table

    def begin(self, live: LiveMatch, *, in_place: bool = False) -> None:
        """Move to a match that has only now been made."""
        old, listed = self.client.live, not self._is_compact
        if live.match.game == old.match.game and not live.match.line[-1].steps:
            live.playtest = old.playtest
        if self.is_saving and live.match.state.start:
            same = type(old.match.game) is type(live.match.game)
            with self.saved.store.transaction():
                self.saved.recall(live)
                if not listed or (same and len(old.match.line) == 1):
                    self.saved.forget(old.key)  # a lesson's position, or a deal that nobody began
                brought = bool(live.match.line[-1].steps)
                self.saved.add(live, place=self._place, listed=listed, brought=brought)
        self._enter(self._in_place(live) if in_place else live)

    def grade(self, live: LiveMatch) -> str:
        """The kind of winnable deal that the user has chosen for this game's new deals."""
        game = live.match.game
        chosen = self.saved.grade(game) if self.is_saving else self._grades.get(game.name)
        return live.grade if chosen is None else chosen

    def deal(self, asked: Deal) -> None:
        game, before = self.client.live.match.game, self.grade(self.client.live)
        grade = before if asked.grade is None else asked.grade
        if grade:
            check_known("grade of deal", grade, game.grades)

        def begin(live: LiveMatch) -> None:
            if self.is_saving and (grade or before):
                self.saved.choose_grade(game, grade)
            self._grades[game.name] = grade
            self.begin(live)

        if self.is_saving:
            asked = kept_decks.as_uploaded(self.saved.store, self.saved.user, game, asked)
        dealing.deal(self.client, asked, grade, begin)

    def start_over(self) -> None:
        live = self.client.live
        start = self._opening.branch() if self._is_compact else Match(live.match.states[0])
        self.begin(LiveMatch(start, live.seating, live.grade), in_place=True)

    def resume(self, key: str) -> None:
        self._take_up(at_once(self._opening_game(key)))

    def _opening_game(self, key: str) -> Generator[None, None, LiveMatch]:
        live = self.client.live
        if key == live.key:
            return live
        return (yield from self.saved.opening(key, type(live.match.game), live.seating))

    def _take_up(self, live: LiveMatch, then: Callable[[], object] | None = None) -> None:
        if live.seen:  # as among friends, whoever leaves during a timed flip has let it go
            live.run_race({})
        if live is not self.client.live:
            self._resumed = live.match.state if live.match.at and not live.over else None
            self._enter(live if live.watchers else self._in_place(live))
        if then:
            then()

    def _in_place(self, live: LiveMatch) -> LiveMatch:
        """Another line of the same deal goes into the same Match, which a cell may be holding."""
        old, first = self.client.live, live.match.states[0]
        ours = old.match.states[0]
        if first == ours and first.start == ours.start and old.watchers == [self.client]:
            self.client.close()
            held, old.match = old.match, old.match.branch()
            held.follow(live.match)
            live.match = held
        return live

    def _enter(self, live: LiveMatch) -> None:
        self._count_games()
        self.client.facts["newGrade"] = self.grade(live)
        if self.is_saving:
            store, user = self.saved.store, self.saved.user
            self.client.facts["decks"] = kept_decks.offered(store, user, live.match.game)
        self.client.enter(live)

    def _count_games(self) -> None:
        count = self.saved.count() if self.is_saving and self.is_offered else 0
        crowded = {"games": count, "cleared": CLEARED} if count >= MANY_GAMES else None
        self.client.facts["crowded"] = crowded

    # What the page asks for

    def visit(
        self, query: str, key: str | None = None, then: Callable[[], object] | None = None
    ) -> None:
        """Open what a link names: the game that this tab had, or else the user's last one there."""
        games, self.is_saving = [one for one in self.saved.games() if one.listed], True
        try:
            game, seed = settings.from_link(query)
            playtest = dict(parse_qsl(query.removeprefix("?"))).get("playtest", "")
            found = [one for one in games if one.key == key]
            if playtest and not found:
                return self._visit_playtest(playtest, seed, games)
        except CardlabError:
            self.visit("")
            raise
        games = [one for one in games if not (one.place or one.playtest) and one.seat is None]
        if seed is not None:
            link = settings.link(game, seed)
            found += [one for one in games if one.link == link]
        elif game == type(game)():
            found += [one for one in games if one.name == game.name and not one.end]
        arriving = self._arriving(found, game, seed)
        return self.client.after_slices(arriving, partial(self._take_up, then=then))

    def _visit_playtest(self, key: str, seed: int | None, games: list[ListedGame]) -> None:
        game, bot = playtests.version(self.saved.store, key)
        own = (one for one in games if one.playtest == key and one.seat is None)
        if found := [x for x in own if (not x.end if seed is None else x.seed == str(seed))]:
            return self.client.after_slices(self._opening_game(found[0].key), self._take_up)
        seating = Seating.of(game, [PERSON, *[bot] * (game.players - 1)])
        live = LiveMatch(Match(game, playable_seed(game) if seed is None else seed), seating)
        live.playtest = key
        return self._take_up(self.saved.add_once_played(live))

    def _arriving(
        self, found: list[ListedGame], game: Game, seed: int | None
    ) -> Generator[None, None, LiveMatch]:
        """The first game found, or a new one. There is always a table, to reach My games from."""
        try:
            if found:
                return (yield from self._opening_game(found[0].key))
        except CardlabError as error:
            self.client.complain(f"This is a new game, as yours cannot be opened. {error}")
        # At other options a graded deal may take long to find, or there may be none.
        grade = (seed is None and game == type(game)() and self.saved.grade(game)) or ""
        seed = playable_seed(game, grade) if seed is None else seed
        return self.saved.open_at(settings.link(game, seed)) or self.saved.add_once_played(
            self.saved.recall(LiveMatch(Match(game, seed), Seating.of(game, None), grade))
        )

    def resume_in_a_lesson(self, asked: Resume) -> None:
        self._place, live = asked.place[:300] or "?", self.client.live
        found, self.is_saving = [x for x in self.saved.games() if x.place == self._place], True
        if live.match.state.start and live.key not in [one.key for one in found]:
            is_begun = not found and live.match.line[-1] is not self._opening.line[-1]
            add = self.saved.add if is_begun else self.saved.add_once_played
            add(live, place=self._place, listed=not self._is_compact)
        if found:
            self.resume(found[0].key)
        elif asked.record:
            self.begin(self._carried(asked), in_place=True)

    def carry(self, kept: Carry) -> None:
        if kept.results is not None:
            setup = settings.link(settings.from_link(kept.setup)[0], None)
            self.saved.carry_results(setup, kept.results)
            return
        live = self._carried(kept)
        live.key = blake2b(repr(live.data()).encode(), digest_size=8).hexdigest()
        if not any(one.key == live.key for one in self.saved.games()):
            self.saved.copy(live, counts=not live.over, brought=True)

    def _carried(self, kept: Carry) -> LiveMatch:
        old = self.client.live
        match = Match.from_json(kept.record, type(old.match.game))
        return LiveMatch(match, Seating.saved(match.game, kept.seats, kept.names, old.seating))

    def show_list(self, pages: int) -> None:
        known, most = catalogue(), _PAGE * max(1, pages)
        games = [x for x in self.saved.games() if x.listed and x.moves and x.name in known]
        games.sort(key=lambda one: bool(one.end))
        rooms = self.saved.store.all(Invitation, self.saved.user)
        listing = {"games": games[:most], "more": len(games[most:]), "rooms": [*rooms.values()]}
        self.client.transport.show(shelf=msgspec.to_builtins(listing))

    def take_down(self, key: str, review: Callable[[int], None]) -> None:
        """Go to a listed game. An unfinished one becomes the one that its link resumes."""

        def opened() -> None:
            live = self.client.live
            if live.over:
                self.client.trial = None
                live.match.go_to(len(live.match.line) - 1)
                review([*self.client.seats, 0][0])
            else:
                self.saved.bring_forward(live.key)

        opening = self._opening_game(_checked(key))
        self.client.after_slices(opening, partial(self._take_up, then=opened))

    def forget(self, key: str, pages: int) -> None:
        live, game = self.client.live, self.client.live.match.game
        self.saved.forget(_checked(key))
        if key == live.key:
            self.begin(LiveMatch(Match(game, playable_seed(game)), live.seating))
        self.show_list(pages)

    def clear_oldest(self, pages: int) -> None:
        if self.saved.count() >= MANY_GAMES:
            self.saved.forget_oldest(but=self.client.live.key)
        self._count_games()
        self.client.show_about()
        self.show_list(pages)

    # In each frame

    def refresh(self) -> dict[str, Any]:
        return {"resumed": self.client.live.match.state is self._resumed, "tally": self._tally()}

    def _tally(self) -> str:
        """The user's results at this game and these options, told when a game ends."""
        live, game = self.client.live, self.client.live.match.game
        if not (self.is_saving and live.match.state.outcome and len(live.seating.people) == 1):
            return ""
        results = self.saved.results(game)
        wins = [(one.score, seed) for seed, one in results.items() if one.won]
        told = f"You have won {len(wins):,} of {counted(len(results), 'deal')}." * bool(results)
        if game.players == 1 and not game.measure.is_chance:
            scored = [one for one in wins if one[0] is not None]
            scored.sort(reverse=game.measure.higher_is_better)
            best = ", ".join(f"{score:g} (deal {seed})" for score, seed in scored[:3])
            told += best and f" Your best scores: {best}."
        return told


def _checked(key: str) -> str:
    return "".join(filter(str.isalnum, key[:40]))


def _name_of(opening: Match) -> str:
    """Names a table across reloads. A replay has no name, for there is nothing to resume."""
    if opening.state.start is None or opening.at + 1 < len(opening.line):
        return ""
    saved = record.to_record(opening.state)
    text = record.text_of({name: part for name, part in saved.items() if name != "check"})
    return blake2b(text.encode(), digest_size=8).hexdigest()
