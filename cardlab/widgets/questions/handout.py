"""Charts and formulas for a lesson that nbconvert is making into a page to read offline."""

from typing import Any

from cardlab.widgets.base import static
from cardlab.widgets.kernel import show_raw

# For a lesson whose cells do not ask nbconvert to leave their code out.
_NO_ANSWERS = "<style>.jp-Cell:has(.cl-asked) .jp-Cell-inputWrapper { display: none; }</style>"


def prepare_handout() -> None:
    import plotly.io
    from plotly.io.base_renderers import MimetypeRenderer

    class Drawn(MimetypeRenderer):  # type: ignore[misc]
        has_library = False

        def to_mimebundle(self, figure: Any) -> dict[str, str]:
            first, Drawn.has_library = not Drawn.has_library, True
            how = {"full_html": False, "config": {"displayModeBar": False}}
            return {"text/html": plotly.io.to_html(figure, include_plotlyjs=first, **how)}

    plotly.io.renderers["handout"] = Drawn()
    plotly.io.renderers.default = "handout"
    show_raw({"text/html": f"{_NO_ANSWERS}<script>{static('questions/handout.js')}</script>"})
