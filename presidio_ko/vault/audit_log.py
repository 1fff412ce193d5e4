"""The audit log: value-free records in an HMAC chain."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, bindparam, func, select

from presidio_ko.entities import ENTITIES
from presidio_ko.vault import schema
from presidio_ko.vault.crypto import Signer
from presidio_ko.vault.database import Database
from presidio_ko.vault.errors import VaultError

_PAGE = 1000
_SIGNED = ("sequence", "time", "tenant", "actor", "action", "counts")
_HEAD = select(schema.vault.c.audit_count, schema.vault.c.audit_state)
_NEWEST = (
    select(schema.audit.c.sequence, schema.audit.c.mac)
    .order_by(schema.audit.c.sequence.desc())
    .limit(1)
)
_MAC = select(schema.audit.c.mac).where(schema.audit.c.sequence == bindparam("sequence"))
_POSITION = re.compile("([0-9]{1,18}):([0-9a-f]+)")
_APPEND, _MOVE_HEAD = schema.audit.insert(), schema.vault.update()


def count_by_entity(entity_types: Iterable[str]) -> dict[str, int]:
    # Outside the catalogue, a type is free text from the caller and might hold a value.
    return dict(Counter(each if each in ENTITIES else "OTHER" for each in entity_types))


class AuditLog:
    """Each record signs the state left by the one before it.

    A state is a second HMAC of a record's own, and only the newest is stored. So whoever cuts
    records off the end cannot work out the state that would make the shorter log look whole.
    """

    def __init__(self, key: bytes) -> None:
        self._records, self._states = Signer(key, "audit/record"), Signer(key, "audit/state")
        self.first_state = self._states.sign(b"")

    def append(
        self,
        connection: Connection,
        action: str,
        *,
        tenant: str | None,
        actor: str | None,
        counts: Mapping[str, int] | None = None,
    ) -> None:
        """Add a record within a transaction of `Database.writing`."""
        count, state = connection.execute(_HEAD).one()
        time = datetime.now(UTC).isoformat(timespec="milliseconds")
        values = (count + 1, time, tenant, actor, action, json.dumps(counts or {}, sort_keys=True))
        record = dict(zip(_SIGNED, values, strict=True))
        mac = self._mac(state, record)
        connection.execute(_APPEND, {**record, "mac": mac})
        connection.execute(
            _MOVE_HEAD, {"audit_count": count + 1, "audit_state": self._states.sign(mac)}
        )

    def length(self, connection: Connection) -> int:
        """How many records have been added."""
        return int(connection.execute(_HEAD).one().audit_count)

    def position(self, connection: Connection) -> str:
        """A text that names the newest record, and with it all that the vault holds now."""
        sequence, mac = connection.execute(_NEWEST).one()
        return f"{sequence}:{mac.hex()}"

    def has_reached(self, connection: Connection, position: object) -> bool:
        """Whether the log holds the record that `position` names."""
        named = _POSITION.fullmatch(str(position))
        if named is None:
            return False
        mac = connection.execute(_MAC, {"sequence": int(named[1])}).scalar()
        return mac is not None and mac.hex() == named[2]

    def verify(self, database: Database) -> int:
        """The number of records, if the chain is whole."""
        stored = select(func.count()).select_from(schema.audit).scalar_subquery()
        with database.reading() as connection:
            count, last_state, rows = connection.execute(_HEAD.add_columns(stored)).one()
        state, checked = self.first_state, 0
        for record in _rows(database):
            if checked == count:
                break  # the rest was written after we began
            checked += 1
            if record["mac"] != self._mac(state, record):
                raise VaultError(f"Audit record {checked} was edited, removed or moved.")
            state = self._states.sign(record["mac"])
        if state != last_state or not checked == count == rows:
            raise VaultError(f"Audit records after record {checked} were removed or added.")
        return checked

    def _mac(self, state: bytes, record: Mapping[str, Any]) -> bytes:
        # `repr` lets a record verify as changed even if it was given a value of another type.
        fields = json.dumps([record[name] for name in _SIGNED], default=repr)
        return self._records.sign(state + fields.encode())


def read_records(database: Database) -> Iterator[dict[str, Any]]:
    """Every record, oldest first, ready for JSON."""
    for record in _rows(database):
        try:
            readable = {
                **record,
                "counts": json.loads(record["counts"]),
                "mac": record["mac"].hex(),
            }
        except (ValueError, TypeError, AttributeError):
            raise VaultError(f"Audit record {record['sequence']} is damaged.") from None
        yield readable


def _rows(database: Database) -> Iterator[dict[str, Any]]:
    # A page at a time, so that a slow consumer holds no transaction open.
    query = first = schema.audit.select().order_by(schema.audit.c.sequence).limit(_PAGE)
    while True:
        with database.reading() as connection:
            page = [dict(row) for row in connection.execute(query).mappings()]
        yield from page
        if len(page) < _PAGE:
            return
        query = first.where(schema.audit.c.sequence > page[-1]["sequence"])
