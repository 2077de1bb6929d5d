"""Bots that students hand in on the site. They are kept as text, and every one is kept."""

import time

from cardlab.catalogue import catalogue
from cardlab.core.errors import CardlabError, unknown
from cardlab.core.words import listed
from cardlab.storage.records import Class, HandedBot, Membership
from cardlab.storage.store import Store

LONGEST_SOURCE, MOST_HAND_INS = 100_000, 200  # the second is of one game, in one class


def hand_in(store: Store, user: str, game: str, source: str) -> str:
    """Hand a bot in to each of the user's classes, and return a sentence that says so."""
    if game not in (games := catalogue()):
        raise unknown("game", game, games)
    if not source.strip():
        raise CardlabError("There is no code to hand in.")
    if len(source) > LONGEST_SOURCE:
        raise CardlabError(f"A bot may have {LONGEST_SOURCE:,} characters at most.")
    bot = HandedBot(game, source.encode(errors="replace").decode(), time.time())
    with store.transaction():
        codes = [key.partition("/")[0] for key in store.all(Membership, user)]
        joined = [taught for code in sorted(codes) if (taught := store.get(Class, code))]
        if not joined:
            raise CardlabError("You are in no class yet. Join one, and then hand your bot in.")
        added = [_add(store, taught, user, bot) for taught in joined]
    names = listed([taught.name for taught in joined])
    if not any(added):
        return f"{names} has this {games[game].title} bot already."
    return (
        f"Your {games[game].title} bot is handed in to {names}. Your latest that is on time plays."
    )


def handed_in(store: Store, taught: Class, user: str, game: str) -> list[HandedBot]:
    """A student's bots for one game, the earliest first."""
    kept = store.under(HandedBot, f"{taught.code}/{user}/{game}")
    return [kept[key] for key in sorted(kept)]


def _add(store: Store, taught: Class, user: str, bot: HandedBot) -> bool:
    """The same code again adds nothing, so a second press cannot make it late."""
    place = f"{taught.code}/{user}/{bot.game}"
    kept = store.under(HandedBot, place)
    if kept and kept[max(kept)].source == bot.source:
        return False
    if (count := len(kept) + len(kept.unreadable)) >= MOST_HAND_INS:
        raise CardlabError(f"You have handed in {MOST_HAND_INS} bots for this game, the most.")
    store.put(f"{place}/{count + 1:04}", bot, user)
    return True
