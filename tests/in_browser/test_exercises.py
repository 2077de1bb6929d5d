"""Every coding exercise of the course, run as a browser runs it."""

import ast
import io
import json
import subprocess
import sys
from zipfile import ZipFile

import pytest

from cardlab.browser import package
from cardlab.browser.exercises import Cell, attempt
from cardlab.core.errors import CardlabError
from cardlab.course import lessons
from cardlab.course.lessons import LESSONS, NOTEBOOKS, cells_of
from cardlab.course.programs import programs

# It has only the archive that a browser gets, and none of the libraries that a browser lacks.
BARE = """
import json, sys
for name in "pandas scipy plotly ipywidgets IPython jinja2 psutil joblib tqdm lark".split():
    sys.modules[name] = None
from cardlab.browser import worker
assert worker.__file__.startswith(sys.argv[1])
requests, heard = json.load(sys.stdin), []
receive = worker.start(heard.append, "own-games")
for request in requests:
    receive(json.dumps(request))
sys.__stdout__.write(f"[{','.join(heard)}]")
"""


def solved(program):
    """Code that gives the exercise's own solution as the answer."""
    (name,) = ast.parse(program.check).body[0].value.args
    given = [x for x in ast.walk(ast.parse(program.cells[-1].source)) if isinstance(x, ast.keyword)]
    solution = [x.value for x in given if x.arg == "solution"][-1]
    return f"{ast.unparse(name)} = {ast.unparse(solution)}"


@pytest.mark.slow
def test_each_exercise_takes_its_solution_and_not_its_starter_with_no_more_than_a_browser(tmp_path):
    ZipFile(io.BytesIO(package.archive({}))).extractall(tmp_path)
    requests, names = [], []
    for lesson in LESSONS:
        found = programs(cells := cells_of(NOTEBOOKS / lesson.file))
        assert len(found) == sum(cell.source.count("Coding(") for cell in cells if cell.is_code)
        for name, program in found.items():
            before = [
                {"source": solved(found[x.question]) if x.question else x.source}
                for x in program.cells
            ]
            for code in (solved(program), program.starter):
                asked = {"cells": before, "code": code, "check": program.check}
                requests.append({"do": "check", "id": len(requests), **asked})
                names.append((lesson.name, name))
    command, env = [sys.executable, "-c", BARE, str(tmp_path)], {"PYTHONPATH": str(tmp_path)}
    run = subprocess.run(
        command, input=json.dumps(requests), cwd=tmp_path, env=env, text=True, capture_output=True
    )
    assert run.returncode == 0, run.stderr
    heard = json.loads(run.stdout)
    assert [(names[x["id"]], x["mistake"]) for x in heard if "mistake" in x] == []
    verdicts = [(names[x["id"]], x["verdict"]["right"]) for x in heard if "verdict" in x]
    assert verdicts == [(name, place % 2 == 0) for place, name in enumerate(names)]
    assert len(names) >= 2 * 14


SETS = """from cardlab.widgets.exercises import Coding, say
say("Not shown.")
def test(f):
    assert f(2) == 4, "Twice 2 is 4."
first = Coding("Double.", test=test, solution=None, id="first")"""


def test_a_later_step_uses_the_readers_own_earlier_one(capsys):
    earlier = [Cell(SETS), Cell("def twice(x):\n    return 2 * x", 1)]
    assert attempt(earlier, "f = twice", "first.check(f)").verdict.right
    earlier[1] = Cell("def twice(x)\n    return 2 * x", 1)
    assert attempt(earlier, "def f(x): return 4", "first.check(f)").verdict.right
    assert "coding exercise 1 did not run. Line 1: SyntaxError" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("g = 1", "Your code must define f"),
        ("x = 1\nif x\n    f = 2", "Line 2: SyntaxError"),
        ("x = 1\nraise SystemExit(3)", "Line 2: SystemExit: 3"),
        ("import no_such_thing", "Line 1: There is no module called no_such_thing here."),
    ],
)
def test_code_that_does_not_load_gets_no_verdict(code, words):
    assert attempt([Cell(SETS)], code, "first.check(f)").words.startswith(words)


@pytest.mark.parametrize("more", ["first = 3", "first.check(f)", "test = None"])
def test_the_readers_other_names_do_not_change_the_verdict(more):
    verdict = attempt([Cell(SETS)], f"f = abs\n{more}", "first.check(f)").verdict
    assert verdict.words == "Not yet. Twice 2 is 4."


def lesson(*cells):
    return [lessons.Cell("", True, source, [tag], {}) for tag, source in cells]


def test_a_program_is_the_tagged_cells_and_the_starter_less_its_check():
    reader = "def f(x): ...\n\n\nfirst.check(\n    f\n)"
    cells = lesson(("browser", "a = 1"), ("", "b = 2"), ("browser", SETS), ("lab-only", reader))
    program = programs(cells)["first"]
    assert [cell.source for cell in program.cells] == ["a = 1", SETS]
    assert (program.starter, program.check) == ("def f(x): ...\n", "first.check(f)")
    with pytest.raises(CardlabError, match="ending with the exercise's check"):
        programs(lesson(("browser", SETS), ("lab-only", "def f(x): ...")))
    with pytest.raises(CardlabError, match="needs an id"):
        programs(lesson(("browser", SETS.replace(', id="first"', "")), ("lab-only", reader)))
