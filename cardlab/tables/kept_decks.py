"""The decks that a user has kept on the dashboard, as a table or a room offers them."""

from functools import lru_cache
from typing import TypeVar

from msgspec.structs import replace

from cardlab.core.errors import CardlabError
from cardlab.core.game import Game
from cardlab.storage.records import DashboardUpload
from cardlab.storage.store import Store
from cardlab.tables.messages import Deal, SetUp

KEPT = "kept "  # begins a file option's value that names one of them
Asked = TypeVar("Asked", Deal, SetUp)


def offered(store: Store, user: str, game: Game) -> dict[str, list[tuple[str, str]]]:
    """For each file option, the value and the name of each deck that this game can read."""
    found: dict[str, list[tuple[str, str]]] = {x: [] for x, y in game.options.items() if y.upload}
    for key, kept in store.all(DashboardUpload, user).items() if found else ():
        if kept.listed and fits(type(game), kept.option, kept.data):
            found[kept.option].append((KEPT + key, f"{kept.name} ({key[:4]})"))
    return found


def fits(kind: type[Game], option: str, data: object) -> bool:
    """Whether an upload is a file for this game, and not for another with a like option."""
    return option in kind.options and _reads(
        kind, option, tuple(data) if isinstance(data, list) else None
    )


@lru_cache(maxsize=1024)
def _reads(kind: type[Game], option: str, lines: tuple[str, ...] | None) -> bool:
    try:
        return lines is None or kind.options[option].from_data(list(lines)) is not None
    except CardlabError:
        return False


def as_uploaded(store: Store, user: str, game: Game, asked: Asked) -> Asked:
    """The same message, with any of the user's decks that it names as its upload."""
    for option, value in (asked.options or {}).items():
        if isinstance(value, str) and value.startswith(KEPT):
            file = _file_of(store, user, game, option, value)
            asked = replace(asked, options={**(asked.options or {}), option: "upload"}, upload=file)
    return asked


def _file_of(store: Store, user: str, game: Game, option: str, value: str) -> bytes:
    kept, spec = (
        store.all(DashboardUpload, user).get(value.removeprefix(KEPT)),
        game.options.get(option),
    )
    if not (kept and spec and spec.upload):
        raise CardlabError("That deck is no longer among yours.")
    return spec.upload.write(spec.from_data(kept.data))
