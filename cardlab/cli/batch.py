"""The commands that play many games to judge bots. pandas loads only when one of them runs."""

from pathlib import Path
from typing import Annotated, Any

import typer

import cardlab
from cardlab import experiments
from cardlab.cli import inputs, outputs, terminal
from cardlab.cli.inputs import Batch, Games
from cardlab.core.game import Game
from cardlab.core.words import counted


def simulate(
    batch: Batch,
    games: Games = 1000,
    out: Annotated[Path | None, typer.Option(help="A CSV file: a row per game and seat.")] = None,
) -> None:
    """Play many games, and summarise them with 95% intervals."""
    from cardlab.experiments.wording import figures

    with outputs.results_of(batch, experiments.simulate, games, out) as results:
        rules = batch.rules
        terminal.heading(
            rules, f"{counted(len(results) // rules.players, 'game')}, seed {batch.seed}"
        )
        for row in experiments.summary(results).to_dict("records"):
            terminal.line()
            terminal.line(row["bot"] + (f", as Player {row['seat'] + 1}" if "seat" in row else ""))
            for label, text in figures(rules, row).items():
                terminal.line(f"  {label:<22}{text}")


def tournament(
    batch: Batch,
    folder: Annotated[Path, typer.Argument(help="A folder or a zip of hand-ins, or one file.")],
    bot: Annotated[
        list[str] | None, typer.Option(help="Also enter this bot: a name or a file.")
    ] = None,
    games: Games = 200,
    seed: Annotated[
        int | None, typer.Option(help="Play the deals of an earlier run.", show_default="secret")
    ] = None,
    trust: Annotated[
        bool, typer.Option("--trust", help="Run hand-ins unconfined, with all your permissions.")
    ] = False,
    move_seconds: Annotated[float, typer.Option(help="A slower move forfeits the game.")] = 2,
    starter: Annotated[
        Path | None, typer.Option(help="Code that you gave the class, which is no sign of copying.")
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Try each hand-in briefly, and say what to mend.")
    ] = False,
    out: Annotated[Path | None, typer.Option(help="A CSV file for the standings.")] = None,
    games_out: Annotated[
        Path | None, typer.Option(help="A CSV file for every game, forfeits and errors included.")
    ] = None,
    pages: Annotated[Path | None, typer.Option(help="A folder for each student's page.")] = None,
) -> None:
    """Rank handed-in bots, each confined to its own folder."""
    from cardlab.tournaments.ranking import secret_seed

    batch.seed = (0 if check else secret_seed()) if seed is None else seed
    outputs.check(out, games_out, folder=pages, read=[folder, *batch.files])
    entrants = [folder, *(inputs.bot_name(batch.rules, text) for text in bot or [])]
    how: dict[str, Any] = {"bots": entrants, "move_seconds": move_seconds, "check": check}
    how |= {"trust": trust, "starter": starter}
    writers = (
        (games_out, lambda results, path: experiments.write_csv(results.played, path)),
        (pages, lambda results, path: cardlab.charts.write_pages(results, path)),
    )
    with outputs.results_of(batch, cardlab.tournament, games, out, *writers, **how) as results:
        rows = results.to_dict("records")
        if check:
            _print_check(batch.rules, rows, move_seconds)
        else:
            _print_standings(batch.rules, rows, batch.seed)
    if any(map(_fault, rows)) if check else not any(row["games"] for row in rows):
        raise typer.Exit(1)


def _print_standings(game: Game, rows: list[dict[Any, Any]], seed: int) -> None:
    from cardlab.experiments.wording import standing_figures

    ranked = [row for row in rows if row["games"]]
    terminal.heading(game, f"{counted(len(ranked), 'bot')}, seed {seed}")
    table = [
        {"rank": row["rank"], "bot": row["bot"]} | standing_figures(game, row) for row in ranked
    ]
    if all(row["payoff"] == row["win_rate"] for row in ranked):
        table = [{name: cell for name, cell in line.items() if name != "payoff"} for line in table]
    terminal.table(table, left=2)
    terminal.paragraphs(f"{row['bot']} {_fault(row)}" for row in rows if _fault(row))
    for column, heading in (("notes", "Notes"), ("evidence", "For you to judge")):
        if told := [f"{row['bot']}: {row[column]}" for row in rows if _has(row, column)]:
            terminal.paragraphs([f"{heading}:", *told])


def _has(row: dict[Any, Any], column: str) -> bool:
    return isinstance(row.get(column), str)


def _fault(row: dict[Any, Any]) -> str:
    if not row["games"]:
        return f"did not play. {row['error']}"
    return f"forfeited {counted(row['forfeits'], 'game')}. {row['error']}" * bool(row["forfeits"])


def _print_check(game: Game, rows: list[dict[Any, Any]], move_seconds: float) -> None:
    ready = sum(not _fault(row) for row in rows)
    terminal.line(f"{game.title}: {ready} of {len(rows)} ready.")
    for row in sorted(rows, key=lambda row: row["bot"].casefold()):
        told = _fault(row)
        if not told:
            told = f"is ready: it played {counted(row['games'], 'game')} without a fault."
            if (slowest := row["slowest_move"]) > move_seconds / 2:
                told += f" But a move took {slowest:.1f} s, of {move_seconds:g} allowed."
        elif row["games"] and "Deal " in told:
            told += " To see it again, play that deal with cardlab.Match(game, deal).play_out(bot)."
        if row["games"] and _has(row, "files"):
            told += f" Files: {row['files']}."
        if _has(row, "notes"):
            told += f" {row['notes']}"
        terminal.paragraphs([f"{row['bot']} {told}"])
