"""What is particular to a vault in SQLite: its files, its settings and its checkpoints."""

import sqlite3
import time
from contextlib import suppress
from pathlib import Path

from sqlalchemy import URL, Engine, create_engine, event

from presidio_ko.errors import ConfigurationError
from presidio_ko.vault.errors import VaultError

#: The size of the write-ahead log at which it is copied into the database. Tokens are random, so
#: a batch changes a page for each; with a longer log, more changes to one page share one copy.
CHECKPOINT_BYTES = 32_000_000
_PRAGMAS = (
    "synchronous=FULL",
    "fullfsync=ON",
    "secure_delete=ON",
    "cache_size=-32000",
    # SQLite's own checkpoints run after the write lock is given up. Up to version 3.51.2, one that
    # overlaps another connection's write can lose that write (sqlite.org/wal.html, "WAL-reset").
    # `Database` runs them under the lock instead.
    "wal_autocheckpoint=0",
)


class SqliteFile:
    """A vault's file, which is made, empty and for its owner alone, if `create` allows."""

    def __init__(self, url: URL, *, create: bool) -> None:
        if not url.database or url.database == ":memory:" or url.query:
            raise ConfigurationError("An SQLite vault is a plain file's path, such as vault.db.")
        path = Path(url.database).absolute()
        if not create and not path.exists():
            raise VaultError(f"There is no vault at {path}.")
        try:
            with suppress(FileExistsError):
                path.touch(mode=0o600, exist_ok=False)
        except OSError as error:
            raise VaultError(f"Cannot create the vault {path}: {error.strerror}.") from None
        self._path = path.resolve()  # SQLite keeps its journals beside the target of a link
        self.url = URL.create("sqlite", database=str(self._path))

    @property
    def paths(self) -> list[Path]:
        """The file, and those that SQLite makes and deletes beside it."""
        return [Path(f"{self._path}{suffix}") for suffix in ("", "-wal", "-shm", "-journal")]

    @property
    def log_bytes(self) -> int:
        """The size of the write-ahead log, or 0 if there is none."""
        try:
            return Path(f"{self._path}-wal").stat().st_size
        except OSError:
            return 0

    @property
    def needs_checkpoint(self) -> bool:
        return self.log_bytes > CHECKPOINT_BYTES

    def engine(self, wait_seconds: int) -> Engine:
        """An engine whose connections wait so long for another process's lock."""
        engine = create_engine(
            self.url,
            hide_parameters=True,
            max_overflow=-1,
            # A write empties the page caches of all other connections, so keep using the same one.
            pool_use_lifo=True,
            connect_args={"timeout": wait_seconds},
        )
        event.listen(engine, "connect", lambda connection, _: _prepare(connection, wait_seconds))
        return engine


def _prepare(connection: sqlite3.Connection, wait_seconds: int) -> None:
    deadline = time.monotonic() + wait_seconds
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            break
        except sqlite3.OperationalError as error:
            # This statement does not wait by itself when several processes create one file.
            if error.sqlite_errorname != "SQLITE_BUSY" or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
    # The log is cut back to the limit when it starts over, so only a full one is larger than that.
    for pragma in (*_PRAGMAS, f"journal_size_limit={CHECKPOINT_BYTES}"):
        connection.execute(f"PRAGMA {pragma}")
