"""Teaches a `LearnedBot` any game, by Q(λ): it plays itself, and learns what each move led to."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from cardlab.core.chance import Stream
from cardlab.core.errors import CardlabError
from cardlab.core.game import Game
from cardlab.core.state import Outcome, State, View
from cardlab.search.coders import coder_for
from cardlab.search.learned import LearnedBot
from cardlab.search.learning import Settings, Trainer
from cardlab.search.network import Array, Network, Weights
from cardlab.search.playouts import LONGEST_GAME, choices, endless
from cardlab.stats.playouts import better

FIRST_DEAL = 2**44  # training deals lie above this, and so apart from those of any simulation
HIDDEN, SECOND = 64, 16
CAUTION = 0.04  # in standard deviations of a result
TRACE, _HOPS = 0.1, 9  # the λ of Q(λ), which is raised so that a result gets back in so many hops
# Most of a coder's columns mean nothing in any one game. The lasso keeps them from fitting luck.
SETTINGS = Settings(
    rounds=0, remembered=lambda done: 30 + done * 9 // 10, replays=5, rate=6e-4, lasso=0.07
)
_SURVEY, _SURVEYED_GAMES = 1_500, 20  # decisions of random play, and whole games, at least
_MEMORY = 200_000_000  # numbers, of two bytes each
_FEW_SCORES = 4
_ROUND = 1_500  # decisions that are played between two spells of learning


class Choice(NamedTuple):
    """A decision that was made in training."""

    seat: int
    row: Array
    best: float  # the value of the best move there
    explored: bool  # whether another move was tried instead


class SelfPlay:
    """`games` are settings of one game. The bot learns them all."""

    def __init__(self, games: Sequence[Game], seed: int) -> None:
        self.games, self.played, self._rounds = games, 0, 0
        self._deals, self._rng = Stream(seed, "train"), np.random.default_rng(seed)
        views, ends, moves = self._surveyed()
        if not views:
            raise CardlabError(f"{games[0].title} offers no choice, so there is nothing to learn.")
        # Who won says far less than by how much, so a game that goes to the top score gives that.
        self._by_margin = games[0].measure.is_chance and all(_goes_by_score(*end) for end in ends)
        self._by_margin &= len({score for _, end in ends for score in end.scores}) > _FEW_SCORES
        worths = [
            self._worth(game, end, seat) for game, end in ends for seat in range(game.players)
        ]
        self._length = moves / len(worths)  # a seat's moves in one game
        is_chance = games[0].measure.is_chance and not self._by_margin
        self._mean = 0.0 if is_chance else float(np.mean(worths))
        self._spread = 1.0 if is_chance else float(np.std(worths)) or 1.0
        self.bot = _untrained(games, views[:: -(-len(views) // (2 * _SURVEY))], is_chance)
        self._trainer = Trainer(self.bot.network, SETTINGS)
        self._memory: list[tuple[Array, Array]] = []
        self._room = _MEMORY

    def become_copy(self, number: int, copies: int) -> None:
        """In one of several copies: play deals of its own, and keep a share of the memory."""
        seed = self._deals.getrandbits(44) + number
        self._deals, self._rng = Stream(seed, "train"), np.random.default_rng(seed)
        self._room = 2 * _MEMORY // copies

    def round(self, progress: float) -> Iterator[None]:
        """Play a batch of games and learn from it. `progress` is the share of training done."""
        game = self.games[self._rounds % len(self.games)]
        count = max(24, min(1_000, int(_ROUND / self._length / game.players)))
        states = [game.deal(self._next_deal()) for _ in range(count)]
        made: list[list[Choice]] = [[] for _ in states]
        # A seat explores once in a game or more at first, and less as it learns.
        yield from self.play(
            states, min(0.4, max(0.12, 1 / self._length)) * (1 - 0.7 * progress), made
        )
        self.played, self._rounds = self.played + count, self._rounds + 1
        if any(made):
            rows = np.array([choice.row for own in made for choice in own])
            ends = zip(made, states, strict=True)
            targets = [x for own, end in ends for x in self._targets(game, own, end.outcome)]
            batch = rows.astype(np.float16), np.array(targets, np.float32)
            kept = min(SETTINGS.remembered(self._rounds), max(1, self._room // rows.size))
            self._memory = [*self._memory[-kept:], batch]
            self._trainer.fit([self._examples], progress, progress)

    def _examples(self, network: Network) -> tuple[Array, Array]:
        """A round's worth, from all that are remembered: one game's rows share its luck."""
        each = -(-len(self._memory[-1][1]) // len(self._memory))
        picks = [self._rng.integers(len(targets), size=each) for _, targets in self._memory]
        rows, targets = (
            np.concatenate([batch[part][at] for batch, at in zip(self._memory, picks, strict=True)])
            for part in (0, 1)
        )
        return rows.astype(np.float32), targets

    def play(
        self,
        states: list[Any],
        exploring: float = 0.0,
        made: list[list[Choice]] | None = None,
        seats: Sequence[Sequence[int]] = (),
    ) -> Iterator[None]:
        """Play these games to their ends, side by side. Outside any `seats`, play is random."""
        live = list(range(len(states)))
        for _ in range(LONGEST_GAME):
            asked, views, moves = list[int](), list[View](), list[list[Any]]()
            for at in (live := [at for at in live if not states[at].outcome]):
                view = states[at].seen_by(states[at].to_move)
                own = view.shortlist() or view.moves()
                if seats and (len(own) == 1 or view.seat not in seats[at]):
                    states[at] = states[at].resolve(self._deals.choice(own), None)
                else:
                    asked.append(at)
                    views.append(view)
                    moves.append(own)
            if not live:
                return
            for at, move, choice in zip(asked, *self._chosen(views, moves, exploring), strict=True):
                states[at] = states[at].resolve(move, None)
                if made:
                    made[at].append(choice)
            yield
        raise endless(states[0].game)

    def _chosen(
        self, views: list[View], moves: list[list[Any]], exploring: float
    ) -> tuple[list[Any], list[Choice]]:
        if not views:
            return [], []
        merits, values, of_views, of_moves = self.bot.judge(views, moves)
        sizes = np.array(list(map(len, moves)))
        starts = sizes.cumsum() - sizes
        tops = np.flatnonzero(merits >= np.maximum.reduceat(merits, starts).repeat(sizes))
        greedy = tops[tops.searchsorted(starts)] - starts
        best = values[starts + greedy]
        picks = np.where(
            self._rng.random(len(views)) < exploring, self._rng.integers(sizes), greedy
        )
        rows = np.hstack([of_views, of_moves[starts + picks]])
        seats = [view.seat for view in views]
        found = map(Choice, seats, rows, best.tolist(), (picks != greedy).tolist())  # type: ignore[arg-type]
        return [own[pick] for own, pick in zip(moves, picks.tolist(), strict=True)], list(found)

    def _targets(self, game: Game, made: list[Choice], outcome: Outcome) -> list[float]:
        """λ-returns. What follows an explored move says nothing of the best one, so it is cut."""
        later = [
            (self._worth(game, outcome, s) - self._mean) / self._spread for s in range(game.players)
        ]
        targets, trace = [], max(TRACE, 1 - _HOPS / self._length)
        for seat, _, best, explored in reversed(made):
            targets.append(later[seat])
            later[seat] = best if explored else trace * later[seat] + (1 - trace) * best
        return targets[::-1]

    def _next_deal(self) -> int:
        return FIRST_DEAL + self._deals.getrandbits(44)

    def _surveyed(self) -> tuple[list[View], list[tuple[Game, Outcome]], int]:
        """The choices that came up in some random games, how each ended, and their moves."""
        views, ends, moves = list[View](), list[tuple[Game, Outcome]](), 0
        for number in range(10 * _SURVEY):
            if len(views) >= _SURVEY and (number >= _SURVEYED_GAMES or moves > 4 * _SURVEY):
                break
            game = self.games[number % len(self.games)]
            state: State = game.deal(self._next_deal())
            for _ in range(LONGEST_GAME):
                if state.outcome:
                    break
                own = choices(view := state.seen_by(state.to_move))
                views += [view] * (len(own) > 1)
                state, moves = state.resolve(self._deals.choice(own), None), moves + 1
            if not state.outcome:
                raise endless(game)
            ends.append((game, state.outcome))
        return views, ends, moves

    def _worth(self, game: Game, outcome: Outcome, seat: int) -> float:
        if not self._by_margin:
            return better(game.measure) * float(game.worth(outcome, seat))
        others = [score for at, score in enumerate(outcome.scores) if at != seat]
        return outcome.scores[seat] - (max(others) + sum(others) / len(others)) / 2


def _goes_by_score(game: Game, end: Outcome) -> bool:
    """Whether each seat plays for itself, and just those with the top score won."""
    top = tuple(seat for seat, score in enumerate(end.scores) if score == max(end.scores))
    return game.players > 1 and len(game.team(0)) == 1 and end.winners == top


def _untrained(games: Sequence[Game], views: list[View], is_chance: bool) -> LearnedBot:
    kind = coder_for(games[0])
    words, parts = kind.survey(views), []
    for game in games:
        if own := [view for view in views if view.game == game]:
            parts.append(kind(game, words).rows(own, [choices(view)[:40] for view in own]))
    of_views, of_moves = (np.vstack(rows) for rows in zip(*parts, strict=True))
    scales = _scales("view", of_views) | _scales("move", of_moves)
    width = len(scales["view columns"]) + len(scales["move columns"])
    about = {"game": games[0].name, "title": games[0].title, "words": words, "is_chance": is_chance}
    # A value that is only a hair above that of the advised move is more likely noise than news.
    about["caution"] = CAUTION * kind(games[0], words).advises / (2 if is_chance else 1)
    about["widths"] = [of_views.shape[1], of_moves.shape[1]]
    return LearnedBot(Network.untrained(width, HIDDEN, is_chance, SECOND), scales, about)


def _scales(kind: str, rows: Array) -> Weights:
    """The columns that vary and repeat no other, after one that makes room for a constant."""
    varied = {column.tobytes(): at for at, column in enumerate(rows.T) if np.ptp(column)}
    columns = np.array([0, *sorted(varied.values())])
    kept = rows[:, columns]
    scales = 1 / np.maximum(1, 1.5 * kept.std(0))
    return {f"{kind} columns": columns, f"{kind} means": kept.mean(0), f"{kind} scales": scales}
