import secrets

import pytest

from presidio_ko import ConfigurationError, Deidentifier, InputError, Policy, Span, Vault

STORED = {"이가을": "PERSON", "Anna Bell": "PERSON", "K20417": "EMPLOYEE_ID", "dew.90": "USER_ID", "2024": "GENERIC_ID"}  # fmt: skip


@pytest.fixture(scope="module")
def vault(tmp_path_factory):
    with Vault(tmp_path_factory.mktemp("vault") / "v.db", key=secrets.token_bytes(32)) as vault:
        yield vault


@pytest.fixture(scope="module")
def deid(vault):
    return Deidentifier("rag", vault=vault).without_model()


@pytest.fixture(scope="module")
def tokens(deid):
    findings = [[Span(0, len(value), entity_type, 1.0)] for value, entity_type in STORED.items()]
    return [result.text for result in deid.apply_many(STORED, findings)]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("이가을 적금", "{0} 적금"),
        ("이가을님의 적금, 이 가을", "{0}님의 적금, {0}"),
        ("anna bell과 k20417 근태", "{1}과 {2} 근태"),
        ("dew.90의 2024 접속", "{3}의 2024 접속"),
        ("가을 적금과 아이가을", "가을 적금과 아이가을"),
    ],
)
def test_a_query_gets_the_tokens_of_the_index(deid, tokens, query, expected):
    assert deid.anonymize(query).text == query
    assert deid.anonymize(query, known_values=True).text == expected.format(*tokens)


def test_another_tenants_values_and_allowed_values_stay(deid, vault, tokens):
    other = deid.using(vault=vault.using(tenant="other"))
    allowing = Deidentifier(Policy(extends="rag", allow=["이가을"]), vault=vault).without_model()
    for each in (other, allowing):
        assert each.anonymize("이가을 적금", known_values=True).text == "이가을 적금"


def test_it_needs_a_vault_and_a_short_text(deid):
    with pytest.raises(ConfigurationError, match="needs a vault"):
        Deidentifier().anonymize("이가을", known_values=True)
    with pytest.raises(InputError, match="1,000"):
        deid.anonymize("가" * 1001, known_values=True)
