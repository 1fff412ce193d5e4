import json

import pytest

pytest.importorskip("transformers", reason="needs the 'convert' extra")

import transformers
from huggingface_hub import snapshot_download
from typer.testing import CliRunner

from presidio_ko import DetectionError
from presidio_ko.cli import app
from presidio_ko.evaluation.masked_lm import MaskedLanguageModel

MODEL = "distilbert/distilbert-base-multilingual-cased"


@pytest.fixture(scope="module")
def model():
    try:
        return snapshot_download(MODEL, allow_patterns=["*.json", "*.txt", "*.safetensors"])
    except Exception as error:
        pytest.skip(f"the hub does not serve {MODEL} ({type(error).__name__})")


def test_the_less_a_policy_shows_the_higher_the_loss(model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts = ["김민수 과장이 배포 일정을 확인했습니다.", "문의는 010-2345-6789로 연락 바랍니다."]
    (tmp_path / "corpus.jsonl").write_text("\n".join(json.dumps({"text": t}) for t in texts))
    (tmp_path / "keep.yaml").write_text("operators: {DEFAULT: keep}")
    policies = [f"--policy={each}" for each in ("keep.yaml", "mask", "placeholder")]
    command = ["compare", "corpus.jsonl", *policies, "--masked-lm", model, "--jsonl", "out.jsonl"]
    assert "MLM loss" in CliRunner().invoke(app, command, catch_exceptions=False).stdout
    records = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    loss = {record["policy_id"]: record["masked_lm_loss"] for record in records}
    assert 0 < loss["keep"] < loss["mask"] < loss["placeholder"]


def test_a_checkpoint_without_a_trained_head_is_refused(model, tmp_path):
    config = transformers.DistilBertConfig(vocab_size=8, dim=8, n_layers=1, n_heads=1, hidden_dim=8)
    transformers.DistilBertModel(config).save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(model).save_pretrained(tmp_path)
    with pytest.raises(DetectionError, match="no trained head"):
        MaskedLanguageModel(str(tmp_path))
