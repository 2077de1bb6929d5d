"""Running a lab proves that each step turns down its mistakes. This proves the rest."""

import ast

import pytest

from cardlab.browser.checking import judge
from cardlab.course.lessons import LESSONS, NOTEBOOKS, cells_of
from cardlab.course.programs import programs
from cardlab.widgets import exercises
from tests.classics import blackjack_exact
from tests.course.lab_answers import ANSWERS


@pytest.fixture
def load(monkeypatch):
    """`load(lab)` gives its names, with each step as the dict of its arguments."""
    monkeypatch.setattr(exercises, "Coding", lambda question, **step: step)

    def load(lab):
        names = {"__name__": "lab"}
        for cell in cells_of(NOTEBOOKS / f"{lab}.ipynb"):
            if "browser" in cell.tags:
                exec(cell.source, names)
        return names

    return load


@pytest.mark.slow
@pytest.mark.parametrize("lab", [lesson.name for lesson in LESSONS if "-lab-" in lesson.name])
def test_each_step_takes_another_right_method_and_the_last_is_a_bot(load, lab):
    exec(ANSWERS[lab], names := load(lab))
    for program in programs(cells_of(NOTEBOOKS / f"{lab}.ipynb")).values():
        call = ast.parse(program.check).body[0].value
        step = names[call.func.value.id]
        assert judge(step["test"], names[call.args[0].id]).words.startswith("Right"), step["id"]
        assert len(step["wrong"]) >= 3
    assert step["plays"]


@pytest.mark.slow
def test_the_rollout_labs_exact_values_are_an_independent_calculators(load):
    for cards, values in load("22-lab-rollouts")["EXACT"].items():
        *hand, up = (int(card[:-1].replace("K", "10")) for card in " ".join(cards).split())
        truth = blackjack_exact.values(tuple(sorted(hand)), up)
        assert values == pytest.approx([truth[x] for x in ("hit", "stand", "double")], abs=6e-4)


def test_the_practice_tables_exact_gain_is_what_its_steps_give(load):
    lab = load("26-lab-q-learning")
    rng, total = lab["Random"](0), 0
    for _ in range(40_000):
        hand = lab["deal"](rng)
        while hand:
            reward, hand = lab["step"](hand, lab["MOVES"][hand[0] >= 15], rng)
        total += reward
    exact = lab["exact_gain"](lambda hand: [lab["MOVES"][hand[0] >= 15]])
    assert total / 40_000 == pytest.approx(exact, abs=0.015)  # three standard errors
