"""Numbers and chances, read as people type them and written as a lesson says them."""

import re
import unicodedata
from math import log

from cardlab.core.errors import CardlabError, quote

_LONGEST = 60
_COUNTS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(_COUNTS.split())}
_WORDS |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_SCALES = {"hundred": 100, "thousand": 1000, "million": 10**6}
_PARTS = "half third quarter fifth sixth seventh eighth ninth tenth"
_ORDINALS = {word: n for n, word in enumerate(_PARTS.split(), 2)}
_ORDINALS |= {"fourth": 4, "twelfth": 12, "twentieth": 20, "hundredth": 100, "thousandth": 1000}
_WORD = rf"\b(?:{'|'.join([*_WORDS, *_SCALES])})\b"
_IN_WORDS = re.compile(rf"{_WORD}(?:(?:[ -]|(?<=red|and) and ){_WORD})*")
_SPELLINGS = [
    (r"[−–—]", "-"),
    (r"[⁄∕÷]|\bover\b", "/"),
    (r"per ?cent\b|pct?\b", "%"),
    (r"(?<=\d)·(?=\d)", "."),
    (r"(?<=[\w%]) ?\(.*\)$", ""),  # the same again in another form, as in 20% (1/5)
    (r"\bonce (in|every|out of)\b", "1 in"),
    (r"^point ", "0 point "),
    (r"(?<=\d)(th|rd)s?\b", ""),
    (r"\b(evens|even (odds|chance)|fifty[ /-]fifty)\b|^50 ?[/-] ?50$", "1/2"),
    (r"^(never|none|impossible)$", "0"),
    (r"^(always|certain)$", "1/1"),
    (r"^.*=|[~≈]|[.!?]+$|\bof the time\b|\b(i think|it['’]s|it is)\b", " "),
    (r"\b(about|around|roughly|approx(imately|\.)?|maybe|exactly|every|odds( of)?)(?!\w)", " "),
    (r"\b(ca\.?|nearly|almost|likely)(?!\w)", " "),
    (r"\b(chance|probability)( of| is)?\b|\b(chances|times?|games?|deals?)\b", " "),
    (r"\ban? ", " "),
    (r"-in-", " in "),
]
_N = r"[-+]?(?:\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?|[.,]?\d[\d.,]*(?:e[-+]?\d\d?)?)"


_ODDS = rf"({_N})[ -]?(?::|to)[ -]?({_N}) ?(against|on|for|in favou?r)?"


class Ambiguous(CardlabError):
    """What was typed could mean any of `readings`."""

    def __init__(self, text: str, readings: list[float], unit: str) -> None:
        self.readings = {amount(reading, unit): reading for reading in sorted(readings)}
        super().__init__(f"By “{text.strip()}”, do you mean {' or '.join(self.readings)}?")


def read_number(text: str, unit: str, whole: float | None = None, near: float = 0) -> float:
    """A number of `unit`. If it is some out of `whole`, a chance such as 1 in 5 is read too.

    1.200 and a bare 0.5 have a usual reading and a rarer one. They are `Ambiguous` if the rarer
    is more like `near` in size.
    """
    if not text.strip():
        raise CardlabError("Type a number first.")
    try:
        readings, open_question = _readings(_tidy(text, unit), unit, 100 if unit == "%" else whole)
    except (ValueError, ArithmeticError):
        raise CardlabError(f"{quote(text)} is not a number.") from None
    readings = list(dict.fromkeys(round(reading, 12) for reading in readings))
    if not readings:
        raise CardlabError(f"This asks for a number of {unit.replace('$', 'dollars')}.")
    if len(readings) > 1 and (open_question or (near and _nearest(readings, near) != readings[0])):
        raise Ambiguous(text, readings, unit)
    return readings[0]


def whole_in(question: str) -> int | None:
    """The 100 of "Out of 100 games, how many...?", which makes 20% an answer."""
    found = re.search(r"\b(?:out of|how many of(?: the)?|per) (\d[\d,]*)\b", question, re.I)
    return int(found[1].replace(",", "")) if found else None


def amount(number: float, unit: str) -> str:
    digits = f"{number:,.0f}" if abs(number) >= 1000 else f"{number:.4g}"
    digits = f"{number:.10f}".rstrip("0").rstrip(".") if "e" in digits else digits
    return {"$": f"${digits}", "%": f"{digits}%"}.get(unit, f"{digits} {unit}".strip())


