"""The commands for a game's designer."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

import cardlab
from cardlab import experiments
from cardlab.cli import inputs, outputs, terminal
from cardlab.cli.inputs import Bar, Bots, Encoding, GameName, Games, Jobs, Options, Seed, Sheet
from cardlab.core.errors import CardlabError, unknown
from cardlab.core.files import write_whole
from cardlab.core.words import counted
from cardlab.games import Deck, StrategicTrader

Out = Annotated[Path | None, typer.Option(help="A CSV file for the figures.")]


def report(
    game: GameName,
    bot: Bots = None,
    games: Games = 400,
    seed: Seed = 0,
    jobs: Jobs = 1,
    skill_games: Annotated[
        int | None, typer.Option(help="Games each for the expert and random play.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="An HTML file for the page.")] = None,
    option: Options = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    progress: Bar = None,
) -> None:
    """Measure a game as its designer would: balance, length, endings, choices and skill."""
    from cardlab.charts import reports

    outputs.check(out, read=inputs.files_in(option, bot))
    rules = inputs.game(game, option, encoding, sheet)
    bots = inputs.bots(rules, bot)
    play = partial(
        reports.report, rules, bots, games, seed, jobs, skill_games=skill_games, progress=progress
    )
    with outputs.results_of(play, None, (out, reports.Report.save)) as page:
        terminal.heading(rules, f"seed {seed}")
        terminal.paragraphs([reports.verdict(page)])
        terminal.table(reports.readable(page).to_dict("records"), left=1)


def sweep(
    game: GameName,
    over: Annotated[
        list[str],
        typer.Option(
            metavar="NAME=VALUES",
            help="What to vary: shop_size=8..12, players=2,4,8 or raid.count=0..12:4. "
            "Repeat it for a grid.",
        ),
    ],
    bot: Bots = None,
    games: Games = 1000,
    seed: Seed = 0,
    jobs: Jobs = 1,
    out: Out = None,
    option: Options = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    progress: Bar = None,
) -> None:
    """Play the same deals over a range of an option, or of a card's count or value."""
    from cardlab.experiments.wording import refusals, sweep_table

    outputs.check(out, read=inputs.files_in(option, bot))
    rules, grid = inputs.game(game, option, encoding, sheet), dict[str, Any]()
    for name, text in inputs.pairs(over).items():
        if "." in name:
            card, name = inputs.card_and_part(name)
            if grid.setdefault("card", card) != card:
                raise CardlabError("A sweep varies one card. Sweep the other afterwards.")
        elif name not in rules.options:
            raise unknown(f"option of {rules.title}", name, rules.options)
        grid[name] = inputs.values(text)
    bots = inputs.bots(rules, bot)
    play = partial(experiments.sweep, rules, bots, games, seed, jobs, progress=progress, **grid)
    with outputs.results_of(play, out) as results:
        whose = ", for the first seat" * (rules.players > 1)
        terminal.heading(
            rules, f"{counted(results['games'].max(), 'game')} each{whose}, seed {seed}"
        )
        terminal.table(sweep_table(rules, results).to_dict("records"), left=1)
        terminal.paragraphs(refusals(results, "game"))


def cards(
    game: GameName,
    bot: Bots = None,
    games: Games = 200,
    seed: Seed = 0,
    jobs: Jobs = 1,
    out: Out = None,
    option: Options = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    progress: Bar = None,
) -> None:
    """How each card of a deck is used, and what taking it out does to balance and length."""
    from cardlab.charts.decks import NOTES, card_table
    from cardlab.experiments.wording import refusals

    outputs.check(out, read=inputs.files_in(option, bot))
    rules = inputs.game(game, option, encoding, sheet)
    bots = inputs.bots(rules, bot)
    play = partial(experiments.each_card, rules, bots, games, seed, jobs, progress=progress)
    with outputs.results_of(play, out) as results:
        terminal.heading(rules, f"{counted(results['games'].max(), 'game')} each, seed {seed}")
        table = card_table(results)
        causes = list(table.columns[-2:])
        terminal.table(table.drop(columns=causes).to_dict("records"), left=1)
        terminal.table(table[["Card", *causes]].to_dict("records"), left=1)
        terminal.paragraphs([*NOTES, *refusals(results, "card")])


def deck(
    file: Annotated[
        Path | None, typer.Argument(help="A CSV file or a workbook.", show_default="the stand-in")
    ] = None,
    edit: Annotated[
        list[str] | None,
        typer.Option(
            metavar="CARD.PART=N", help="raid.count=6 or fee.value=5. Repeat it for more."
        ),
    ] = None,
    out: Annotated[Path | None, typer.Option(help="A CSV file for the deck.")] = None,
    sheets: Annotated[
        Path | None, typer.Option("--print", help="An HTML file of sheets to print and cut.")
    ] = None,
    paper: Annotated[str, typer.Option(help="A4 or Letter.")] = "A4",
    encoding: Encoding = None,
    sheet: Sheet = None,
) -> None:
    """List a Trader deck as cardlab reads it. Edit it, save it or print it."""
    outputs.check(out, sheets, read=[file])
    found = inputs.edited(Deck.read(file, encoding, sheet), inputs.pairs(edit))
    if sheets:
        cardlab.charts.write_sheets(found, sheets, paper)
    with outputs.writing([(out, lambda to: write_whole(to, found.to_csv())), (sheets, str)]):
        terminal.line(f"{counted(len(found), 'card')}. {StrategicTrader().notice * found.is_ours}")
        rows = [
            {
                "card": code,
                "name": first.name + ", …" * (first.name != alike[-1].name),
                "kind": first.kind,
                "count": len(alike),
                "value": first.value,
            }
            for code, alike in found.alike.items()
            for first in alike[:1]
        ]
        terminal.table(rows, left=3)
