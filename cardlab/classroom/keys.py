"""What lets a user in at another browser: their key, or a teacher's one-time code."""

import time
from hashlib import sha256

from msgspec.structs import replace

from cardlab.classroom import classes
from cardlab.core.errors import CardlabError
from cardlab.storage.records import Class, Key, OneTimeCode
from cardlab.storage.store import open_store
from cardlab.tables.rooms.codes import as_code, code_from, drawn_code

_LENGTH = 12  # 59 bits
CODE_HOURS = 24
_LATELY = 14 * 86_400


def key_of(user: str) -> str:
    """Whoever types this is that user."""
    return _spelled(next(iter(open_store().all(Key, user)), "") or _first_key(user))


def _first_key(user: str) -> str:
    """It follows from the id, so showing it stores nothing, and it works in any backup."""
    return code_from(int.from_bytes(sha256(f"key of {user}".encode()).digest()), _LENGTH)


def change_key(user: str) -> None:
    store = open_store()
    with store.transaction():
        store.delete_owned(user, [Key])
        store.put(drawn_code(_LENGTH), Key(user), user)


def user_with(typed: str) -> str | None:
    """Whose key, or whose unused one-time code, this is."""
    store, code = open_store(), as_code(typed)
    if kept := store.get(Key, code) or _unused(code):
        return kept.user
    # Only an id from a cookie is a secret. A notebook's user is always "local".
    owners = (owner for owner in store.owners() if len(owner) == 32 and _first_key(owner) == code)
    return next((owner for owner in owners if not store.count(Key, owner)), None)


def use(typed: str) -> str | None:
    """As `user_with`, but a one-time code is used up."""
    if not _unused(as_code(typed)):
        return user_with(typed)
    with open_store().transaction():
        if code := _unused(as_code(typed)):
            open_store().put(as_code(typed), replace(code, used=time.time()), code.user)
    return code.user if code else None


def _unused(typed: str) -> OneTimeCode | None:
    code = open_store().get(OneTimeCode, typed)
    if not code or code.used or time.time() - code.made > 3600 * CODE_HOURS:
        return None
    taught = classes.with_code(code.class_code)
    is_student = taught and classes.membership(taught, code.user)
    return code if is_student and not classes.taught_by(code.user) else None


def give_code(taught: Class, user: str) -> None:
    """Make a one-time code for a student, unless one is waiting to be used."""
    if classes.taught_by(user):
        raise CardlabError("This student teaches a class, which a code would open too.")
    with open_store().transaction():
        if not waiting_code(taught, user):
            code = OneTimeCode(user, taught.code, taught.name, time.time())
            open_store().put(drawn_code(_LENGTH), code, user)


def waiting_code(taught: Class, user: str) -> str:
    codes = open_store().all(OneTimeCode, user).items()
    waiting = (key for key, code in codes if code.class_code == taught.code and _unused(key))
    return _spelled(next(waiting, ""))


def codes_for(user: str) -> list[OneTimeCode]:
    """Every one-time code that has been made for this student, the latest first."""
    return sorted(open_store().all(OneTimeCode, user).values(), key=lambda code: -code.made)


def lately_used(user: str) -> bool:
    return any(code.used and time.time() - code.used < _LATELY for code in codes_for(user))


def _spelled(code: str) -> str:
    return "-".join(code[at : at + 4] for at in range(0, len(code), 4))
