"""The home page: a deal of the day, the games and the course."""

from dataclasses import replace
from datetime import date
from pathlib import Path

from IPython.display import HTML

from cardlab.catalogue import catalogue
from cardlab.classroom.deals import deal_of_the_day
from cardlab.core.game import Game
from cardlab.core.scene import Scene, Zone
from cardlab.course.lessons import parts_in
from cardlab.render import html, svg
from cardlab.widgets.base import static
from cardlab.widgets.progress import progress
from cardlab.widgets.snapshot import on_the_web


def home_page(today: date | None = None) -> HTML:
    today = today or date.today()
    (daily, seed), (banner, marks) = deal_of_the_day(today), progress()
    games = [kind() for kind in catalogue().values()]
    page = html.from_file(
        "widgets/html/home.html",
        style=static("theme.css", "home.css"),
        web=on_the_web(),
        svg=svg,
        banner=banner,
        day=today,
        daily=daily,
        seed=seed,
        opening=replace(daily.deal(seed).scene(), prompt="", counters=()),
        games=[(game, _fan(game, number)) for number, game in enumerate(games, 1)],
        parts=parts_in(Path.cwd()),
        marks=marks,
    )
    return HTML(page)  # type: ignore[no-untyped-call]


def _fan(game: Game, seed: int) -> Scene:
    """The five most prominent cards of an opening position, fanned out as in a hand."""
    zones = [zone for zone in game.deal(seed).view(0).scene().zones if not zone.down]
    zones.sort(key=lambda zone: (zone.size != "large", -len(zone.faces)))
    faces = [face for zone in zones for face in zone.faces if face.id][:5]
    spread = []
    for place, face in enumerate(faces):
        off = place - (len(faces) - 1) / 2
        at = (0.66 * off, 0.055 * off**2, 9 * off)
        spread.append(face.but(at=at, badge="", mood=""))
    return Scene((Zone("fan", "", tuple(spread), "free", size="large"),))
