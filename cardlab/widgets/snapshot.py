"""A widget's static snapshot, which a saved notebook or a handout shows in its place."""

import sys

from cardlab.render import html
from cardlab.widgets.kernel import in_a_handout, on_the_web, show_raw, show_widget


def picture(svg: str, words: str) -> str:
    """An SVG drawing as HTML: an image, because an untrusted notebook drops inline SVG."""
    if in_a_handout():
        return html.from_text("<p>{{ svg|safe }}</p>", svg=svg)
    image = """<p><img src="{{ svg|data_url('image/svg+xml') }}" alt="{{ words }}"></p>"""
    return html.from_text(image, svg=svg.encode(), words=words)


class WithSnapshot:
    """A mixin that displays a widget's static snapshot after the widget itself."""

    def snapshot(self) -> str:
        """The snapshot as HTML. It must not reveal an answer."""
        return ""

    def _ipython_display_(self) -> None:
        if not (handout := in_a_handout()):
            show_widget(self)
        if not (on_the_web() or "google.colab" in sys.modules):  # Colab would show both at once
            snapshot, box = self.snapshot(), ""
            if snapshot or not handout:
                box = html.from_file(
                    "widgets/html/snapshot.html", snapshot=snapshot, handout=handout
                )
            show_raw({"text/html": box, "text/plain": ""})
