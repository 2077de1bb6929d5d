"""What the dashboard keeps in the store for a visitor: uploads and runs."""

import json
import secrets
import time
from contextlib import suppress
from typing import Any, NamedTuple, Self

from cardlab.core.chance import digest
from cardlab.core.errors import CardlabError
from cardlab.play.store import StoreError, open_store, visitor

UPLOAD, RUN, GAMES = "dashboard upload", "dashboard run", "dashboard games"
MAX_KEPT = 500  # runs of one visitor, and as many uploads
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
        return cls(digest(1, visitor(), option, json.dumps(data)).hex(), name, option, data)

    @classmethod
    def called(cls, key: str, option: str) -> Self:
        body = open_store().get(UPLOAD, key) if key.isalnum() else None
        if body is None or body["option"] != option:
            raise CardlabError(f"The {option} that this link names is not kept on this server.")
        return cls(key, **body)

    @property
    def label(self) -> str:
        """Two versions of a file have one name, and differ in the mark."""
        return f"{self.name} ({self.key[:4]})"

    def keep(self) -> None:
        body = {"name": self.name, "option": self.option, "data": self.data}
        if open_store().get(UPLOAD, self.key) is None:
            _check_room(UPLOAD, "uploads")
        open_store().put(UPLOAD, self.key, body, visitor())

    def keep_if_new(self) -> None:
        if open_store().get(UPLOAD, self.key) is None:
            self.keep()


def uploads() -> list[Upload]:
    return [Upload(key, **body) for key, body in open_store().all(UPLOAD, visitor()).items()]


def unlist(key: str) -> None:
    """Take an upload off its owner's list. Runs and links that name it still open."""
    if body := open_store().all(UPLOAD, visitor()).get(key):
        open_store().put(UPLOAD, key, body)


def runs() -> dict[str, Any]:
    kept = open_store().all(RUN, visitor())
    return dict(sorted(kept.items(), key=lambda pair: -pair[1]["began"]))


def new_run(link: str, title: str, about: str, games: int) -> tuple[str, dict[str, Any]]:
    _check_room(RUN, "runs")
    body = {"link": link, "title": title, "about": about, "games": games, "began": time.time()}
    return secrets.token_hex(8), body | {"played": 0, "finished": 0, "owner": _mark()}


def keep_run(key: str, body: dict[str, Any], games: list[str]) -> None:
    """Two tabs may carry on one run. They play the same games, so the further is kept."""
    store = open_store()
    with store.transaction():
        if body["played"] >= (store.get(RUN, key) or body)["played"]:
            store.put(RUN, key, body, visitor())
            store.put(GAMES, key, games, visitor())


def kept_run(key: str) -> tuple[dict[str, Any], list[str]]:
    store = open_store()
    with store.transaction():
        body = store.get(RUN, key) if key.isalnum() else None
        if body is None:
            raise CardlabError("That run is not kept on this server. Press Run to play it again.")
        return body, store.get(GAMES, key)


def is_own(body: dict[str, Any]) -> bool:
    return bool(body["owner"] == _mark())


def delete_run(key: str) -> None:
    store = open_store()
    with store.transaction():
        if key in store.all(RUN, visitor()):
            store.delete(RUN, key)
            store.delete(GAMES, key)


def _mark() -> str:
    return digest(1, visitor()).hex()


def _check_room(kind: str, noun: str) -> None:
    with suppress(StoreError):  # the write that follows will say so
        if open_store().count(kind, visitor()) >= MAX_KEPT:
            raise CardlabError(f"You have {MAX_KEPT} {noun}, which is the most. Remove one first.")
