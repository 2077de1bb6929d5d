import asyncio

import pytest

import cardlab
from cardlab import CardlabError
from cardlab.course.numbers import read_number
from cardlab.widgets.exercises import (
    Challenge,
    Choice,
    Coding,
    Estimation,
    LongRun,
    Prediction,
)
from cardlab.widgets.forms.prose import protect_money

HELP = {"hint": "Think of suits.", "explanation": "Because of suits."}


def press(exercise, button, value=""):
    exercise.form.receive({"type": "press", "button": button, "value": value})
    return exercise.form.error or exercise.form.verdict


def text(shown):
    return " ".join(output["data"]["text/plain"] for output in shown.outputs)


def choice():
    return Choice("Which?", {"red": "Red is dearer.", "black": ""}, answer="black", **HELP)


def test_a_wrong_choice_is_told_why_and_gets_the_hint_but_not_the_answer():
    exercise = choice()
    assert press(exercise, "", "red") == "Not that one. Red is dearer."
    assert not exercise.solved
    assert text(exercise.help) == "**Hint.** Think of suits."
    assert press(exercise, "", "black") == "Right."
    assert exercise.solved
    assert "Because of suits." in text(exercise.help)


def test_the_answer_comes_only_after_the_hint():
    exercise = choice()
    press(exercise, "Show the answer")
    assert text(exercise.help) == ""
    press(exercise, "Hint")
    press(exercise, "Show the answer")
    assert text(exercise.help) == "**Answer: black**\n\nBecause of suits."
    assert not exercise.solved


@pytest.mark.parametrize(
    ("typed", "unit", "number"),
    [
        (" 12.5 % ", "%", 12.5),
        ("12,5", "%", 12.5),
        ("1/8", "%", 12.5),
        ("1/8", "", 0.125),
        ("1,200 Deals", "deals", 1200),
        ("1 200", "", 1200),
        ("0,125", "", 0.125),
        ("$14", "$", 14),
        ("−.5", "", -0.5),
    ],
)
def test_numbers_are_read_as_people_type_them(typed, unit, number):
    assert read_number(typed, unit) == number


@pytest.mark.parametrize("typed", ["", "many", "1/0", "nan", "1e999999999", "9" * 5000, "1.2.3"])
def test_what_is_not_a_number_is_refused(typed):
    with pytest.raises(CardlabError, match="number"):
        read_number(typed, "")


def test_an_estimate_is_judged_by_its_margin():
    exercise = Estimation("How often?", answer=7.7, within=1, unit="%", **HELP)
    assert press(exercise, "Check", "6.6") == "6.6% is too low."
    assert press(exercise, "Check", "9") == "9% is too high."
    assert press(exercise, "Check", "lots") == "'lots' is not a number."
    assert press(exercise, "Check", "6.7") == "Right: 6.7% is close enough."


def test_a_large_count_is_shown_whole():
    exercise = Estimation("How many hands?", answer=2_598_960, unit="hands", **HELP)
    assert press(exercise, "Check", "2,598,960") == "Right."
    assert text(exercise.help).startswith("**Answer: 2,598,960 hands**")


def test_a_reveal_waits_for_the_prediction_which_then_stands():
    guess = Prediction("How often?", ["Seldom", "Often"])
    answer = guess.reveal("Seldom, as it turns out.")
    assert text(answer) == ""
    press(guess, "", "Often")
    press(guess, "", "Seldom")
    assert guess.said == "Often"
    assert text(answer) == "Seldom, as it turns out."
    assert text(guess.reveal("And more.")) == "And more."


def test_a_prediction_that_is_not_a_number_reveals_nothing():
    guess = Prediction("How many?", unit="deals")
    answer = guess.reveal("Three.")
    press(guess, "Predict", "some")
    assert text(answer) == ""
    assert press(guess, "Predict", "5") == "You said 5 deals."
    assert text(answer) == "Three."


def challenge(**changes):
    start = cardlab.Merchant().position(shop="4H 5C 7D 2H 9D 3C", customer="KS", item="3S")
    keep = {"goal": lambda match: "9D" in match.state.view(0).shop, "solution": ["4H 5C 7D"]}
    return Challenge("Keep it.", cardlab.table(start), **{**keep, "moves": 1, **HELP, **changes})


def test_a_challenge_follows_its_table():
    exercise = challenge()
    match = exercise.table.match
    assert match.at == 0
    match.play("9D 4H 3C")
    assert (exercise.solved, exercise.form.mood) == (False, "bad")
    assert press(exercise, "Try again") == ""
    assert match.at == 0
    match.play("4H 5C 7D")
    assert exercise.solved
    assert "4♥" in text(exercise.help)


