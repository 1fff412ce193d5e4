"""Operators as a stock REST app calls them: params are request JSON, and the vault is the process's."""

import subprocess
import sys

import pytest
from presidio_anonymizer import DeanonymizeEngine, InvalidParamError, OperatorConfig, OperatorResult
from presidio_anonymizer.operators import operators_factory

from presidio_ko import Deidentifier, Vault
from presidio_ko.operators.registry import register_operators
from presidio_ko.vault.master_key import write_key_file

OPERATOR = "deterministic_tokenization"


@pytest.fixture
def configured(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_key_file(tmp_path / "master.key")
    monkeypatch.setenv("PRESIDIO_KO_VAULT", str(tmp_path / "vault.db"))
    monkeypatch.setenv("PRESIDIO_KO_KEY_FILE", "master.key")
    monkeypatch.setenv("PRESIDIO_KO_TENANT", "hr")


def deanonymize(token, **params):
    item = OperatorResult(0, len(token), "PERSON")
    return (
        DeanonymizeEngine()
        .deanonymize(token, [item], {"DEFAULT": OperatorConfig(OPERATOR, params)})
        .text
    )


def test_without_a_vault_the_error_says_how_to_make_one(operate):
    with pytest.raises(InvalidParamError, match="keys new"):
        operate(OPERATOR, "PERSON", "김철수")


@pytest.mark.usefixtures("configured")
def test_the_environments_vault_restores_only_when_switched_on(operate, monkeypatch):
    token = operate(OPERATOR, "PERSON", "김철수")
    assert (
        Deidentifier(vault=Vault("vault.db", key_file="master.key", tenant="hr"))
        .restore(token)
        .text
        == "김철수"
    )
    with pytest.raises(InvalidParamError, match="PRESIDIO_KO_ALLOW_RESTORE"):
        deanonymize(token)
    monkeypatch.setenv("PRESIDIO_KO_ALLOW_RESTORE", "false")
    with pytest.raises(InvalidParamError, match="is off"):
        deanonymize(token)
    monkeypatch.setenv("PRESIDIO_KO_ALLOW_RESTORE", "true")
    assert deanonymize(token) == "김철수"


@pytest.mark.usefixtures("configured")
@pytest.mark.parametrize(
    "params",
    [
        {"vault": "other.db"},
        {"vault": None},
        {"vault": {"tenant": "sales"}},
        {"tenant": "sales"},
        {"key_file": "master.key"},
    ],
)
def test_params_cannot_name_a_file_database_or_tenant(operate, params, tmp_path, monkeypatch):
    monkeypatch.setenv("PRESIDIO_KO_ALLOW_RESTORE", "true")
    with pytest.raises(InvalidParamError):
        operate(OPERATOR, "PERSON", "김철수", **params)
    with pytest.raises(InvalidParamError):
        deanonymize("TOK:" + "A" * 22, **params)
    assert [path.name for path in tmp_path.iterdir()] == ["master.key"]


@pytest.mark.usefixtures("configured")
def test_a_blank_variable_is_not_taken_for_the_default(operate, monkeypatch):
    monkeypatch.setenv("PRESIDIO_KO_TENANT", "")
    with pytest.raises(InvalidParamError, match="PRESIDIO_KO_TENANT is set but empty"):
        operate(OPERATOR, "PERSON", "김철수")


def test_registering_twice_adds_nothing(engine):
    before = list(operators_factory.ANONYMIZERS), list(operators_factory.DEANONYMIZERS)
    register_operators()
    assert before == (operators_factory.ANONYMIZERS, operators_factory.DEANONYMIZERS)


@pytest.mark.usefixtures("configured")
def test_start_up_opens_no_database_and_imports_only_what_it_needs(tmp_path):
    script = """
import sys
sys.modules.update(dict.fromkeys(["presidio_analyzer", "spacy", "onnxruntime"]))  # not installed
from presidio_anonymizer import AnonymizerEngine
from presidio_ko import Deidentifier
from presidio_ko.operators.registry import register_operators
register_operators(), AnonymizerEngine(), Deidentifier()
print(sorted({"sqlalchemy", "faker"} & set(sys.modules)))
from presidio_ko import Vault
"""
    output = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert output.stdout.strip() == "[]"
    assert not (tmp_path / "vault.db").exists()
