"""The home page: a deal of the day, the games and the course."""

from dataclasses import replace
from datetime import date
from html import escape
from itertools import count
from pathlib import Path
from urllib.parse import urlencode

from IPython.display import HTML

from cardlab.catalogue import catalogue
from cardlab.classroom.deals import deal_of_the_day
from cardlab.core.game import Game
from cardlab.core.scene import Scene, Zone
from cardlab.course.lessons import Lesson, parts_in
from cardlab.render import svg
from cardlab.widgets.base import static
from cardlab.widgets.progress import progress
from cardlab.widgets.still import on_the_web

_WISH = (
    "sessionStorage['cardlab:wish'] = JSON.stringify(this.dataset.link);"
    "window.dispatchEvent(new Event('cardlab-wish'))"
)


def home_page(today: date | None = None) -> HTML:
    banner, marks = progress()
    games = "".join(_game(kind(), seed) for seed, kind in enumerate(catalogue().values(), 1))
    numbers, parts = count(1), ""
    for title, lessons in parts_in(Path.cwd()).items():
        listed = "".join(_lesson(lesson, next(numbers), marks) for lesson in lessons)
        parts += f"<div><h3>{escape(title)}</h3><ol>{listed}</ol></div>"
    page = f"""<style>{static("theme.css", "home.css")}</style>
        <div class="cl cl-home">
        {banner}{_daily(today or date.today())}
        <h2 id="games">The games</h2>
        <p>Each has bots to play against, a coach to ask, and a review when it is over.</p>
        <ul class="cl-tiles">{games}</ul>
        <h2 id="course">The course</h2>
        <p>Each lesson opens on a question. You play, you predict, and then you find out.</p>
        <div class="cl-course">{parts}</div>
        </div>"""
    return HTML(page)  # type: ignore[no-untyped-call]


def _daily(day: date) -> str:
    game, seed = deal_of_the_day(day)
    return f"""<section class="cl-daily" aria-labelledby="daily">
        <div>
          <small>{day:%A} {day.day} {day:%B}</small>
          <h2 id="daily">Deal of the day</h2>
          <p>{escape(game.title)}, deal {seed}. Everyone gets these same cards today.</p>
          <a {_link(game=game.name, seed=seed)}>Play today’s deal</a>
        </div>{_picture(replace(game.deal(seed).scene(), prompt="", counters=()))}</section>"""


def _game(game: Game, seed: int) -> str:
    seats = "Solitaire" if game.players == 1 else "With bots or friends"
    return f"""<li>{_picture(_fan(game, seed))}
        <small>{seats}</small>
        <h3><a {_link(game=game.name)}>{escape(game.title)}</a></h3>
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


def _lesson(lesson: Lesson, number: int, marks: dict[str, str]) -> str:
    return f"""<li><span>{number}</span><div>
        <a href="{lesson.file}">{escape(lesson.title)}</a>
        <p>{escape(lesson.teaches)}</p></div>{marks.get(lesson.name, "")}</li>"""


def _link(**query: object) -> str:
    """JupyterLab would take a query for part of the file's name, so it is left for the table."""
    link = escape(f"?{urlencode(query)}")
    if on_the_web():
        return f'href="play.ipynb{link}"'
    return f'href="play.ipynb" data-link="{link}" onclick="{_WISH}"'
