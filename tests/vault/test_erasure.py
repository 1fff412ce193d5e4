import sqlite3
from contextlib import closing

import pytest

from presidio_ko import ConfigurationError, Deidentifier, InputError, Vault
from presidio_ko.operators.tokenization import DeterministicTokenization
from presidio_ko.vault.errors import VaultError
from presidio_ko.vault.tokens import Original, TokenRequest


def test_an_erased_value_keeps_its_token_and_never_restores(vault, location, key, hide, restore):
    def stand_ins():
        return hide(vault, "조복례") + hide(vault, "조복례", operator="faker_rewrite")

    before, other = stand_ins(), hide(vault, "김철수")
    assert restore(vault, before) == ["조복례", "조복례"]
    assert Vault(location, key=key, tenant="hr").erase("조 복 례") == 1
    assert stand_ins() == before
    result = Deidentifier(vault=vault).restore(before + other)
    assert (result.text, result.unresolved) == ([*before, "김철수"], 2)
    assert vault.erase("조복례") == 0


def test_erasure_can_be_limited_to_a_type(vault, hide, restore):
    tokens = hide(vault, "A1001", entity="USER_ID") + hide(vault, "A1001", entity="EMPLOYEE_ID")
    assert vault.erase(["A1001"], entity_type="USER_ID") == 1
    assert restore(vault, tokens) == [tokens[0], "A1001"]


def test_a_value_under_a_type_outside_the_catalogue_is_erased_too(vault, hide, restore):
    tokens = [
        DeterministicTokenization().operate(value, {"vault": vault, "entity_type": "LOYALTY_ID"})
        for value in ("A1001", "A1002", "A1003")
    ]
    tokens += hide(vault, "A1001", entity="USER_ID")
    assert vault.erase("A1001") == 2
    assert vault.erase("A1002", entity_type="LOYALTY_ID") == 1
    assert restore(vault, tokens) == [*tokens[:2], "A1003", tokens[3]]


def test_a_request_that_could_match_nothing_is_an_error(vault, hide):
    hide(vault, "김철수")
    with pytest.raises(ConfigurationError, match="Did you mean 'PERSON'"):
        vault.erase("김철수", entity_type="person")
    with pytest.raises(InputError, match="must be a str"):
        vault.erase([1023456789])


def test_encrypted_texts_end_with_the_tenant_in_running_processes(
    vault, location, key, hide, restore, sql
):
    texts = hide(vault, "김철수") + hide(vault, "김철수", operator="encryption")
    hide(vault, "김철수", operator="faker_rewrite")
    neighbours = hide(vault.using(tenant="sales"), "김철수")
    vault.erase("김철수")
    assert restore(vault, texts[1]) == "김철수"
    Vault(location, key=key, tenant="hr").erase_tenant()
    assert sql("SELECT count(*) FROM presidio_ko_originals") == [(1,)]
    assert sql("SELECT count(*) FROM presidio_ko_aliases") == [(0,)]
    assert restore(vault, texts) == texts
    assert hide(vault, "김철수") != texts[:1]
    assert restore(vault.using(tenant="sales"), neighbours) == ["김철수"]
    assert vault.verify_audit() > 0


def test_a_call_that_an_erasure_overtakes_stores_nothing(vault, sql):
    store = vault.token_store()
    vault.erase_tenant()
    with pytest.raises(VaultError, match="erased"):
        store.issue(
            [TokenRequest(Original("PERSON", "김철수"), store.keys.token("PERSON", "김철수"))]
        )
    assert sql("SELECT count(*) FROM presidio_ko_originals") == [(0,)]


def test_a_mistyped_tenant_is_an_error(vault):
    for erase in (vault.erase_tenant, lambda: vault.erase("김철수")):
        with pytest.raises(VaultError, match="no tenant 'hr'"):
            erase()


def test_sqlite_files_keep_no_erased_bytes(tmp_path, key, hide):
    vault = Vault(tmp_path / "vault.db", key=key)
    values = [f"member{number}" for number in range(1000)]
    for start in range(0, len(values), 50):
        hide(vault, *values[start : start + 50], entity="USER_ID")
    with closing(sqlite3.connect(tmp_path / "vault.db")) as connection:
        sealed = [row[0] for row in connection.execute("SELECT sealed FROM presidio_ko_originals")]
        [(wrapped_key,)] = connection.execute("SELECT wrapped_key FROM presidio_ko_tenants")

    def on_disk():
        return b"".join(path.read_bytes() for path in tmp_path.iterdir())

    assert vault.erase(values, entity_type="USER_ID") == len(values)
    content = on_disk()
    assert wrapped_key in content
    assert not any(each in content for each in sealed)
    vault.erase_tenant()
    assert wrapped_key not in on_disk()
    assert (tmp_path / "vault.db").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    "spellings",
    [
        ("서울특별시 강남구 솔밭로 12", "서울 강남구 솔밭로 12", "서울시강남구 솔밭로12"),
        ("강원도 춘천시 솔밭로 3", "강원특별자치도 춘천시 솔밭로 3", "강원 춘천시 솔밭로 3"),
        ("(54321) 전북 전주시 솔밭로 7", "(54321) 전라북도 전주시 솔밭로 7"),
        ("경기도 광주시 솔밭로 9", "경기 광주시 솔밭로 9"),
    ],
)
def test_an_address_is_erased_under_every_name_of_its_province(vault, hide, restore, spellings):
    others = ["부산 강남구 솔밭로 12", "광주시 솔밭로 9"]
    tokens = hide(vault, *spellings, *others, entity="LOCATION")
    assert len(set(tokens)) == len(tokens)
    assert vault.erase(spellings[-1]) == len(spellings)
    assert restore(vault, tokens) == [*tokens[:-2], *others]


def test_reading_makes_no_tenant(vault, hide, restore, sql):
    tokens = hide(vault, "김철수")
    mistyped = vault.using(tenant="rh")
    assert restore(mistyped, tokens) == tokens
    assert "".join(Deidentifier(vault=mistyped).restore_stream(tokens)) == tokens[0]
    assert sql("SELECT name FROM presidio_ko_tenants") == [("hr",)]
