import runpy
from pathlib import Path

import pytest

from benchmarks.mock_provider import MockProvider


@pytest.fixture(autouse=True)
def _no_tracing(monkeypatch):
    for name in ("LANGSMITH_TRACING", "LANGCHAIN_TRACING_V2"):
        monkeypatch.setenv(name, "false")


@pytest.fixture(scope="session")
def mock_provider():
    with MockProvider() as provider:
        yield provider


@pytest.fixture
def provider(mock_provider):
    mock_provider.reset()
    return mock_provider


@pytest.fixture
def run_example(capsys):
    def run(name):
        runpy.run_path(str(Path(__file__).parents[2] / "examples" / name), run_name="__main__")
        return capsys.readouterr().out

    return run
