"""One tenant's stored originals and aliases."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, select

from presidio_ko.vault.audit_log import count_by_entity
from presidio_ko.vault.bulk_rows import Query, by_key, insert_many, rows_with_keys
from presidio_ko.vault.errors import VaultError
from presidio_ko.vault.fake_number_index import index_rows, issued_numbers
from presidio_ko.vault.keyring import NO_TENANT, Keyring
from presidio_ko.vault.schema import aliases, originals
from presidio_ko.vault.tokens import TOKEN_PREFIX, Original, TokenRequest, anchor_of

_TOKENS = by_key(originals.c.token)
_ORIGINALS = by_key(originals.c.token, originals.c.sealed)
_ALIASES_BY_TOKEN = by_key(aliases.c.token, aliases.c.kind, aliases.c.sealed)
_ALIASES_BY_ANCHOR = by_key(aliases.c.anchor, aliases.c.token, aliases.c.sealed)
_PAGE_OF_ORIGINALS = (
    select(originals.c.token, originals.c.sealed)
    .where(originals.c.tenant_id == bindparam("tenant"), originals.c.token > bindparam("after"))
    .order_by(originals.c.token)
    .limit(10_000)
)
_ADD_ALIASES = aliases.insert()

# A token, and the kind of alias that is wanted for it, if any.
_Wanted = tuple[str, str | None]


class TokenStore:
    """Serves one operation. The next takes a new store, and so notices an erased tenant."""

    def __init__(self, keyring: Keyring, *, tenant: str, actor: str | None, create: bool) -> None:
        self._keyring, self._database, self._actor = keyring, keyring.database, actor
        self._tenant = keyring.tenant(tenant, actor=actor, create=create)
        self.keys = self._tenant.keys

    def issue(self, requests: Sequence[TokenRequest]) -> list[str]:
        """The token or alias for each request, once all are durable. One transaction at most."""
        if not requests:
            return []
        wanted: dict[_Wanted, TokenRequest] = {}
        for request in requests:
            wanted.setdefault((request.token, request.kind), request)
        # Most values have been seen before, and reading them need not wait for any writer.
        with self._database.reading() as connection:
            records = self._keyring.audit.length(connection)
            issued = self._issued(connection, wanted)
        if missing := {key: request for key, request in wanted.items() if key not in issued}:
            with self._database.writing() as connection:
                # Whoever stores an original adds a record. With no new one, our look-up stands.
                is_current = self._keyring.audit.length(connection) == records
                absent = {token for token, kind in missing if kind is None and is_current}
                issued |= self._add(connection, missing, absent)
        return [issued[request.token, request.kind] for request in requests]

    def originals(self, tokens: Collection[str]) -> dict[str, Original | None]:
        """The original of each token that is known, or None for one that was erased."""
        if not tokens:
            return {}
        with self._database.reading() as connection:
            rows = list(self._rows(connection, _ORIGINALS, tokens))
        return {
            token: None if sealed is None else self.keys.open_original(token, sealed)
            for token, sealed in rows
        }

    def aliases(self, anchors: Collection[str]) -> dict[str, list[tuple[str, str]]]:
        """For each anchor that is known, its aliases and their tokens."""
        found = defaultdict(list)
        if anchors:
            with self._database.reading() as connection:
                for anchor, token, sealed in self._rows(connection, _ALIASES_BY_ANCHOR, anchors):
                    found[anchor].append((self.keys.open_alias(token, sealed), token))
        return dict(found)

    def entity_types(self) -> set[str]:
        """The types of the stored originals. Each is sealed in its row, so all rows are read."""
        found: set[str] = set()
        after = ""
        while True:
            with self._database.reading() as connection:
                bounds = {"tenant": self._tenant.id, "after": after}
                page = connection.execute(_PAGE_OF_ORIGINALS, bounds).all()
            if not page:
                return found
            found.update(
                self.keys.open_original(token, sealed).entity_type
                for token, sealed in page
                if sealed is not None
            )
            after = page[-1].token

    def fake_numbers(self, numbers: Collection[str]) -> set[str]:
        """Those of `numbers`, each as `Number.digits`, that this tenant has issued as fakes."""
        if not numbers or self._tenant.id == NO_TENANT:
            return set()
        return issued_numbers(self._database, self._tenant, numbers)

    def position(self) -> str:
        """A text that stands for all that the vault holds now."""
        with self._database.reading() as connection:
            return self._keyring.audit.position(connection)

    def has_reached(self, position: object) -> bool:
        """Whether the vault has all that it had at `position`. An earlier backup has not."""
        with self._database.reading() as connection:
            return self._keyring.audit.has_reached(connection, position)

    def record_restore(self, entity_types: Iterable[str]) -> None:
        with self._database.writing() as connection:
            self._record(connection, "restore", entity_types)

    def erase(self, entity_type_by_token: Mapping[str, str]) -> dict[str, bool]:
        """Leave a tombstone for each known token, and say of each whether it had an original."""
        with self._database.writing() as connection:
            rows = self._rows(connection, _ORIGINALS, entity_type_by_token)
            was_live = {token: sealed is not None for token, sealed in rows}
            live = [token for token in was_live if was_live[token]]
            for token in live:
                connection.execute(
                    originals.update()
                    .where(originals.c.tenant_id == self._tenant.id, originals.c.token == token)
                    .values(sealed=None)
                )
            self._record(connection, "erase", (entity_type_by_token[token] for token in live))
        self._database.purge()
        return was_live

    def _issued(self, connection: Connection, wanted: Collection[_Wanted]) -> dict[_Wanted, str]:
        plain = self._rows(connection, _TOKENS, [token for token, kind in wanted if kind is None])
        issued: dict[_Wanted, str] = {(token, None): TOKEN_PREFIX + token for (token,) in plain}
        aliased = {token for token, kind in wanted if kind}
        for token, kind, sealed in self._rows(connection, _ALIASES_BY_TOKEN, aliased):
            issued[token, kind] = self.keys.open_alias(token, sealed)
        return issued

    def _add(
        self, connection: Connection, missing: Mapping[_Wanted, TokenRequest], absent: set[str]
    ) -> dict[_Wanted, str]:
        row = self._keyring.find(connection, self._tenant.name)
        if row is None or row.id != self._tenant.id:
            raise VaultError("The tenant was erased while this call was running.")
        self._add_originals(connection, missing.values(), absent)
        # Another writer may have drawn some of the aliases since we looked.
        aliased = {key: request for key, request in missing.items() if request.kind}
        issued = self._issued(connection, aliased)
        issued |= self._add_aliases(
            connection, [aliased[key] for key in aliased if key not in issued]
        )
        return {key: issued.get(key) or TOKEN_PREFIX + key[0] for key in missing}

    def _add_originals(
        self, connection: Connection, requests: Iterable[TokenRequest], absent: set[str]
    ) -> None:
        """Store the originals that have no row yet. The tokens in `absent` surely have none."""
        new: dict[str, Original] = {}
        for request in requests:
            new.setdefault(request.token, request.original)
        for (token,) in self._rows(connection, _TOKENS, new.keys() - absent):
            del new[token]
        if new:
            tenant_id, seal = self._tenant.id, self.keys.seal_original
            rows = [(tenant_id, token, seal(token, new[token])) for token in sorted(new)]
            insert_many(connection, originals, rows)
            self._record(connection, "store", (each.entity_type for each in new.values()))

    def _add_aliases(
        self, connection: Connection, requests: Sequence[TokenRequest]
    ) -> dict[_Wanted, str]:
        """Give each request the first alias of its draw that no other token has."""
        added: dict[_Wanted, str] = {}
        rows, taken = [], set()
        drawing = [(each.token, each.kind, iter(each.draw())) for each in requests if each.kind]
        while tries := [(*each, alias) for each in drawing if (alias := next(each[2], None))]:
            anchors = {anchor_of(kind, alias) for _, kind, _, alias in tries}
            for _, token, sealed in self._rows(connection, _ALIASES_BY_ANCHOR, anchors):
                taken.add(self.keys.open_alias(token, sealed))
            drawing = []
            for token, kind, draw, alias in tries:
                if alias in taken:
                    drawing.append((token, kind, draw))
                    continue
                taken.add(alias)
                added[token, kind] = alias
                rows.append(
                    {
                        "tenant_id": self._tenant.id,
                        "token": token,
                        "kind": kind,
                        "anchor": anchor_of(kind, alias),
                        "sealed": self.keys.seal_alias(token, alias),
                    }
                )
        if rows:
            fakes = {token: alias for (token, kind), alias in added.items() if kind == "fake"}
            connection.execute(_ADD_ALIASES, rows + index_rows(self._tenant, fakes))
        return added

    def _rows(
        self, connection: Connection, query: Query, keys: Iterable[str]
    ) -> Iterator[Sequence[Any]]:
        return rows_with_keys(connection, query, self._tenant.id, keys)

    def _record(self, connection: Connection, action: str, entity_types: Iterable[str]) -> None:
        self._keyring.audit.append(
            connection,
            action,
            tenant=self._tenant.name,
            actor=self._actor,
            counts=count_by_entity(entity_types),
        )
