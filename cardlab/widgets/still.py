"""What stands in for a widget where no kernel is behind it: in a saved notebook or a handout."""

import os
import sys
from base64 import b64encode
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from IPython.display import display

# Jupyter would say "model not found" for a widget that outlived its kernel, and shows no other
# form of it. So the still is an output of its own, and whichever of the two is dead is hidden.
_LIVE = ":has(.jp-OutputArea-output > .lm-Widget)"
_ONE_OF_THE_TWO = f"""<style>
.jp-OutputArea-child:not({_LIVE}):has(+ * .cl-still),
.jp-OutputArea-child{_LIVE} + :has(.cl-still) {{ display: none !important; }}
</style>"""
_VIEW = "application/vnd.jupyter.widget-view+json"
_BOX = "max-width: 860px; padding: 4px 18px; border: 1px solid #8888; border-radius: 12px"
_GO_ON = "<p><em>This is a picture. To go on, choose <b>Run ▸ Run All Cells</b>.</em></p>"


def on_the_web() -> bool:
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
    """A notebook that is not trusted loses its inline drawings, but keeps its images."""
    if in_a_handout():
        return f"<p>{svg}</p>"
    source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
    return f'<p><img src="{source}" alt="{escape(words)}"></p>'


class Still:
    """For a widget that is shown with a still of itself."""

    model_id: str

    def still(self) -> str:
        """As HTML. It gives no answer away."""
        return ""

    def _ipython_display_(self) -> None:
        if not in_a_handout():
            view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
            # A box has no bundle in ipywidgets 7. A table's metadata tells Colab how to draw it.
            bundle: Any = getattr(self, "_repr_mimebundle_", dict)()
            metadata = bundle[1] if isinstance(bundle, tuple) else {}
            show_raw({_VIEW: view, "text/plain": f"<{type(self).__name__}>"}, metadata=metadata)
        if not (on_the_web() or "google.colab" in sys.modules):  # Colab would show both at once
            words = self.still() + ("" if in_a_handout() else _ONE_OF_THE_TWO + _GO_ON)
            box = f'<div class="cl-still" style="{_BOX}">{words}</div>' if words else ""
            show_raw({"text/html": box, "text/plain": ""})


def show_raw(bundle: dict[str, Any], **how: Any) -> Any:
    return display(bundle, raw=True, **how)  # type: ignore[no-untyped-call]
