"""Random games of each of the six, across their options, under the contract's invariants.

python -m benchmarks.soak [GAME ...] [--games 100000] [--out FILE]

A run is the same every time. To see a fault again, call `check(game, seed)`.
"""

import argparse
import gc
import json
import math
import traceback
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from time import process_time
from typing import Any

import cardlab
from cardlab.core.cards import by_index
from cardlab.core.chance import Stream
from cardlab.core.files import write_whole
from cardlab.core.options import Option
from cardlab.play.record import MAX_MOVES, options_data

# An option set is played until it has had so many decisions or games, so long settings are rare.
SET_DECISIONS, SET_GAMES = 1_500, 60
RECORD_EVERY = 50  # one game in so many is saved and opened again
TIMED_EVERY = 10  # in one game in so many, moves say how long they took
HEADER = (
    "| Game | Games | Decisions | Longest | Option sets | Records | Faults | CPU s | Endings |\n"
    "|---|--:|--:|--:|--:|--:|--:|--:|---|"
)


class Broken(Exception):
    """An invariant does not hold."""


def require(holds: object, invariant: str) -> None:
    if not holds:
        raise Broken(invariant)


def check(game: cardlab.Game, seed: int) -> list[Any]:
    """Play one random game under the invariants, and return its states."""
    rng, state = Stream(seed, "soak"), game.deal(seed)
    states, seats = [state], range(game.players)
    deck = sorted(map(by_index, state.cards()))
    require(len(set(deck)) == len(deck), "no card is dealt twice")
    timed = seed % TIMED_EVERY == 1
    while state.outcome is None:
        require(state.to_move in seats, "a seat is to move")
        require(len(states) <= MAX_MOVES, "the game ends while it can still be saved")
        seconds = round(60 * rng.random() ** 4, 3) if timed else None
        state = state.play(rng.choice(state.moves()), seconds)
        require(sorted(map(by_index, state.cards())) == deck, "cards are conserved")
        states.append(state)
    check_ending(state)
    check_moment(states, rng)
    if seed % RECORD_EVERY == 1:
        opened = cardlab.Match.from_json(cardlab.Match(state).to_json())
        require(opened.state == state and opened.state.steps == state.steps, "a record reads back")
    return states


def check_ending(state: Any) -> None:
    end, players = state.outcome, state.game.players
    require(state.to_move is None and not state.moves(), "nobody moves after the end")
    require(end.reason, "an outcome has a reason")
    require(len(end.scores) == len(end.payoffs) == players, "each seat has a score and a payoff")
    require(all(map(math.isfinite, end.scores + end.payoffs)), "scores and payoffs are finite")
    require(all(end.payoffs[seat] == max(end.payoffs) for seat in end.winners), "winners get most")


def check_moment(states: list[Any], rng: Stream) -> None:
    at = rng.choice(range(len(states)))
    state = states[at]
    before = hash(state), list(state.cards()), state.moves()
    if state.outcome is None:
        _, move, seconds = next(reversed(states[at + 1].steps))
        require(state.play(str(move), seconds) == states[at + 1], "a move's text reads back")
    view = state.view(rng.choice([*range(state.game.players), None]))
    other = view.sample(rng)
    require(other.view(view.seat) == view, "a sample cannot be told from the true state")
    cards = (sorted(map(by_index, world.cards())) for world in (state, other))
    require(next(cards) == next(cards), "a sample has the same cards")
    require(before == (hash(state), list(state.cards()), state.moves()), "a state never changes")


def option_sets(kind: type[cardlab.Game]) -> Iterator[cardlab.Game]:
    """The default game, and then random ones without end."""
    yield kind()
    for number in count():
        rng = Stream(kind.name, "options", number)
        try:
            game = kind(**{name: drawn(spec, rng) for name, spec in kind.options.items()})
        except cardlab.CardlabError:
            continue  # these options do not fit together
        yield game


