"""Judging an answer to a coding exercise. A kernel and a browser do it alike."""

from collections.abc import Callable
from traceback import extract_tb
from typing import Any, NamedTuple


class Verdict(NamedTuple):
    right: bool
    remark: str  # why it is wrong, or what the test has to say of a right answer
    error: BaseException | None = None  # if the answer itself raised one

    @property
    def words(self) -> str:
        return f"{'Right.' if self.right else 'Not yet.'} {self.remark}".strip()


def judge(test: Callable[[Any], object], answer: Any) -> Verdict:
    if answer is ...:
        return Verdict(False, "Put your answer in place of the three dots.")
    try:
        passed = test(answer)
    except (Exception, SystemExit) as error:
        name = getattr(answer, "__name__", None)
        theirs = [at for at in extract_tb(error.__traceback__) if at.name == name]
        if isinstance(error, AssertionError) and not theirs:
            return Verdict(False, str(error) or "That is not the answer.")
        where = f", at {theirs[-1].line}" if theirs else ""
        return Verdict(False, f"{type(error).__name__}{where}: {error}", error)
    if passed is None or passed:
        return Verdict(True, passed if isinstance(passed, str) else "")
    return Verdict(False, "That is not the answer.")
