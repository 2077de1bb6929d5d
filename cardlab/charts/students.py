"""A page for each student, which names no classmate."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from cardlab.charts.marks import check_frame
from cardlab.core.files import FilePath, make_folder, write_whole
from cardlab.core.scene import BACK
from cardlab.core.words import seat_names
from cardlab.experiments.replays import replay
from cardlab.experiments.results import origin_of
from cardlab.experiments.schedules import numbered
from cardlab.experiments.wording import standing_figures
from cardlab.play.record import MAX_MOVES
from cardlab.render import html, svg
from cardlab.render.art import art

MOST_FRAMES = 200  # of a replay, which then begins late
MOST_ERRORS = 10
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)$", re.IGNORECASE)  # on Windows


def write_pages(standings: pd.DataFrame, folder: FilePath) -> list[Path]:
    """Write a page for each row of a tournament: its result, its errors and a lost game to replay.

    The game's own bots get none, and are shown on every page for comparison.
    """
    frame = check_frame(standings, "tournament", "rank", "bot", "forfeits")
    game, rows = origin_of(frame).matchups[0].game, frame.to_dict("records")
    theirs = [row for row in rows if row["bot"] not in game.bots]
    target = make_folder(folder)
    names = numbered(_file_name(row["bot"]) for row in theirs)
    return [
        write_whole(target / f"{name}.html", page_for(frame, row))
        for name, row in zip(names, theirs, strict=True)
    ]


def _file_name(name: str) -> str:
    """In lower case, since some disks cannot tell Ada from ada."""
    plain = re.sub(r"\W+", "-", name.casefold()).strip("-")[:50] or "bot"
    return plain + "-bot" * bool(_RESERVED.match(plain))


def page_for(frame: pd.DataFrame, row: dict[Any, Any]) -> bytes:
    origin = origin_of(frame)
    game, played = origin.matchups[0].game, origin.played
    assert played is not None
    baselines = [x for x in frame.to_dict("records") if x["bot"] in game.bots and x["games"]]
    own = played[played["bot"] == row["bot"]]
    faults = own[own["error"].notna()].drop_duplicates(["seed", "error"])
    errors = faults.groupby("error", sort=False)["seed"].agg(["size", "first"])
    return html.from_file(
        "charts/html/student.html",
        game=game,
        rules=repr(game),
        row=row,
        files=row["files"] if isinstance(row.get("files"), str) else "",
        notes=row["notes"] if isinstance(row.get("notes"), str) else "",
        ranked=origin.recipe.get("ranked"),
        figures=[
            (one["bot"], standing_figures(game, one)) for one in [row, *baselines] if row["games"]
        ],
        errors=list(errors.nlargest(MOST_ERRORS, "size").itertuples()),
        loss=_loss(own),
    ).encode(errors="replace")


def _loss(own: Any) -> dict[str, Any] | None:
    """A lost game to replay: if possible, one with some moves that was not forfeited."""
    lost = own[~own["won"]]
    if lost.empty:
        return None
    worth = lost["error"].isna() & (lost["decisions"] > 0)
    row = (lost[worth] if worth.any() else lost.sort_values("decisions", ascending=False)).iloc[0]
    match, seat = replay(own, row), int(row["seat"])
    match.go_to(len(match.line) - 1)
    pictures: dict[str, int] = {}
    return {
        "row": row,
        "error": row["error"] if isinstance(row["error"], str) else "",
        "frames": list(_frames(match.states, seat, pictures)),
        "pictures": pictures,
        "saved": match.to_json().encode() if match.at <= MAX_MOVES else b"",
    }


def _frames(states: list[Any], seat: int, pictures: dict[str, int]) -> Iterator[dict[str, Any]]:
    """What the bot saw at each move. Each card's picture is kept once, in `pictures`."""
    names = seat_names(states[0].game.players, seat)
    for at in range(max(0, len(states) - MOST_FRAMES), len(states)):
        scene = states[at].view(seat).scene(names=names)
        drawn = svg(scene)
        for face in (BACK, *(face for zone in scene.zones for face in zone.faces)):
            if (picture := art(face.design)) in drawn:
                number = pictures.setdefault(picture, len(pictures))
                drawn = drawn.replace(picture, f'<use href="#card-{number}"/>')
        news = states[at].events[len(states[at - 1].events) if at else 0 :]
        yield {"at": at, "svg": drawn, "told": " ".join(event.tell(names) for event in news)}
