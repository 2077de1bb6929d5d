"""The commands that play many games. pandas loads only when one of them runs."""

import json
import textwrap
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cardlab import experiments
from cardlab.core.errors import CardlabError, quote
from cardlab.core.game import Game
from cardlab.core.words import counted
from cardlab.experiments.tournaments.botfiles import BotFile
from cardlab.games import GAMES, game_named
from cardlab.stats.estimate import Estimate

if TYPE_CHECKING:
    from cardlab.experiments.results import Results

GameName = Annotated[str, typer.Argument(metavar="GAME", help=f"One of: {', '.join(GAMES)}.")]
Bots = Annotated[
    list[str] | None,
    typer.Option(
        "--bot",
        help="random, simple, expert or a .py file. Repeat it to give each seat its own.",
        show_default="simple",
    ),
]
Options = Annotated[
    list[str] | None,
    typer.Option("--option", metavar="NAME=VALUE", help="A game option. Repeat it for more."),
]
Games = Annotated[int, typer.Option(help="How many games a bot plays.")]
Seed = Annotated[int, typer.Option(help="Each seed gives its own batch of deals.")]
Jobs = Annotated[int, typer.Option(help="Workers, or -1 for every core. Results are the same.")]
Bar = Annotated[
    bool | None,
    typer.Option("--progress/--no-progress", help="By default, a terminal gets a progress bar."),
]
INTERRUPTED = 130  # the status that shells give to Ctrl-C


def simulate(
    game: GameName,
    bot: Bots = None,
    games: Games = 1000,
    seed: Seed = 0,
    jobs: Jobs = 1,
    out: Annotated[Path | None, typer.Option(help="A CSV file: a row per game and seat.")] = None,
    option: Options = None,
    progress: Bar = None,
) -> None:
    """Play many games, and summarise them with 95% intervals."""
    rules = _game(game, option, out)
    results = experiments.simulate(rules, _bots(rules, bot), games, seed, jobs, progress=progress)
    _write(results, out)
    _heading(rules, f"{counted(len(results) // rules.players, 'game')}, seed {seed}")
    for row in experiments.summary(results).to_dict("records"):
        seat = f", as Player {row['seat'] + 1}" if "seat" in row else ""
        typer.echo(f"\n{_printable(row['bot'])}{seat}")
        for label, text in _figures(rules, row).items():
            typer.echo(f"  {label:<22}{text}")
    _finish(results, out)


def tournament(
    game: GameName,
    folder: Annotated[Path, typer.Argument(help="A folder with one .py file for each bot.")],
    bot: Annotated[
        list[str] | None, typer.Option(help="Also enter this bot: a name or a .py file.")
    ] = None,
    games: Games = 200,
    seed: Seed = 0,
    jobs: Jobs = 1,
    move_seconds: Annotated[float, typer.Option(help="A slower move forfeits the game.")] = 2,
    out: Annotated[Path | None, typer.Option(help="A CSV file for the standings.")] = None,
    games_out: Annotated[
        Path | None, typer.Option(help="A CSV file for every game, forfeits and errors included.")
    ] = None,
    option: Options = None,
    progress: Bar = None,
) -> None:
    """Rank a folder of bots. Their code runs with your permissions: this is no sandbox."""
    rules = _game(game, option, out, games_out)
    entrants: list[Path | str] = [folder, *(_as_named(rules, text) for text in bot or [])]
    results = experiments.tournament(
        rules, entrants, games, seed, jobs, move_seconds=move_seconds, progress=progress
    )
    _write(results, out)
    _write(results.played, games_out)
    _heading(rules, f"{counted(len(results), 'bot')}, seed {seed}")
    rows = results.to_dict("records")
    table = [_standing(rules, row) for row in rows]
    if results["payoff"].equals(results["win_rate"]):
        table = [{name: cell for name, cell in line.items() if name != "payoff"} for line in table]
    _print_table(table, left=2)
    for row in rows:
        if row["forfeits"]:
            fault = f"{row['bot']} forfeited {counted(row['forfeits'], 'game')}. {row['error']}"
            typer.echo("\n" + textwrap.fill(_printable(fault), 100, subsequent_indent="  "))
    _finish(results, out, games_out)


