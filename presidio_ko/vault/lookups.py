"""Fetching one tenant's rows for many keys at once."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from sqlalchemy import Column, Connection, Select, bindparam, select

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
