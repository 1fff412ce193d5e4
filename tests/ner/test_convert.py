import pytest

pytest.importorskip("optimum", reason="needs the 'convert' extra")

import transformers
from huggingface_hub import hf_hub_download
from tokenizers.implementations import BertWordPieceTokenizer
from typer.testing import CliRunner

from presidio_ko import ConfigurationError, Deidentifier, DetectionError
from presidio_ko.cli import app
from presidio_ko.ner.convert import convert_model


def tiny_checkpoint(folder, architecture, head=transformers.AutoModelForTokenClassification):
    tokens = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *"날씨가좋다.",
        *(f"##{c}" for c in "씨가다"),
    ]
    pieces = BertWordPieceTokenizer({token: i for i, token in enumerate(tokens)}, lowercase=False)
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=pieces)
    config = transformers.AutoConfig.for_model(
        architecture,
        vocab_size=len(tokenizer),
        hidden_size=128,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=128,
        max_position_embeddings=66,
        id2label=dict(enumerate(["O", "B-PERSON_NAME", "I-PERSON_NAME"])),
    )
    transformers.set_seed(0)
    head.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize("architecture", ["roberta", "electra"])
def test_converts_other_architectures(tmp_path, architecture):
    report = convert_model(tiny_checkpoint(tmp_path / "in", architecture), tmp_path / "out")
    assert report.largest_probability_gap < 0.02
    assert report.entities == ("PERSON",)
    # Longer than the table of positions.
    assert Deidentifier(model=tmp_path / "out").anonymize("날씨가 좋다. " * 100).text


def test_a_checkpoint_without_a_head_is_refused(tmp_path):
    source = tiny_checkpoint(tmp_path / "in", "bert", transformers.AutoModel)
    with pytest.raises(DetectionError, match="not a trained token classifier"):
        convert_model(source, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(ConfigurationError, match="already exists"):
        convert_model("unused", tmp_path)


def test_converts_a_hub_model(tmp_path):
    try:
        hf_hub_download("dslim/bert-base-NER", "config.json", etag_timeout=10)
    except OSError:
        pytest.skip("the Hugging Face hub is unreachable")
    result = CliRunner().invoke(app, ["model", "convert", "dslim/bert-base-NER", str(tmp_path)])
    assert float(result.stdout.split("original: ")[1].split("%")[0]) >= 98
    assert (tmp_path / "model.int8.onnx").stat().st_size < 120e6
    masked = Deidentifier(model=tmp_path).anonymize("Yesterday Laura Bennett flew to Lisbon.")
    assert masked.text == "Yesterday <PERSON> flew to <LOCATION>."
