"""A DataFrame that remembers its games, and CSV that is safe to open."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import cloudpickle
import pandas as pd

from cardlab.core.errors import CardlabError, quote
from cardlab.core.files import FilePath, write_whole
from cardlab.core.game import Game
from cardlab.experiments.schedules import Matchup

# A cell may also begin after a semicolon or a tab, in a spreadsheet that splits there.
_FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[\s"]*[-=+@＝＋－＠])""")


@dataclass(frozen=True, eq=False)
class Origin:
    """The matchups behind a result. A summary also has its games, `played`, grouped by `keys`."""

    matchups: tuple[Matchup, ...]
    played: "Results | None" = None
    keys: tuple[str, ...] = ()
    moves: Mapping[tuple[str, str, int], str] = field(default_factory=dict)
    interrupted: bool = False
    recipe: Mapping[str, Any] = field(default_factory=dict)  # the run's arguments, for its page

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (cloudpickle.dumps(vars(self)),)  # plain pickle refuses a lambda


def _unpickled(data: bytes) -> Origin:
    return Origin(**cloudpickle.loads(data))


class Results(pd.DataFrame):
    """A DataFrame whose rows can be replayed, even after filtering, sorting or `pd.concat`."""

    _metadata = ["_origin"]  # noqa: RUF012
    _origin: Origin | None = None

    @classmethod
    def of(cls, frame: pd.DataFrame, origin: Origin | None) -> Self:
        results = cls(frame)
        results._origin = origin
        return results

    @property
    def _constructor(self) -> type["Results"]:
        return Results

    def __finalize__(self, other: Any, method: str | None = None, **more: Any) -> Self:
        super().__finalize__(other, method, **more)  # type: ignore[misc]
        if method in ("concat", "merge"):
            parts = getattr(other, "input_objs", None) or getattr(other, "objs", None)
            self._origin = _joined(parts or [other.left, other.right])
        return self

    @property
    def played(self) -> "Results":
        """The games behind these rows: a row per game and seat."""
        origin = origin_of(self)
        if origin.played is None:
            return self
        columns = self.index.to_frame(index=False).assign(
            **{key: self[key].array for key in origin.keys if key in self.columns}
        )
        keys = [key for key in origin.keys if key in columns]
        if not keys:
            return origin.played
        rows, kept = (pd.MultiIndex.from_frame(frame[keys]) for frame in (origin.played, columns))
        return Results.of(origin.played[rows.isin(kept)], origin.played._origin)

    @property
    def interrupted(self) -> bool:
        """Whether the run was stopped before its last game."""
        return origin_of(self).interrupted

    def to_csv(self, *args: Any, **options: Any) -> Any:
        """As in pandas, but text that a spreadsheet would run as a formula gets an apostrophe."""
        return _defused(self).to_csv(*args, **options)


def _joined(parts: Any) -> Origin | None:
    origins = list(dict.fromkeys(p._origin for p in parts if isinstance(p, Results) and p._origin))
    if len(origins) < 2:
        return origins[0] if origins else None
    played: Any = [origin.played for origin in origins if origin.played is not None]
    return Origin(
        tuple(matchup for origin in origins for matchup in origin.matchups),
        pd.concat(played, ignore_index=True) if played else None,
        tuple(dict.fromkeys(key for origin in origins for key in origin.keys)),
        {key: moves for origin in origins for key, moves in origin.moves.items()},
        any(origin.interrupted for origin in origins),
    )


def origin_of(results: object) -> Origin:
    if isinstance(results, Results) and results._origin:
        return results._origin
    raise CardlabError(
        "These rows do not remember their games. Use what simulate, compare, tournament, sweep or "
        "report returned, filtered or sorted as you like."
    )


def matchup_of(results: pd.DataFrame) -> Matchup | None:
    """The first row's matchup, or None for rows without an origin, such as those from a file."""
    origin = results._origin if isinstance(results, Results) else None
    if origin is None:
        return None
    label = results["game"].iloc[0] if "game" in results.columns and len(results) else None
    return next((one for one in origin.matchups if one.label == label), origin.matchups[0])


def game_of(results: pd.DataFrame) -> Game | None:
    matchup = matchup_of(results)
    return matchup.game if matchup else None


def as_summary(frame: pd.DataFrame, played: pd.DataFrame, *keys: str, **recipe: Any) -> Results:
    """`frame` as a summary of the rows `played`, a row for each value of `keys`."""
    if not isinstance(played, Results) or played._origin is None:
        return Results.of(frame, None)
    origin = played._origin
    return Results.of(frame, Origin(origin.matchups, played, keys, {}, origin.interrupted, recipe))


def _defuse(value: Any) -> Any:
    return _FORMULA.sub(r"\1'", value) if isinstance(value, str) else value


def _defused(frame: pd.DataFrame) -> pd.DataFrame:
    safe = pd.DataFrame(frame).copy()
    for place, kind in enumerate(safe.dtypes):
        if kind.kind in "OU":
            safe.isetitem(place, safe.iloc[:, place].astype(object).map(_defuse).array)
    safe = safe.rename(columns=_defuse)
    return safe.rename(index=_defuse) if safe.index.dtype.kind in "OU" else safe


def csv_bytes(frame: pd.DataFrame) -> bytes:
    text = _defused(frame).to_csv(index=any(frame.index.names), lineterminator="\r\n")
    # Without the byte-order mark, Excel misreads accents and suit signs.
    return text.encode("ascii" if text.isascii() else "utf-8-sig", "replace")


def write_csv(frame: pd.DataFrame, path: FilePath) -> Path:
    """Write any DataFrame for a spreadsheet. A failed write leaves the old file whole."""
    if not isinstance(frame, pd.DataFrame | pd.Series):
        raise CardlabError(f"write_csv takes a DataFrame and then a path, not {quote(frame)}.")
    return write_whole(path, csv_bytes(frame))
