"""Practice questions are right for every seed, and a student's own variants are kept."""

# ruff: noqa: F811
import re
from random import Random

import pytest

from cardlab import CardlabError
from cardlab.classroom import users, work_file
from cardlab.course import practice, work
from cardlab.course.numbers import amount
from cardlab.course.outline import outlines
from cardlab.storage.records import FirstWork
from cardlab.widgets.exercises import Practice, Variant, Varied
from cardlab.widgets.questions.practice import PracticePage
from tests.course.practice_oracles import ORACLES
from tests.course.test_exercises import HELP, press, text
from tests.course.test_work import NAMES, run  # noqa: F401

ALL = [(topic, name) for topic in practice.TOPICS for name in practice.questions(topic)]
TOPIC, OWN = 'Practice("counting")', 'Varied("**1.** A sum.", adding, id="sum")'


def adding(rng):
    a, b = rng.sample(range(1000), 2)
    return Variant(
        f"What is {a} + {b}?", a + b, **HELP, slips={"You took away.": a - b}, plain=True
    )


NAMES |= {"Practice": Practice, "Varied": Varied, "adding": adding, "PracticePage": PracticePage}


def numbers_in(words):
    found = re.findall(r"(?<!\w)(-?\d+(?:\.\d+)?)(%?)", words)
    return [float(x) / 100 if percent else float(x) if "." in x else int(x) for x, percent in found]


def test_there_are_sixty_questions_and_each_has_an_oracle():
    assert len(ALL) >= 60
    assert [(topic, name) for topic in ORACLES for name in ORACLES[topic]] == ALL


@pytest.mark.slow
@pytest.mark.parametrize(("topic", "name"), ALL)
def test_a_question_agrees_with_an_independent_count_and_its_slips_are_wrong(topic, name):
    variants = [practice.questions(topic)[name](Random(seed)) for seed in range(40)]
    for each in variants:
        truth = ORACLES[topic][name](*numbers_in(each.question)) * (100 if each.unit == "%" else 1)
        slack = 0.05 if name == "mixing" else 0  # its oracle is a grid
        assert each.answer == pytest.approx(truth, rel=1e-5, abs=slack), each.question
        assert each.margin(truth) < abs(truth), "A guess of 0 would do."
        assert each.unit != "%" or 0 < truth < 100 - each.margin(truth)
    assert len({each.question for each in variants}) >= 10
    for told in variants[0].slips:
        apart = [abs(x.slips[told] - x.answer) > x.margin(x.answer) for x in variants]
        assert sum(apart) >= 32, told


@pytest.mark.parametrize("topic", practice.TOPICS)
def test_the_answer_as_shown_and_the_working_as_shown_are_both_right(topic, monkeypatch):
    monkeypatch.setenv("HTTP_X_CARDLAB_VISITOR", "a")
    monkeypatch.setattr("secrets.token_hex", lambda size: "seed")
    drill = Practice(topic)
    for _ in practice.questions(topic):
        variant = drill.drawn.variant
        assert press(drill, "Check", amount(variant.answer, variant.unit)).startswith("Right")
        if variant.within is None and not variant.plain:
            assert press(drill, "Check", variant.explanation.split("`")[1]).startswith("Right")
        press(drill, "Next question")


def test_a_known_slip_is_told_which():
    drill = Practice("counting")
    n, k = numbers_in(drill.question)
    assert "too high. That counts ordered hands." in press(drill, "Check", f"{n}P{k}")
    assert press(drill, "Check", "1") == "1 hands is too low."


def solve(drill):
    assert press(drill, "Check", str(drill.answer)).startswith("Right")


@pytest.mark.parametrize("cell", [TOPIC, OWN])
def test_numbers_are_kept_across_a_reload_until_another_is_asked_for(run, cell):
    (first,) = run(cell)
    assert (run(cell)[0].question, work.work_of("local")) == (first.question, {})
    solve(first)
    (again,) = run(cell)
    assert (again.question, again.solved) == (first.question, True)
    press(again, "Another like this")
    assert again.question != first.question
    assert (again.solved, again.form.verdict, text(again.help)) == (False, "", "")
    assert run(cell)[0].question == again.question == text(again.words)


def test_each_student_has_their_own_numbers(run, monkeypatch):
    asked = set()
    for user in "abcde":
        monkeypatch.setenv("HTTP_X_CARDLAB_VISITOR", user)
        asked.add(run(OWN)[0].question)
    assert len(asked) == 5


def test_a_lessons_own_question_keeps_its_mark_whatever_its_numbers(run, tmp_path):
    (drill,) = run(OWN)
    assert "plain number" in press(
        drill, "Check", "{} + {}".format(*numbers_in(drill.question)[1:])
    )
    solve(drill)
    press(drill, "Another like this")
    press(drill, "Check", "-5000")
    assert outlines(tmp_path)[0].states(work.answers("local", "lesson", FirstWork)) == ["right"]


def test_a_topic_counts_what_was_solved_unshown_and_travels_in_a_file(run, tmp_path):
    (drill,) = run(TOPIC)
    for buttons in ([], ["Hint"], ["Hint", "Show the answer"]):
        for button in buttons:
            press(drill, button)
        solve(drill)
        press(drill, "Next question")
    for _ in range(3):
        press(drill, "Another like this")
    assert len(work.answers("local", "practice.counting")) == 4
    file = work_file.copy_for("local")
    users.delete("local")
    work_file.bring_in("local", file, tmp_path)
    assert len(practice.solved(work.work_of("local", FirstWork), "counting")) == 2
    assert run(TOPIC)[0].question == drill.question


def test_an_old_answer_is_not_shown_beside_new_numbers(run, monkeypatch):
    solve(run(OWN)[0])
    monkeypatch.setitem(NAMES, "adding", lambda rng: adding(Random(rng.random())))
    assert not run(OWN)[0].solved


def test_the_page_opens_on_the_topic_of_its_link_or_else_the_last(run, monkeypatch):
    monkeypatch.setenv("VOILA_REQUEST_URL", f"http://127.0.0.1/{practice.link('markov')}")
    solve(run("PracticePage()")[0].practice)
    monkeypatch.setenv("VOILA_REQUEST_URL", "http://127.0.0.1/practice.ipynb?topic=nothing")
    assert run("PracticePage()")[0].topic.value == "markov"
    with pytest.raises(CardlabError, match="binomial"):
        Practice("binomal")


def test_an_unsolved_question_keeps_its_numbers_when_it_comes_round_again(run):
    (drill,) = run(TOPIC)
    rounds = [[], []]
    for asked in rounds:
        for _ in practice.questions("counting"):
            asked.append(drill.question)
            press(drill, "Next question")
    assert rounds[0] == rounds[1]


def test_a_right_answer_that_is_rounded_too_far_is_no_try(run, monkeypatch):
    variant = Variant("What chance?", 37.25, "A hint.", "Why.", "%")
    monkeypatch.setitem(NAMES, "adding", lambda rng: variant)
    (drill,) = run(OWN)
    press(drill, "Check", "37%")
    assert "three significant" in drill.form.error and work.work_of("local") == {}
    assert press(drill, "Check", "100% * 61.03%^2").startswith("Right")
