"""A deal set for everyone: each student's first finished game of it, and what the coach says."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from math import fsum, inf

import msgspec
from msgspec.structs import replace

from cardlab.catalogue import catalogue
from cardlab.classroom.classes import Student
from cardlab.coach import Review
from cardlab.core.chance import fresh_seed
from cardlab.core.errors import CardlabError
from cardlab.core.game import Game, Hindsight
from cardlab.games import GAMES
from cardlab.play.match import Match
from cardlab.storage.records import Class, Judgement, Mark, SavedMatch
from cardlab.storage.store import open_store
from cardlab.tables import settings
from cardlab.tables.marks import deal_key


@dataclass
class SetDeal:
    game: Game
    seed: int
    marks: dict[Student, Mark] = field(default_factory=dict)
    playing: set[Student] = field(default_factory=set)
    unreadable: set[Student] = field(default_factory=set)

    def key(self, student: Student) -> str:
        """Where the student's mark is stored."""
        return f"{deal_key(self.game.name, self.seed)}/{student.user}"

    @property
    def title(self) -> str:
        return f"{self.game.title}, deal {self.seed}"

    @property
    def link(self) -> str:
        return "play.ipynb" + settings.link(self.game, self.seed)

    @property
    def unit(self) -> str:
        measure = self.game.measure
        return f"points of {measure.name}" if measure.is_chance else measure.name

    def ranked(self) -> list[tuple[Student, Mark]]:
        """The best choices first, whatever came of them."""
        costs = {who: mark.judgement.cost for who, mark in self.marks.items() if mark.judgement}
        return sorted(self.marks.items(), key=lambda each: costs.get(each[0], inf))


def deal_of_the_day(day: date) -> tuple[Game, int]:
    """The solitaires take turns. The deal is the day's first that is not known to be hopeless."""
    solitaires = [game for kind in GAMES.values() if (game := kind()).players == 1]
    game = solitaires[day.toordinal() % len(solitaires)]
    return game, _hopeful(game, int(f"{day:%y%m%d}0"))


def worth_setting(game: Game, seed: int | None) -> int:
    if seed is not None and game.deal(seed).outcome:
        raise CardlabError(f"Deal {seed} is over before the first move. Choose another.")
    return _hopeful(game, fresh_seed()) if seed is None else seed


def _hopeful(game: Game, seed: int) -> int:
    """The first deal from this one that is not over at once, nor known to be lost."""
    while (state := game.deal(seed)).outcome or not (game.solve(state) or Hindsight(True)).winnable:
        seed += 1
    return seed


def set_for(taught: Class) -> list[SetDeal]:
    """The class's deals, the latest first, but for any whose game is not loaded."""
    known = catalogue()
    return [SetDeal(known[name](), seed) for name, seed in reversed(taught.deals) if name in known]


def marked(taught: Class, students: list[Student]) -> list[SetDeal]:
    """The class's deals, with these students' marks."""
    deals = set_for(taught)
    for deal in deals:
        kept = open_store().under(Mark, deal_key(deal.game.name, deal.seed))
        for student in students:
            if (mark := kept.get(deal.key(student))) and mark.result:
                deal.marks[student] = mark
            elif mark:
                deal.playing.add(student)
            elif deal.key(student) in kept.unreadable:
                deal.unreadable.add(student)
    return deals


def judge(game: SavedMatch, seat: int) -> Iterator[Judgement | None]:
    """The sums of the review that the student gets at the table."""
    match = Match.from_record(msgspec.to_builtins(game))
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
    yield Judgement(
        **{name: round(scale * total, 1) for name, total in sums.items()},
        slips=sum(each.verdict == "slip" for each in made),
        choices=sum(each.verdict != "forced" for each in made),
        samples=int(sum(each.samples for each in made)),
    )


def add_to_mark(key: str, judgement: Judgement) -> None:
    """Its game has then served its purpose. The student may have deleted their work meanwhile."""
    with open_store().transaction():
        if mark := open_store().get(Mark, key):
            user = key.rpartition("/")[2]
            open_store().put(key, replace(mark, game=None, judgement=judgement), user)
