"""The value of an expression that a person has typed. `expressions.lark` is its grammar."""

import math
import re
import unicodedata
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from lark import Lark, LarkError, Token, Transformer, v_args
from lark.exceptions import VisitError

_MOST_BITS = 20_000  # of any step that is worked exactly. 1000! has 8,530
_COUNTS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(_COUNTS.split())} | {"once": 1}
_WORDS |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_SCALES = {"hundred": 100, "thousand": 1000, "million": 10**6}
_ORDINALS = "half third quarter fifth sixth seventh eighth ninth tenth"
_PARTS = {word: n for n, word in enumerate(_ORDINALS.split(), 2)}
_PARTS |= {"fourth": 4, "twelfth": 12, "twentieth": 20, "hundredth": 100, "thousandth": 1000}
_WORD = rf"(?:{'|'.join([*_WORDS, *_SCALES])})\b"
_WHOLE = rf"{_WORD}(?:(?:[ -]|(?<=red|and) and ){_WORD})*"
_IN_WORDS = rf"(?:(?:{_WHOLE} )?point )?{_WHOLE}"


class Value(NamedTuple):
    """`form` is how it was written: as a number, a fraction, a percent, a share, odds or working.

    `other` is what else it may mean: 1.200 in German, or 4 to 1 the other way round.
    """

    number: Fraction
    form: str = "working"
    other: Fraction | None = None
    is_open: bool = False  # on the left, so that a number just before it is no factor
    ends_open: bool = False


def evaluate(text: str, *, tight: bool = False) -> Value:
    """With `tight`, 1/2(3) is 1/6. Raises OverflowError if it is huge, and else ValueError."""
    try:
        value: Value = _Evaluator(tight).transform(_parser().parse(text.lower()))
    except VisitError as error:
        if isinstance(error.orig_exc, OverflowError):
            raise error.orig_exc from None
        raise ValueError(text) from error
    except LarkError as error:
        raise ValueError(text) from error
    if abs(value.number) >= 10**100:
        raise OverflowError
    return value


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_suffix(".lark").read_text(encoding="utf-8")
    grammar = grammar.replace("{words}", _IN_WORDS).replace("{parts}", "|".join(_PARTS))
    return Lark(grammar, parser="lalr")


def _literal(number: Fraction, form: str = "number", other: Fraction | None = None) -> Value:
    return Value(number, form, other, is_open=True, ends_open=True)


def _between(first: Value, number: Fraction, last: Value | None, form: str = "working") -> Value:
    """The value of a phrase that runs from `first` to `last`, or to a closing sign."""
    return Value(number, form, None, first.is_open, bool(last and last.ends_open))


