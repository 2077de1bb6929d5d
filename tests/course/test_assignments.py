"""The problem sets, through nbgrader's own commands."""

import csv
import json
import os
import shutil
import subprocess
import sys
from functools import partial
from getpass import getuser
from pathlib import Path

import pytest
from typer.testing import CliRunner

from cardlab.cli.main import app

WEEKS = [f"week{number}" for number in range(1, 14)]
THROUGH_NBGRADER = WEEKS[:2]  # each takes two kernels. The others' cells are run here

WARNS = """
import sys
get_ipython().events.register("pre_run_cell", lambda cell: print("A warning", file=sys.stderr))"""


def collect(download, week, course):
    return CliRunner().invoke(app, ["collect", str(download), week, "--course", str(course)])


def write(folder):
    return CliRunner().invoke(app, ["assignments", str(folder)])


@pytest.fixture
def course(tmp_path):
    assert write(tmp_path / "my course").exit_code == 0
    return tmp_path / "my course"


def cells(folder, week):
    return json.loads((folder / week / f"{week}.ipynb").read_text("utf-8"))["cells"]


def marks(course, week, kind):
    graded = [cell for cell in cells(course / "source", week) if cell["cell_type"] == kind]
    return sum(cell["metadata"]["nbgrader"].get("points", 0) for cell in graded)


@pytest.mark.parametrize("week", WEEKS)
def test_most_marks_are_automatic_and_none_comes_from_visible_tests_alone(course, week):
    assert (marks(course, week, "code"), marks(course, week, "markdown")) == (16, 4)
    for cell in cells(course / "source", week):
        if cell["cell_type"] == "code" and cell["metadata"]["nbgrader"]["grade"]:
            assert "assert" in "".join(cell["source"]).partition("### BEGIN HIDDEN TESTS")[2]


@pytest.mark.slow
@pytest.mark.parametrize("week", WEEKS[len(THROUGH_NBGRADER) :])
def test_the_worked_answers_pass_and_repeating_the_visible_case_does_not(course, week):
    names = {}
    for cell in cells(course / "source", week):
        if cell["cell_type"] == "code":
            exec(source := "".join(cell["source"]), names)
            if "HIDDEN" in source:
                name, answers = cell["id"].removesuffix("-test"), []
                parrot = partial(first_answer, names[name], answers)
                with pytest.raises((AssertionError, ValueError, KeyError)):
                    exec(source, names | {name: parrot})


def first_answer(solution, answers, *given):
    if not answers:
        answers.append(solution(*given))
    return answers[0]


def test_a_teachers_edits_are_never_written_over(course):
    source = course / "source"
    (source / "week1/week1.ipynb").write_text("edited")
    (course / "nbgrader_config.py").write_text("# mine")
    (source / "week2/week2.ipynb").rename(source / "week2/samples.ipynb")
    shutil.rmtree(source / "week3")
    assert "1 new files, 13 left" in write(course).output
    assert (source / "week1/week1.ipynb").read_text() == "edited"
    assert (course / "nbgrader_config.py").read_text() == "# mine"
    assert [path.name for path in (source / "week2").iterdir()] == ["samples.ipynb"]


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "taken").touch()
    assert "Could not make" in str(write(tmp_path / "taken").exception)


def test_a_download_is_collected_by_id_and_what_is_left_out_is_said(course, tmp_path):
    for name in ("A_1_/x.ipynb", "A_1_/data.csv", "A_2_/essay.pdf", "B_3_/a.ipynb", "B_3_/b.ipynb"):
        path = tmp_path / "moodle" / name.replace("_/", "_assignsubmission_file/")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(name)
    result = collect(tmp_path / "moodle", "week2", course)
    assert result.exit_code == 1 and "1 of 3 students" in result.output
    assert "A (2) is left out. There is no" in result.output and "a.ipynb and b" in result.output
    assert {p.name for p in course.glob("submitted/1/week2/*")} == {"week2.ipynb", "data.csv"}


@pytest.mark.slow
def test_nbgrader_gives_the_worked_copy_every_automatic_mark_and_a_blank_one_none(course, tmp_path):
    desk, student = tmp_path / "student", getuser()
    desk.mkdir()
    shutil.copy(course / "nbgrader_config.py", desk)
    own = {name: str(tmp_path / name) for name in ("JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR")}
    own["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])

    def nbgrader(*words, cwd=course):
        command = ["nbgrader", *words]
        done = subprocess.run(
            command, cwd=cwd, env=os.environ | own, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr

    nbgrader("generate_assignment", "week*")
    for week in WEEKS:
        released = "".join("".join(cell["source"]) for cell in cells(course / "release", week))
        assert "YOUR CODE HERE" in released
        assert not any(secret in released for secret in ("HIDDEN", "SOLUTION", "truth", "Marking:"))
    for week in THROUGH_NBGRADER:
        worked = json.loads((course / "source" / week / f"{week}.ipynb").read_text("utf-8"))
        first = next(cell for cell in worked["cells"] if "BEGIN SOLUTION" in str(cell["source"]))
        first["source"] = "".join(first["source"]) + WARNS
        (download := tmp_path / f"canvas {week}").mkdir()
        (download / "an_n_LATE_7_88_My answers-1.ipynb").write_text(json.dumps(worked))
        assert collect(download, week, course).exit_code == 0
        if week != "week1":
            shutil.copytree(course / "release" / week, course / "submitted" / student / week)

    # One set goes the long way round, through the exchange.
    nbgrader("release_assignment", "week1")
    for step in ("fetch_assignment", "submit"):
        nbgrader(step, "week1", f"--Exchange.root={course / 'exchange'}", cwd=desk)
    nbgrader("collect", "week1")

    nbgrader("autograde", "week[12]")
    nbgrader("export")
    with (course / "grades.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["assignment"] in THROUGH_NBGRADER]
    found = {(row["student_id"], row["assignment"]): float(row["score"]) for row in rows}
    assert found == {
        (who, week): 16 * (who == "7") for who in ("7", student) for week in THROUGH_NBGRADER
    }
    assert {float(row["max_score"]) for row in rows} == {20}
    assert len(list(course.glob("autograded/*/*/*.ipynb"))) == 4
