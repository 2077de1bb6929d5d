"""An exercise that is answered in code: in a cell of the notebook, or in the site's editor."""

import inspect
import os
from collections.abc import Callable
from textwrap import dedent
from tokenize import TokenError
from typing import Any

import traitlets
from IPython.display import HTML, display

from cardlab.browser.checking import Verdict, judge
from cardlab.core.errors import CardlabError
from cardlab.core.game import Game
from cardlab.course.lessons import NOTEBOOKS, cells_of, id_of
from cardlab.course.programs import Program, programs
from cardlab.render import html
from cardlab.storage.records import Try
from cardlab.storage.store import SERVED_VARIABLE
from cardlab.tables.seating import with_own_bot
from cardlab.widgets import kernel
from cardlab.widgets.base import SCRIPTS, Widget, static
from cardlab.widgets.forms.prose import Shown
from cardlab.widgets.questions.exercise import Exercise

_VERDICT = '<p class="cl cl-outcome" data-mood="{{ mood }}">{{ words }}</p>'
_LONGEST_CODE, _LONGEST_REMARK = 4000, 1000  # characters that are kept of each try
_UNCHANGED = "That is still the starter code, so it does not count as a try."


class Coding(Exercise):
    """The reader writes a function, or works out a value, and passes it to `check`.

    `test(answer)` asserts what must hold, with messages for the reader, and may return a remark. It
    must accept `solution`, whose source is the worked answer, and turn down `wrong`: a plausible
    mistake, or a list of functions. With `plays`, the answer is a bot for that game, and is seated.
    """

    kind, heading = "coding", "Write some code"
    offers_hint = False

    def __init__(
        self,
        question: str,
        *,
        test: Callable[[Any], object],
        solution: Any,
        wrong: Any,
        hint: str,
        explanation: str,
        plays: Game | None = None,
        id: str = "",
    ) -> None:
        self._test, self.solution, self._plays = test, solution, plays
        self._editor, above = None, []
        if kernel.on_the_web() and (file := kernel.notebook_file()):
            if (program := programs(cells_of(file)).get(id)) and SERVED_VARIABLE in os.environ:
                self._editor = Editor(id_of(file), id, program, self._judged)
            above = [self._editor or Shown("*Open this lesson in JupyterLab to write the code.*")]
        else:  # the site would do this again for every reader
            self._try_out(wrong)
        super().__init__(question, None, hint, explanation, *above, id=id)

    def _try_out(self, wrong: Any) -> None:
        if not (own := judge(self._test, self.solution)).right:
            raise CardlabError(f"The exercise's test turns down its own solution: {own.remark}")
        is_a_list = isinstance(wrong, list) and wrong and all(map(callable, wrong))
        for number, mistake in enumerate(wrong if is_a_list else [wrong], 1):
            if judge(self._test, mistake).right:
                which = f"wrong answer {number}" if is_a_list else "the wrong answer"
                raise CardlabError(f"The exercise's test accepts {which}.")

    def check(self, answer: Any) -> HTML:
        """Say whether an answer is right. It never raises, so an unsolved lesson still runs."""
        verdict, code, unkept = judge(self._test, answer), _source(answer), ""
        # Running a whole lesson checks every starter, and that is no try.
        if verdict.right or not (code.endswith(("...", "Ellipsis")) or self._is_our_starter(code)):
            step = Try(
                code[:_LONGEST_CODE], _read(verdict), "Solved." * verdict.right, verdict.right
            )
            self.form.attempt(lambda: self._note(step))
            unkept = self.form.error
        self.solved = verdict.right and not unkept
        if not verdict.right:
            self.form.tell("")
        mood, words = "good" if self.solved else "bad", verdict.words
        if unkept:
            words = f"This answer was not taken, so check it again. {unkept}"
        elif self.solved and self._plays:
            self._seat(self._plays, answer)
        return HTML(html.from_text(_VERDICT, mood=mood, words=words))  # type: ignore[no-untyped-call]

    def _is_our_starter(self, code: str) -> bool:
        """The reader's own copy of the lesson has their code where the starter was."""
        file = kernel.notebook_file()
        ours = programs(cells_of(NOTEBOOKS / file.name)) if file else {}
        return (program := ours.get(self._kept.question.id)) is not None and code in program.starter

    def _seat(self, game: Game, bot: Any) -> None:
        from cardlab.widgets.table.kinds import table

        seats, names = with_own_bot(game, bot, against=game.players > 1)
        display(table(game, seats=seats, names=names))  # type: ignore[no-untyped-call]

    def _judged(self, code: str, right: bool, remark: str, ticket: float) -> None:
        """Keep what the reader's browser has found. Nothing of theirs is run here."""
        assert self._editor
        verdict = Verdict(right, remark[:_LONGEST_REMARK])
        if code.split() == self._editor.starter.split() and not right:
            self._editor.tell(f"{verdict.words}\n{_UNCHANGED}", "", ticket)
        else:
            typed = code.strip()[:_LONGEST_CODE]
            self._note(Try(typed, _read(verdict), verdict.words, right, checked="browser"))
            self._editor.tell(verdict.words, "good" if right else "bad", ticket)

    def _show(self) -> None:
        super()._show()
        if self._editor:  # the verdict belongs under Run
            self._editor.tell(self.form.verdict, self.form.mood, 0)
            self.form.tell("")

    def _solution(self) -> str:
        return f"```python\n{_source(self.solution)}\n```"


class Editor(Widget):
    """A place in the page for browser/static/exercise.js, and its way to the kernel."""

    _esm = static(*SCRIPTS, "questions/editor.js")

    exercise: Any = traitlets.Dict().tag(sync=True)
    verdict: Any = traitlets.Dict().tag(sync=True)

    def __init__(
        self, lesson: str, name: str, program: Program, judged: Callable[..., None]
    ) -> None:
        cells = [
            x._asdict() | {"place": x.question and f"{lesson}/{x.question}"} for x in program.cells
        ]
        super().__init__(exercise=program._asdict() | {"cells": cells, "place": f"{lesson}/{name}"})
        self.starter, self.handlers = program.starter, {"judged": judged}

    def tell(self, words: str, mood: str, ticket: float) -> None:
        self.verdict = {"words": words, "mood": mood, "ticket": ticket}


def _read(verdict: Verdict) -> str:
    return "" if verdict.right else verdict.remark


def _source(answer: Any) -> str:
    try:
        return dedent(inspect.getsource(answer)).strip()
    except (OSError, TypeError, SyntaxError, TokenError):
        return repr(answer)
