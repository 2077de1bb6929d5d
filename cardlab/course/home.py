"""The home page: a deal of the day, the games and the course."""

import os
from dataclasses import replace
from datetime import date
from html import escape
from itertools import count
from urllib.parse import urlencode

from IPython.display import HTML

from cardlab.core.game import Game
from cardlab.core.scene import Scene, Zone
from cardlab.core.state import State
from cardlab.course.lessons import PARTS, Lesson
from cardlab.games import GAMES
from cardlab.render import svg
from cardlab.widgets.base import static


def home_page(today: date | None = None) -> HTML:
    games = "".join(_game(kind(), seed) for seed, kind in enumerate(GAMES.values(), 1))
    parts = "".join(
        f"<div><h3>{escape(title)}</h3><ol>{''.join(map(_lesson, lessons))}</ol></div>"
        for title, lessons in PARTS.items()
    )
    page = f"""<style>{static("theme.css", "../course/home.css")}</style>
        <div class="cl cl-home">
        {_daily(today or date.today())}
        <h2 id="games">The games</h2>
        <p>Each has bots to play against, a coach to ask, and a review when it is over.</p>
        <ul class="cl-tiles">{games}</ul>
        <h2 id="course">The course</h2>
        <p>Each lesson opens on a question. You play, you predict, and then you find out.</p>
        <div class="cl-course">{parts}</div>
        </div>"""
    return HTML(page)  # type: ignore[no-untyped-call]


def deal_of_the_day(day: date) -> tuple[Game, int]:
    """The solitaires take turns. The deal is the day's first that is not known to be hopeless."""
    solitaires = [game for kind in GAMES.values() if (game := kind()).players == 1]
    game = solitaires[day.toordinal() % len(solitaires)]
    return game, next(seed for seed in count(int(f"{day:%y%m%d}0")) if _has_hope(game.deal(seed)))


def _has_hope(state: State) -> bool:
    if state.to_move is None:
        return False
    hindsight = state.game.solve(state)
    return hindsight is None or hindsight.winnable


def _daily(day: date) -> str:
    game, seed = deal_of_the_day(day)
    return f"""<section class="cl-daily" aria-labelledby="daily">
        <div>
          <small>{day:%A} {day.day} {day:%B}</small>
          <h2 id="daily">Deal of the day</h2>
          <p>{escape(game.title)}, deal {seed}. Everyone gets these same cards today.</p>
          <a href="{_link(game=game.name, seed=seed)}">Play today’s deal</a>
        </div>{_picture(replace(game.deal(seed).scene(), prompt="", counters=()))}</section>"""


def _game(game: Game, seed: int) -> str:
    seats = "Solitaire" if game.players == 1 else "With bots or friends"
    return f"""<li>{_picture(_fan(game, seed))}
        <small>{seats}</small>
        <h3><a href="{_link(game=game.name)}">{escape(game.title)}</a></h3>
        <p>{escape(game.blurb)}</p></li>"""


def _fan(game: Game, seed: int) -> Scene:
    """The cards that catch the eye in an opening position, spread as in a hand."""
    zones = [zone for zone in game.deal(seed).view(0).scene().zones if not zone.down]
    zones.sort(key=lambda zone: (zone.size != "large", -len(zone.faces)))
    faces = [face for zone in zones for face in zone.faces if face.id][:5]
    spread = []
    for place, face in enumerate(faces):
        off = place - (len(faces) - 1) / 2
        at = (0.66 * off, 0.055 * off**2, 9 * off)
        spread.append(face.but(at=at, badge="", mood=""))
    return Scene((Zone("fan", "", tuple(spread), "free", size="large"),))


def _picture(scene: Scene) -> str:
    return f'<div class="cl-picture" aria-hidden="true">{svg(scene, felt=False)}</div>'


def _lesson(lesson: Lesson) -> str:
    return f"""<li><span>{lesson.number}</span><div>
        <a href="{lesson.file}">{escape(lesson.title)}</a>
        <p>{escape(lesson.teaches)}</p></div></li>"""


def _link(**query: object) -> str:
    """JupyterLab would take a query for part of the file's name."""
    on_the_web = "VOILA_REQUEST_URL" in os.environ
    return escape(f"play.ipynb?{urlencode(query)}" if on_the_web else "play.ipynb")
