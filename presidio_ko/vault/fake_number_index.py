"""Which numbers a tenant has issued as fakes, looked up without their anchors.

Each fake number has a second row among the aliases, of the kind `number`, whose anchor is an HMAC
of its digits. Version 0.1.0 wrote no such rows and never asks for them, so the schema is the same.
A tenant's older fakes get theirs on first need, and a last row with an empty token records that.
"""

from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import Connection, bindparam, select

from presidio_ko.vault.bulk_rows import by_key, rows_with_keys
from presidio_ko.vault.database import Database
from presidio_ko.vault.fake_numbers import number_of
from presidio_ko.vault.keyring import Tenant
from presidio_ko.vault.schema import aliases
from presidio_ko.vault.tokens import ANCHOR_LENGTH

_KIND = "number"
_COMPLETE = {"token": "", "kind": _KIND, "anchor": "", "sealed": b""}
_FAKES_PER_TRANSACTION = 5_000
_ANCHORS = by_key(aliases.c.anchor)
_INDEXED = by_key(aliases.c.token).where(aliases.c.kind == _KIND)
_NEXT_FAKES = (
    select(aliases.c.token, aliases.c.sealed)
    .where(aliases.c.tenant_id == bindparam("tenant"), aliases.c.token > bindparam("after"))
    .where(aliases.c.kind == "fake")
    .order_by(aliases.c.token)
    .limit(bindparam("most"))
)


def index_rows(tenant: Tenant, fake_by_token: Mapping[str, str]) -> list[dict[str, Any]]:
    """The rows to insert for those of the anchored fakes that are numbers."""
    return [
        {
            "tenant_id": tenant.id,
            "token": token,
            "kind": _KIND,
            "anchor": tenant.keys.number_anchor(digits),
            # Version 0.1.0 opens every row of a token.
            "sealed": tenant.keys.seal_alias(token, ""),
        }
        for token, fake in fake_by_token.items()
        if (digits := number_of(fake[: -ANCHOR_LENGTH - 1]))
    ]


def issued_numbers(database: Database, tenant: Tenant, numbers: Collection[str]) -> set[str]:
    """Those of `numbers`, each as `Number.digits`, that the tenant has issued as fakes."""
    with database.reading() as connection:
        is_complete = _is_complete(connection, tenant)
    if not is_complete:
        _index_older_fakes(database, tenant)
    by_anchor = {tenant.keys.number_anchor(digits): digits for digits in numbers}
    with database.reading() as connection:
        rows = rows_with_keys(connection, _ANCHORS, tenant.id, by_anchor)
        return {by_anchor[anchor] for (anchor,) in rows}


def _is_complete(connection: Connection, tenant: Tenant) -> bool:
    return bool(list(rows_with_keys(connection, _INDEXED, tenant.id, [""])))


def _index_older_fakes(database: Database, tenant: Tenant) -> None:
    """Only adds rows, in short transactions, so it can be interrupted or run twice at once."""
    after = ""
    while True:
        with database.writing() as connection:
            if _is_complete(connection, tenant):
                return
            bounds = {"tenant": tenant.id, "after": after, "most": _FAKES_PER_TRANSACTION}
            page = {row.token: row.sealed for row in connection.execute(_NEXT_FAKES, bounds)}
            if not page:
                connection.execute(aliases.insert(), {"tenant_id": tenant.id, **_COMPLETE})
                return
            after = max(page)
            for (token,) in rows_with_keys(connection, _INDEXED, tenant.id, page):
                del page[token]
            fakes = {token: tenant.keys.open_alias(token, each) for token, each in page.items()}
            if rows := index_rows(tenant, fakes):
                connection.execute(aliases.insert(), rows)
