"""The rows of a scan, kept on disk: memory then stays flat, and an interrupted scan can go on."""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path

from presidio_ko.entities import Catalogue
from presidio_ko.errors import ConfigurationError
from presidio_ko.runs.scan.rows import Row

# With its own lock held throughout, no second scan can mix its rows in.
_SET_UP = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA cache_size = -500;
CREATE TABLE IF NOT EXISTS files (
    stamp TEXT, is_current INTEGER, l1 INTEGER, l2 INTEGER, others INTEGER, status INTEGER,
    name TEXT, row TEXT
);
CREATE INDEX IF NOT EXISTS by_stamp ON files (stamp);
UPDATE files SET is_current = 0;
"""
_SECONDS_BETWEEN_COMMITS = 1


class Journal:
    """The rows of this scan, and those of an interrupted one until they are taken over."""

    def __init__(self, database: sqlite3.Connection, catalogue: Catalogue) -> None:
        self._database, self._catalogue = database, catalogue
        self._committed = time.monotonic()

    def take_over(self, stamp: str | None) -> Row | None:
        """The row that an interrupted scan stored under `stamp`, which now counts for this one."""
        query = "SELECT rowid, row FROM files WHERE stamp = ? AND NOT is_current"
        if (found := self._database.execute(query, [stamp]).fetchone()) is None:
            return None
        self._database.execute("UPDATE files SET is_current = 1 WHERE rowid = ?", found[:1])
        return Row(**json.loads(found[1]))

    def add(self, row: Row, stamp: str | None) -> None:
        """Store `row`. Without a `stamp`, its file is read again if the scan is interrupted."""
        values = (stamp, *row.risk(self._catalogue), row.name, json.dumps(asdict(row)))
        self._database.execute("INSERT INTO files VALUES (?, 1, ?, ?, ?, ?, ?, ?)", values)
        if time.monotonic() - self._committed > _SECONDS_BETWEEN_COMMITS:
            self._database.commit()
            self._committed = time.monotonic()

    def rows(self) -> Iterator[Row]:
        """The rows of this scan, the riskiest first."""
        order = "l1 DESC, l2 DESC, others DESC, status DESC, name"
        for (row,) in self._database.execute(
            f"SELECT row FROM files WHERE is_current ORDER BY {order}"
        ):
            yield Row(**json.loads(row))


@contextmanager
def open_journal(path: Path | None, catalogue: Catalogue) -> Iterator[Journal]:
    """A journal at `path`, which is removed if the block ends well. None keeps nothing.

    Args:
        path: Its file, which an interrupted scan may have left.
        catalogue: Gives the levels by which rows are ranked.
    """
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
    try:
        # For an empty name SQLite uses a nameless file.
        with closing(sqlite3.connect(path or "", timeout=0)) as database:
            database.executescript(_SET_UP)
            try:
                yield Journal(database, catalogue)
            finally:
                database.commit()
    except sqlite3.Error as error:
        if error.sqlite_errorname == "SQLITE_BUSY":
            raise ConfigurationError("Another scan is writing the same report.") from None
        raise ConfigurationError(
            f"The scan cannot keep its progress in {path or 'the temporary folder'}: {error}. "
            "See that there is room to write, and remove the file if it is damaged."
        ) from None
    if path:
        path.unlink()
