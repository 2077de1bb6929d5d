"""Work that is too long for a page to wait for, behind a button."""

from collections.abc import Callable, Iterator
from typing import Any

from ipywidgets import DOMWidget

from cardlab.core.slices import in_slices
from cardlab.core.work import Stop
from cardlab.render import html
from cardlab.widgets.forms.form import Form, Task
from cardlab.widgets.forms.prose import Shown


class LongRun(Task):
    """`work` is a generator function. It yields the share done, or that and things to show.

    Clicks are answered between yields, so each step should take under a tenth of a second.
    `controls`, such as sliders, stand above the button.
    """

    kind = "run"

    def __init__(self, label: str, work: Callable[[], Iterator[Any]], *controls: DOMWidget) -> None:
        self._label, self._work = label, work
        self._stop: Stop = lambda: None
        self.form, self.shown = Form(self._press, buttons=[label]), Shown()
        super().__init__([*controls, self.form, self.shown])

    def snapshot(self) -> str:
        words = "<p><b>A longer run</b>, for the live lesson: {{ label }}.</p>"
        return html.from_text(words, label=self._label)

    def _press(self, button: str, value: str) -> None:
        if button == "Stop":
            self._stop()
            self._finish("Stopped.")
        else:
            self.form.buttons, self.form.progress = ["Stop"], 0.0
            self.form.tell("")
            self._stop = in_slices(self._steps, self._show, lambda why: self._finish(why, "bad"))

    def _steps(self) -> Iterator[Any]:
        yield from self._work()
        self._finish("Finished.")

    def _show(self, step: Any) -> None:
        done, *things = step if isinstance(step, tuple) else (step,)
        self.form.progress = round(float(done), 2)
        if things:
            self.shown.show(*things)

    def _finish(self, verdict: str, mood: str = "") -> None:
        self.form.buttons, self.form.progress = [self._label], None
        self.form.tell(verdict, mood)
