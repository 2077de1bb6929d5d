"""Cells tagged `shared`, which the first reader's kernel runs for every reader of a lesson.

A cell's result is its outputs, which the server keeps, and the names that it assigns, which
shared_names.py writes to a file. Its key is the lesson's version and the cell's place. Nothing
outlives the server.
"""

import asyncio
import logging
from ast import literal_eval
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from uuid import uuid4

from nbclient.exceptions import CellExecutionError
from voila.execute import VoilaExecutor, strip_code_cell_warnings

from cardlab.catalogue import added_files
from cardlab.course.outline import digest

TAG = "shared"
_log = logging.getLogger(__name__)


def is_shared(cell: Any) -> bool:
    return TAG in cell.metadata.get("tags", ()) and bool(cell.source.strip())


def version_of(cells: list[Any], folder: Path) -> str:
    """A digest of a lesson's code, of the files beside it, and of those given with `--game`."""
    games = added_files()
    files = []
    for path in sorted(folder.iterdir()) + games:
        is_ours = path.suffix == ".ipynb" or path.name.startswith((".", "cardlab.sqlite"))
        with suppress(OSError):  # one that has gone changes the digest by its absence
            if not is_ours and not path.is_dir():
                status = path.stat()
                files.append((str(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return digest([(cell.cell_type, cell.source, is_shared(cell)) for cell in cells], files)


class Result(NamedTuple):
    outputs: list[Any]
    names_file: str


class SharedResults:
    """Those of one version of one lesson, by the cell's place. None is a cell that was refused."""

    def __init__(self, name: str, version: str, private_folder: str) -> None:
        self.name, self.version = name, version
        self.cells: dict[int, Result | None] = {}
        self.locks: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        # It is deleted when neither the server nor a page that is loading refers to this version.
        self.folder = TemporaryDirectory(dir=private_folder, ignore_cleanup_errors=True)


class SharingExecutor(VoilaExecutor):  # type: ignore[misc]
    """Runs one reader's cells in order, taking what it can from `results`.

    Once a cell fails or is refused, this kernel may differ from the others, so it shares no more.
    """

    def __init__(
        self, notebook: Any, results: SharedResults | None, handler: Any, **options: Any
    ) -> None:
        super().__init__(notebook, record_timing=False, **options)
        self._results, self._handler = results, handler
        self._unloaded: dict[int, str] = {}  # the files of names that the kernel still lacks
        self._is_live = False

    async def outputs_of(self, place: int) -> list[Any]:
        results = self._results
        if results and is_shared(self.nb.cells[place]):
            async with results.locks[place]:  # the others wait here while the first runs it
                if place not in results.cells:
                    return await self._run_for_all(place, results)
            if result := results.cells[place]:
                self._unloaded[place] = result.names_file
                return result.outputs
            self._results = None
        await self.load_names()
        return await self._run(place)

    async def load_names(self) -> None:
        """Give the kernel the names of the cells that it skipped, or else run them after all."""
        skipped, self._unloaded = self._unloaded, {}
        if skipped and await self._call(f"load({list(skipped.values())!r})"):
            self._results = None
            for place in skipped:
                await self._run(place)

    async def _run_for_all(self, place: int, results: SharedResults) -> list[Any]:
        await self.load_names()
        file = str(Path(results.folder.name, uuid4().hex))
        await self._call(f"record_next_cell({file!r})")
        self._is_live = False
        outputs = await self._run(place)
        refusal = await self._call("refusal()")
        if self._is_live:
            refusal = "It makes or changes a widget, or a display that can be updated."
        if self._results and refusal:
            first_line = self.nb.cells[place].source.strip().splitlines()[0]
            words = "%s is not shared from the cell %r on. %s"
            _log.warning(words, results.name, first_line, refusal)
            self._results = results.cells[place] = None
        elif self._results:
            results.cells[place] = Result(outputs, file)
        return outputs

    async def _run(self, place: int) -> list[Any]:
        cell = self.nb.cells[place]
        try:
            await self.execute_cell(cell, None, place, store_history=False)
        except CellExecutionError:
            self._results = None
            self._handler.log.exception("Error at server while executing cell: %r", cell)
            if self.should_strip_error():
                self.strip_code_cell_errors(strip_code_cell_warnings(cell))
        return list(cell.outputs)

    async def _call(self, call: str) -> str:
        """Call a function of shared_names.py in the kernel. Returns its error, if any."""
        code = f"__import__('importlib').import_module('{__package__}.shared_names').{call}"
        request = self.kc.execute("", silent=True, user_expressions={"call": code})
        reply = await self.async_wait_for_reply(request)
        answer = reply["content"].get("user_expressions", {}).get("call", {})
        if answer.get("status") != "ok":
            return str(answer.get("evalue") or "The kernel did not answer.")
        return str(literal_eval(answer["data"]["text/plain"]) or "")

    def process_message(self, msg: Any, cell: Any, cell_index: int) -> Any:
        has_id = (msg["content"].get("transient") or {}).get("display_id")
        self._is_live |= bool(has_id or msg["msg_type"].startswith("comm"))
        return super().process_message(msg, cell, cell_index)
