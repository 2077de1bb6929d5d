"""Two panels beside the felt that show a bot's thinking: its search tree, and its beliefs."""

from functools import partial
from typing import Any

from cardlab.coach.beliefs import beliefs
from cardlab.coach.growth import MOST_PLAYOUTS, growth
from cardlab.core.errors import check_whole
from cardlab.core.work import Job, Stop
from cardlab.search.tree import PHASES
from cardlab.tables.client import Client, Panel


class ThinkingPanel(Panel):
    """Both are worked out from the views of the seat on the screen, and from nothing else."""

    def __init__(self, client: Client, panel: str = "") -> None:
        self.client, self.panel = client, panel
        self._steps = 0
        self._shown: tuple[int, str, int] | None = None
        self._stop: Stop = lambda: None

    def reset(self) -> None:
        self._stop()
        self._shown = None

    def refresh(self) -> dict[str, Any]:
        client = self.client
        if self._shown and self._shown[:2] != (client.version, self.panel):
            self._steps = 0
            client.transport.show(thoughts={})
        if self._shown != (wanted := (client.version, self.panel, self._steps)):
            self._stop()
            self._shown, job = wanted, self._job()
            if job:
                client.note_help()
                self._stop = client.fill("thoughts", job)
        return {"thinking": self.panel}

    def _job(self) -> Job | None:
        client, names = self.client, self.client.shown.seating.names
        if self.panel == "tree" and client.deciding:
            return partial(growth, client.view, self._steps, names)
        if self.panel == "beliefs" and client.view.to_move is not None:
            earlier = client.shown.match.states[-2:-1]
            return partial(
                beliefs, client.view, earlier[0].view(client.viewer) if earlier else None
            )
        return None

    def grow(self, playouts: int, by_a_step: bool) -> None:
        check_whole("playouts", playouts, 0, MOST_PLAYOUTS)
        whole = len(PHASES) * (self._steps // len(PHASES) + playouts)
        steps = whole if playouts else self._steps + 1 if by_a_step else 0
        self._steps = min(steps, len(PHASES) * MOST_PLAYOUTS)
