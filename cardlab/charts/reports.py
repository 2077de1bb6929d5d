"""A designer's page for a game."""

from collections.abc import Iterator
from importlib.metadata import version
from math import inf, isfinite
from pathlib import Path
from typing import Any, cast

import pandas as pd
from plotly.offline import get_plotlyjs

from cardlab.charts.marks import Row, number_format, ranked, size_note
from cardlab.charts.recipes import recipe_of
from cardlab.charts.simulations import endings, outcomes, who_wins
from cardlab.charts.strength import strength
from cardlab.charts.template import CONFIG, STYLE, Chart, show_html
from cardlab.core.decks import SheetDeck, deck_among
from cardlab.core.files import FilePath, write_whole
from cardlab.core.game import Game
from cardlab.core.words import counted, listed
from cardlab.experiments.report_figures import LEAD, SHARE, figures_study
from cardlab.experiments.results import Results, origin_of
from cardlab.experiments.running import Study, run_study
from cardlab.experiments.schedules import Players
from cardlab.experiments.summaries import estimate, score_name, scored_on_wins
from cardlab.experiments.sweeps import tests_the_seats
from cardlab.render import html
from cardlab.stats.estimate import Estimate, is_settled
from cardlab.stats.samples import FEWEST

_MOST_CHANGES = 40
_MINUS = " minus "  # in the name of the gap between two bots


def report(
    game: Game,
    bots: Players = None,
    games: int = 400,
    seed: int = 0,
    jobs: int = 1,
    *,
    skill_games: int | None = None,
    progress: bool | None = None,
) -> "Report":
    """Who wins, how long it takes, how it ends, how much there is to choose, and what skill earns.

    `bots` play `games` games. The expert and random play `skill_games` each, and 0 leaves them
    out. By default that is a tenth as many, unless the game has a fast path for its expert.
    Bots of each strength also play as many among themselves, to see if the first seat's lead holds.
    """
    study = report_study(game, bots, games, seed, skill_games)
    return cast(Report, run_study(study, jobs, progress))


def report_study(
    game: Game, bots: Players, games: int, seed: int, skill: int | None, ladder: bool = True
) -> Study:
    figures = yield from figures_study(game, bots, games, seed, skill, ladder)
    return Report.of(figures, origin_of(figures))


class Report(Results):
    """A DataFrame with a row per figure, which a notebook shows as a page of charts."""

    def charts(self) -> list[Chart]:
        """The page's charts, in order."""
        return list(_charts(self))

    def save(self, path: FilePath, deck: str = "") -> Path:
        """Write the page as one HTML file, which needs no network. `deck` names its deck."""
        return write_whole(path, report_page(self, deck))

    def _ipython_display_(self) -> None:
        show_html(_heading(self))
        for chart in self.charts():
            chart.show()
        show_html(_table(self), repr(self))


def report_page(figures: Report, deck: str = "") -> bytes:
    return html.from_file(
        "charts/html/report.html",
        title=origin_of(figures).matchups[0].game.title + f", {deck}" * bool(deck),
        style=STYLE,
        heading=_heading(figures, deck),
        charts=[
            chart.to_html(CONFIG, include_plotlyjs=False, full_html=False, div_id=f"chart-{n}")
            for n, chart in enumerate(figures.charts())
        ],
        table=_table(figures),
        plotly=get_plotlyjs(),
        version=version("cardlab"),
        again=recipe_of(origin_of(figures)),
    ).encode(errors="replace")


def verdict(figures: Any) -> str:
    """A sentence on whether the first seat has an advantage. It is empty for a solitaire."""
    if (lead := dict(_rows(figures)).get(LEAD)) is None:
        return ""
    size = f" Its lead over the others' win rate is {lead.times(100):+.1f} points"
    size += f", over {counted(lead.n, 'game')}."
    if why_not := _why_no_verdict(figures, lead):
        return f"{why_not}."
    which = "an advantage" if lead.value > 0 else "a disadvantage"
    which = which if is_settled(lead) else "no clear advantage"
    return f"With these bots, the first seat has {which}.{size}"


def _why_no_verdict(figures: Any, lead: Estimate) -> str:
    """Why these games say nothing of the first seat, if they do not."""
    if lead.n < FEWEST:
        return "Too few games were played to tell whether the first seat has an advantage"
    mixed = len(set(origin_of(figures).matchups[0].names)) > 1
    return "The seats had different bots, so the first seat cannot be judged" * mixed


def _heading(figures: Report, deck: str = "") -> str:
    matchup = origin_of(figures).matchups[0]
    game, bots = matchup.game, list(dict.fromkeys(matchup.names))
    options = "; ".join(
        f"{game.options[name].label}: {str(value).strip('<>')}"
        for name, value in game.settings.items()
        if not isinstance(value, SheetDeck)
    )
    games = len(_play(figures)) // game.players
    played = f"{counted(games, 'game')} played by {listed(bots)}."
    played += " The run was interrupted." * figures.interrupted
    lines = (
        strength(figures),
        f"{played} {options}{'.' * bool(options)}",
        _deck(game, deck),
        game.notice,
        game.credit,
    )
    return html.from_file(
        "charts/html/heading.html", title=game.title, verdict=verdict(figures), lines=lines
    )


