"""Numbers and chances, read as people type them and written as a lesson says them."""

import re
import unicodedata
from contextlib import suppress
from math import isclose, log
from typing import NamedTuple

from cardlab.core.errors import CardlabError, quote
from cardlab.course.expressions import Value, evaluate

LONGEST = 120
_NAME = re.compile(
    r"\s*(?!(sqrt|factorial)\b)[^\W\d][^\W\d_ ]*( [a-z]+)* ?([(\[][^()]*[)\]])? ?[=≈]"
)
_RESTATED = re.compile(r"(.*(?:%|\S ))\(([^()]*)\)")
_HUNDRED_TIMES = re.compile(r"(?<![/\d.,])(?<!/ )(?<!/\()100(?![\d.,])")
_UNFOLDED = re.compile(r"[^¼-¾⅐-⅞⁰¹²³⁴-⁹⁻]+|[⁰¹²³⁴-⁹]+(?=[CcPp][₀-₉])")


class Ambiguous(CardlabError):
    """What was typed could mean any of `readings`."""

    def __init__(self, text: str, readings: list[float], unit: str) -> None:
        self.readings = {amount(reading, unit): reading for reading in sorted(readings)}
        super().__init__(f"By “{text.strip()}”, do you mean {' or '.join(self.readings)}?")


class _Meaning(NamedTuple):
    readings: list[float]  # the usual one first
    is_open: bool  # nothing can choose among them
    is_plain: bool


def read_number(
    text: str, unit: str, whole: float | None = None, near: float = 0, *, plain: bool = False
) -> float:
    """A number of `unit`. If it is some out of `whole`, a chance such as 1 in 5 is read too.

    1.200 and a bare 0.5 have a usual reading and a rarer one. They are `Ambiguous` if the rarer
    is more like `near` in size. With `plain`, working such as 6² is refused.
    """
    if not text.strip():
        raise CardlabError("Type a number first.")
    try:
        meaning = _answer(_normalised(text, unit), unit, 100 if unit == "%" else whole)
    except CardlabError:
        raise
    except OverflowError:
        raise CardlabError("That number is too large.") from None
    except (ValueError, ArithmeticError):
        advice = " In working, put +, -, * or / between the parts." * (
            len(re.findall(r"[\d.]+", text)) > 2
        )
        raise CardlabError(f"{quote(text)} is not a number.{advice}") from None
    if plain and not meaning.is_plain:
        raise CardlabError("This one asks for a plain number. Work it out, and type the result.")
    readings = list(dict.fromkeys(float(f"{reading:.15g}") for reading in meaning.readings))
    if not readings:
        raise CardlabError(f"This asks for a number of {unit.replace('$', 'dollars')}.")
    if unit == "%" and 0 <= near <= 100:
        usual, readings = readings[0], [reading for reading in readings if 0 <= reading <= 100]
        if not readings:
            raise CardlabError(f"That is {amount(usual, unit)}. Give a number from 0 to 100%.")
    is_rarer = near and _nearest(readings, near) != readings[0]
    if len(readings) > 1 and (meaning.is_open or is_rarer):
        raise Ambiguous(text, readings, unit)
    return readings[0]


def whole_in(question: str) -> int | None:
    """The 100 of "Out of 100 games, how many...?", which makes 20% an answer."""
    lead = r"out of|how many of(?: the)?|per|in(?= 100\b)"
    found = re.search(rf"\b(?:{lead}) (\d[\d,]*)\b", question, re.I)
    return int(found[1].replace(",", "")) if found else None


def amount(number: float, unit: str) -> str:
    digits = f"{number:,.0f}" if abs(number) >= 1000 else f"{number:.4g}"
    digits = f"{number:.10f}".rstrip("0").rstrip(".") if "e" in digits else digits
    digits = f"{number:.4g}" if abs(number) >= 1e15 or 0 < abs(number) < 1e-9 else digits
    return {"$": f"${digits}", "%": f"{digits}%"}.get(unit, f"{digits} {unit}".strip())


def _nearest(readings: list[float], near: float) -> float:
    return min(readings, key=lambda reading: abs(log(abs(reading / near) or 1e-30)))


def _normalised(text: str, unit: str) -> str:
    """In lower case, with one kind of space and of minus, and without the unit's name."""
    if len(text) > LONGEST:
        raise ValueError
    text = _UNFOLDED.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = re.sub("[−–—]", "-", text).casefold()
    if unit not in ("", "%"):
        noun = "dollar" if unit == "$" else unit.casefold().removesuffix("s")
        name = rf"(?<![a-z])({re.escape(unit.casefold())}|{re.escape(noun)}s?)(?![a-z])"
        text = re.sub(name, "~", text)  # which the grammar passes over, but never within a number
    return " ".join(text.split())


