"""Questions that give each reader their own numbers, as often as they ask."""

from collections.abc import Mapping
from inspect import cleandoc
from typing import SupportsFloat

from ipywidgets import Dropdown, VBox

from cardlab.core.errors import CardlabError
from cardlab.core.words import counted
from cardlab.course import practice, variants
from cardlab.course.outline import words_of
from cardlab.course.variants import Drawn, Maker
from cardlab.course.work import DONE, RIGHT, work_of
from cardlab.storage.store import current_user
from cardlab.widgets import kernel
from cardlab.widgets.forms.prose import Shown
from cardlab.widgets.questions.estimation import NumberExercise
from cardlab.widgets.questions.page import KeptVariants
from cardlab.widgets.snapshot import WithSnapshot

_ANOTHER, _NEXT = "Another like this", "Next question"


class _Drill(NumberExercise):
    """One variant at a time, of one question or of several."""

    _kept: KeptVariants

    def __init__(self, makers: Mapping[str, Maker], kept: KeptVariants, lead: str = "") -> None:
        self._makers, self._lead, self._tally = makers, lead, Shown()
        self._take(variants.current(makers, {}, kept.person))
        variant, buttons = self.drawn.variant, ["Check"]
        how = {"kept": kept, "unit": variant.unit, "buttons": buttons}
        super().__init__(self.question, None, variant.hint, variant.explanation, **how)
        self.children = (self.words, self.form, self.help, self._tally)

    def _open(self) -> None:
        self._kept.open()
        self._set(variants.current(self._makers, self._kept.answers, self._kept.person))

    def _take(self, drawn: Drawn) -> None:
        self.drawn, variant = drawn, drawn.variant
        self.question = f"{self._lead} {cleandoc(variant.question)}".strip()
        self.answer, self.slips, self.plain = float(variant.answer), variant.slips, variant.plain
        self.hint, self.explanation = cleandoc(variant.hint), cleandoc(variant.explanation)

    def _set(self, drawn: Drawn) -> None:
        self._take(drawn)
        self._kept.turn_to(drawn)
        self.words.show(self.question)
        self.form.unit, self.form.choices = drawn.variant.unit, []
        self.form.chosen, self.form.asked = "", drawn.key
        self.form.tell("")

    def _margin(self, target: SupportsFloat) -> float:
        return self.drawn.variant.margin(target)

    def _number(self, button: str, typed: str) -> float | None:
        """A right answer that is rounded too far is no try."""
        number = super()._number(button, typed)
        is_rounded = self._needs_figures() and number == float(f"{self.answer:.2g}")
        if number is not None and is_rounded and not self._is_near(number, self.answer):
            raise CardlabError("That is close. Give it to three significant figures.")
        return number

    def _press(self, button: str, value: str) -> None:
        if button not in (_ANOTHER, _NEXT):
            super()._press(button, value)
            return
        names = list(self._makers)
        name = names[(names.index(self.drawn.name) + (button == _NEXT)) % len(names)]
        had = [answer.question for answer in self._kept.answers.values()]
        drawn = variants.another(self._makers, name, [*had, words_of(self.drawn.variant.question)])
        if button == _NEXT:  # a question that is left unsolved keeps its numbers
            self._kept.begin(self.drawn)
            last = variants.current({name: self._makers[name]}, self._kept.answers, "")
            if last.key in self._kept.answers and self._kept.answers[last.key].state not in DONE:
                drawn = last
        self._kept.begin(drawn)
        self._set(drawn)
        self._show()

    def _show_help(self) -> None:
        super()._show_help()
        self.form.buttons = [*self.form.buttons, _ANOTHER, *[_NEXT] * (len(self._makers) > 1)]
        names, right = list(self._makers), self._kept.count(RIGHT)
        notes = [f"Question {names.index(self.drawn.name) + 1} of {len(names)}."] * (len(names) > 1)
        notes += ["Give three significant figures."] * self._needs_figures()
        notes += ["You may type your working."] * (not self.plain)
        notes += [f"You have solved {counted(right, 'question')} here."] * bool(right)
        notes += ["It already counts as done."] * (self._kept.is_done and not self.solved)
        self._tally.show(f"<small>{' '.join(notes)}</small>")

    def _needs_figures(self) -> bool:
        return self.drawn.variant.within is None and not isinstance(self.drawn.variant.answer, int)


class Varied(_Drill):
    """A lesson's own question, whose numbers `make(rng)` draws for each reader as a `Variant`.

    `question` is what the teacher's page calls it. It counts once, by the first variant done.
    """

    def __init__(self, question: str, make: Maker, *, id: str) -> None:
        super().__init__({id: make}, KeptVariants(question, id), question)


class Practice(_Drill):
    """Endless questions on one of `practice.TOPICS`. They count for the topic, not the lesson."""

    kind, heading = "practice", "Practice"

    def __init__(self, topic: str) -> None:
        kept = KeptVariants(topic=practice.filed_under(topic))
        super().__init__(practice.questions(topic), kept)


class PracticePage(WithSnapshot, VBox):  # type: ignore[misc]
    """A choice of topic, which opens on the one that the link names or else the last worked on."""

    def __init__(self) -> None:
        options = [(title, topic) for topic, title in practice.TOPICS.items()]
        self.topic = Dropdown(options=options, value=_first_topic(), description="Topic")
        self.topic.add_class("cl-topic")
        super().__init__()
        self.topic.observe(lambda _: self._turn(), "value")
        self._turn()

    def _turn(self) -> None:
        self.practice = Practice(self.topic.value)
        self.children = (self.topic, self.practice)


def _first_topic() -> str:
    if (asked := kernel.query().get("topic", "")) in practice.TOPICS:
        return asked
    kept = work_of(current_user()) if kernel.notebook_file() else {}  # the last written is first
    topics = {practice.filed_under(topic): topic for topic in practice.TOPICS}
    return next((topics[name] for name in kept if name in topics), next(iter(practice.TOPICS)))
