"""All that the widgets take from the internals of IPython, ipywidgets, Voila and nbconvert."""

import os
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from IPython.core.getipython import get_ipython
from IPython.display import display
from IPython.utils.capture import capture_output

_VIEW = "application/vnd.jupyter.widget-view+json"


def on_the_web() -> bool:
    """Whether Voila started this kernel."""
    return "VOILA_REQUEST_URL" in os.environ


@cache
def in_a_handout() -> bool:
    """Whether nbconvert started this kernel."""
    import psutil

    try:
        # On Windows, a virtual environment's launcher stands between the two.
        parents = psutil.Process().parents()[: 2 if psutil.WINDOWS else 1]
        words = [word for parent in parents for word in parent.cmdline()]
    except (psutil.Error, OSError):  # a confined hand-in cannot see other processes
        return False
    return any(Path(word).stem in ("nbconvert", "jupyter-nbconvert") for word in words)


def notebook_file() -> Path | None:
    """None in a script or a handout, where there is nobody whose work could be kept."""
    if in_a_handout() or not hasattr(get_ipython(), "kernel"):
        return None
    if on_the_web():
        return Path(Path(unquote(urlsplit(os.environ["VOILA_REQUEST_URL"]).path)).name).resolve()
    name = os.environ.get("JPY_SESSION_NAME", "")
    return Path(name).resolve() if name.endswith(".ipynb") else None


def query() -> dict[str, str]:
    """What follows the ? in the page's address. Empty in JupyterLab."""
    return dict(parse_qsl(urlsplit(os.environ.get("VOILA_REQUEST_URL", "")).query))


def running_cell() -> tuple[str, str, str]:
    """Its id, which stays the same when JupyterLab runs it again, this run's id, and its code."""
    shell: Any = get_ipython()
    request = shell.get_parent()
    run = request["header"]["msg_id"]
    return request.get("metadata", {}).get("cellId") or run, run, request["content"].get("code", "")


def show_raw(bundle: dict[str, Any], **how: Any) -> Any:
    return display(bundle, raw=True, **how)  # type: ignore[no-untyped-call]


def show_widget(widget: Any) -> None:
    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    # A box has no bundle in ipywidgets 7. A table's metadata tells Colab how to draw it.
    bundle: Any = getattr(widget, "_repr_mimebundle_", dict)()
    metadata = bundle[1] if isinstance(bundle, tuple) else {}
    show_raw({_VIEW: view, "text/plain": f"<{type(widget).__name__}>"}, metadata=metadata)


def divert_outputs(taker_for: Callable[[str], Callable[[list[Any]], None] | None]) -> None:
    """From now on, if `taker_for` gives a function for a cell's id, that takes its outputs."""
    shell: Any = get_ipython()
    after = ExitStack()

    def before(cell: Any) -> None:
        if take := taker_for(cell.cell_id):
            after.callback(lambda: take(captured.outputs))
            captured: Any = after.enter_context(capture_output(stdout=False, stderr=False))
            after.callback(setattr, shell.display_trap, "hook", shell.display_trap.hook)
            shell.display_trap.hook = sys.displayhook  # or the cell's last value would slip past

    shell.events.register("pre_run_cell", before)
    shell.events.register("post_run_cell", lambda _: after.close())
