"""Marks for the deals that are set for classes, written as each game is played."""

from collections.abc import Collection

from msgspec.structs import replace

from cardlab.core.errors import CardlabError
from cardlab.core.game import Game
from cardlab.storage.records import DealResult, ListedGame, Mark, MarkedDeal, SavedMatch
from cardlab.storage.store import Store, UnreadableRecord
from cardlab.tables.frame import plain_score
from cardlab.tables.live_match import LiveMatch
from cardlab.tables.seating import PERSON


def deal_key(game: str, seed: int | str) -> str:
    return f"{game}/{seed}"


def note_game(store: Store, user: str, listed: ListedGame, live: LiveMatch) -> None:
    """Bring the user's mark up to date with this game, if its deal has one that is still open."""
    deal, game = deal_key(listed.name, listed.seed), live.match.game
    if not (listed.listed and (listed.moves or listed.helped)):
        return
    try:
        if not store.get(MarkedDeal, deal):
            return
        before = store.get(Mark, f"{deal}/{user}")
    except UnreadableRecord:  # the teacher's page says so, and the game can go on
        return
    mark = before or Mark(listed.key, helped=False)
    if mark.result:
        return
    # Whoever begins a deal again has seen some of its cards, whatever the options were.
    mark = replace(mark, helped=mark.helped or listed.helped or mark.begun != listed.key)
    is_own = listed.alone and listed.counts and listed.seat is None and not listed.place
    if listed.end and listed.moves and is_own and game == type(game)():
        seat, rivals = listed.people[0], sorted(set(live.seating.kinds) - {PERSON})
        score = plain_score(live.match.line[-1], seat)
        result = DealResult(seat, listed.end.won, score, rivals, listed.end.unbeaten)
        mark = replace(
            mark, result=result, game=live.saved(), brought=listed.brought, at=listed.played
        )
    if mark != before:
        store.put(f"{deal}/{user}", mark, user)


def start_marking(store: Store, deals: Collection[tuple[Game, int]]) -> None:
    """Have these deals marked from now on, and mark the games of them that are kept already."""
    for game, seed in deals:
        if store.get(MarkedDeal, deal_key(game.name, seed)):
            continue
        with store.transaction():
            store.put(deal_key(game.name, seed), MarkedDeal())
            found = store.mentioning(ListedGame, str(seed))
            for name, listed in sorted(found.items(), key=lambda pair: pair[1].played):
                if (listed.name, listed.seed) != (game.name, str(seed)):
                    continue
                try:
                    live = LiveMatch.from_saved(store.get(SavedMatch, name), listed.key)
                except CardlabError:
                    continue
                note_game(store, name.partition("/")[0], listed, live)
