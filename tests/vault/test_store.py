import copy
import pickle
import traceback

import pytest

from presidio_ko import ConfigurationError, Vault
from presidio_ko.vault.errors import VaultError
from presidio_ko.vault.tokens import Original, TokenRequest


def test_a_token_is_stable_and_restores_the_first_spelling(vault, location, key, hide, restore):
    first, second = hide(vault, "010-1234-5678", "+82 10 1234 5678", entity="PHONE_NUMBER")
    reopened = Vault(location, key=key, tenant="hr")
    assert [first] == [second] == hide(reopened, "01012345678", entity="PHONE_NUMBER")
    assert restore(reopened, first) == "010-1234-5678"


@pytest.mark.parametrize(
    "operator", ["deterministic_tokenization", "faker_rewrite", "fpe_email", "encryption"]
)
def test_tenants_share_nothing(vault, hide, restore, operator):
    other = vault.using(tenant="sales")
    ours, theirs = (
        hide(each, "sky@hanbit.example", operator=operator, entity="EMAIL_ADDRESS")
        for each in (vault, other)
    )
    assert ours != theirs
    assert restore(other, ours) == ours
    assert restore(other, theirs) == ["sky@hanbit.example"]


def test_types_share_no_token(vault, hide):
    assert hide(vault, "hanbit", entity="USER_ID") != hide(vault, "hanbit", entity="GENERIC_ID")


def test_no_plaintext_or_master_key_is_stored(vault, key, hide, restore, sql, tmp_path):
    fake = hide(vault, "조복례", operator="faker_rewrite")[0]
    hide(vault, "sky.kim@hanbit.example", operator="fpe_email", entity="EMAIL_ADDRESS")
    restore(vault, fake)
    stored = b"".join(path.read_bytes() for path in tmp_path.iterdir())
    for table in ("vault", "tenants", "originals", "aliases", "audit"):
        cells = [cell for row in sql(f"SELECT * FROM presidio_ko_{table}") for cell in row]
        assert cells
        stored += b"".join(
            cell if isinstance(cell, bytes) else str(cell).encode() for cell in cells
        )
    for secret in ("조복례", fake[:3], "sky.kim", "hanbit"):
        assert secret.encode() not in stored
    assert key not in stored


def test_an_original_moved_to_another_token_is_refused(vault, hide, restore, sql):
    first, second = hide(vault, "김철수", "이영희")
    sql(
        f"UPDATE presidio_ko_originals SET sealed = (SELECT sealed FROM presidio_ko_originals WHERE token = '{first[4:]}')"
    )
    with pytest.raises(VaultError, match="damaged"):
        restore(vault, second)


def test_a_store_error_fails_the_whole_batch(vault, hide, sql):
    hide(vault, "김철수")
    sql("DROP TABLE presidio_ko_audit")
    with pytest.raises(VaultError) as failure:
        hide(vault, "이영희", "박민수")
    assert "INSERT" not in "".join(traceback.format_exception(failure.value))
    assert sql("SELECT count(*) FROM presidio_ko_originals") == [(1,)]


def test_nothing_restores_unless_it_can_be_audited(vault, hide, restore, sql):
    tokens = hide(vault, "김철수")
    sql("DROP TABLE presidio_ko_audit")
    with pytest.raises(VaultError):
        restore(vault, tokens)


def test_a_taken_alias_is_drawn_again_and_a_stored_one_never(vault, restore):
    def request(name, *draws):
        token = vault.token_store().keys.token("PERSON", name)
        return TokenRequest(Original("PERSON", name), token, "fake", lambda: draws)

    draws = ("박서윤_AAAAAA", "최민준_AAAAAA", "정하은_AAAAAA")
    issued = vault.token_store().issue([request("김철수", *draws), request("이영희", *draws)])
    issued += vault.token_store().issue([request("조복례", *draws)])
    assert tuple(issued) == draws
    assert restore(vault, issued) == ["김철수", "이영희", "조복례"]
    assert vault.token_store().issue([request("김철수", "한지우_AAAAAA")]) == [draws[0]]
    exhausted = vault.token_store().issue([request("남궁민수", *draws)])
    assert exhausted[0].startswith("TOK:")
    assert restore(vault, exhausted) == ["남궁민수"]


def test_a_batch_larger_than_one_query(vault, hide, restore):
    values = [f"member{number}" for number in range(1200)]
    assert restore(vault, hide(vault, *values, entity="USER_ID")) == values


def test_a_newer_schema_is_refused_by_name(vault, location, key, sql):
    sql("UPDATE presidio_ko_vault SET version = 2")
    with pytest.raises(VaultError, match="schema version 2"):
        Vault(location, key=key)


def test_a_missing_vault_is_not_made_when_told_so(location, key, tmp_path):
    with pytest.raises(VaultError, match="no vault"):
        Vault(location, key=key, create=False)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("postgresql://app:hunter2@/db?host={folder}", "check the server"),
        ("postgresql://app:hunter2@localhost:port/db", "malformed"),
        ("postgresql:/app:hunter2@localhost/db", "neither a path nor a URL"),
        ("mysql://app:hunter2@localhost/db", "SQLite file or a postgresql"),
        (":memory:", "plain file"),
        ("", "plain file"),
        ("{folder}/missing/vault.db", "No such file"),
        ("{folder}/notes.txt", "not a database"),
    ],
)
def test_a_bad_location_names_the_cause_and_no_password(where, message, key, tmp_path):
    if message == "check the server":
        pytest.importorskip("psycopg")
    (tmp_path / "notes.txt").write_text("회의록\n" * 200, encoding="utf-8")
    location = where.format(folder=tmp_path)
    with pytest.raises((VaultError, ConfigurationError), match=message) as failure:
        Vault(location, key=key)
    assert "hunter2" not in "".join(traceback.format_exception(failure.value))


def test_a_handle_shows_and_pickles_no_secret(vault, key):
    assert repr(vault) == "<Vault tenant=hr>"
    assert copy.deepcopy(vault) is vault
    assert key not in pickle.dumps(vault)


@pytest.mark.parametrize("tenant", ["", " hr", "a\nb", "x" * 201, 7])
def test_a_bad_tenant_is_refused(tenant, key, tmp_path):
    with pytest.raises(ConfigurationError, match="tenant"):
        Vault(tmp_path / "vault.db", key=key, tenant=tenant)


def test_an_unset_location_is_named(key):
    with pytest.raises(ConfigurationError, match="not NoneType"):
        Vault(None, key=key)
