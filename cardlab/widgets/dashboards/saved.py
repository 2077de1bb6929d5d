"""A user's saved dashboard runs and uploads, in the store."""

import json
import secrets
import time
from contextlib import suppress
from typing import Any, NamedTuple, Self

from msgspec.structs import replace

from cardlab.core.chance import digest
from cardlab.core.errors import CardlabError
from cardlab.experiments.editions import EDITION
from cardlab.storage.records import DashboardGames, DashboardRun, DashboardUpload
from cardlab.storage.store import StoreError, current_user, open_store

MAX_SAVED = 500  # runs of one user, and as many uploads
_LONGEST_NAME = 60


class Upload(NamedTuple):
    """A file option's value, as data. Its key is the same whenever its owner uploads it."""

    key: str
    name: str
    option: str
    data: Any

    @classmethod
    def of(cls, name: str, option: str, data: Any) -> Self:
        name = "".join(filter(str.isprintable, name))[-_LONGEST_NAME:]
        return cls(digest(1, current_user(), option, json.dumps(data)).hex(), name, option, data)

    @classmethod
    def load(cls, key: str, option: str) -> Self:
        kept = open_store().get(DashboardUpload, key) if key.isalnum() else None
        if kept is None or kept.option != option:
            raise CardlabError(f"The {option} that this link names is not kept on this server.")
        return cls(key, kept.name, kept.option, kept.data)

    @property
    def label(self) -> str:
        """The file's name and the start of its key, which tells two versions apart."""
        return f"{self.name} ({self.key[:4]})"

    def as_first_named(self) -> Self:
        """With the name that it is listed under, if it is, since runs and links go by that."""
        with suppress(StoreError):  # saving it will say so
            if (kept := open_store().get(DashboardUpload, self.key)) and kept.listed:
                return self._replace(name=kept.name)
        return self

    def save(self) -> None:
        store, user = open_store(), current_user()
        if self.key not in store.all(DashboardUpload, user):
            check_quota(len(uploads()), "uploads")
        store.put(self.key, DashboardUpload(self.name, self.option, self.data), user)

    def save_if_new(self) -> None:
        if open_store().get(DashboardUpload, self.key) is None:
            self.save()


def uploads() -> list[Upload]:
    kept = open_store().all(DashboardUpload, current_user())
    return [Upload(key, one.name, one.option, one.data) for key, one in kept.items() if one.listed]


def unlist(key: str) -> None:
    """Take an upload off its owner's list. Runs and links that name it still open."""
    if kept := open_store().all(DashboardUpload, current_user()).get(key):
        open_store().put(key, replace(kept, listed=False), current_user())


def runs() -> dict[str, DashboardRun]:
    kept = open_store().all(DashboardRun, current_user())
    return dict(sorted(kept.items(), key=lambda pair: -pair[1].began))


def new_run(link: str, title: str, about: str, games: int) -> tuple[str, DashboardRun]:
    with suppress(StoreError):  # the write that follows will say so
        check_quota(open_store().count(DashboardRun, current_user()), "runs")
    run = DashboardRun(link, title, about, games, time.time(), _owner_id(), edition=EDITION)
    return secrets.token_hex(8), run


def save_run(key: str, run: DashboardRun, games: list[str], is_new: bool) -> None:
    """Save a run, unless another tab has deleted it, or saved more of the same games."""
    store = open_store()
    with store.transaction():
        kept = store.get(DashboardRun, key)
        if (kept or is_new) and run.played >= (kept or run).played:
            store.put(key, run, current_user())
            store.put(key, DashboardGames(games), current_user())
    if not (kept or is_new):
        raise StoreError("It was deleted on another page.")


def load_run(key: str) -> tuple[DashboardRun, list[str]]:
    """A saved run and its games, which are read last so as never to be fewer than it says."""
    run = open_store().get(DashboardRun, key) if key.isalnum() else None
    games = open_store().get(DashboardGames, key) if run else None
    if run is None or games is None:
        raise CardlabError("That run is not kept on this server. Press Run to play it again.")
    return run, games.blocks


def is_own(run: DashboardRun) -> bool:
    return run.owner == _owner_id()


def delete_run(key: str) -> None:
    store = open_store()
    with store.transaction():
        if key in store.all(DashboardRun, current_user()):
            store.delete(DashboardRun, key)
            store.delete(DashboardGames, key)


def _owner_id() -> str:
    return digest(1, current_user()).hex()


def check_quota(count: int, noun: str) -> None:
    if count >= MAX_SAVED:
        raise CardlabError(f"You have {MAX_SAVED} {noun}, which is the most. Remove one first.")
