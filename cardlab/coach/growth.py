"""A search tree as it grows, as data for a page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from cardlab.core.chance import Stream
from cardlab.core.state import View
from cardlab.search.tree import PHASES, Search, Stage

MOST_PLAYOUTS = 1_000
_WIDTHS = (8, 3, 2, 1)  # how many moves are shown at each depth, beside those of the present path
_PAUSED: dict[View, "_Growth"] = {}  # so that one more step does not begin from nothing


@dataclass
class _Branch:
    """The totals for one sequence of moves, over all the sampled deals that it was tried in."""

    visits: int = 0
    total: float = 0.0
    children: dict[tuple[int, str], "_Branch"] = field(default_factory=dict)


class _Growth:
    def __init__(self, view: View, names: Sequence[str]) -> None:
        self.names, self.root, self.steps = names, _Branch(), 0
        self.stage: Stage | None = None
        self.path: list[_Branch] = []
        self._stages = Search(view, Stream("growth")).stages()

    def step(self) -> None:
        self.stage = stage = next(self._stages)
        self.steps, self.path = self.steps + 1, [self.root]
        for view, move in stage.path:
            key = view.seat or 0, view.describe(move, self.names)
            self.path.append(self.path[-1].children.setdefault(key, _Branch()))
        if stage.phase == PHASES[-1] and stage.outcome:
            self.root.visits += 1
            for branch, (view, _) in zip(self.path[1:], stage.path, strict=True):
                branch.visits += 1
                branch.total += view.game.worth(stage.outcome, view.seat or 0)

    def shown(self, branch: _Branch, depth: int = 0) -> dict[str, Any]:
        ranked = sorted(branch.children.items(), key=lambda item: -item[1].visits)
        width = _WIDTHS[depth] if depth < len(_WIDTHS) else 0
        on_path = [any(child is one for one in self.path) for _, child in ranked]
        moves = [
            {
                "seat": seat,
                "words": words,
                "visits": child.visits,
                "value": child.total / child.visits if child.visits else None,
                "onPath": on_path[place],
                **self.shown(child, depth + 1 if place < 3 or on_path[place] else len(_WIDTHS)),
            }
            for place, ((seat, words), child) in enumerate(ranked)
            if place < width or on_path[place]
        ]
        return {"moves": moves, "more": len(ranked) - len(moves)}


def growth(view: View, steps: int, names: Sequence[str]) -> Iterator[dict[str, Any] | None]:
    """Yield the tree as it grows to `steps` steps. The same view always gives the same tree."""
    grown = _PAUSED.pop(view, None)
    if grown is None or grown.steps > steps or grown.names != names:
        grown = _Growth(view, names)
    while grown.steps < steps:
        grown.step()
        yield _told(grown, view, steps) if grown.steps % 100 == 0 else None
    told = _told(grown, view, steps)
    if len(_PAUSED) > 20:
        _PAUSED.clear()
    _PAUSED[view] = grown
    yield told


def _told(grown: _Growth, view: View, steps: int) -> dict[str, Any]:
    stage = grown.stage
    return {
        "tree": grown.shown(grown.root),
        "playouts": grown.root.visits,
        "most": MOST_PLAYOUTS,
        "phase": stage and stage.phase,
        "depth": len(stage.path) if stage else 0,
        "added": bool(stage and stage.added),
        "result": stage and stage.outcome and view.game.worth(stage.outcome, view.seat or 0),
        "progress": grown.steps / steps if steps else 1,
    }
