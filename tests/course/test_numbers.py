from fractions import Fraction
from math import comb, factorial
from operator import add, mul, sub, truediv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardlab import CardlabError
from cardlab.course.expressions import evaluate
from cardlab.course.numbers import Ambiguous, amount, read_number
from cardlab.widgets.exercises import Estimation, Prediction
from tests.course.test_exercises import HELP, press

A_FIFTH = """\
20|20%|20 %|%20|20.0|20,0|0.2|.2|,2|0,20|0.200|0,200|2e-1|1/5|1 / 5|5/25|⅕|1⁄5|1÷5|1 over 5
1 in 5|1in5|one in five|One in Five.|1 out of 5|5 of 25|1 chance in 5|a 1 in 5 chance|1 in every 5
a fifth|one fifth|one-fifth|1/5th|20 percent|20 per cent|twenty percent|20pct|200‰|２０％|20\u00a0%
about 20%|~0.2|≈ 20 %|p = 0.2|P(18)=1/5|5/25 = 20%|20% of the time|4 to 1 against|4:1 against
20 in a hundred|two hundred in a thousand|I think 20|a 20% chance|1 game in 5|1-in-5|two tenths
once in five|once every five games|20% (1/5)|0·2|point two|ca. 20 pc|nearly 20% likely"""


@pytest.mark.parametrize("typed", A_FIFTH.replace("\n", "|").split("|"))
def test_a_chance_is_right_in_every_ordinary_spelling(typed):
    exercise = Estimation("What chance?", answer=20, within=0.5, unit="%", **HELP)
    verdict = press(exercise, "Check", typed)
    assert verdict == ("Right." if typed in ("20", "20%") else "Right. That is 20%.")


@pytest.mark.parametrize(
    ("typed", "unit", "number"),
    [
        ("half", "%", 50),
        ("50-50", "%", 50),
        ("1:1", "%", 50),
        ("33⅓%", "%", 33.333333333333),
        ("0.5%", "%", 0.5),
        ("1%", "%", 1),
        ("1 in 1,000", "%", 0.1),
        ("12,500", "%", 12.5),
        ("0", "%", 0),
        ("twenty-five", "picks", 25),
        ("two hundred and twenty picks", "picks", 220),
        ("1 pick", "picks", 1),
        ("9’600", "deals", 9600),
        ("9.6k", "deals", 9600),
        ("1.234,5", "", 1234.5),
        ("1,234.5", "", 1234.5),
        ("-$3", "$", -3),
        ("3 dollars", "$", 3),
    ],
)
def test_other_numbers(typed, unit, number):
    assert read_number(typed, unit) == pytest.approx(number)


@pytest.mark.parametrize(
    ("typed", "unit", "answer", "readings"),
    [
        ("1", "%", 20, ["1%", "100%"]),
        ("1:4", "%", 20, ["20%", "25%"]),
        ("4 to 1", "%", 20, ["20%", "80%"]),
        ("0.5", "%", 0.7, ["0.5%", "50%"]),
        ("9.600", "deals", 9600, ["9.6 deals", "9,600 deals"]),
        ("2,500", "", 2.5, ["2.5", "2,500"]),
    ],
)
def test_what_is_ambiguous_is_asked_about_and_is_no_try(typed, unit, answer, readings):
    exercise = Estimation("How much?", answer=answer, within=answer / 3, unit=unit, **HELP)
    assert press(exercise, "Check", typed).endswith(f"do you mean {' or '.join(readings)}?")
    assert (exercise.form.choices, exercise.form.mood) == (readings, "")
    assert "Hint" in exercise.form.buttons  # a wrong try would have brought it up
    verdict = press(exercise, "", readings[0])
    assert verdict.startswith(("Right", readings[0]))
    assert exercise.form.choices == []


@pytest.mark.parametrize("typed", ["40", "40%", "0.4", "2 in 5", "2/5", "40 out of 100 games"])
def test_a_count_out_of_so_many_may_be_given_as_a_chance(typed):
    guess = Prediction("Out of 100 games, how many does it win?", unit="games")
    assert press(guess, "Predict", "140") == "That is 140 games. Give a number from 0 to 100."
    assert press(guess, "Predict", typed) == "You said 40 games."


def test_a_chance_is_no_answer_to_a_plain_count():
    with pytest.raises(CardlabError, match="number of picks"):
        read_number("20%", "picks")


@pytest.mark.parametrize(
    "typed", ["two three", "1 2", "20 or 30", "1 in 0", "0:0", "e", ".", "%", "a"]
)
def test_nonsense_is_not_guessed_at(typed):
    with pytest.raises(CardlabError, match="not a number"):
        read_number(typed, "%")