def test_a_challenge_waits_for_a_rivals_answer_to_the_last_move():
    position = cardlab.StrategicTrader().position(hands="raid 3 / 2", tables="red / red")
    exercise = Challenge(
        "Make a set.",
        cardlab.table(position),
        goal=lambda match: bool(match.state.view(0).mine.sets),
        moves=1,
        solution=["raid P2 red", "allow"],
        **HELP,
    )
    exercise.table.match.play("raid P2 red")
    assert exercise.form.mood != "bad"
    exercise.table.match.play("allow")
    assert exercise.solved


def test_a_challenge_for_one_turn_fails_as_soon_as_that_turn_is_ended():
    position = cardlab.DeckBuilder().position(hand="2C 2H 3H 3S 4D", lineup="8C 10S KD QC JH")
    exercise = Challenge(
        "Buy the 8♣ in this turn.",
        cardlab.table(position),
        goal=lambda match: "8C" in match.state.view(0).aside,
        missed=lambda match: match.state.view(0).turn > 1,
        solution=["buy 8C with 4D 3H 2C"],
        **HELP,
    )
    exercise.table.match.play("end")
    assert exercise.form.verdict == "That did not do it."


def test_starting_again_brings_back_the_position_after_a_new_deal():
    exercise = challenge()
    opening = exercise.table.match.state
    exercise.table.match = cardlab.Match(cardlab.Merchant(), seed=7)
    press(exercise, "Try again")
    assert exercise.table.match.state == opening


def double(number):
    return 2 * number


def coding(**changes):
    def test(function):
        assert function(4) == 8, "Twice 4 is 8."

    return Coding("Double.", **{"test": test, "solution": double, "wrong": abs, **HELP, **changes})


def test_code_is_checked_without_raising():
    def unfinished(number): ...

    def faulty(number):
        return number + "<b>"

    exercise = coding()
    assert "Not yet. Twice 4 is 8." in exercise.check(unfinished).data
    assert "TypeError, at return number + &#34;&lt;b&gt;&#34;" in exercise.check(faulty).data
    assert "three dots" in exercise.check(...).data
    assert not exercise.solved
    assert "Right." in exercise.check(lambda number: number + number).data
    assert "return 2 * number" in text(exercise.help)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Choice("?", ["a", "b"], answer="c", **HELP), "no choice called 'c'"),
        (lambda: Choice("?", ["a", "a"], answer="a", **HELP), "all different"),
        (lambda: Choice("?", ["a", "b"], answer="a", hint="", explanation="."), "both a hint"),
        (lambda: Estimation("?", answer=1 / 3, **HELP), "Nobody would type"),
        (lambda: Estimation("?", answer=50, within=50, unit="%", **HELP), "Every percentage"),
        (lambda: challenge(solution=["9D 4H 3C"]), "does not reach its goal"),
        (lambda: challenge(goal=lambda match: True), "Careless play"),
        (lambda: coding(solution=abs), "turns down its own solution: Twice 4 is 8."),
        (lambda: coding(wrong=double), "accepts the wrong answer"),
        (lambda: coding(test=lambda function: False), "turns down its own solution"),
    ],
)
def test_an_unsound_exercise_cannot_be_made(make, message):
    with pytest.raises(CardlabError, match=message):
        make()


def test_a_long_run_leaves_room_for_a_click_that_stops_it():
    steps = []

    def endless():
        while True:
            steps.append(1)
            yield 0.5, f"{len(steps)} so far"

    async def reader():
        run = LongRun("Go", endless)
        press(run, "Go")
        while len(steps) < 3:
            await asyncio.sleep(0)
        assert press(run, "Stop") == "Stopped."
        await asyncio.sleep(0.02)
        assert text(run.shown) == "3 so far"

    asyncio.run(reader())


def test_a_long_run_that_fails_says_so():
    def work():
        yield 0.1
        raise CardlabError("Out of cards.")

    run = LongRun("Go", work)
    assert press(run, "Go") == "Out of cards."
    assert run.form.buttons == ["Go"]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("$5 and $10", "¤5 and ¤10"),
        ("$5–$10, or $2^n$", "¤5–¤10, or $2^n$"),
        ("costs $5 ($x$ in all)", "costs ¤5 ($x$ in all)"),
        (r"\$5, \\$6", "¤5, ¤6"),
        ("$$a = 1$$ and `$5`", "$$a = 1$$ and `$5`"),
    ],
)
def test_money_is_told_from_mathematics(written, meant):
    assert protect_money(written).replace("<span>&#36;</span>", "¤") == meant


def test_a_failed_challenge_is_not_shown_as_a_win():
    start = cardlab.Merchant(customers=1).position(shop="4H 5C 7D 9D 3C", customer="KS", item="3S")
    keep = {"goal": lambda match: "9D" not in match.moves[-1], "solution": ["4H 5C 7D"]}
    table = cardlab.table(start)
    exercise = Challenge("Keep it.", table, **keep, **HELP)
    table.match.play("9D 4H 3C")
    assert (table.frame["end"]["headline"], table.frame["end"]["won"]) == ("Not quite", False)
    press(exercise, "Try again")
    table.match.play("4H 5C 7D")
    assert table.frame["end"]["won"]
