"""The commands for a game's designer."""

from functools import partial
from itertools import count
from pathlib import Path
from typing import Annotated, Any

import typer

import cardlab
from cardlab import experiments
from cardlab.catalogue import added_games, game_named
from cardlab.cli import inputs, outputs, terminal
from cardlab.cli.inputs import Batch, Encoding, Games, Sheet
from cardlab.core.errors import CardlabError, check_known
from cardlab.core.files import write_whole
from cardlab.core.words import counted
from cardlab.games import Deck, StrategicTrader

Out = Annotated[Path | None, typer.Option(help="A CSV file for the figures.")]


def report(
    batch: Batch,
    games: Games = 400,
    skill_games: Annotated[
        int | None, typer.Option(help="Games each for the expert and random play.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="An HTML file for the page.")] = None,
) -> None:
    """Measure a game as its designer would: balance, length, endings, choices and skill."""
    from cardlab.charts.reports import Report, readable, report, verdict
    from cardlab.charts.strength import strength

    outputs.check(out, read=batch.files)
    name = Path(inputs.pairs(batch.option).get("deck", "")).name
    # A page hands out its deck under a name of ours, which says nothing of it.
    saver = out, partial(Report.save, deck=name * (not name.endswith("-deck.csv")))
    with outputs.results_of(batch, report, games, None, saver, skill_games=skill_games) as page:
        terminal.heading(batch.rules, f"seed {batch.seed}")
        terminal.paragraphs([verdict(page), strength(page)])
        terminal.table(readable(page), left=1)


def sweep(
    batch: Batch,
    over: Annotated[
        list[str],
        typer.Option(
            metavar="NAME=VALUES",
            help="What to vary: shop_size=8..12, players=2,4,8 or raid.count=0..12:4. "
            "Repeat it for a grid.",
        ),
    ],
    games: Games = 1000,
    out: Out = None,
) -> None:
    """Play the same deals over a range of an option, or of one cell of a card."""
    from cardlab.experiments.sweeps import deck_option
    from cardlab.experiments.wording import refusals, sweep_table

    rules, grid = batch.rules, dict[str, Any]()
    for name, text in inputs.pairs(over).items():
        if "." in name:
            card, name = inputs.card_and_part(name, rules.settings[deck_option(rules)])
            if grid.setdefault("card", card) != card:
                raise CardlabError("A sweep varies one card. Sweep the other afterwards.")
        else:
            check_known(f"option of {rules.title}", name, rules.options)
        grid[name] = inputs.values(text)
    with outputs.results_of(batch, partial(experiments.sweep, **grid), games, out) as results:
        each = counted(results["games"].max(), "game") + " each"
        whose = ", for the first seat" * (rules.players > 1)
        terminal.heading(rules, f"{each}{whose}, seed {batch.seed}")
        terminal.table(sweep_table(rules, results), left=1)
        terminal.paragraphs(refusals(results, "game"))


def cards(batch: Batch, games: Games = 200, out: Out = None) -> None:
    """How each card of a deck is used, and what taking it out does to balance and length."""
    from cardlab.charts.decks import NOTES, card_table
    from cardlab.experiments.wording import refusals

    with outputs.results_of(batch, experiments.each_card, games, out) as results:
        each, table = counted(results["games"].max(), "game"), card_table(results)
        terminal.heading(batch.rules, f"{each} each, seed {batch.seed}")
        terminal.table(table.iloc[:, :-2], left=1)
        terminal.table(table.iloc[:, [0, -2, -1]], left=1)  # the card, and the causes
        terminal.paragraphs([*NOTES, *refusals(results, "card")])


def train(
    game: Annotated[str, typer.Argument(metavar="GAME", help=inputs.GAME_HELP)],
    seconds: Annotated[float, typer.Option(help="How long to take, its test included.")] = 60,
    out: Annotated[
        Path | None, typer.Option(help="A file for the bot.", show_default="GAME.npz")
    ] = None,
    seed: Annotated[int, typer.Option(help="Each seed gives its own deals.")] = 0,
    jobs: Annotated[int, typer.Option(help="Cores to use, or -1 for all.")] = -1,
    option: inputs.Options = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    progress: inputs.Bar = None,
) -> None:
    """Learn a bot by playing the game, and save it. Any command takes the file as --bot."""
    batch = Batch(game, option=option, encoding=encoding, sheet=sheet)
    names = (Path(f"{batch.rules.name}{f'-{n}' * (n > 1)}.npz") for n in count(1))
    out = out or next(name for name in names if not name.exists())
    outputs.check(out, read=batch.files)
    bot = cardlab.train(batch.rules, seconds, seed, jobs=jobs, progress=progress)
    with outputs.writing([(out, bot.save)]):
        terminal.heading(batch.rules, f"{counted(bot.about['games'], 'game')} of training")
        curve = [
            {
                "games": f"{x['games']:,}",
                bot.about["measure"]: f"{x['value']:.3f} ({x['low']:.3f} to {x['high']:.3f})",
            }
            for x in bot.about["curve"]
        ]
        if curve:
            terminal.table(curve, left=0)
        rivals = "In that curve its rivals play at random. " * bool(
            curve and batch.rules.players > 1
        )
        terminal.paragraphs([rivals + bot.verdict])


def deck(
    file: Annotated[
        Path | None, typer.Argument(help="A CSV file or a workbook.", show_default="the game's")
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
    of: Annotated[
        str, typer.Option(help="The game that the deck is for.", show_default="Trader, or --game's")
    ] = "",
) -> None:
    """List a deck as cardlab reads it. Edit it, save it or print it."""
    outputs.check(out, sheets, read=[file])
    own = [kind for kind in added_games() if "deck" in kind.options]
    kind = game_named(of) if of else own[0] if len(own) == 1 else StrategicTrader
    if not (upload := "deck" in kind.options and kind.options["deck"].upload):
        raise CardlabError(f"{kind.title} has no deck to read from a file or to edit.")
    try:
        read = upload.read(file, encoding, sheet)
    except CardlabError as error:
        if of or len(own) == 1:
            raise
        raise CardlabError(
            f"{error}\nIt was read as a deck for Trader. For another game, give --game or --of."
        ) from None
    found = inputs.edited(read, inputs.pairs(edit))
    if sheets:
        cardlab.charts.write_sheets(found, sheets, paper)
    with outputs.writing([(out, lambda to: write_whole(to, found.to_csv())), (sheets, str)]):
        if not isinstance(found, Deck):
            terminal.line(f"{counted(len(found), 'card')}.")
            terminal.table([{"card": code, **cells} for code, cells in found.cells.items()], left=1)
            return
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
