import os

import pytest
from hypothesis import settings

import presidio_ko  # noqa: F401  (before a test imports onnxruntime, whose telemetry it turns off)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _no_settings_from_the_shell(monkeypatch):
    for name in list(os.environ):
        if name.startswith("PRESIDIO_KO_") and not name.startswith("PRESIDIO_KO_TEST_"):
            monkeypatch.delenv(name)