@given(
    st.text("0123456789.,/:%- einaofhlt½", max_size=12), st.sampled_from(["", "%", "$", "games"])
)
def test_anything_typed_is_read_or_refused_plainly(typed, unit):
    try:
        assert amount(read_number(typed, unit, near=3), unit)
    except Ambiguous as doubt:
        assert len(doubt.readings) > 1
    except CardlabError as refusal:
        assert "number" in str(refusal).lower()


@pytest.mark.parametrize(
    ("spellings", "unit", "number"),
    [
        ("7²|7^2|7**2|7 squared|7(7)|7 x 7|7×7|7 times 7|(7)(7)|√2401|sqrt(2401)|98/2", "", 49),
        ("4!|factorial(4)|P(4,4)|4P3|4·3·2|2(3)(4)|6 (4)|24 ways|4! = 24|n = 24|2^3 + 4²", "", 24),
        ("C(9,3)|9C3|⁹C₃|9 choose 3|nCr(9, 3)|9!/(3!6!)|504/3!|C(10-1,3)", "hands", 84),
        ("1-0.5^2|100(1-.5²)|(3/2)(1/2)|100% - 25%|3/4 = 75%|150/2 %|half of 150%", "%", 75),
        ("52 (51)|52(51)", "", 2652),
    ],
)
def test_working_is_worked_out(spellings, unit, number):
    assert {x: read_number(x, unit) for x in spellings.split("|")} == dict.fromkeys(
        spellings.split("|"), number
    )


def expressions():
    """Each as it may be typed, with its value."""

    def joined(parts):
        def join(left, sign, right):
            value = {"+": add, "-": sub, "/": truediv}.get(sign.strip(), mul)
            return f"({left[0]}){sign}({right[0]})", value(left[1], right[1])

        signs = st.sampled_from(["+", " - ", "*", " x ", "×", "", "/"])
        squares = parts.map(lambda part: (f"({part[0]})²", part[1] ** 2))
        return squares | st.builds(join, parts, signs, parts.filter(lambda part: part[1]))

    leaves = st.integers(1, 9).flatmap(
        lambda n: st.sampled_from(
            [(f"{n}", n), (f"{n}!", factorial(n)), (f"C(9,{n})", comb(9, n)), (f"2^{n}", 2**n)]
        )
    )
    return st.recursive(leaves.map(lambda x: (x[0], Fraction(x[1]))), joined, max_leaves=5)


@settings(derandomize=True, deadline=None)
@given(expressions().filter(lambda x: abs(x[1]) < 1e50))
def test_a_generated_expression_reads_back(expression):
    assert evaluate(expression[0]).number == expression[1]


@pytest.mark.parametrize(
    ("typed", "refusal"),
    [
        *((x, "0 to 100%") for x in ("150%", "-5", "5/4", "0.7 + 0.6", "6 in 5")),
        *((x, "too large") for x in ("9^9^9", "99999!", "C(9999999,4999999)", "(99!)^(99!)")),
        *((x, "not a number") for x in ("3 dozen", "5!!", "(1+2", "2^3 4", "5 #", "20 (ish)")),
        *((x, "which is not") for x in ("1/4 = 20%", "20% (1/4)")),
        ("1/2(2)", "do you mean 25% or 100%"),
    ],
)
def test_what_cannot_be_read_or_be_a_chance_is_no_try(typed, refusal):
    exercise = Estimation("What chance?", answer=20, unit="%", **HELP)
    assert refusal in press(exercise, "Check", typed)
    assert "Hint" in exercise.form.buttons


def test_the_reading_is_shown_before_it_is_sent():
    exercise = Estimation("How many?", answer=36, **HELP)
    exercise.form.receive({"type": "typed", "value": "6²"})
    assert (exercise.form.reading, exercise.solved) == (["6²", "Read as 36"], False)


def test_a_question_may_ask_for_a_plain_number():
    exercise = Estimation("What is C(9, 3)?", answer=84, plain=True, **HELP)
    assert "plain number" in press(exercise, "Check", "C(9,3)")
    assert press(exercise, "Check", "84") == "Right."


@pytest.mark.parametrize("typed", ["50", "50%", "1/2"])
def test_so_many_games_in_a_hundred_is_a_share_too(typed):
    guess = Prediction("One bot wins 39 games in 100. How many will this one?", unit="games")
    assert press(guess, "Predict", typed) == "You said 50 games."
