import pytest
from presidio_anonymizer import AnonymizerEngine, OperatorConfig, RecognizerResult

from presidio_ko import Vault
from presidio_ko.operators.registry import register_operators


@pytest.fixture
def vault(tmp_path):
    return Vault(tmp_path / "vault.db", key=b"o" * 32)


@pytest.fixture(scope="session")
def engine():
    register_operators()
    return AnonymizerEngine()


@pytest.fixture(scope="session")
def operate(engine):
    """What an operator makes of one whole value in Presidio's own engine."""

    def run(operator, entity, value, /, **params):
        finding = RecognizerResult(entity, 0, len(value), 1.0)
        return engine.anonymize(
            value, [finding], {"DEFAULT": OperatorConfig(operator, params)}
        ).text

    return run
