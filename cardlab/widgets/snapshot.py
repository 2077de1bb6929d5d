"""A widget's static snapshot, which a saved notebook or a handout shows in its place."""

import os
import sys
from functools import cache
from pathlib import Path
from typing import Any

from IPython.display import display

from cardlab.render import html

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
    except psutil.Error:
        return False
    return any(Path(word).stem in ("nbconvert", "jupyter-nbconvert") for word in words)


def picture(svg: str, words: str) -> str:
    """An SVG drawing as HTML: an image, because an untrusted notebook drops inline SVG."""
    if in_a_handout():
        return html.from_text("<p>{{ svg|safe }}</p>", svg=svg)
    image = """<p><img src="{{ svg|data_url('image/svg+xml') }}" alt="{{ words }}"></p>"""
    return html.from_text(image, svg=svg.encode(), words=words)


class WithSnapshot:
    """A mixin that displays a widget's static snapshot after the widget itself."""

    model_id: str

    def snapshot(self) -> str:
        """The snapshot as HTML. It must not reveal an answer."""
        return ""

    def _ipython_display_(self) -> None:
        if not in_a_handout():
            view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
            # A box has no bundle in ipywidgets 7. A table's metadata tells Colab how to draw it.
            bundle: Any = getattr(self, "_repr_mimebundle_", dict)()
            metadata = bundle[1] if isinstance(bundle, tuple) else {}
            show_raw({_VIEW: view, "text/plain": f"<{type(self).__name__}>"}, metadata=metadata)
        if not (on_the_web() or "google.colab" in sys.modules):  # Colab would show both at once
            snapshot, handout, box = self.snapshot(), in_a_handout(), ""
            if snapshot or not handout:
                box = html.from_file(
                    "widgets/html/snapshot.html", snapshot=snapshot, handout=handout
                )
            show_raw({"text/html": box, "text/plain": ""})


def show_raw(bundle: dict[str, Any], **how: Any) -> Any:
    return display(bundle, raw=True, **how)  # type: ignore[no-untyped-call]
