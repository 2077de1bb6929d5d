"""The `cardlab` command."""

import sys
from pathlib import Path
from typing import Annotated
from urllib.parse import urlencode

import typer
from typer import Argument, Option

from cardlab.catalogue import added_games
from cardlab.cli import batch, design, terminal
from cardlab.cli.assignments import assignments, collect
from cardlab.cli.shared_options import with_game_name, with_shared_options
from cardlab.core.errors import CardlabError
from cardlab.core.files import read_up_to
from cardlab.course.lessons import NOTEBOOKS
from cardlab.play import record
from cardlab.play.match import Match
from cardlab.render import text
from cardlab.storage.file import back_up
from cardlab.storage.store import data_folder
from cardlab.tables.seating import Seating

app = typer.Typer(
    help="Learn probability and game AI by playing cards.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

Browser = Annotated[bool, Option(help="Open a browser.")]
Data = Annotated[
    Path | None,
    Option(envvar="CARDLAB_DATA", help="Where games and work are kept.", resolve_path=True),
]


def serve(
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8866,
    browser: Browser = True,
    host: Annotated[str, Option(help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    token: Annotated[
        str | None,
        Option(envvar="CARDLAB_TOKEN", help="The word that lets a visitor in. Made up if needed."),
    ] = None,
    open_to_anyone: Annotated[
        bool, Option("--open-to-anyone", help="Let other machines in without a token.")
    ] = False,
    visitors: Annotated[int, Option(min=1, help="The most pages open at once.")] = 40,
    spare: Annotated[int, Option(min=0, max=40, help="Warm kernels; 0 warms none ahead.")] = 1,
    folder: Annotated[
        Path | None,
        Option(exists=True, file_okay=False, resolve_path=True, help="Notebooks of your own."),
    ] = None,
    data: Data = None,
    base_url: Annotated[str, Option(help="The site's path behind a proxy, as /cards/.")] = "/",
    embed_in: Annotated[
        list[str] | None, Option(help="A course site that may show lessons in its own pages.")
    ] = None,
) -> None:
    """Open the games and the course as a web site."""
    from cardlab.server import main as server
    from cardlab.server.hosting import Hosting, choose_token, read_base_url, read_site

    token = choose_token(host, token, open_to_anyone)
    places = folder or NOTEBOOKS, data, read_base_url(base_url)
    sites = tuple(map(read_site, embed_in or ()))
    hosting = Hosting(host, port, token, visitors, spare, *places, embed_in=sites)
    server.serve(hosting, browser=browser)


def backup(file: Annotated[Path, Argument(help="The copy to make.")], data: Data = None) -> None:
    """Copy the store, whole, even while the server runs."""
    folder, file = data or data_folder(), file.expanduser().resolve()
    back_up(folder, file)
    print(f"The store in {folder} is copied to {file}")


def export(folder: Annotated[Path, Argument(help="Where the site is written.")]) -> None:
    """Write the games, and the page for writing a bot, as plain files for any web host."""
    from cardlab.server.export import export as write

    own = write(folder := folder.expanduser().resolve())
    print(f"The site is in {folder}. To try it, run `python -m http.server` there.")
    for kind in added_games():
        print(f"{kind.title} is at index.html?{urlencode({'game': kind.name})}")
    if own:
        print("Its visitors can read these files of yours:", *own, sep="\n  ")


def runtime() -> None:
    """Fetch the Python that runs in a browser, so that the site needs no internet."""
    from cardlab.browser.runtime import fetch

    print(f"Python for the browser is in {fetch()}")


def lab(
    folder: Annotated[Path, Argument(help="Where your copies live.")] = Path("cardlab-lessons"),
    port: Annotated[int | None, Option(min=1, max=65535, help="By default, a free one.")] = None,
    browser: Browser = True,
) -> None:
    """Copy the lessons to a folder, never over your work, and open them in JupyterLab."""
    from cardlab.course.copies import update_copies
    from cardlab.server.jupyter.lab import open_lab

    folder = folder.expanduser().resolve()
    new, replaced, offered = update_copies(folder)
    updated = f", {len(replaced)} brought up to date" * bool(replaced)
    print(f"Your lessons are in {folder} ({len(new)} new{updated}).", flush=True)
    for file in offered:
        print(
            f"You have edited your copy, so our newer version is beside it: {file.name}", flush=True
        )
    open_lab(folder, port, browser)


def replay(file: Annotated[Path, Argument(help="A saved game.")]) -> None:
    """Tell the story of a saved game."""
    saved = record.loads(read_up_to(file, record.MAX_BYTES))
    match = Match.from_record(saved)
    seats = saved.get("seats")
    names = None if seats is None else Seating.saved(match.game, seats, saved.get("names")).names
    mover = 0 if match.game.players == 1 else match.state.to_move
    table = text(match.state.view(mover).scene(names=names))
    print(f"{match.game.title}, deal {match.seed}", "", *match.narrate(names), "", table, sep="\n")


_PLAYING = batch.simulate, batch.tournament, design.report, design.sweep, design.cards
_SITE = serve, backup, export, runtime, lab
COMMANDS = *_SITE, replay, *_PLAYING, design.train, design.deck, assignments, collect
for command in COMMANDS:
    app.command()(with_shared_options(command))


def main() -> None:
    terminal.tolerate_any_encoding()
    try:
        app(with_game_name(sys.argv[1:], [one.__name__ for one in _PLAYING]), prog_name="cardlab")
    except CardlabError as error:
        sys.exit(str(error))
