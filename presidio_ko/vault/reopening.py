"""How a pickled vault handle, which holds no secret, finds its vault in another process."""

import secrets
import weakref
from dataclasses import dataclass, replace
from functools import lru_cache
from multiprocessing.context import get_spawning_popen
from pathlib import Path
from typing import Self

from sqlalchemy import URL

from presidio_ko.errors import ConfigurationError
from presidio_ko.vault.database import Database
from presidio_ko.vault.keyring import Keyring
from presidio_ko.vault.master_key import MasterKey

# A forked process inherits these, and with them keys that were never in a file.
_open_keyrings: weakref.WeakValueDictionary[str, Keyring] = weakref.WeakValueDictionary()
_ids: weakref.WeakKeyDictionary[Keyring, str] = weakref.WeakKeyDictionary()


def register(keyring: Keyring) -> None:
    """Let this process, and those forked from it, find `keyring` by its address."""
    _ids[keyring] = secrets.token_hex(16)
    _open_keyrings[_ids[keyring]] = keyring


@dataclass(frozen=True)
class Address:
    """Where an open vault and its key are."""

    id: str
    url: URL
    key_file: Path | None

    @classmethod
    def of(cls, keyring: Keyring) -> Self:
        address = cls(_ids[keyring], keyring.database.url, keyring.key_file)
        # The arguments of a new process go straight down a pipe to it. Any other pickle may be
        # stored, so it gets no password.
        return address if get_spawning_popen() else address._without_password()

    def open(self) -> Keyring:
        return _open_keyrings.get(self.id) or _reopen(self)

    def _without_password(self) -> Self:
        url = self.url.difference_update_query(["password", "sslpassword"])
        return replace(self, url=url._replace(password=None))


# A pool unpickles the handle anew for each task, and must not connect anew each time.
@lru_cache(maxsize=8)
def _reopen(address: Address) -> Keyring:
    if address.key_file is None:
        raise ConfigurationError(
            "This vault was opened with key=, and a pickle never holds a key. Open it with "
            "key_file=, or open it in each process."
        )
    master = MasterKey(key_file=address.key_file, key=None)
    keyring = Keyring(Database(address.url, create=False), master, create=False)
    register(keyring)
    return keyring