def _answer(text: str, unit: str, whole: float | None) -> _Meaning:
    """The last side of an equation, such as p = 5/25 = 20%. The other sides must agree with it."""
    if (name := _NAME.match(text)) and not _can_be_read(name[0][:-1]):
        text = text[name.end() :]
    sides = [side.strip() for side in re.split("[=≈]", text.lstrip("=≈ "))]
    *earlier, last = (_side(side, unit, whole) for side in sides)
    for side, meaning in zip(sides, earlier, strict=False):
        if not (agreed := _agreed(meaning, last, sides[-1])):
            raise _differ(side, meaning, sides[-1], unit)
        last = last._replace(readings=agreed)
    return last


def _can_be_read(text: str) -> bool:
    with suppress(ValueError):
        return bool(evaluate(text))
    return False


def _differ(text: str, meaning: _Meaning, other: str, unit: str) -> CardlabError:
    value = amount(meaning.readings[0], unit) if meaning.readings else "a chance"
    return CardlabError(f"{text} is {value}, which is not {other}. Give one number.")


def _agreed(working: _Meaning, result: _Meaning, typed: str) -> list[float]:
    """The readings of `result` that `working` comes to, allowing for the digits that were typed."""
    digits = len(re.sub(r"\D", "", typed).lstrip("0")) or 1
    values = [each for x in working.readings for each in (x, float(f"{x:.{digits}g}"))]
    return [x for x in result.readings if any(isclose(x, y, rel_tol=0.02) for y in values)]


def _side(text: str, unit: str, whole: float | None) -> _Meaning:
    """600 (16) is a product, and 20% (1/5) is one number said twice."""
    if found := _RESTATED.fullmatch(text):
        first, second = found[1].strip(), found[2].strip()
        if first != second and _can_be_read(first) and _can_be_read(second):
            said, again = _meaning(first, unit, whole), _meaning(second, unit, whole)
            agreed = _agreed(again, said, first)
            is_in_another_form = evaluate(first).form != evaluate(second).form
            if agreed and ("%" in text or (again.is_plain and is_in_another_form)):
                return said._replace(readings=agreed)
            if agreed and (is_in_another_form or said.readings[0] == again.readings[0]):
                return _Meaning([agreed[0], *_meaning(text, unit, whole).readings[:1]], True, False)
            if first.endswith("%") and "%" not in second:
                raise _differ(second, again, first, unit)
    return _meaning(text, unit, whole)


def _meaning(text: str, unit: str, whole: float | None) -> _Meaning:
    if re.fullmatch(r"[^\d·]*\d+·\d+[^\d·(]*", text):  # a raised decimal point, or a product
        point = _meaning(text.replace("·", "."), unit, whole)
        product = (
            [] if re.search(r"\b0·", text) else _meaning(text.replace("·", "*"), unit, whole)[0]
        )
        return point._replace(readings=[*point.readings, *product[:1]])
    value, tight = evaluate(text), evaluate(text, tight=True)
    readings = _readings(value, text, unit, whole)
    if tight.number != value.number:
        return _Meaning([*readings[:1], *_readings(tight, text, unit, whole)[:1]], True, False)
    is_open = value.form == "odds" or (unit == "%" and value.form == "number" and value.number == 1)
    return _Meaning(readings, is_open, "working" not in value.form)


def _readings(value: Value, text: str, unit: str, whole: float | None) -> list[float]:
    """What a value may be as a number of `unit`, the usual reading first."""
    number = float(value.number)
    numbers = [number] if value.other is None else [number, float(value.other)]
    if value.form.endswith(("percent", "share", "odds")):
        return [share * (whole or 1) for share in numbers if whole or not unit]
    if not whole:
        return numbers
    if value.form != "number":
        if unit == "%" and _HUNDRED_TIMES.search(text) and text[:4] != "100/":
            return [number, number * whole]
        # In a field for a percentage, 5/4 is a chance that is too large, and not 1.25%.
        is_chance = unit == "%" and re.search(r"/|\b0[.,]", text) and text[:4] != "100/"
        return [number * whole] if 0 <= number <= 1 or is_chance else numbers
    if 0 < number < 1:
        return [number * whole, number]
    if whole == 1 and 1 < number <= 100:
        return [number, number / 100]
    if unit == "%":
        return [1, 100] if number == 1 else sorted(numbers, key=abs)
    return numbers