def _nearest(readings: list[float], near: float) -> float:
    return min(readings, key=lambda reading: abs(log(abs(reading / near) or 1e-30)))


def _tidy(text: str, unit: str) -> str:
    """Only digits and the few signs that `_readings` knows are left of a number."""
    if len(text) > _LONGEST:
        raise ValueError
    text = unicodedata.normalize("NFKC", re.sub("[¼-¾⅐-⅞]", r" \g<0>", text)).casefold().strip()
    if unit not in ("", "%"):
        noun = "dollar" if unit == "$" else unit.casefold().removesuffix("s")
        text = re.sub(rf"{re.escape(unit.casefold())}|{re.escape(noun)}s?\b", " ", text)
    for spelling, plain in _SPELLINGS:
        text = re.sub(spelling, plain, text)
    text = re.sub(r"(\d) ?(k|thousand)\b", r"\1e3", text)
    text = _IN_WORDS.sub(_digits, text)
    ordinal = rf"(?:(\d+)[ -]+)?\b({'|'.join(_ORDINALS)})s?\b"
    text = re.sub(ordinal, lambda found: f"{found[1] or 1}/{_ORDINALS[found[2]]}", text)
    return " ".join(text.replace(" and ", " ").replace(" point ", ".").split())


def _digits(words: re.Match[str]) -> str:
    total = 0
    for word in re.findall(_WORD, words[0]):
        if scale := _SCALES.get(word):
            total += (total % scale or 1) * scale - total % scale
        elif total % (10 if _WORDS[word] < 10 else 100):  # "two three" is no number
            raise ValueError
        else:
            total += _WORDS[word]
    return str(total)


def _readings(text: str, unit: str, whole: float | None) -> tuple[list[float], bool]:
    """What the text may mean, the usual first, and whether nothing can choose among them."""
    if found := re.fullmatch(r"(.+?) ?([%‰])|%(.+)", text):
        share = min(_plain((found[1] or found[3]).strip()), key=abs)
        return _of([share / (1000 if found[2] == "‰" else 100)], unit, whole), False
    if found := re.fullmatch(rf"({_N}) ?(in|out of|of|/) ?({_N})", text):
        share = _plain(found[1])[0] / _plain(found[3])[0]
        return ([share] if found[2] == "/" and not whole else _of([share], unit, whole)), False
    if found := re.fullmatch(_ODDS, text):
        return _of(_odds(_plain(found[1])[0], _plain(found[2])[0], found[3]), unit, whole), True
    numbers = _plain(text)
    if whole and 0 < numbers[0] < 1:
        return [numbers[0] * whole, numbers[0]], False
    if whole == 1 and 1 < numbers[0] <= 100:
        return [numbers[0], numbers[0] / 100], False
    if unit == "%":
        return ([1, 100], True) if numbers == [1] else (sorted(numbers, key=abs), False)
    return numbers, False


def _of(shares: list[float], unit: str, whole: float | None) -> list[float]:
    return [share * (whole or 1) for share in shares if whole or not unit]


def _odds(first: float, second: float, side: str | None) -> list[float]:
    """4 to 1 may be for or against, and people write 1:5 for 1 in 5 as well as for odds."""
    chance = first / (first + second)
    if side:
        return [1 - chance if side == "against" else chance]
    return [chance, first / second if first < second else 1 - chance]


def _plain(text: str) -> list[float]:
    if found := re.fullmatch(r"(?:(\d+) )?(\d+) ?/ ?(\d+)", text):
        return [int(found[1] or 0) + int(found[2]) / int(found[3])]
    text = re.sub(r"^([-+]) ", r"\1", text)
    if not re.fullmatch(_N, text):
        raise ValueError
    text = re.sub(r"[ '’]", "", text)
    readings = []
    for thousands, point in (",.", ".,"):
        grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}]\d{{3}})+"
        if re.fullmatch(rf"[-+]?(?:{grouped}|\d*)(?:[{point}]\d*)?(?:e.*)?", text):
            readings.append(float(text.replace(thousands, "").replace(point, ".")))
    if not readings:
        raise ValueError
    return list(dict.fromkeys(readings))
