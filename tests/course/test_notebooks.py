"""The notebooks as they are stored. nbval runs them, and so proves their exercises."""

import json
import re
from datetime import date, timedelta
from pathlib import Path
from statistics import median

import nbformat
import pytest

from cardlab.course.lessons import LESSONS, NOTEBOOKS
from cardlab.course.outline import outlines
from cardlab.widgets.forms.prose import protect_money
from cardlab.widgets.home import deal_of_the_day, home_page

STORED = sorted(NOTEBOOKS.glob("*.ipynb"))
EXERCISE = re.compile(r"\b(Choice|Estimation|Challenge|Coding|Varied)\(")


def cells(path, kind):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == kind]


def tags(cell):
    return cell.metadata.get("tags", [])


def test_every_notebook_is_in_the_course_or_the_menu():
    known = {"index", "play", "practice", "dashboard", *(lesson.name for lesson in LESSONS)}
    assert {path.stem for path in STORED} == known
    assert [int(lesson.name[:2]) for lesson in LESSONS] == list(range(1, len(LESSONS) + 1))


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_a_notebook_is_stored_clean(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    assert notebook.metadata.kernelspec.name == "python3"
    assert "widgets" not in notebook.metadata
    for cell in notebook.cells:
        assert set(tags(cell)) <= {
            "lab-only",
            "show-code",
            "reveal",
            "reveal-all",
            "shared",
            "browser",
        }
    for cell in cells(path, "code"):
        assert (cell.outputs, cell.execution_count) == ([], None)
        assert "FigureWidget" not in cell.source
    for cell in cells(path, "markdown"):
        text = cell.source.replace("\\\\$", "")
        assert protect_money(text) == text, r"Write money as \\$5 in a Markdown cell."


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_a_lesson_opens_on_its_title_and_keeps_its_answers_out_of_sight(lesson):
    path = NOTEBOOKS / lesson.file
    assert cells(path, "markdown")[0].source.splitlines()[0] == f"# {lesson.title}"
    exercises = [cell for cell in cells(path, "code") if EXERCISE.search(cell.source)]
    assert any("lab-only" not in tags(cell) for cell in exercises)
    for cell in exercises:
        assert cell.metadata.get("jupyter", {}).get("source_hidden"), cell.source
        assert "Coding(" not in cell.source or "browser" in tags(cell)
    predicted = False
    for cell in nbformat.read(path, 4).cells:
        assert predicted or "reveal" not in tags(cell), "Nothing would ever reveal this cell."
        predicted |= "Prediction(" in cell.source and "lab-only" not in tags(cell)


def test_each_day_has_a_deal_of_its_own_that_is_worth_playing():
    deals = [deal_of_the_day(date(2030, 1, 1) + timedelta(days)) for days in range(30)]
    assert len(set(deals)) == 30
    assert len({game for game, _ in deals}) > 1
    for game, seed in deals:
        hindsight = game.solve(game.deal(seed))
        assert game.deal(seed).outcome is None
        assert hindsight is None or hindsight.winnable


def test_home_links_carry_a_query_only_on_the_web(monkeypatch):
    monkeypatch.delenv("VOILA_REQUEST_URL", raising=False)
    assert "ipynb?" not in home_page().data
    monkeypatch.setenv("VOILA_REQUEST_URL", "http://127.0.0.1/")
    game, seed = deal_of_the_day(date(2030, 1, 1))
    assert f'"play.ipynb?game={game.name}&amp;seed={seed}"' in home_page(date(2030, 1, 1)).data


def is_folded(cell):
    return cell.metadata.get("jupyter", {}).get("source_hidden", False)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_a_lesson_shows_its_ideas_and_folds_its_plumbing_and_its_answers(lesson):
    code = cells(NOTEBOOKS / lesson.file, "code")
    shown = [len(cell.source.splitlines()) for cell in code if not is_folded(cell)]
    assert median(shown) <= (4 if "-lab-" in lesson.name else 3)  # a starter has its check too
    for cell in code:
        if is_folded(cell):
            assert cell.source.startswith("# "), "A folded cell's first line shows."
            assert cell.metadata.transient.remove_source, "A handout would print it."
        else:
            assert not re.search(r"^(assert |say\(|charts\.|import |from )", cell.source, re.M)
    for cell in cells(NOTEBOOKS / lesson.file, "markdown"):
        assert ("## Summary" in cell.source) == ("reveal-all" in tags(cell))
        if {"reveal", "reveal-all"} & set(tags(cell)):
            assert re.fullmatch(r"<details><summary>.*\n\n</details>", cell.source, re.S)


def test_a_lesson_that_nobody_has_opened_already_has_its_outline():
    found = {outline.name: outline.questions for outline in outlines(NOTEBOOKS)}
    assert sorted(found) == [lesson.name for lesson in LESSONS]
    kinds = [question.kind for question in found["01-merchant-rules"]]
    assert (len(kinds), kinds.count("prediction"), "coding" in kinds) == (8, 3, True)


def test_every_question_has_an_id_and_none_that_was_released_has_gone():
    """The file has the ids under which release b25ee44's own code filed each answer."""
    released = json.loads(Path(__file__).with_name("released_questions.json").read_text())
    today = {lesson.name: lesson.questions for lesson in outlines(NOTEBOOKS, web=False)}
    for questions in today.values():
        assert len({question.id for question in questions} - {""}) == len(questions)
    for name, kinds in released.items():
        assert kinds.items() <= {question.id: question.kind for question in today[name]}.items()
