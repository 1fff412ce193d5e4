"""Connections to SQLite or PostgreSQL: durable commits, one writer at a time, safe errors."""

import os
import sqlite3
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from presidio_ko._support.extras import require_extra
from presidio_ko.errors import ConfigurationError
from presidio_ko.vault import schema
from presidio_ko.vault.errors import VaultError

_WAIT_SECONDS = 60
_LOCK_VAULT_ROW = schema.vault.update().values(audit_count=schema.vault.c.audit_count)
_CREATION_LOCK = int.from_bytes(b"pko-init")  # any number that all our processes agree on
_HINTS = {
    "SQLITE_NOTADB": "the file is not a database",
    "SQLITE_CANTOPEN": "the file cannot be opened",
    "SQLITE_BUSY": f"another process kept it locked for {_WAIT_SECONDS} seconds",
    "SQLITE_FULL": "the disk is full",
    "42501": "the database user lacks a privilege",
    "55P03": f"another process kept it locked for {_WAIT_SECONDS} seconds",
    "OperationalError": "check the server, and the URL's host, database, user and password",
}


class Database:
    def __init__(self, location: str | os.PathLike[str] | URL, *, create: bool) -> None:
        url = _url(location)
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self._engine = _sqlite_engine(url, create) if self.is_sqlite else _postgres_engine(url)
        #: An SQLite vault's file, and those that SQLite makes and deletes beside it.
        self.files = _sqlite_files(url) if self.is_sqlite else []
        self._writer = threading.Lock()
        _open_databases.add(self)
        weakref.finalize(self, self._engine.dispose)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except SQLAlchemyError as error:
            raise VaultError(f"The vault's database failed: {_cause(error)}.") from None

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction that no other writer overlaps. It is durable once the block has ended."""
        # Threads queue on our own lock: SQLite makes those who wait for its lock poll and sleep.
        with self._writer, self.reading() as connection, connection.begin():
            connection.execute(_LOCK_VAULT_ROW)
            yield connection

    @contextmanager
    def creating(self) -> Iterator[Connection]:
        """As `writing`, for a database that may have no tables yet."""
        with self.reading() as connection, connection.begin():
            connection.exec_driver_sql(
                "BEGIN IMMEDIATE"
                if self.is_sqlite
                else f"SELECT pg_advisory_xact_lock({_CREATION_LOCK})"
            )
            yield connection

    def purge(self) -> None:
        """Leave no copy of deleted rows in an SQLite file or its write-ahead log."""
        if not self.is_sqlite:
            return
        with self._writer, self.reading() as connection:
            # `secure_delete` misses the stale copies that moving rows between pages leaves behind.
            connection.exec_driver_sql("VACUUM")
            if connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                raise VaultError(
                    "The change is made, but a long reader keeps the old bytes in the vault's "
                    "files. Run the command again when it has finished."
                )

    def close(self) -> None:
        self._engine.dispose()

    def _reset_in_child(self) -> None:
        self._engine.dispose(close=False)
        self._writer = threading.Lock()


_open_databases: weakref.WeakSet[Database] = weakref.WeakSet()


def _before_fork() -> None:
    # SQLite's file locks go wrong in a child that inherits an open connection, even an unused one.
    for database in list(_open_databases):
        database.close()


def _after_fork_in_child() -> None:
    for database in list(_open_databases):
        database._reset_in_child()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_child=_after_fork_in_child)


def _cause(error: SQLAlchemyError) -> str:
    """The kind of failure. The driver's own message may quote a URL or a row."""
    inner = getattr(error, "orig", None) or error
    code = getattr(inner, "sqlite_errorname", None) or getattr(inner, "sqlstate", None)
    code = code or type(inner).__name__
    return f"{_HINTS[code]} ({code})" if code in _HINTS else str(code)


def _url(location: str | os.PathLike[str] | URL) -> URL:
    if isinstance(location, URL):
        return location
    if not isinstance(location, str | os.PathLike):
        raise ConfigurationError(f"A vault is a path or a URL, not {type(location).__name__}.")
    text = os.fspath(location)
    if "://" not in text:
        if ":/" in text[2:] or "password=" in text:
            raise ConfigurationError("The vault is neither a path nor a URL like postgresql://...")
        return URL.create("sqlite", database=text)
    try:
        return make_url(text)
    except (ArgumentError, ValueError):
        pass
    raise ConfigurationError("The vault's URL is malformed. Percent-encode the password.")


def _sqlite_files(url: URL) -> list[Path]:
    path = Path(str(url.database)).resolve()
    return [Path(f"{path}{suffix}") for suffix in ("", "-wal", "-shm", "-journal")]


def _sqlite_engine(url: URL, create: bool) -> Engine:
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
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        hide_parameters=True,
        max_overflow=-1,
        connect_args={"timeout": _WAIT_SECONDS},
    )
    event.listen(engine, "connect", _prepare_sqlite)
    return engine


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    deadline = time.monotonic() + _WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            break
        except sqlite3.OperationalError as error:
            # This statement does not wait by itself when several processes create one file.
            if error.sqlite_errorname != "SQLITE_BUSY" or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
    for pragma in ("synchronous=FULL", "fullfsync=ON", "secure_delete=ON", "cache_size=-32000"):
        connection.execute(f"PRAGMA {pragma}")


def _postgres_engine(url: URL) -> Engine:
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise ConfigurationError("A vault is an SQLite file or a postgresql:// URL.")
    require_extra("postgres", "psycopg")
    engine = create_engine(
        url.set(drivername="postgresql+psycopg"),
        hide_parameters=True,
        pool_pre_ping=True,
        # A writer that waited for the lock must see what the one before it committed.
        isolation_level="READ COMMITTED",
        connect_args={} if "connect_timeout" in url.query else {"connect_timeout": 10},
    )
    event.listen(engine, "connect", _prepare_postgres)
    return engine


def _prepare_postgres(connection: Any, _record: object) -> None:
    connection.execute(f"SET lock_timeout = '{_WAIT_SECONDS}s'")
    connection.execute(
        "SELECT set_config('synchronous_commit', 'on', false) "
        "WHERE current_setting('synchronous_commit') = 'off'"
    )
    connection.commit()
