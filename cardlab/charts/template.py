"""The look that every chart shares."""

import html
import textwrap
from typing import Any

import plotly.graph_objects as go
from plotly.io import renderers

from cardlab.core.errors import CardlabError, quote

# The Okabe-Ito hues, which colour-blind readers can tell apart. Each shows on white and on black.
COLOURS = ("#1f80c0", "#d55e00", "#009e73", "#c46a9e", "#c98a00", "#3fa3d9", "#8a8a8a")
BLUE, RED, *_, GREY = COLOURS
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "star", "x")
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot", "solid")
PATTERNS = ("", "/", ".", "\\", "x", "-", "|")

# Legible on any page. Where the page has a theme, STYLE finds this grey and swaps in the theme's.
INK = "rgb(117, 118, 119)"
STYLE = (
    f'<style>.js-plotly-plot text[style*="fill: {INK}"]'
    "{fill: var(--jp-content-font-color1, currentColor) !important}</style>"
)
FONT = 'system-ui, -apple-system, "Segoe UI", Roboto, Helvetica, Arial, sans-serif'
CONFIG = {"displayModeBar": False, "responsive": True}
_TITLE_LETTERS, _NOTE_LETTERS = 35, 50  # to a line, at 390 px
_AXIS = {
    "automargin": True,
    "fixedrange": True,  # so that a finger on a chart scrolls the page
    "gridcolor": "rgba(128, 128, 128, 0.18)",
    "linecolor": "rgba(128, 128, 128, 0.6)",
    "zerolinecolor": "rgba(128, 128, 128, 0.6)",
    "title": {"standoff": 10, "font": {"size": 13}},
}
TEMPLATE = go.layout.Template(
    layout={
        "colorway": COLOURS,
        "colorscale": {"sequential": "Cividis"},
        "font": {"family": FONT, "size": 13, "color": INK},
        "paper_bgcolor": "rgba(0, 0, 0, 0)",
        "plot_bgcolor": "rgba(0, 0, 0, 0)",
        "title": {
            "x": 0,
            "xref": "container",
            "y": 1,
            "yref": "container",
            "yanchor": "top",
            "pad": {"l": 4},
            "font": {"size": 15, "weight": 600},
        },
        "legend": {"orientation": "h", "x": 0, "y": 0, "yref": "container", "yanchor": "bottom"},
        "hoverlabel": {"bgcolor": "#22272e", "font": {"color": "#ffffff"}, "align": "left"},
        "xaxis": _AXIS,
        "yaxis": _AXIS,
    }
)


class Chart(go.Figure):  # type: ignore[misc]
    """A plotly figure whose text follows the theme of the notebook that shows it."""

    def _ipython_display_(self) -> None:
        self.show()

    def show(self, *args: Any, **options: Any) -> None:
        if not args and "renderer" not in options and "plotly_mimetype" in renderers.default:
            show_html(STYLE)
        super().show(*args, **{"config": CONFIG, **options})


def show_html(text: str, plain: str = "") -> None:
    from IPython.display import display

    display({"text/html": text, "text/plain": plain}, raw=True)  # type: ignore[no-untyped-call]


def styled(
    figure: go.Figure, title: str = "", x: str = "", y: str = "", note: str = "", height: int = 280
) -> Chart:
    """Any plotly figure on the shared template, as a new figure.

    `title` should state the finding, and `note` the sample. `x` and `y` label the axes. All are
    plain text. `height` is the room under the title, in pixels.
    """
    if not isinstance(figure, go.Figure):
        raise CardlabError(f"Give a plotly figure to style, not {quote(figure)}.")
    chart = Chart(figure)
    heading = _lines(title or chart.layout.title.text or "", _TITLE_LETTERS)
    notes = _lines(note or "", _NOTE_LETTERS)
    small = [f'<span style="font-size:12px;font-weight:400">{line}</span>' for line in notes]
    lines = heading + small
    top = 20 * len(lines) + 22
    # plotly hangs a title of one line from its top, and a longer one from its first baseline.
    heading_layout = {"text": "<br>".join(lines), "pad": {"t": 22 if len(lines) > 1 else 10}}
    margin = {"t": top, "l": 8, "r": 12, "b": 8}
    chart.layout.template = TEMPLATE
    chart.update_layout(title=heading_layout, margin=margin, height=top + height)
    for axis, label in (("xaxis", x), ("yaxis", y)):
        if label:
            chart.layout[axis].title.text = wrapped(label, 36)
    return chart


def plain(text: object) -> str:
    """Escape text for plotly, which would read HTML in it, and mathematics between $ signs."""
    return html.escape(str(text), quote=False).replace("$", "&#36;").replace("%{", "%&#123;")


def wrapped(text: object, letters: int, most: int = 3) -> str:
    return "<br>".join(_lines(text, letters, most))


def _lines(text: object, letters: int, most: int = 6) -> list[str]:
    paragraphs = str(text).split("\n")[:4]
    return [plain(line) for paragraph in paragraphs for line in _even(paragraph, letters, most)]


def _even(text: str, letters: int, most: int) -> list[str]:
    """Wrapped text. Two lines are made about as long, so that no word is left alone."""
    lines = textwrap.wrap(text, letters, max_lines=most, placeholder="…")
    if len(lines) == 2 and " ".join(lines) == text:
        while len(closer := textwrap.wrap(text, letters - 1)) == 2 and " ".join(closer) == text:
            lines, letters = closer, letters - 1
    return lines


def translucent(colour: str, opacity: float = 0.2) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red}, {green}, {blue}, {opacity})"