def report(
    game: GameName,
    bot: Bots = None,
    games: Games = 400,
    seed: Seed = 0,
    jobs: Jobs = 1,
    skill_games: Annotated[
        int | None,
        typer.Option(help="Games each for the expert and random play."),
    ] = None,
    out: Annotated[Path | None, typer.Option(help="An HTML file for the page.")] = None,
    option: Options = None,
    progress: Bar = None,
) -> None:
    """Measure a game as its designer would: balance, length, endings, choices and skill."""
    from cardlab.charts import reports

    rules = _game(game, option, out)
    page = reports.report(
        rules, _bots(rules, bot), games, seed, jobs, skill_games=skill_games, progress=progress
    )
    if out:
        page.save(out)
    _heading(rules, f"seed {seed}")
    _print_table(reports.readable(page).to_dict("records"), left=1)
    _finish(page, out)


def _game(name: str, options: list[str] | None, *outs: Path | None) -> Game:
    """The game as typed. A file that cannot be written is refused before any game is played."""
    for out in filter(None, outs):
        if out.expanduser().is_dir() or not out.expanduser().parent.is_dir():
            raise CardlabError(f"Could not write {out}: it must be a file in a folder that exists.")
    settings = {}
    for option in options or []:
        key, equals, text = option.partition("=")
        if not equals:
            raise CardlabError(f"Write an option as name=value, not {quote(option)}.")
        settings[key.strip().lower().replace("-", "_")] = _value(text.strip())
    return game_named(name)(**settings)


def _value(text: str) -> Any:
    word = text.lower()
    try:
        return None if word == "none" else json.loads(word if word in ("true", "false") else text)
    except (ValueError, RecursionError):
        is_list = "," in text and not word.endswith(".csv")
        return [part.strip() for part in text.split(",")] if is_list else text


def _as_named(game: Game, text: str) -> str:
    """One of the game's own bots, however it was typed. A path stays as it is."""
    name = text.strip().lower()
    return name if name in game.bots else text


def _bots(game: Game, given: list[str] | None) -> Any:
    loaded: dict[str, Any] = {}
    for text in dict.fromkeys(given or []):
        loaded[text] = _as_named(game, text)
        if text.strip().lower().endswith(".py"):
            loaded[text] = partial(BotFile.read(Path(text)).load())
            loaded[text].__name__ = Path(text).stem
    bots = [loaded[text] for text in given or []]
    return bots if len(bots) > 1 else next(iter(bots), None)


def _figures(game: Game, row: dict[Any, Any]) -> dict[str, str]:
    from cardlab.experiments.summaries import mean_score_name

    score = row["score_if_won" if "score_if_won" in row else "score"]
    endings = {k.removeprefix("ended_"): n for k, n in row.items() if k.startswith("ended_")}
    return {
        "win rate": _estimate(row["win_rate"], row, "win", ".1%"),
        mean_score_name(game): _estimate(score, row, "score", ".2f"),
        "mean decisions": _estimate(row["decisions"], row, "decisions", ".1f"),
        "endings": ", ".join(f"{games:,} {reason}" for reason, games in endings.items() if games),
    }


def _standing(game: Game, row: dict[Any, Any]) -> dict[str, Any]:
    figures = _figures(game, row)
    del figures["mean decisions"]
    payoff = _estimate(row["payoff"], row, "payoff", ".3f")
    return {
        "rank": row["rank"],
        "bot": row["bot"],
        "games": row["games"],
        "payoff": payoff,
    } | figures


def _estimate(value: float, row: dict[Any, Any], stem: str, spec: str) -> str:
    return format(Estimate(value, row[f"{stem}_low"], row[f"{stem}_high"], row["games"]), spec)


def _heading(game: Game, sample: str) -> None:
    options = repr(game).partition("(")[2][:-1]
    title = game.title + f" ({options})" * bool(options)
    typer.echo(f"{title}: {sample}. Intervals are 95%.")
    if game.notice:
        typer.echo(game.notice)


def _print_table(rows: list[dict[Any, Any]], left: int) -> None:
    cells = [list(rows[0]), *([_printable(cell) for cell in row.values()] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    typer.echo()
    for line in cells:
        sized = enumerate(zip(line, widths, strict=True))
        typer.echo("  ".join(f"{c:{'<' if at < left else '>'}{w}}" for at, (c, w) in sized))


def _printable(text: object) -> str:
    """A student's words, less anything that a terminal would obey."""
    return "".join(letter if letter.isprintable() else "?" for letter in str(text))


def _write(results: "Results", out: Path | None) -> None:
    if out:
        experiments.write_csv(results, out)


def _finish(results: "Results", *outs: Path | None) -> None:
    for out in filter(None, outs):
        typer.echo(f"\nWrote {out}")
    if results.interrupted:
        raise typer.Exit(INTERRUPTED)
