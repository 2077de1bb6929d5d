"""All that is one learner's: the key that finds it from another device, and its end."""

from cardlab.course import classes, work
from cardlab.play.codes import as_code, drawn_code
from cardlab.play.shelf import Shelf
from cardlab.play.store import open_store

_KEY_LENGTH = 12  # 59 bits
_SHARED = {"class", "party"}  # kinds that have an owner, and other people in them


def key_of(learner: str) -> str:
    """Whoever types this is that learner."""
    store = open_store()
    with store.transaction():
        if not (key := next(iter(store.all("key", learner)), "")):
            store.put("key", key := drawn_code(_KEY_LENGTH), learner, learner)
    return "-".join(key[at : at + 4] for at in range(0, len(key), 4))


def with_key(typed: str) -> str | None:
    learner: str | None = open_store().get("key", as_code(typed))
    return learner


def has_anything(learner: str) -> bool:
    kept = set(open_store().kinds(learner)) - {"key"}
    return bool(kept or classes.joined_by(learner) or classes.taught_from(learner))


def start_afresh(learner: str, lesson: str) -> None:
    """Forget a lesson's answers, and where its tables stand."""
    shelf = Shelf(open_store(), learner)
    with shelf.store.transaction():
        work.forget(learner, lesson)
        for game in shelf.games():
            if game.get("place", "").startswith(f"{lesson}.ipynb "):
                shelf.forget(game["key"])


def delete(learner: str) -> None:
    store = open_store()
    with store.transaction():
        for each in classes.joined_by(learner):
            each.remove(learner)
        for kind in set(store.kinds(learner)) - _SHARED:
            for key in store.all(kind, learner):
                store.delete(kind, key)
