"""Connections to SQLite or PostgreSQL: durable commits, one writer at a time, safe errors."""

import os
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from presidio_ko._support.extras import require_extra
from presidio_ko.errors import ConfigurationError
from presidio_ko.vault import schema
from presidio_ko.vault.errors import VaultError
from presidio_ko.vault.sqlite_file import SqliteFile

_WAIT_SECONDS = 60
_LOCK_VAULT_ROW = schema.vault.update().values(audit_count=schema.vault.c.audit_count)
_CREATION_LOCK = int.from_bytes(b"pko-init")  # any number that all our processes agree on
_LOCKED = f"another process kept it locked for {_WAIT_SECONDS} seconds"
# By SQLite's result code, PostgreSQL's SQLSTATE, or the driver's class of error.
_CAUSES = {
    "SQLITE_NOTADB": "the file is not a database",
    "SQLITE_CANTOPEN": "the file cannot be opened, or its folder is read-only",
    "SQLITE_READONLY": "it is read-only. Storing a token and recording a restore need write "
    "access to the file, its -wal and -shm files, and its folder",
    "SQLITE_BUSY": _LOCKED,
    "SQLITE_FULL": "the disk is full",
    "SQLITE_IOERR": "the disk could not be read or written; it may be full",
    "SQLITE_CORRUPT": "the file is damaged. Recover it from a backup",
    "SQLITE_NOMEM": "memory ran out",
    "25006": "it is read-only, as a standby server is",
    "42501": "the database user lacks a privilege",
    "53100": "the server's disk is full",
    "55P03": _LOCKED,
    "57P01": "the server was shut down",
    "OperationalError": "check the server, and the URL's host, database, user and password",
}


class Database:
    def __init__(self, location: str | os.PathLike[str] | URL, *, create: bool) -> None:
        url = _url(location)
        is_sqlite = url.get_backend_name() == "sqlite"
        self._file = file = SqliteFile(url, create=create) if is_sqlite else None
        self._engine = file.engine(_WAIT_SECONDS) if file else _postgres_engine(url)
        self.url = file.url if file else url
        self.files = file.paths if file else []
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
        with self._locked() as connection:
            yield connection
        if self._file and self._file.needs_checkpoint:
            with suppress(VaultError):  # the write is durable, and the next one tries again
                self._checkpoint()

    @contextmanager
    def _locked(self) -> Iterator[Connection]:
        # Threads queue on our own lock: SQLite makes those who wait for its lock poll and sleep.
        with self._writer, self.reading() as connection, connection.begin():
            if self._file:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                connection.execute(_LOCK_VAULT_ROW)
            yield connection

    def _checkpoint(self) -> None:
        """Copy SQLite's log into the database, while another connection keeps all writers out."""
        with self._locked(), self.reading() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)").all()

    @contextmanager
    def creating(self) -> Iterator[Connection]:
        """As `writing`, for a database that may have no tables yet."""
        with self.reading() as connection, connection.begin():
            connection.exec_driver_sql(
                "BEGIN IMMEDIATE"
                if self._file
                else f"SELECT pg_advisory_xact_lock({_CREATION_LOCK})"
            )
            yield connection

    def purge(self) -> None:
        """Leave no copy of deleted rows in an SQLite file or its write-ahead log."""
        if not self._file:
            return
        with self._writer, self.reading() as connection:
            # `secure_delete` misses the stale copies that moving rows between pages leaves behind.
            connection.exec_driver_sql("VACUUM")
            # Unlike a passive checkpoint, this one takes the write lock itself.
            if connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                raise VaultError(
                    "The change is made, but a long reader keeps the old bytes in the vault's "
                    "files. Run the command again when it has finished."
                )

    def close(self) -> None:
        """Close the idle connections. The last to close folds SQLite's log into the file."""
        if self._file and self._file.log_bytes:
            # A worker process may have left the log while this one had no connection.
            with suppress(VaultError), self.reading() as connection:
                connection.exec_driver_sql("PRAGMA schema_version").all()
        self._engine.dispose()

    def _reset_in_child(self) -> None:
        self._engine.dispose(close=False)
        self._writer = threading.Lock()


_open_databases: weakref.WeakSet[Database] = weakref.WeakSet()


def _before_fork() -> None:
    # SQLite's file locks go wrong in a child that inherits an open connection, even an unused one.
    for database in list(_open_databases):
        database._engine.dispose()


def _after_fork_in_child() -> None:
    for database in list(_open_databases):
        database._reset_in_child()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_child=_after_fork_in_child)


def _cause(error: SQLAlchemyError) -> str:
    """The kind of failure. The driver's own message may quote a URL or a row."""
    inner = getattr(error, "orig", None) or error
    code = getattr(inner, "sqlite_errorname", None) or getattr(inner, "sqlstate", None)
    code = str(code or type(inner).__name__)
    kind = "_".join(code.split("_")[:2])  # SQLITE_READONLY_DIRECTORY is a kind of SQLITE_READONLY
    return f"{_CAUSES[kind]} ({code})" if kind in _CAUSES else code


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
