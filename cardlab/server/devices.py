"""Which user each browser is. Its cookie is a random token.

A new browser's token is also its user's id, so a visit stores nothing. A browser that a key lets in
gets a token of its own. A token that has been signed out never works again.
"""

import secrets
from contextlib import suppress
from hashlib import sha256

from cardlab.storage.records import Device
from cardlab.storage.store import Store, StoreError


class Devices:
    """It holds every Device record, so that no request waits for the store to learn who sent it."""

    def __init__(self, store: Store) -> None:
        self._store, kept = store, store.all(Device)
        self._users = dict.fromkeys(kept.unreadable, "") | {k: x.user for k, x in kept.items()}

    def user_of(self, token: str) -> str:
        """Empty if the token is signed out."""
        return self._users.get(_key(token), token)

    def count(self, user: str) -> int:
        return len(self._keys_of(user))

    def sign_in(self, user: str) -> str:
        """Returns the token for one more browser of this user's."""
        self._store.put(_key(token := new_token()), Device(user), user)
        self._users[_key(token)] = user
        return token

    def sign_out(self, token: str) -> None:
        """A store that fails must not keep anyone signed in at a computer that they are leaving."""
        user, self._users[_key(token)] = self.user_of(token), ""
        with suppress(StoreError):
            if user and self._store.kinds(user):
                self._store.put(_key(token), Device(""))

    def sign_out_everywhere(self, user: str, but: str = "") -> None:
        keys = self._keys_of(user) - {_key(but)}
        with self._store.transaction():
            for key in keys:
                self._store.put(key, Device(""))
        self._users |= dict.fromkeys(keys, "")

    def _keys_of(self, user: str) -> set[str]:
        found = {key for key, whose in list(self._users.items()) if whose == user}
        return found | ({_key(user)} if self.user_of(user) else set())


def new_token() -> str:
    return secrets.token_hex(16)


def _key(token: str) -> str:
    return sha256(token.encode()).hexdigest()[:32]
