import pytest

from presidio_ko import Deidentifier


@pytest.fixture(scope="session")
def deid():
    return Deidentifier("chat")


@pytest.fixture
def chat(deid):
    return deid.conversation()
