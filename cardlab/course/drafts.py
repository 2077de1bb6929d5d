"""The code that a user types on the site. It is kept as text, and is never run here."""

import time
from collections.abc import Sequence
from hashlib import sha256

from cardlab.core.errors import CardlabError
from cardlab.storage.records import CodeVersion, Draft
from cardlab.storage.store import Store

LONGEST = 100_000  # characters
MOST_DRAFTS, MOST_VERSIONS = 500, 2_000  # of one user


def load(store: Store, user: str, place: str) -> tuple[Draft | None, list[CodeVersion]]:
    """The versions come newest first."""
    key = f"{user}/{place}"
    return store.get(Draft, key), list(store.under(CodeVersion, key).values())


def save(store: Store, user: str, place: str, text: str, writer: str, base: float) -> Draft:
    """`base` is the time of the draft that the page last saw. A later one becomes a version."""
    _check(text)
    with store.transaction():
        old = store.get(Draft, key := f"{user}/{place}")
        if old is None and store.count(Draft, user) >= MOST_DRAFTS:
            raise CardlabError(f"You have code in {MOST_DRAFTS} places, which is the most.")
        if old and old.writer != writer and old.at != base and old.text != text:
            keep(store, user, place, old.text, "From another tab or device")
        store.put(key, draft := Draft(place, text, time.time(), writer), user)
    return draft


def keep(store: Store, user: str, place: str, text: str, note: str) -> None:
    """Add a version. The same text is one version, and an empty note leaves it its old one."""
    _check(text)
    key = f"{user}/{place}/{sha256(text.encode(errors='replace')).hexdigest()[:16]}"
    with store.transaction():
        old = store.get(CodeVersion, key)
        if old is None and store.count(CodeVersion, user) >= MOST_VERSIONS:
            raise CardlabError(f"You have {MOST_VERSIONS:,} versions, so no more are kept.")
        note = note or (old.note if old else "")
        store.put(key, CodeVersion(place, text, time.time(), note[:200]), user)


def bring_in(store: Store, user: str, given: Sequence[Draft | CodeVersion]) -> int:
    """Add code from a file. What is in an editor here stays there. Returns how much was new."""
    added = 0
    for one in given:
        with store.transaction():
            here, versions = load(store, user, one.place)
            known = [*versions, here] if isinstance(one, Draft) else versions
            if any(x and x.text == one.text for x in known):
                continue
            if isinstance(one, Draft) and here is None:
                save(store, user, one.place, one.text, "", 0)
            else:
                keep(store, user, one.place, one.text, getattr(one, "note", "From a file"))
        added += 1
    return added


def _check(text: str) -> None:
    if len(text) > LONGEST:
        raise CardlabError(f"Code may have {LONGEST:,} characters, and this has {len(text):,}.")
