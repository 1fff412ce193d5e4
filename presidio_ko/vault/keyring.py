"""The stored keys, all wrapped by the master key: one for each tenant, one for the audit log."""

import secrets
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection, Row, bindparam, inspect, select

from presidio_ko.vault import schema
from presidio_ko.vault.audit_log import AuditLog
from presidio_ko.vault.crypto import new_key
from presidio_ko.vault.database import Database
from presidio_ko.vault.errors import VaultError
from presidio_ko.vault.master_key import MasterKey
from presidio_ko.vault.tenant_keys import TenantKeys

#: The id of a tenant that does not exist. Real ones are never negative.
NO_TENANT = -1
_AUDIT_OWNER = "audit"
_TENANT = select(schema.tenants.c.id, schema.tenants.c.wrapped_key).where(
    schema.tenants.c.name == bindparam("name")
)


class Tenant(NamedTuple):
    name: str
    id: int
    keys: TenantKeys


class Keyring:
    """An open vault, as all its handles share it."""

    def __init__(self, database: Database, master: MasterKey, *, create: bool) -> None:
        self.database, self._master = database, master
        self._tenants: dict[str, Tenant] = {}
        with database.reading() as connection:
            exists = _has_tables(connection)
        if not exists:
            if not create:
                raise VaultError("That database holds no vault.")
            self._create()
        with database.reading() as connection:
            _check_version(connection)
            self.audit = AuditLog(self._audit_key(connection))

    @property
    def key_file(self) -> Path | None:
        return self._master.file

    def tenant(self, name: str, *, actor: str | None, create: bool) -> Tenant:
        """The tenant as the database has it now, so that an erasure is noticed.

        One that is missing is made if `create` says so. Otherwise an empty one stands in for it,
        whose key is thrown away and so opens nothing.
        """
        with self.database.reading() as connection:
            row = self.find(connection, name)
        if row is None and not create:
            return Tenant(name, NO_TENANT, TenantKeys(name, new_key()))
        tenant_id, wrapped = row or self._add_tenant(name, actor)
        tenant = self._tenants.get(name)
        if tenant is None or tenant.id != tenant_id:
            keys = TenantKeys(name, self._master.unwrap(wrapped, _owner(name)))
            tenant = self._tenants[name] = Tenant(name, tenant_id, keys)
        return tenant

    def find(self, connection: Connection, name: str) -> "Row[int, bytes] | None":
        """A tenant's id and wrapped key."""
        return connection.execute(_TENANT, {"name": name}).first()

    def erase_tenant(self, name: str, *, actor: str | None) -> None:
        with self.database.writing() as connection:
            if (row := self.find(connection, name)) is not None:
                for table in (schema.originals, schema.aliases):
                    connection.execute(table.delete().where(table.c.tenant_id == row.id))
                connection.execute(schema.tenants.delete().where(schema.tenants.c.id == row.id))
                self.audit.append(connection, "erase_tenant", tenant=name, actor=actor)
        self._tenants.pop(name, None)
        self.database.purge()
        if row is None:
            raise no_such_tenant(name)

    def rotate(self, new_master: MasterKey, *, actor: str | None) -> None:
        """Rewrap every key in one transaction: the vault is under the old key or the new one."""
        with self.database.writing() as connection:
            wrapped = new_master.wrap(self._audit_key(connection), _AUDIT_OWNER)
            connection.execute(schema.vault.update().values(wrapped_audit_key=wrapped))
            for row in connection.execute(schema.tenants.select()).all():
                key = self._master.unwrap(row.wrapped_key, _owner(row.name))
                connection.execute(
                    schema.tenants.update().where(schema.tenants.c.id == row.id),
                    {"wrapped_key": new_master.wrap(key, _owner(row.name))},
                )
            self.audit.append(connection, "rotate_key", tenant=None, actor=actor)
        self._master = new_master
        self.database.purge()

    def _audit_key(self, connection: Connection) -> bytes:
        wrapped = connection.execute(select(schema.vault.c.wrapped_audit_key)).scalar_one()
        return self._master.unwrap(wrapped, _AUDIT_OWNER)

    def _create(self) -> None:
        with self.database.creating() as connection:
            if _has_tables(connection):
                return
            schema.METADATA.create_all(connection)
            key = new_key()
            connection.execute(
                schema.vault.insert().values(
                    version=schema.VERSION,
                    wrapped_audit_key=self._master.wrap(key, _AUDIT_OWNER),
                    audit_count=0,
                    audit_state=AuditLog(key).first_state,
                )
            )

    def _add_tenant(self, name: str, actor: str | None) -> tuple[int, bytes]:
        with self.database.writing() as connection:
            if (row := self.find(connection, name)) is not None:
                return row.id, row.wrapped_key
            # Fails if another process has rotated: a key wrapped by the old master would be lost.
            self._audit_key(connection)
            tenant_id, wrapped = secrets.randbits(63), self._master.wrap(new_key(), _owner(name))
            connection.execute(
                schema.tenants.insert().values(name=name, id=tenant_id, wrapped_key=wrapped)
            )
            self.audit.append(connection, "add_tenant", tenant=name, actor=actor)
        return tenant_id, wrapped


def no_such_tenant(name: str) -> VaultError:
    return VaultError(f"The vault has no tenant '{name}': it does not exist, or was erased.")


def _owner(tenant: str) -> str:
    return f"tenant/{tenant}"


def _has_tables(connection: Connection) -> bool:
    return inspect(connection).has_table(schema.vault.name)


def _check_version(connection: Connection) -> None:
    version = connection.execute(select(schema.vault.c.version)).scalar_one()
    if version != schema.VERSION:
        raise VaultError(
            f"The vault has schema version {version}, and this release reads version "
            f"{schema.VERSION}. Upgrade presidio-ko."
        )