def _deck(game: Game, name: str) -> str:
    """Which deck was played, and how it differs from the game's own."""
    option, deck = deck_among(game.settings)
    if deck is None:
        return ""
    spec = game.options[option]
    changes = deck.changes_from(spec.check(option, spec.default))
    told = f"Deck: {f'{name}; ' * bool(name)}{str(deck).strip('<>')}."
    if len(changes) > _MOST_CHANGES:
        changes[_MOST_CHANGES:] = [f"and {len(changes) - _MOST_CHANGES} more"]
    return told + (f" Changes from the game's own: {'; '.join(changes)}." if changes else "")


def readable(figures: Any) -> pd.DataFrame:
    """A report's figures as text."""
    lines = []
    for row, (measure, found) in zip(figures.itertuples(), _rows(figures), strict=True):
        spec = number_format([found], row.unit == SHARE) if found.low < found.high < inf else ",.0f"
        spec = ".0%" if spec == ",.0f" and row.unit == SHARE else spec
        in_points = (
            measure == LEAD
            or row.section == "strength"
            or (row.section == "skill" and _MINUS in measure)
        )
        if measure == LEAD and not tests_the_seats(origin_of(figures).matchups[0]):
            measure = "lead of Player 1's bot over the others"
        if in_points:  # a difference of rates, as the verdict gives it
            found, spec = found.times(100), "+.1f"
        value, low, high = (f"{x:{spec}}" if isfinite(x) else "" for x in found[:3])
        value += " points" * in_points
        interval = f"{low} to {high}" if low and high else low and f"{low} or more"
        interval = interval or "too few games to tell" * (measure != "longest game")
        deal = "" if pd.isna(row.seed) else row.seed
        lines.append((measure, value or "–", interval, f"{found.n:,}", deal))
    return pd.DataFrame(
        lines, columns=["Figure", "Value", "95% interval", "Games", "A deal to see"]
    )


def _table(figures: Report) -> str:
    text = readable(figures)
    sections = list(text.groupby(figures["section"].to_numpy(), sort=False))
    return html.from_file("charts/html/figures.html", columns=text.columns, sections=sections)


def _rows(figures: Any) -> list[Row]:
    return [(r.measure, Estimate(r.value, r.low, r.high, r.games)) for r in figures.itertuples()]


def _play(figures: Report) -> Any:
    return figures.played[figures.played["study"] == "play"]


def _charts(figures: Report) -> Iterator[Chart]:
    game, play, found = origin_of(figures).matchups[0].game, _play(figures), dict(_rows(figures))
    if LEAD in found:
        yield _seats(figures, found)
    else:
        wins = who_wins([(play["bot"].iloc[0], found["win rate"])])
        yield outcomes(play, title="" if scored_on_wins(game) else wins)
    yield endings(play)
    tail = f"nine in ten take {found['90th percentile'].value:,.0f} or fewer"
    title = f"The median game takes {found['median'].value:,.0f} decisions, and {tail}"
    yield outcomes(play, column="decisions", x="Decisions in a game", title=title)
    if (forced := found["forced moves"]).n and isfinite(forced.value):
        width = found["moves to choose from"].value
        title = f"{forced.value:.0%} of moves are forced"
        title += f"; the rest offer {width:.1f} choices on average" * isfinite(width)
        yield outcomes(play, column="choices", x="Real choices in a game", title=title)
    if changed := found.get("games in which the lead changes"):
        title = f"The lead changes hands in {changed.value:.0%} of games"
        yield outcomes(play, column="lead_changes", x="Lead changes in a game", title=title)
    if (figures["section"] == "skill").any():
        yield _skill(game, figures)


def _seats(figures: Report, found: dict[str, Estimate]) -> Chart:
    seats = _rows(figures[figures["measure"].str.startswith("win rate of Player")])
    rows = [(label.removeprefix("win rate of "), rate) for label, rate in seats]
    lead = found[LEAD]
    title = "The first seat has no clear advantage"
    if why_not := _why_no_verdict(figures, lead):
        title = why_not
    elif is_settled(lead):
        side = "more" if lead.value > 0 else "less"
        title = f"The first seat wins {abs(lead.value) * 100:.0f} points {side} often than others"
    even = sum(rate.value for _, rate in rows) / len(rows)
    note = (
        f"{size_note([lead.n])} The dotted line is an even share. Ties: {found['ties'].value:.1%}."
    )
    return ranked(rows, True, title, "Games won", note, mark=even)


def _skill(game: Game, figures: Report) -> Chart:
    skill = figures[figures["section"] == "skill"].played
    name, gap = _rows(figures[figures["section"] == "skill"])[-1]
    rows, best = [], name.split(_MINUS)[0]
    for bot, games in skill.groupby("bot", sort=False):
        cost = estimate(games, "score")
        taken = f"\n{cost.value:.1f} {score_name(game)} a win" * (
            scored_on_wins(game) and cost.n > 0
        )
        rows.append((f"{bot}{taken}", estimate(games, "won")))
    title = f"No clear gap between {best} and random play"
    if is_settled(gap):
        title = f"Skill is worth {gap.value * 100:.0f} points: {best} against random play"
    note = size_note([gap.n] * 2) + " Both play the same deals" + " and rivals" * (game.players > 1)
    return ranked(rows, True, title, "Games won", f"{note}.")
