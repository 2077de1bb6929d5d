"""Shuffles and random streams that are the same on every machine, for ever.

Saved games and deal numbers depend on every detail here. Nothing may change what they give.
"""

import random
import secrets
from collections.abc import Callable, Iterable, Iterator, MutableSequence, Sequence
from contextvars import ContextVar
from functools import lru_cache
from hashlib import shake_128
from math import log, prod
from struct import unpack
from typing import Any, TypeVar

from cardlab.core.cards import Piece, by_index
from cardlab.core.errors import CardlabError, is_whole, quote

P = TypeVar("P", bound=Piece)
T = TypeVar("T")

MAX_SEED = 2**64 - 1
GOLDEN, MIX_1, MIX_2 = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB
_WORD = 2**64 - 1


def check_seed(seed: Any) -> int:
    if is_whole(seed, 0, MAX_SEED):
        return int(seed)
    end = f"to {MAX_SEED}" if is_whole(seed, MAX_SEED) else "up"
    raise CardlabError(
        f"A seed, or deal number, is a whole number from 0 {end}, not {quote(seed)}."
    )


def read_seed(text: str) -> int:
    """A deal number as someone types it: 1234, #1234 or 1,234."""
    digits = "".join(text.split()).removeprefix("#").replace(",", "")
    return check_seed(int(digits) if digits.isdecimal() and len(digits) <= 100 else text)


def fresh_seed() -> int:
    """A random deal number, short enough to read out."""
    return secrets.randbelow(1_000_000)


def drawn_seed(rng: random.Random) -> int:
    """A seed for a sampled deal, drawn from `rng`."""
    if isinstance(rng, random.Random):
        return rng.getrandbits(64)
    raise CardlabError(f"rng must be a random.Random, such as random.Random(7), not {quote(rng)}.")


def digest(words: int, *key: object) -> bytes:
    """SHAKE-128 of the key's parts joined by slashes, as so many little-endian 64-bit words."""
    return _hashed(words, "/".join(map(str, key)))


def _hashed(words: int, key: str) -> bytes:
    return shake_128(key.encode()).digest(8 * words)


def digests(words: int, seeds: Iterable[int], which: str) -> bytes:
    """`digest(words, seed, which)` for each seed, end to end, and quicker."""
    key = b"%d/" + which.encode().replace(b"%", b"%%")
    size = 8 * words
    return b"".join([shake_128(key % seed).digest(size) for seed in seeds])


class Oracle(int):
    """A seed that lets its caller choose each shuffled card, so that every deal can be tried."""

    def choose(self, count: int) -> int:
        """A number below `count`. Each stands for an equally likely outcome."""
        return _CHOOSE.get()(count) if count > 1 else 0

    def order(self, cards: list[T]) -> list[T]:
        return [cards.pop(self.choose(len(cards))) for _ in range(len(cards))]

    def one_way(self, happen: Callable[["Oracle"], T], rng: random.Random) -> tuple[float, T]:
        """Run `happen` with random choices. Returns the log of how many ways, and the result."""
        counts: list[int] = []

        def choose(count: int) -> int:
            counts.append(count)
            return rng.choice(range(count))

        _CHOOSE.set(choose)
        result = happen(self)
        return sum(map(log, counts)), result

    def every_way(self, happen: Callable[["Oracle"], T]) -> Iterator[tuple[float, T]]:
        """Run `happen` with every sequence of choices, and yield each chance and result."""
        scripts: list[list[int]] = [[]]
        while scripts:
            script, counts = scripts.pop(), list[int]()

            def choose(count: int, script: list[int] = script, counts: list[int] = counts) -> int:
                if len(script) == len(counts):
                    scripts.extend([*script, other] for other in range(count - 1, 0, -1))
                    script.append(0)
                counts.append(count)
                return script[len(counts) - 1]

            _CHOOSE.set(choose)
            result = happen(self)
            yield 1 / prod(counts), result


_CHOOSE: ContextVar[Callable[[int], int]] = ContextVar("choose")


def shuffled(cards: Iterable[P], seed: int, which: object, size: int = 0) -> list[P]:
    """The cards ranked by a hash of the seed, the shuffle's name and the card. Deal from the front.

    The order that they came in makes no difference, so two bots on one deal have the same luck.
    A `size` above every card's index saves looking for the highest, and changes nothing else.
    """
    if type(seed) is Oracle:
        return seed.order(sorted(cards, key=by_index))
    pile = list(cards)
    if pile and not size:
        size = max(map(by_index, pile)) + 1
    ranks = unpack(f"<{size}Q", _hashed(size, f"{seed!s}/{which!s}"))
    pile.sort(key=lambda card: ranks[card.index])
    return pile


class Stream(random.Random):
    """A `random.Random` named by a key, such as `Stream(7, "hint")`. It counts through SplitMix64.

    `random`, `getrandbits`, `choice` and `shuffle` are defined here, so no Python version can
    change them.
    """

    _count: int

    def __init__(self, *key: object, start: int = 0) -> None:
        self.setstate((_origin("/".join(map(str, key))) + start * GOLDEN & _WORD, None))

    def _word(self) -> int:
        z = self._count = self._count + GOLDEN & _WORD
        z = (z ^ z >> 30) * MIX_1 & _WORD
        z = (z ^ z >> 27) * MIX_2 & _WORD
        return z ^ z >> 31

    def random(self) -> float:
        return (self._word() >> 11) / 2**53

    def getrandbits(self, k: int, /) -> int:
        bits = 0
        for _ in range(0, k, 64):
            bits = bits << 64 | self._word()
        return bits >> -k % 64

    def choice(self, seq: Sequence[T]) -> T:  # type: ignore[override]
        if not len(seq):
            raise IndexError("Cannot choose from an empty sequence")
        return seq[self._word() % len(seq)]

    def shuffle(self, x: MutableSequence[Any]) -> None:
        for i in range(len(x) - 1, 0, -1):
            j = self._word() % (i + 1)
            x[i], x[j] = x[j], x[i]

    def seed(self, a: object = None, version: int = 2) -> None:
        self.setstate(Stream(a).getstate())

    def getstate(self) -> tuple[Any, ...]:
        return self._count, self.gauss_next

    def setstate(self, state: tuple[Any, ...]) -> None:
        self._count = state[0]
        self.gauss_next: float | None = state[1]


@lru_cache(maxsize=64)
def _origin(key: str) -> int:
    return int.from_bytes(_hashed(1, key), "little")


def bot_stream(seed: int, seat: int, decision: int) -> Stream:
    """A bot's randomness for one decision, counted from 0 over all seats.

    Each decision has its own stretch, so a bot plays alike in a simulation, at the table and after
    an undo.
    """
    return Stream(seed, "bot", seat, start=decision << 32)
