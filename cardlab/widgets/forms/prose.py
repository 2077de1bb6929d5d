"""Markdown with computed figures in it, and a place in a widget to show it."""

import inspect
import re
from typing import Any

from IPython.display import display
from IPython.utils.capture import capture_output
from ipywidgets import Output

from cardlab.widgets.kernel import show_raw
from cardlab.widgets.snapshot import WithSnapshot

# Code, then mathematics, then an escaped or bare dollar sign. As in Pandoc, mathematics has no
# space just inside its dollar signs and no digit just after them, so "$5 and $10" is money.
_DOLLARS = re.compile(
    r"```.*?```|`[^`]*`|\$\$.+?\$\$|(?P<escaped>\\+\$)"
    r"|\$(?!\s)[^$]+(?<![\s(\\])\$(?!\d)|(?P<bare>\$)",
    re.DOTALL,
)


def say(text: str) -> None:
    """Show Markdown, usually an f-string. Money and mathematics may both use dollar signs."""
    show_raw(_markdown(text))


def protect_money(text: str) -> str:
    """Wrap each money sign in its own element, so that MathJax does not pair it with another."""
    return _DOLLARS.sub(lambda found: "<span>&#36;</span>" if found.lastgroup else found[0], text)


def as_html(text: str) -> str:
    import mistune

    return str(mistune.html(_markdown(text)["text/markdown"]))


def _markdown(text: str) -> dict[str, str]:
    text = inspect.cleandoc(text)
    return {"text/markdown": protect_money(text), "text/plain": text}


class Shown(WithSnapshot, Output):  # type: ignore[misc]
    """Shows Markdown, charts, DataFrames and cards. Unlike `with output:`, it works in a task."""

    def __init__(self, *things: object) -> None:
        super().__init__()
        self.show(*things)

    def show(self, *things: object) -> None:
        self.outputs = tuple(
            {"output_type": "display_data", "data": data, "metadata": {}}
            for thing in things
            for data in _bundles(thing)
        )


def _bundles(thing: object) -> list[dict[str, Any]]:
    if isinstance(thing, str):
        return [_markdown(thing)] if thing else []
    with capture_output() as captured:
        display(thing)  # type: ignore[no-untyped-call]
    return [output.data for output in captured.outputs]
