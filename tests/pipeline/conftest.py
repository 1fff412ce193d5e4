import pytest

from presidio_ko import Vault


@pytest.fixture(scope="module")
def vault(tmp_path_factory):
    return Vault(tmp_path_factory.mktemp("vault") / "vault.db", key=b"p" * 32)