def drawn(spec: Option, rng: Stream) -> Any:
    """The default, an end of the range, or a value between, with small ones the likelier."""
    lot = rng.random()
    if spec.upload:
        return drawn_deck(rng) if lot < 0.3 else spec.default
    if lot < 0.25:
        return None if spec.none and lot < 0.15 else spec.default
    if spec.choices:
        return rng.choice(spec.choices)
    assert spec.low is not None and spec.high is not None
    if lot < 0.33:
        return spec.low if lot < 0.31 else spec.high
    whole = spec.kind == "whole"
    low, high = spec.low + whole, spec.high + 2 * whole
    value = low * (high / low) ** rng.random()
    return int(value) - 1 if whole else round(value, 2)


def drawn_deck(rng: Stream) -> cardlab.Deck:
    """The stand-in, with rows left out or multiplied, and some values changed."""
    lines = ["name,kind,count,value,colour"]
    for name, kind, copies, value, colour in cardlab.Deck.stand_in().rows:
        copies, value = copies * rng.choice([0, 1, 1, 2]), value + rng.choice([0, 0, 0, 1, 5])
        lines.append(f"{name},{kind},{copies},{value},{colour}")
    return cardlab.Deck.read("\n".join(lines).encode())


@dataclass
class Tally:
    name: str
    games: int = 0
    decisions: int = 0
    longest: int = 0
    records: int = 0
    seconds: float = 0
    settings: set[int] = field(default_factory=set)
    endings: Counter[str] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)

    def play(self, game: cardlab.Game) -> None:
        seed = self.games
        self.games += 1
        try:
            states = check(game, seed)
        except Exception:
            options = json.dumps(options_data(game))
            self.faults.append(f"{self.name}, seed {seed}, {options}\n{traceback.format_exc()}")
            return
        self.decisions += len(states) - 1
        self.longest = max(self.longest, len(states) - 1)
        self.records += seed % RECORD_EVERY == 1
        self.endings[states[-1].outcome.reason] += 1

    def __str__(self) -> str:
        counts = self.games, self.decisions, self.longest, len(self.settings), self.records
        numbers = [f"{n:,}" for n in (*counts, len(self.faults), round(self.seconds, 1))]
        endings = ", ".join(f"{reason} {n:,}" for reason, n in self.endings.most_common())
        return f"| {' | '.join([self.name, *numbers, endings])} |"


def soak(tally: Tally, games: int) -> Iterator[None]:
    """Play the games, and pause after each twentieth of them."""
    start, stride = process_time(), max(1, games // 20)
    for game in option_sets(cardlab.GAMES[tally.name]):
        tally.settings.add(hash(game))
        enough = tally.decisions + SET_DECISIONS
        for _ in range(SET_GAMES):
            tally.play(game)
            if tally.games % stride == 0 or tally.games == games:
                tally.seconds = process_time() - start
                yield
            if tally.games == games:
                return
            if tally.decisions >= enough:
                break


def report(tallies: list[Tally]) -> str:
    faults = [f"\n{fault}" for tally in tallies for fault in tally.faults]
    return "\n".join([HEADER, *map(str, tallies), *faults, ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="GAME", help="all six, unless named")
    parser.add_argument("--games", type=int, default=100_000, help="of each")
    parser.add_argument("--out", type=Path, help="a file that always holds the table so far")
    given = parser.parse_args()
    if given.games < 1 or not set(given.names) <= set(cardlab.GAMES):
        parser.error(f"play at least one game, of: {', '.join(cardlab.GAMES)}")
    gc.set_threshold(50_000)  # states hold no cycles, so frequent collections find nothing
    tallies: list[Tally] = []
    for name in given.names or cardlab.GAMES:
        tallies.append(Tally(name))
        for _ in soak(tallies[-1], given.games):
            print(tallies[-1], flush=True)
            if given.out:
                write_whole(given.out, report(tallies).encode())
    print(f"\n{report(tallies)}")
    raise SystemExit(any(tally.faults for tally in tallies))


if __name__ == "__main__":
    main()
