"""Turn a transformers token classifier into a model folder of ours (the `convert` extra)."""

import json
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from presidio_ko._support.extras import require_extra
from presidio_ko.errors import ConfigurationError, ModelError
from presidio_ko.ner.model_files import (
    NETWORK_NAMES,
    OUR_SECTION,
    longest_window,
    read_model_files,
    sha256,
)
from presidio_ko.ner.new_folder import new_model_folder
from presidio_ko.ner.tagger import Tagger
from presidio_ko.ner.transformer_reader import TransformerReader

_PROBE_TEXTS = (
    "마케팅팀 한지우 대리가 내일 부산 해운대구 지사로 출장을 갑니다.",
    "수진아, 지난주에 춘천에서 찍은 사진 좀 보내 줄래?",
    "성명: 오태경\n생년월일: 1983년 4월 9일\n주소: 대전광역시 서구 둔산로 100, 3층",
    "환불은 접수일로부터 영업일 기준 사흘 안에 처리됩니다.",
    "새봄물산 정다은 과장(010-2345-6789, daeun@example.com)에게 견적서를 보냈습니다.",
    "Maria Keller moved from Hamburg to Toronto to join Northwind Traders last spring.",
    "The invoice was approved by Daniel Okafor of Contoso and sent to the office in Seoul.",
    "Please restart the service after the update and check that the queue is empty.",
)


@dataclass(frozen=True)
class Conversion:
    """How the INT8 network compares with the original on the probe texts."""

    tokens: int
    tag_agreement: float
    largest_probability_gap: float
    size_in_bytes: int
    entities: tuple[str, ...]


def convert_model(
    source: str, target: Path, *, window: int | None = None, texts: Sequence[str] = _PROBE_TEXTS
) -> Conversion:
    """Write `target`, which must be new or empty, only once the result has loaded and run."""
    require_extra("convert", "optimum", "transformers", "torch", "onnx", "onnx_ir")
    with new_model_folder(target) as folder, tempfile.TemporaryDirectory() as scratch:
        model, tokenizer = _load(source)
        config = model.config.to_dict()
        longest = longest_window(config)
        window = window or min(longest, tokenizer.model_max_length)
        if not 16 <= window <= longest:
            raise ConfigurationError(f"The window must be between 16 and {longest} tokens.")
        network = folder / NETWORK_NAMES[0]
        _export(model, Path(scratch, "fp32"), network)
        tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
        config.pop("_name_or_path", None)
        digests = {path.name: sha256(path) for path in sorted(folder.iterdir())}
        config[OUR_SECTION] = {"window": window, "overlap": window // 4, "sha256": digests}
        (folder / "config.json").write_text(json.dumps(config, indent=2) + "\n", encoding="utf-8")
        entities = tuple(sorted(Tagger(folder).entities))
        windows = tokenizer(list(texts), truncation=True, max_length=window)["input_ids"]
        return Conversion(*_compare(model, folder, windows), network.stat().st_size, entities)


def _load(source: str) -> tuple[Any, Any]:
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    try:
        # onnxruntime recognizes, and so fuses, only the eager form of attention.
        model, loading = AutoModelForTokenClassification.from_pretrained(
            source, attn_implementation="eager", output_loading_info=True, trust_remote_code=False
        )
        tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise ModelError(f"'{source}' is not a transformers checkpoint: {error}") from error
    if loading["missing_keys"]:
        raise ModelError(f"'{source}' is not a trained token classifier: weights are missing.")
    if not tokenizer.is_fast:
        raise ModelError(f"The tokenizer of '{source}' has no fast form, so it gives no offsets.")
    return model.eval(), tokenizer


def _export(model: Any, scratch: Path, target: Path) -> None:
    from optimum.exporters.onnx import onnx_export_from_model

    from presidio_ko.ner._quantize import quantize

    try:
        onnx_export_from_model(model, scratch, task="token-classification", do_validation=False)
    except (KeyError, ValueError) as error:
        raise ModelError(f"optimum cannot export this architecture: {error}") from error
    config = model.config
    quantize(
        scratch / "model.onnx",
        target,
        heads=config.num_attention_heads,
        hidden_size=config.hidden_size,
    )


def _compare(model: Any, folder: Path, windows: list[list[int]]) -> tuple[int, float, float]:
    import torch

    with torch.no_grad():
        original = torch.cat([model(torch.tensor([ids])).logits[0] for ids in windows]).softmax(-1)
    logits = TransformerReader(read_model_files(folder)).run(windows, threads=1)
    ours = torch.cat([torch.tensor(rows) for rows in logits]).softmax(-1)
    same_tag = (original.argmax(-1) == ours.argmax(-1)).float().mean()
    return len(ours), float(same_tag), float((original - ours).abs().max())
