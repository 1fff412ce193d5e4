"""Reading and writing many rows at once."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from sqlalchemy import Column, Connection, Select, Table, bindparam, select

_KEYS_PER_QUERY = 500

Query = Select[*tuple[Any, ...]]


def by_key(key: Column[str], *columns: Column[Any]) -> Query:
    """A query for `rows_with_keys`, which gives `key` and then `columns`."""
    return select(key, *columns).where(
        key.table.c.tenant_id == bindparam("tenant"), key.in_(bindparam("keys", expanding=True))
    )


def rows_with_keys(
    connection: Connection, query: Query, tenant_id: int, keys: Iterable[str]
) -> Iterator[Sequence[Any]]:
    """The tenant's rows whose key is one of `keys`."""
    ordered = sorted(keys)
    for start in range(0, len(ordered), _KEYS_PER_QUERY):
        chunk = ordered[start : start + _KEYS_PER_QUERY]
        yield from connection.execute(query, {"tenant": tenant_id, "keys": chunk}).all()


def insert_many(connection: Connection, table: Table, rows: list[tuple[Any, ...]]) -> None:
    """Insert rows of all the table's columns. SQLAlchemy's own way costs more than the insert."""
    mark = "?" if connection.dialect.paramstyle == "qmark" else "%s"
    names, marks = ", ".join(table.columns.keys()), ", ".join([mark] * len(table.columns))
    connection.exec_driver_sql(f"INSERT INTO {table.name} ({names}) VALUES ({marks})", rows)
