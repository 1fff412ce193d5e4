"""The vault's tables. A change needs a new `VERSION`, and code that opens every older one."""

from sqlalchemy import (
    BigInteger,
    Column,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
)

VERSION = 1

METADATA = MetaData()
# Bytewise order: a locale's collation is slower, and changes with the operating system.
_Key = String().with_variant(String(collation="C"), "postgresql")

#: One row. Every writer locks it first, which puts writers and audit records in one order.
vault = Table(
    "presidio_ko_vault",
    METADATA,
    Column("version", Integer, primary_key=True, autoincrement=False),
    Column("wrapped_audit_key", LargeBinary, nullable=False),
    Column("audit_count", BigInteger, nullable=False),
    Column("audit_state", LargeBinary, nullable=False),
)

tenants = Table(
    "presidio_ko_tenants",
    METADATA,
    Column("name", _Key, primary_key=True),
    # Random, so that a tenant made anew after erasure is never taken for the old one.
    Column("id", BigInteger, nullable=False, unique=True),
    Column("wrapped_key", LargeBinary, nullable=False),
)

originals = Table(
    "presidio_ko_originals",
    METADATA,
    Column("tenant_id", BigInteger, primary_key=True, autoincrement=False),
    Column("token", _Key, primary_key=True),
    Column("sealed", LargeBinary),  # NULL is the tombstone of an erased value
    sqlite_with_rowid=False,
)

aliases = Table(
    "presidio_ko_aliases",
    METADATA,
    Column("tenant_id", BigInteger, primary_key=True, autoincrement=False),
    Column("token", _Key, primary_key=True),
    Column("kind", _Key, primary_key=True),
    Column("anchor", _Key, nullable=False),
    Column("sealed", LargeBinary, nullable=False),
    Index("presidio_ko_aliases_by_anchor", "anchor", "tenant_id"),
    sqlite_with_rowid=False,
)

audit = Table(
    "presidio_ko_audit",
    METADATA,
    Column(
        "sequence",
        BigInteger().with_variant(Integer, "sqlite"),
        primary_key=True,
        autoincrement=False,
    ),
    Column("time", Text, nullable=False),
    Column("tenant", Text),
    Column("actor", Text),
    Column("action", Text, nullable=False),
    Column("counts", Text, nullable=False),
    Column("mac", LargeBinary, nullable=False),
)
