"""Build a random-weight network of Veil-PII-Ko-Lite's shape.

It has the operators that `presidio-ko model convert` leaves: fused attention, layer norm and
GELU, and MatMulNBits with 8 bits, blocks of 128 and accuracy level 4.
"""

import hashlib
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from benchmarks.detectors.baseline import VOCABULARY, WINDOW

_LAYERS = 12
_HIDDEN = 768
_HEADS = 12
_TAGS = 129
_BLOCK_SIZE = 128
_FUSED = "com.microsoft"
_WEIGHT_SPREAD = 0.02


def cached_baseline(cache: Path) -> Path:
    """The network's file, built if this version of the recipe has not been built before."""
    recipe = hashlib.sha256(Path(__file__).read_bytes()).hexdigest()[:8]
    path = cache / f"baseline-{recipe}.onnx"
    if not path.is_file():
        cache.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(".part")
        unfinished.write_bytes(_Encoder().model().SerializeToString())
        unfinished.replace(path)
    return path


class _Encoder:
    """Each method adds to the graph and returns the name of its result."""

    def __init__(self) -> None:
        self._rng = np.random.default_rng(0)
        self._nodes: list[onnx.NodeProto] = []
        self._weights: list[TensorProto] = []

    def model(self) -> onnx.ModelProto:
        hidden = self._embeddings()
        for _ in range(_LAYERS):
            hidden = self._feed_forward(self._attention(hidden))
        logits = self._node("Add", self._product(hidden, _HIDDEN, _TAGS), self._random(_TAGS))
        describe, tokens = helper.make_tensor_value_info, ["batch", "tokens"]
        inputs = [
            describe("input_ids", TensorProto.INT64, tokens),
            describe("position_ids", TensorProto.INT64, tokens),
            describe("lengths", TensorProto.INT32, ["batch"]),
        ]
        outputs = [describe(logits, TensorProto.FLOAT, [*tokens, _TAGS])]
        return helper.make_model(
            helper.make_graph(self._nodes, "baseline", inputs, outputs, self._weights),
            opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid(_FUSED, 1)],
            ir_version=8,
        )

    def _embeddings(self) -> str:
        table = self._random(VOCABULARY, _HIDDEN, dtype=np.float16)
        words = self._node("Cast", self._node("Gather", table, "input_ids"), to=TensorProto.FLOAT)
        positions = self._node("Gather", self._random(WINDOW, _HIDDEN), "position_ids")
        return self._add_and_normalize(words, positions)

    def _attention(self, hidden: str) -> str:
        query_key_value = [self._product(hidden, _HIDDEN, _HIDDEN) for _ in range(3)]
        inputs = (*query_key_value, self._random(3 * _HIDDEN), "lengths")
        mixed = self._node("MultiHeadAttention", *inputs, domain=_FUSED, num_heads=_HEADS)
        return self._add_and_normalize(self._product(mixed, _HIDDEN, _HIDDEN), hidden)

    def _feed_forward(self, hidden: str) -> str:
        width = 4 * _HIDDEN
        wide = self._product(hidden, _HIDDEN, width)
        active = self._node("BiasGelu", wide, self._random(width), domain=_FUSED)
        return self._add_and_normalize(self._product(active, width, _HIDDEN), hidden)

    def _add_and_normalize(self, value: str, residual: str) -> str:
        gain = self._weight(np.ones(_HIDDEN, np.float32))
        total = self._node("Add", self._node("Add", self._random(_HIDDEN), value), residual)
        return self._node("LayerNormalization", total, gain, self._random(_HIDDEN), epsilon=1e-12)

    def _product(self, value: str, rows: int, columns: int) -> str:
        blocks = (columns, rows // _BLOCK_SIZE)
        # Weights of a trained network's size keep activations clear of slow denormal numbers.
        return self._node(
            "MatMulNBits",
            value,
            self._weight(self._rng.integers(1, 256, (*blocks, _BLOCK_SIZE), np.uint8)),
            self._weight(np.full(blocks, 2 * _WEIGHT_SPREAD / 127, np.float32)),
            domain=_FUSED,
            K=rows,
            N=columns,
            bits=8,
            block_size=_BLOCK_SIZE,
            accuracy_level=4,
        )

    def _random(self, *shape: int, dtype: type = np.float32) -> str:
        values = self._rng.standard_normal(shape, np.float32) * _WEIGHT_SPREAD
        return self._weight(values.astype(dtype))

    def _weight(self, values: NDArray[Any]) -> str:
        name = f"weight_{len(self._weights)}"
        self._weights.append(numpy_helper.from_array(values, name))
        return name

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"{operator}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name
