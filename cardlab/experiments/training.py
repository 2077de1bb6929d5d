"""`cardlab.train`: learn a bot within a time, and test it on deals that it has not met."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from itertools import count
from numbers import Real
from statistics import fmean
from time import monotonic as clock
from typing import Any

from cardlab.core.chance import bot_stream, check_seed
from cardlab.core.errors import CardlabError, quote
from cardlab.core.game import Bot, Game
from cardlab.core.words import counted
from cardlab.experiments.progress import Progress
from cardlab.experiments.running import workers_for
from cardlab.experiments.schedules import MAX_GAMES, deal_seeds, sides
from cardlab.experiments.trainers import Trainers
from cardlab.play.match import check_game, default_bot
from cardlab.search.learned import LearnedBot
from cardlab.search.selfplay import SelfPlay
from cardlab.stats.estimate import Estimate
from cardlab.stats.playouts import average, lead
from cardlab.stats.samples import FEWEST

MAX_SECONDS = 86_400
POINTS = 8  # on the learning curve
_MOST_COPIES, _SECONDS_FOR_A_COPY = 8, 5  # each takes a second or so to start
_TESTING, _A_POINT = 0.1, 0.005  # shares of the time
_NO_TIME = "It has learned nothing, as no batch of games ended in time. Train for longer."


class TrainedBot(LearnedBot):
    """A notebook shows it as its learning curve."""

    def _ipython_display_(self) -> None:
        sys.modules["cardlab"].charts.learning(self).show()


class _Timer:
    def __init__(self, seconds: float, bar: Progress) -> None:
        self._began, self._seconds, self._bar = clock(), seconds, bar

    @property
    def share(self) -> float:
        spent = clock() - self._began
        self._bar.show(int(min(spent, self._seconds)))
        return spent / self._seconds

    def finishes(self, steps: Iterable[None], by: float) -> bool:
        return all(self.share < by for _ in steps)


def train(
    game: Game | Sequence[Game],
    seconds: float = 60,
    seed: int = 0,
    *,
    jobs: int = -1,
    progress: bool | None = None,
) -> LearnedBot:
    """A bot that has learned the game by playing it for `seconds`, its test included.

    Give a list of one game's settings, such as each number of players, for one bot that plays them
    all. The seed fixes the deals, though a faster machine gets through more of them. `jobs` is how
    many cores to use, or -1 for all.
    """
    games = [
        check_game(one) for one in (game if isinstance(game, list | tuple) and game else [game])
    ]
    if len({one.name for one in games}) > 1:
        raise CardlabError("One bot learns one game. A list holds that game at several settings.")
    if not (
        isinstance(seconds, Real) and not isinstance(seconds, bool) and 1 <= seconds <= MAX_SECONDS
    ):
        raise CardlabError(f"seconds is a number from 1 to {MAX_SECONDS:,}, not {quote(seconds)}.")
    copies = max(1, min(workers_for(jobs), _MOST_COPIES, int(seconds / _SECONDS_FOR_A_COPY)))
    with closing(Progress(int(seconds), progress, "seconds")) as bar:
        timer = _Timer(float(seconds), bar)
        play = SelfPlay(games, check_seed(seed))
        with closing(Trainers(play, copies)) as trainers:
            curve = _learn(trainers, timer, seed)
        bot = TrainedBot(play.bot.network, play.bot.scales, play.bot.about)
        is_better, verdict = _tested(games, bot, timer, seed) if play.played else (False, _NO_TIME)
    measure = games[0].measure.name
    bot.about |= {"curve": curve, "measure": measure, "games": play.played}
    bot.about |= {"is_better": is_better, "verdict": verdict}
    if not is_better and progress is not False:
        print(verdict, file=sys.stderr)
    return bot


def _learn(trainers: Trainers, timer: _Timer, seed: int) -> list[dict[str, Any]]:
    """Train until it is time to test, or until Ctrl-C. Returns the learning curve."""
    curve, until, size = list[dict[str, Any]](), 1 - _TESTING - _A_POINT, 0
    play = trainers.play
    try:
        for point in range(1, POINTS + 1):
            while (share := timer.share) < until * point / POINTS:
                timer.finishes(trainers.round(share / until), until)
            size = size or max(10, min(2_000, int(play.played * _A_POINT * POINTS)))
            if (play.played > (curve[-1]["games"] if curve else 0)) and (
                found := _strength(play, deal_seeds(size, seed), timer)
            ):
                curve.append({"games": play.played, **found._asdict()})
    except KeyboardInterrupt:
        pass
    return curve


def _strength(play: SelfPlay, deals: Sequence[int], timer: _Timer) -> Estimate | None:
    """The bot's mean result in each side's seats in turn, with random play in the others."""
    game = play.games[0]
    states, teams = [game.deal(deal) for deal in deals], sides(game)
    seats = [teams[number % len(teams)] for number in range(len(states))]
    if not timer.finishes(play.play(states, seats=seats), 1):
        return None
    ends = zip(states, seats, strict=True)
    return average([float(game.worth(end.outcome, team[0])) for end, team in ends], game.measure)


def _tested(games: Sequence[Game], bot: Bot, timer: _Timer, seed: int) -> tuple[bool, str]:
    """Whether the bot does clearly better than the usual one in the same seats, and the words."""
    ours, theirs, name = list[float](), list[float](), default_bot(games[0])
    deals = deal_seeds(MAX_GAMES, seed)[2_000:]  # after those of the curve
    until = min(1.0, timer.share + 2 * _TESTING)  # sooner, if Ctrl-C has ended the training
    for number in count():
        game = games[number % len(games)]
        team, usual = sides(game)[number // len(games) % len(sides(game))], game.bot(name)
        seated = [bot if seat in team else usual for seat in range(game.players)]
        pair = [
            _played(game, deals[number], x, timer, until) for x in (seated, [usual] * game.players)
        ]
        if None in pair or number == 100_000:
            break
        for results, end in zip((ours, theirs), pair, strict=True):
            results.append(float(game.worth(end, team[0])))
    if len(ours) < FEWEST:
        return False, (
            f"There was time to test it on only {counted(len(ours), 'deal')}, so it may be no "
            f"better than {name}. Train for longer, or test it with cardlab.compare."
        )
    measure = games[0].measure
    gap, scale = lead(ours, theirs, measure), 100 if measure.is_chance else 1
    finding = "better" if gap.low > 0 else "worse" if gap.high < 0 else "not clearly better"
    spec = ".1%" if measure.is_chance else ".3g"
    means = [f"{fmean(results):{spec}}" for results in (ours, theirs)]
    return gap.low > 0, (
        f"It is {finding} than {name}. Over {counted(len(ours), 'new deal')} its {measure.name} is "
        f"{means[0]} against {means[1]}, a lead of {gap.times(scale):+.3g}"
        f"{' points' * measure.is_chance}."
    )


def _played(game: Game, deal: int, bots: Sequence[Bot], timer: _Timer, until: float) -> Any:
    """How the game ends, or None if the time runs out."""
    state, made = game.deal(deal), 0
    with suppress(KeyboardInterrupt):
        while timer.share < until:
            if (seat := state.to_move) is None:
                return state.outcome
            state = state.play(bots[seat](state.seen_by(seat), bot_stream(deal, seat, made)))
            made += 1
    return None
