"""Turn a model of ours back into a checkpoint: `python -m training.dequantize MODEL OUT`.

Only INT8 weights are kept in git, and they are close enough to continue from.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from tokenizers import Tokenizer
from transformers import BertConfig, BertForTokenClassification

from presidio_ko.ner.model_files import NETWORK_NAMES, OUR_SECTION
from training.backbone import save_tokenizer

_WORDS = "bert.embeddings.word_embeddings.weight"
_ZERO_POINT = 128


def dequantize(model: Path, checkpoint: Path) -> None:
    config = BertConfig.from_pretrained(model)
    window = vars(config).pop(OUR_SECTION)["window"]
    network = BertForTokenClassification(config)
    weights = dict(_weights(onnx.load(model / NETWORK_NAMES[0]).graph))
    network.load_state_dict({name: torch.tensor(weights[name]) for name in network.state_dict()})
    network.save_pretrained(checkpoint)
    save_tokenizer(Tokenizer.from_file(str(model / "tokenizer.json")), window, checkpoint)


def _weights(graph: onnx.GraphProto) -> Iterator[tuple[str, np.ndarray]]:
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    yield from stored.items()
    yield _WORDS, stored[_WORDS] * stored[f"{_WORDS}.scales"]
    for node in graph.node:
        if node.op_type == "MatMulNBits":
            blocks, scales = (stored[name] for name in node.input[1:3])
            rows = len(blocks)
            matrix = (blocks.astype(np.float32) - _ZERO_POINT) * scales.reshape(rows, -1, 1)
            yield f"{_module(node.name)}.weight", matrix.reshape(rows, -1)
        elif node.op_type == "MultiHeadAttention":
            for output, bias in zip(node.input, np.split(stored[node.input[3]], 3), strict=False):
                yield f"{_module(output)}.bias", bias


def _module(path: str) -> str:
    """The exporter names a node after its module: /classifier/MatMul_Q8."""
    return ".".join(path.split("/")[1:-1])


if __name__ == "__main__":
    dequantize(Path(sys.argv[1]), Path(sys.argv[2]))
