"""Find a model's files: the bundled one, a folder, or a hub id."""

import hashlib
import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from presidio_ko.errors import ModelError

BUNDLED = Path(__file__).parent / "bundled"
NETWORK_NAMES = ("model.int8.onnx", "model.onnx", "onnx/model.onnx")
LEXICON, TOKENIZER = "lexicon.json", "tokenizer.json"
# The section of config.json in which `model convert` records windows and checksums.
OUR_SECTION = "presidio_ko"
_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_LONGEST_WINDOW = 512

ModelSource = str | os.PathLike[str] | None


@dataclass(frozen=True)
class ModelFiles:
    network: Path
    # A character network's lexicon, or a transformer's tokenizer.
    vocabulary: Path
    tags: tuple[str, ...]
    window: int
    overlap: int
    # The version of the MeCab dictionary that a character network needs. None for a transformer.
    dictionary: str | None
    # Changes whenever the weights do.
    version: str


def anchored(model: ModelSource) -> ModelSource:
    """A folder by its full path. From another working directory, `models/ours` is a hub id."""
    if model and model != "bundled" and (folder := Path(model).expanduser()).is_dir():
        return folder.resolve()
    return model


def locate_model(model: ModelSource) -> Path:
    """The model's folder. Only a name shaped like a hub id, and like no path here, downloads."""
    if not model or model == "bundled":
        return BUNDLED
    folder = Path(model).expanduser()
    if folder.is_dir():
        return folder.resolve()
    if isinstance(model, str) and _HUB_ID.fullmatch(model) and not folder.parent.exists():
        return _download(model)
    raise ModelError(f"There is no model folder at {folder}.")


def _download(hub_id: str) -> Path:
    from huggingface_hub import snapshot_download

    wanted = ["config.json", LEXICON, TOKENIZER]
    try:
        # One network is enough, and the later ones are four times the size.
        for name in NETWORK_NAMES:
            folder = Path(snapshot_download(hub_id, allow_patterns=[*wanted, name]))
            if (folder / name).is_file():
                break
    except Exception as error:
        raise ModelError(
            f"'{hub_id}' was read in two ways: there is no folder at {Path(hub_id).absolute()}, "
            f"and huggingface.co did not serve a model of that name ({type(error).__name__})."
        ) from error
    return folder


def read_model_files(folder: Path) -> ModelFiles:
    network = next((folder / name for name in NETWORK_NAMES if (folder / name).is_file()), None)
    vocabulary = folder / (LEXICON if (folder / LEXICON).is_file() else TOKENIZER)
    if network is None or not vocabulary.is_file():
        raise ModelError(
            f"{folder} lacks model.int8.onnx, or has neither {LEXICON} nor {TOKENIZER}. "
            "For a transformers checkpoint, run: presidio-ko model convert SOURCE DIR"
        )
    try:
        config = json.loads((folder / "config.json").read_bytes())
        tags = tuple(config["id2label"][str(index)] for index in range(len(config["id2label"])))
        ours = config.get(OUR_SECTION, {})
        window = int(ours.get("window") or longest_window(config))
        overlap = int(ours.get("overlap", window // 4))
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelError(f"{folder / 'config.json'} is missing or gives no id2label.") from error
    if not 0 <= overlap <= window // 2:
        raise ModelError(f"The overlap in {folder / 'config.json'} is over half the window.")
    digests = {path.name: sha256(path) for path in (network, vocabulary)}
    for name, expected in ours.get("sha256", {}).items():
        if digests.get(name) != expected:
            raise ModelError(f"{folder / name} is damaged: its checksum is not config.json's.")
    version = digests[network.name][:12]
    return ModelFiles(network, vocabulary, tags, window, overlap, ours.get("dictionary"), version)


def longest_window(config: dict[str, Any]) -> int:
    # RoBERTa and its kin number positions from 2; such a table has 514 rows for 512 tokens.
    positions = int(config.get("max_position_embeddings", _LONGEST_WINDOW))
    return min(_LONGEST_WINDOW, positions if positions % 8 == 0 else positions - 2)


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
