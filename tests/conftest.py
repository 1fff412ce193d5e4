import os

import pytest
import yaml
from hypothesis import settings

import presidio_ko  # noqa: F401  (before a test imports onnxruntime, whose telemetry it turns off)
from presidio_ko.vault.master_key import write_key_file

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _no_settings_from_the_shell(monkeypatch):
    for name in list(os.environ):
        if name.startswith("PRESIDIO_KO_") and not name.startswith("PRESIDIO_KO_TEST_"):
            monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def english_nlp(tmp_path_factory):
    """An NLP file whose spaCy pipeline knows one name, in place of a model of 400 MB."""
    import spacy  # slow to load, and few tests need it

    folder = tmp_path_factory.mktemp("english")
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "PERSON", "pattern": "Alice Moore"}])
    nlp.to_disk(folder / "pipeline")
    models = [{"lang_code": "en", "model_name": str(folder / "pipeline")}]
    path = folder / "nlp.yaml"
    path.write_text(yaml.safe_dump({"nlp_engine_name": "spacy", "models": models}))
    return path


@pytest.fixture(scope="session")
def key_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("key") / "master.key"
    write_key_file(path)
    return path
