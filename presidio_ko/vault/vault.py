"""`Vault`: the handle through which one tenant and actor use a vault."""

import os
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from sqlalchemy import URL

from presidio_ko.errors import ConfigurationError, InputError
from presidio_ko.vault.audit_log import read_records
from presidio_ko.vault.database import Database
from presidio_ko.vault.erasing import erase_values
from presidio_ko.vault.keyring import Keyring, no_such_tenant
from presidio_ko.vault.master_key import MasterKey
from presidio_ko.vault.reopening import Address, register
from presidio_ko.vault.store import TokenStore

DEFAULT_TENANT = "default"
_MAX_NAME_LENGTH = 200


class Vault:
    """Keys, stored originals and an audit log, in an SQLite file or in PostgreSQL.

    It is safe to share between threads and across a fork, and reads no environment variable. A
    pickle holds the key file's path, and never a key or the database's password.

    Args:
        location: An SQLite file's path, or an SQLAlchemy URL.
        key_file: The master key's file. Give either this or `key`.
        key: The master key's 32 bytes.
        tenant: Whose keys and originals this handle uses.
        actor: Who the audit log names.
        create: Whether a vault that does not exist is made.
    """

    _address: Address

    def __init__(
        self,
        location: str | os.PathLike[str] | URL,
        *,
        key_file: str | os.PathLike[str] | None = None,
        key: bytes | None = None,
        tenant: str = DEFAULT_TENANT,
        actor: str | None = None,
        create: bool = True,
    ) -> None:
        self._tenant = _checked_name("tenant", tenant)
        self._actor = None if actor is None else _checked_name("actor", actor)
        master = MasterKey(key_file=key_file, key=key)
        self._keyring = Keyring(Database(location, create=create), master, create=create)
        register(self._keyring)

    @property
    def tenant(self) -> str:
        return self._tenant

    @property
    def actor(self) -> str | None:
        return self._actor

    @property
    def files(self) -> dict[Path, str]:
        """The files that no output may replace, and what each is. It is not public API."""
        files = dict.fromkeys(self._keyring.database.files, "the vault or its journal")
        key_file = self._keyring.key_file
        return files | ({key_file: "the key file"} if key_file else {})

    def using(self, *, tenant: str | None = None, actor: str | None = None) -> Self:
        """A cheap handle that shares this one's connections.

        Args:
            tenant: Another tenant, or None for the same.
            actor: Another actor, or None for the same.
        """
        handle = object.__new__(type(self))
        handle._keyring = self._keyring
        handle._tenant = self._tenant if tenant is None else _checked_name("tenant", tenant)
        handle._actor = self._actor if actor is None else _checked_name("actor", actor)
        return handle

    def erase(self, values: str | Iterable[str], *, entity_type: str | None = None) -> int:
        """Delete stored originals, and return how many there were.

        An erased value still gets its token, which never restores again. `ENC:` texts carry their
        own ciphertext, and end only with `erase_tenant`.

        Args:
            values: One value or several, in any spelling.
            entity_type: Erase only under this type. None tries every type.
        """
        values = [values] if isinstance(values, str) else list(values)
        if not all(isinstance(value, str) for value in values):
            raise InputError("A value to erase must be a str.")
        self.require_tenant()
        return erase_values(self.token_store(), values, entity_type).erased

    def erase_tenant(self) -> None:
        """Destroy the tenant's key and originals. Using the name again starts with a new key."""
        self._keyring.erase_tenant(self._tenant, actor=self._actor)

    def rotate_key(
        self, *, key_file: str | os.PathLike[str] | None = None, key: bytes | None = None
    ) -> None:
        """Put the whole vault under a new master key. No token changes.

        Args:
            key_file: The new key's file. Give either this or `key`.
            key: The new key's 32 bytes.
        """
        self._keyring.rotate(MasterKey(key_file=key_file, key=key), actor=self._actor)

    def audit_records(self) -> Iterator[dict[str, Any]]:
        """The audit log of all tenants, oldest record first."""
        return read_records(self._keyring.database)

    def verify_audit(self) -> int:
        """The number of audit records. `VaultError` if one was edited, removed or moved."""
        return self._keyring.audit.verify(self._keyring.database)

    def close(self) -> None:
        """Close the idle connections. Further use opens new ones."""
        self._keyring.database.close()

    def token_store(self, *, create: bool = True) -> TokenStore:
        """This tenant's keys and stored originals, for the pipeline. It is not public API.

        Args:
            create: Make the tenant if it is missing. Code that only reads passes False.
        """
        return TokenStore(self._keyring, tenant=self._tenant, actor=self._actor, create=create)

    def require_tenant(self) -> None:
        """Raise `VaultError` if the vault has no such tenant. It is not public API."""
        with self._keyring.database.reading() as connection:
            if self._keyring.find(connection, self._tenant) is None:
                raise no_such_tenant(self._tenant)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __deepcopy__(self, _memo: object) -> Self:
        return self  # a copied operator configuration shares its vault

    def __getstate__(self) -> dict[str, Any]:
        address = Address.of(self._keyring) if "_keyring" in vars(self) else self._address
        return {"_tenant": self._tenant, "_actor": self._actor, "_address": address}

    @cached_property
    def _keyring(self) -> Keyring:
        # Only an unpickled handle gets here. An error while unpickling would hang a process pool.
        return self._address.open()

    def __repr__(self) -> str:
        return f"<Vault tenant={self._tenant}>"


def _checked_name(kind: str, name: object) -> str:
    if (
        not isinstance(name, str)
        or not 0 < len(name) <= _MAX_NAME_LENGTH
        or not name.isprintable()
        or name != name.strip()
    ):
        raise ConfigurationError(
            f"The {kind} must be 1 to {_MAX_NAME_LENGTH} printable characters, with no space at "
            "either end."
        )
    return unicodedata.normalize("NFC", name)
