"""Two panels beside the felt that show a bot's thinking: its search tree, and its beliefs."""

from functools import partial
from typing import Any

from cardlab.coach.beliefs import beliefs
from cardlab.coach.growth import MOST_PLAYOUTS, growth
from cardlab.core.errors import check_whole
from cardlab.core.work import Job, Stop
from cardlab.search.tree import PHASES
from cardlab.tables.messages import Message
from cardlab.tables.window import Window


class Thinking:
    """Both are worked out from the views of the seat on the screen, and from nothing else."""

    def __init__(self, window: Window, panel: str = "") -> None:
        self.window, self._panel = window, panel
        self._steps = 0
        self._shown: tuple[int, str, int] | None = None
        self._stop: Stop = lambda: None
        window.aids.append(self)

    def entered(self) -> None:
        self._stop()
        self._shown = None

    def refresh(self) -> dict[str, Any]:
        window = self.window
        if self._shown and self._shown[:2] != (window.version, self._panel):
            self._steps = 0
            window.host.show(thoughts={})
        if self._shown != (wanted := (window.version, self._panel, self._steps)):
            self._stop()
            self._shown, job = wanted, self._job()
            if job:
                window.room.note_help()
                self._stop = window.host.run(job, lambda found: window.host.show(thoughts=found))
        return {"thinking": self._panel}

    def _job(self) -> Job | None:
        window, names = self.window, self.window.shown.seating.names
        if self._panel == "tree" and window.deciding:
            return partial(growth, window.view, self._steps, names)
        if self._panel == "beliefs" and window.view.to_move is not None:
            earlier = window.shown.match.states[-2:-1]
            return partial(
                beliefs, window.view, earlier[0].view(window.viewer) if earlier else None
            )
        return None

    def _on_think(self, message: Message) -> None:
        self._panel = str(message["panel"]) if message.get("panel") in ("tree", "beliefs") else ""

    def _on_grow(self, message: Message) -> None:
        """By one step, by so many whole playouts, or with neither back to the start."""
        playouts = check_whole("playouts", message.get("playouts", 0), 0, MOST_PLAYOUTS)
        whole = len(PHASES) * (self._steps // len(PHASES) + playouts)
        steps = whole if playouts else self._steps + 1 if message.get("step") else 0
        self._steps = min(steps, len(PHASES) * MOST_PLAYOUTS)
