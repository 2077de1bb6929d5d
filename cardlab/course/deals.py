"""A deal set for everyone: each student's first finished game of it, and what the coach says."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from itertools import count
from math import fsum, inf
from typing import Any

from cardlab.core.chance import fresh_seed
from cardlab.core.errors import CardlabError
from cardlab.core.game import Game
from cardlab.core.state import State
from cardlab.course.classes import Class, Student
from cardlab.games import GAMES, game_named
from cardlab.play import settings
from cardlab.play.match import Match
from cardlab.play.shelf import Shelf
from cardlab.play.store import open_store

Mark = dict[str, Any]


@dataclass
class SetDeal:
    game: Game
    seed: int
    marks: dict[Student, Mark] = field(default_factory=dict)
    playing: set[Student] = field(default_factory=set)

    @property
    def title(self) -> str:
        return f"{self.game.title}, deal {self.seed}"

    @property
    def link(self) -> str:
        return f"play.ipynb?game={self.game.name}&seed={self.seed}"

    @property
    def unit(self) -> str:
        measure = self.game.measure
        return f"points of {measure.name}" if measure.is_chance else measure.name

    def ranked(self) -> list[tuple[Student, Mark]]:
        """The best choices first, whatever came of them."""
        return sorted(self.marks.items(), key=lambda each: each[1].get("cost", inf))


def deal_of_the_day(day: date) -> tuple[Game, int]:
    """The solitaires take turns. The deal is the day's first that is not known to be hopeless."""
    solitaires = [game for kind in GAMES.values() if (game := kind()).players == 1]
    game = solitaires[day.toordinal() % len(solitaires)]
    return game, _hopeful(game, int(f"{day:%y%m%d}0"))


def worth_setting(game: Game, seed: int | None) -> int:
    if seed is not None and game.deal(seed).outcome:
        raise CardlabError(f"Deal {seed} is over before the first move. Choose another.")
    return _hopeful(game, fresh_seed()) if seed is None else seed


def _hopeful(game: Game, first: int) -> int:
    return next(seed for seed in count(first) if _has_hope(game.deal(seed)))


def _has_hope(state: State) -> bool:
    if state.to_move is None:
        return False
    hindsight = state.game.solve(state)
    return hindsight is None or hindsight.winnable


def set_for(taught: Class) -> list[SetDeal]:
    return [SetDeal(game_named(name)(), seed) for name, seed in reversed(taught.deals)]


def marked(taught: Class, students: list[Student]) -> list[SetDeal]:
    """A mark is made when a finished game is first seen, and outlasts that game."""
    deals = set_for(taught)
    links = [settings.link(deal.game, deal.seed) for deal in deals]
    for student in students if deals else ():
        owner, shelf = f"{taught.code}/{student.learner}", Shelf(open_store(), student.learner)
        kept, games = open_store().all("mark", owner), cache(shelf.games)
        for deal, link in zip(deals, links, strict=True):
            key = f"{owner}/{deal.game.name}/{deal.seed}"
            played = [] if key in kept else [one for one in games() if _counts(one, link)]
            if ended := [one for one in played if one["end"]]:
                kept[key] = _mark(key, shelf, min(ended, key=lambda one: one["played"]))
                open_store().put("mark", key, kept[key], owner)
            if key in kept:
                deal.marks[student] = kept[key]
            elif played:
                deal.playing.add(student)
    return deals


def _counts(listed: dict[str, Any], link: str) -> bool:
    is_own = listed["alone"] and listed.get("counts") and listed["moves"]
    return bool(listed["link"] == link and is_own and not listed.get("place"))


def _mark(key: str, shelf: Shelf, listed: dict[str, Any]) -> Mark:
    data, seat = shelf.store.get("room", f"{shelf.owner}/{listed['key']}"), listed["people"][0]
    return {
        "key": key,
        "record": data,
        "seat": seat,
        "won": listed["end"]["won"],
        "score": Match.from_record(data).state.outcome.scores[seat],
        "helped": bool(listed.get("helped")),
        "rivals": sorted(set(data["seats"]) - {"person"}),
    }


def judge(record: Any, seat: int) -> Iterator[Mark | None]:
    """The sums of the review that the student gets at the table."""
    from cardlab.coach import Review

    match = Match.from_record(record)
    review, scale = Review(match, seat), 100 if match.game.measure.is_chance else 1
    yield from review.slices()
    made = review.decisions()
    sums = {
        "cost": fsum(each.cost for each in made),
        "luck": fsum(each.luck for each in made),
        # Each move's interval allows for there being many, so the ends may be added up.
        "low": fsum(min(each.cost, max(0, each.low)) for each in made),
        "high": fsum(max(each.cost, each.high) for each in made),
    }
    yield {name: round(scale * total, 1) for name, total in sums.items()} | {
        "slips": sum(each.verdict == "slip" for each in made),
        "choices": sum(each.verdict != "forced" for each in made),
        "samples": sum(each.samples for each in made),
    }


def add_to_mark(key: str, more: Mark) -> None:
    """Its record has then served its purpose. The student may have left meanwhile."""
    with open_store().transaction():
        if mark := open_store().get("mark", key):
            mark.pop("record", None)
            open_store().put("mark", key, mark | more, key.rsplit("/", 2)[0])
