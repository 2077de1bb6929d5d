"""Marks for the deals that are set for classes, written as each game is played."""

from collections.abc import Collection

from msgspec.structs import replace

from cardlab.core.errors import CardlabError
from cardlab.core.game import Game
from cardlab.storage.records import DealResult, ListedGame, Mark, MarkedDeal, SavedRoom
from cardlab.storage.store import Store, UnreadableRecord
from cardlab.tables import settings
from cardlab.tables.frame import plain_score
from cardlab.tables.room import Room
from cardlab.tables.seating import PERSON


def deal_key(game: str, seed: int | str) -> str:
    return f"{game}/{seed}"


def note_game(store: Store, user: str, listed: ListedGame, room: Room) -> None:
    """Bring the user's mark up to date with this game, if its deal has one that is still open."""
    deal, game = deal_key(listed.name, listed.seed), room.match.game
    if listed.place or not (listed.moves or listed.helped):
        return
    try:
        if not store.get(MarkedDeal, deal) or game != type(game)():
            return
        before = store.get(Mark, f"{deal}/{user}")
    except UnreadableRecord:  # the teacher's page says so, and the game can go on
        return
    mark = before or Mark(listed.key, helped=False)
    if mark.result:
        return
    # Whoever begins a deal again has seen some of its cards.
    mark = replace(mark, helped=mark.helped or listed.helped or mark.begun != listed.key)
    if listed.end and listed.moves and listed.alone and listed.counts and listed.seat is None:
        seat, rivals = listed.people[0], sorted(set(room.seating.kinds) - {PERSON})
        result = DealResult(seat, listed.end.won, plain_score(room.match.line[-1], seat), rivals)
        mark = replace(mark, result=result, game=room.saved(), brought=listed.brought)
    if mark != before:
        store.put(f"{deal}/{user}", mark, user)


def start_marking(store: Store, deals: Collection[tuple[Game, int]]) -> None:
    """Have these deals marked from now on, and mark the games of them that are kept already."""
    for game, seed in deals:
        if store.get(MarkedDeal, deal_key(game.name, seed)):
            continue
        with store.transaction():
            store.put(deal_key(game.name, seed), MarkedDeal())
            found = store.mentioning(ListedGame, settings.link(game, seed))
            for name, listed in sorted(found.items(), key=lambda pair: pair[1].played):
                try:
                    room = Room.from_saved(store.get(SavedRoom, name), listed.key)
                except CardlabError:
                    continue
                note_game(store, name.partition("/")[0], listed, room)
