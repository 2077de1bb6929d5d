"""The ways to get a table."""

from collections.abc import Sequence

from cardlab.catalogue import first_game
from cardlab.coach.decisions import check_match
from cardlab.core.chance import Stream
from cardlab.core.errors import CardlabError
from cardlab.core.game import Bot, Game
from cardlab.core.state import State, View
from cardlab.play.match import Match
from cardlab.search.playouts import choices
from cardlab.tables.dealing import playable_seed
from cardlab.tables.seating import alone_in
from cardlab.widgets.table.widget import TableWidget


def table(
    game: Game | Match | State,
    seed: int | None = None,
    *,
    seats: Sequence[str | Bot] | None = None,
    names: Sequence[str] | None = None,
    coach: bool = True,
    explorer: bool = False,
    compact: bool = False,
) -> TableWidget:
    """A card table for a game, a match or a set position.

    `seats` has "person", a bot's name or a bot for each seat. `coach=False` takes away hints and
    reviews, `explorer=True` opens the explorer, and `compact=True` leaves out dealing and files.
    """
    if isinstance(game, Match) and seed is not None:
        raise CardlabError("A match has been dealt already, so it takes no seed.")
    if isinstance(game, Game) and seed is None:
        seed = playable_seed(game)
    match = game if isinstance(game, Match) else Match(game, seed)
    return TableWidget(match, seats, names, coach=coach, explorer=explorer, compact=compact)


def review(match: Match, seat: int = 0) -> TableWidget:
    """A table with the review of one seat's play open beside it."""
    shown = TableWidget(match, _alone_in(match, seat))
    shown.receive({"type": "review", "seat": seat})
    return shown


def search_tree(view: View) -> TableWidget:
    """A tree search from this view, to grow a step at a time. Its table is an imagined deal."""
    choices(view)
    match = Match(view.sample(Stream("tree")))
    return TableWidget(match, _alone_in(match, view.seat or 0), compact=True, panel="tree")


def beliefs(match: Match, seat: int = 0) -> TableWidget:
    """A table with the chance that each rival holds each card, as one seat can work it out."""
    return TableWidget(match, _alone_in(match, seat), compact=True, panel="beliefs")


def _alone_in(match: Match, seat: int) -> list[str]:
    game = check_match(match).state.view(seat).game  # which refuses a seat that the game lacks
    return alone_in(game, seat)


def play_page() -> TableWidget:
    """A table with a choice of games, which opens the deal that the page's address names."""
    game = first_game()
    return TableWidget(Match(game, playable_seed(game)), my_games=True)
