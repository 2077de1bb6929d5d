"""All that is one user's: starting a lesson afresh, and deleting everything."""

from pathlib import Path

from cardlab.classroom import classes
from cardlab.course.lessons import titled_in
from cardlab.storage.records import KINDS, Class, Device, Key, SavedRoom, Work
from cardlab.storage.store import open_store
from cardlab.tables.saved_games import SavedGames


def has_anything(user: str) -> bool:
    return bool(set(open_store().kinds(user)) - {Key, Device} or classes.taught_by(user))


def start_afresh(user: str, lesson: str, folder: Path | None = None) -> str:
    """Blank a lesson's answers and tables. The first answers stay, as marks. Returns its file."""
    files = {each.name: each.file for each in titled_in(folder)} if folder else {}
    file = files.get(lesson, f"{lesson}.ipynb")
    games = SavedGames(open_store(), user)
    with games.store.transaction():
        games.store.delete(Work, f"{user}/{lesson}")
        for game in games.games():
            if game.place.startswith(f"{file} "):
                games.forget(game.key)
    return file


def delete(user: str) -> None:
    """Their classes and rooms stay, as other people are in them."""
    with open_store().transaction():
        classes.stop_teaching(user)
        open_store().delete_owned(user, set(KINDS.values()) - {Class, SavedRoom})
