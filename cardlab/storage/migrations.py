"""How stored records get from each format of the store to the next.

A migration sees plain JSON, never a record's class, since that class will go on changing.
"""

from collections.abc import Callable
from typing import Any, NamedTuple


class Row(NamedTuple):
    kind: str
    key: str
    owner: str
    written: float
    body: Any


Migration = Callable[[Row], list[Row]]


def _put_under(name: str) -> Migration:
    return lambda row: [row._replace(body={name: row.body})]


def _work_2(row: Row) -> list[Row]:
    work = row._replace(body={"answers": row.body})
    return [work, work._replace(kind="first work")]


def _student_2(row: Row) -> list[Row]:
    """When they joined was not kept. The nearest is when they last gave their name."""
    return [row._replace(owner=row.key.split("/")[1], body=row.body | {"joined": row.written})]


def _mark_2(row: Row) -> list[Row]:
    _, user, game, seed = row.key.split("/")
    old, sums = row.body, ("cost", "luck", "low", "high", "slips", "choices", "samples")
    mark = {
        "begun": "",
        "helped": old["helped"],
        "result": {name: old[name] for name in ("seat", "won", "score", "rivals")},
        "game": old.get("record"),
        "judgement": {name: old[name] for name in sums} if "cost" in old else None,
    }
    return [row._replace(key=f"{game}/{seed}/{user}", owner=user, body=mark)]


# By the format that they lead to, and then by kind. Of two rows with one key, the older stays.
MIGRATIONS: dict[int, dict[str, Migration]] = {
    2: {
        "results": _put_under("deals"),
        "cell": _put_under("questions"),
        "key": _put_under("user"),
        "dashboard games": _put_under("blocks"),
        "work": _work_2,
        "student": _student_2,
        "mark": _mark_2,
    },
}
