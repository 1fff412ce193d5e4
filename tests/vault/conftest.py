import os
import uuid

import pytest
from sqlalchemy import create_engine, make_url

from presidio_ko import Deidentifier, Policy, Span, Vault

KEY = bytes(range(32))


def _engine(url):
    return create_engine(
        url.replace("postgresql:", "postgresql+psycopg:"), isolation_level="AUTOCOMMIT"
    )


@pytest.fixture(params=["sqlite", "postgresql"])
def location(request, tmp_path):
    """The URL of an empty database of each kind."""
    if request.param == "sqlite":
        yield f"sqlite:///{tmp_path}/vault.db"
        return
    server = os.environ.get("PRESIDIO_KO_TEST_POSTGRES_URL")
    if not server:
        pytest.skip(
            "no PostgreSQL server: set PRESIDIO_KO_TEST_POSTGRES_URL, or source .ci/postgres"
        )
    schema, engine = f"test_{uuid.uuid4().hex}", _engine(server)
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE SCHEMA {schema}")
        url = make_url(server).update_query_dict({"options": f"-csearch_path={schema}"})
        yield url.render_as_string(hide_password=False)
        connection.exec_driver_sql(f"DROP SCHEMA {schema} CASCADE")
    engine.dispose()


@pytest.fixture
def key():
    return KEY


@pytest.fixture
def vault(location):
    with Vault(location, key=KEY, tenant="hr", actor="tester") as opened:
        yield opened


@pytest.fixture
def sql(location):
    """Runs a statement behind the vault's back, and returns any rows."""
    engine = _engine(location)

    def run(statement):
        with engine.connect() as connection:
            result = connection.exec_driver_sql(statement)
            return result.all() if result.returns_rows else None

    yield run
    engine.dispose()


@pytest.fixture
def hide():
    """Replaces whole values in one batch."""

    def run(vault, *values, operator="deterministic_tokenization", entity="PERSON"):
        deid = Deidentifier(Policy(operators={"DEFAULT": operator}), vault=vault)
        findings = [[Span(0, len(value), entity, 1.0)] for value in values]
        return [result.text for result in deid.apply_many(values, findings)]

    return run


@pytest.fixture
def restore():
    return lambda vault, text: Deidentifier(vault=vault).restore(text).text