@v_args(inline=True)
class _Evaluator(Transformer[Token, Any]):
    def __init__(self, tight: bool) -> None:
        super().__init__()
        self._tight = tight

    def number(self, text: str) -> Value:
        digits = re.sub(r"[ '’]|(th|rd|nd)s?$", "", text).replace("point", ".")
        readings = []
        for thousands, point in (",.", ".,"):
            grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}]\d{{3}})+"
            if re.fullmatch(rf"(?:{grouped}|\d*)(?:[{point}]\d*)?(?:e.*)?", digits):
                readings.append(Fraction(digits.replace(thousands, "").replace(point, ".")))
        return _literal(readings[0], other=readings[-1])

    def mixed(self, text: str) -> Value:
        plain = unicodedata.normalize("NFKC", re.sub("[¼-¾⅐-⅞]", r" \g<0>", text))
        *whole, top, bottom = map(int, re.findall(r"\d+", plain))
        return _literal(sum(whole) + Fraction(top, bottom), "number" if whole else "fraction")

    def words(self, text: str) -> Value:
        whole, _, decimals = text.partition("point")
        digits = "".join(str(_count(word)) for word in re.findall(_WORD, decimals))
        if re.search("ty[ -]", decimals):  # as in "point twenty-five"
            digits = str(_count(decimals))
        return _literal(Fraction(f"{_count(whole)}.{digits}0"))

    def phrase(self, words: Token) -> Value:
        return Value(Fraction(["NEVER", "EVENS", "ALWAYS"].index(words.type), 2), "fraction")

    def part(self, word: str) -> Value:
        return _literal(Fraction(1, _PARTS[word.removesuffix("s")]), "fraction")

    def parts(self, value: Value, word: str) -> Value:
        return _literal(value.number / _PARTS[word.lstrip("-").removesuffix("s")], "fraction")

    def scaled(self, value: Value, word: str) -> Value:
        return value._replace(number=value.number * _SCALES.get(word, 1000), other=None)

    def bracketed(self, _: str, value: Value, __: str) -> Value:
        return Value(value.number, value.form)

    def root(self, sign: str, value: Value) -> Value:
        root = math.cbrt if sign == "∛" else math.sqrt
        return Value(Fraction(root(value.number)), ends_open=value.ends_open)

    def factorial(self, value: Value, _: str) -> Value:
        return _between(value, _arrangements("p", value.number, value.number), None)

    def factorial_of(self, _: str, value: Value, __: str) -> Value:
        return Value(_arrangements("p", value.number, value.number))

    def count(self, *parts: str) -> Fraction:
        return Fraction(sum(map(int, re.findall(r"[-+]?\w+", "".join(parts)))))

    def call(self, name: str, n: Fraction, _: str, k: Fraction, __: str) -> Value:
        return Value(_arrangements(name, n, k))

    def chosen(self, n: Value, name: str, k: Value) -> Value:
        return _between(n, _arrangements(name, n.number, k.number), k)

    def raised(self, base: Value, text: str) -> Value:
        digits = unicodedata.normalize("NFKC", text).replace("−", "-")
        exponent = {"squared": 2, "cubed": 3}.get(text) or int(digits)
        return _between(base, _power(base.number, Fraction(exponent)), None)

    def power(self, base: Value, _: str, exponent: Value) -> Value:
        return _between(base, _power(base.number, exponent.number), exponent)

    def percent(self, value: Value, sign: str) -> Value:
        number = min(value.number, value.other or value.number, key=abs)  # 12,500% is 12.5%
        form = "working percent" if value.form.startswith("working") else "percent"
        return _between(value, number / (1000 if sign == "‰" else 100), _literal(number), form)

    def percent_first(self, sign: str, digits: str) -> Value:
        return self.percent(self.number(digits), sign)

    def sign(self, sign: str, value: Value) -> Value:
        by = -1 if sign in ("-", "minus") else 1
        return value._replace(number=by * value.number, other=value.other and by * value.other)

    def product(self, first: Value, *rest: Any) -> Value:
        number, last, divides, sign = first.number, first, False, None
        for item in rest:
            if isinstance(item, Token):
                sign = item
                continue
            if sign is None and last.ends_open and item.is_open:
                raise ValueError("two numbers with nothing between them")
            divides = sign.type == "OVER" if sign else divides and self._tight
            factor = item.number
            if divides and "percent" in item.form and "percent" not in first.form:
                factor *= 100 * 100  # 1/5% is a fifth of one percent
            number, last, sign = number / factor if divides else number * factor, item, None
        values = [first, *(item for item in rest if isinstance(item, Value))]
        form = _working(values)
        if len(rest) == 2 and divides and first.form == "number":
            form = {"number": "fraction", "percent": "percent"}.get(last.form, form)
        return _between(first, number, last, form)

    def sum(self, first: Value, *rest: Any) -> Value:
        terms = [first, *map(self.sign, rest[::2], rest[1::2])]
        form = "number" if rest[0] == "and" and len(terms) == 2 else _working(terms)
        return _between(first, sum((term.number for term in terms), Fraction()), terms[-1], form)

    def share(self, some: Value, _: str, among: Value) -> Value:
        is_plain = some.form == among.form == "number"
        return Value(some.number / among.number, "share" if is_plain else "working share")

    def of(self, some: Value, word: str, among: Value) -> Value:
        if some.form == "number":
            return self.share(some, word, among)
        return Value(some.number * among.number, _working([among]))

    def odds(self, first: Value, _: str, second: Value, side: str | None) -> Value:
        """4 to 1 may be for or against, and people write 1:5 for 1 in 5 as well as for odds."""
        a, b = first.number, second.number
        if side:
            return Value((b if side == "against" else a) / (a + b), "odds")
        return Value(a / (a + b), "odds", a / b if a < b else b / (a + b))


def _working(values: list[Value]) -> str:
    return "working percent" if any("percent" in value.form for value in values) else "working"


def _count(words: str) -> int:
    total = 0
    for word in re.findall(_WORD, words):
        if scale := _SCALES.get(word):
            total += (total % scale or 1) * scale - total % scale
        elif total % (10 if _WORDS[word] < 10 else 100):
            raise ValueError("two three is no number")
        else:
            total += _WORDS[word]
    return total


def _arrangements(name: str, n: Fraction, k: Fraction) -> Fraction:
    """Permutations if `name` has a p in it, and else combinations."""
    if n.denominator != 1 or k.denominator != 1:
        raise ValueError("only whole numbers can be counted")
    factors = k if "p" in name else min(k, n - k)
    if factors * int(n).bit_length() > _MOST_BITS:
        raise OverflowError
    return Fraction((math.perm if "p" in name else math.comb)(int(n), int(k)))


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    bits = abs(exponent) * max(base.numerator.bit_length(), base.denominator.bit_length())
    if exponent.denominator == 1 and bits <= _MOST_BITS:
        return base ** int(exponent)
    return Fraction(math.pow(base, exponent))
