"""Write the character network as an INT8 ONNX graph, and read its weights back.

Activations are quantized with fixed scales, so a text's result does not depend on its batch.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from presidio_ko.ner.learning.architecture import (
    FEATURE_STARTS,
    POOLED_CHARACTERS,
    POOLING,
    CharacterNetwork,
)
from presidio_ko.ner.learning.batches import Batch

# A CPU without VNNI adds two products in 16 bits, which weights beyond 63 could overflow.
_LARGEST_WEIGHT = 63
_MIDDLE = 128
# The pooled characters are reached in two rounds, four and then eight at a time.
_NEAR = 4


class _Graph:
    def __init__(self, network: CharacterNetwork, largest_inputs: Mapping[str, float]) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.tensors: dict[str, TensorProto] = {}
        self._weights = {name: value.numpy() for name, value in network.state_dict().items()}
        self._largest = largest_inputs
        self._neighbours: dict[tuple[int, ...], str] = {}
        self._before, self._after = (
            self.node("Gather", "room", self.constant([side]), axis=1) for side in (0, 1)
        )
        self._count = self.node("Squeeze", self.node("Shape", "room", end=1))
        rows = self.node("Range", self.constant(0), self._count, self.constant(1))
        self._rows = self.node("Unsqueeze", rows, self.constant([1]))

    def constant(self, value: Any, dtype: type = np.int64, name: str = "") -> str:
        name = name or f"constant{len(self.tensors)}"
        self.tensors[name] = numpy_helper.from_array(np.asarray(value, dtype), name)
        return name

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def stored(self, name: str, largest: int) -> tuple[str, str]:
        """A matrix as whole numbers, with a scale for each row."""
        matrix = self._weights[name]
        scales = np.maximum(np.abs(matrix).max(axis=1), 1e-8) / largest
        return (
            self.constant(np.rint(matrix.T / scales), np.int8, name),
            self.constant(scales, np.float32, f"{name}.scales"),
        )

    def quantization(self, layer: str) -> tuple[str, str]:
        """The scale and zero point of a layer's input. A zero point of 0 is the ReLU too."""
        zero = 0 if layer.endswith(".out") else _MIDDLE
        scale = self._largest[layer] / (255 - zero)
        return self.constant(scale, np.float32), self.constant(zero, np.uint8)

    def quantized(self, layer: str, inputs: str) -> str:
        return self.node("QuantizeLinear", inputs, *self.quantization(layer))

    def linear(self, layer: str, quantized: str) -> str:
        scale, zero = self.quantization(layer)
        weight, scales = self.stored(f"{layer}.weight", _LARGEST_WEIGHT)
        bias = self.constant(self._weights[f"{layer}.bias"], np.float32, f"{layer}.bias")
        inputs = (quantized, weight, scale, scales, zero, "", bias)
        return self.node("MatMulIntegerToFloat", *inputs, domain="com.microsoft")

    def normalized(self, states: str) -> str:
        ones = self.constant(np.ones(len(self._weights["words.bias"])), np.float32, "ones")
        return self.node("LayerNormalization", states, ones)

    def around(self, quantized: str, offsets: Iterable[int]) -> str:
        """For each character, the rows at these offsets. Beyond its text they are zeros."""
        key = tuple(offsets)
        if key not in self._neighbours:
            steps = self.constant([key])
            inside = self.node(
                "And",
                self.node("GreaterOrEqual", self._after, steps),
                self.node("GreaterOrEqual", self._before, self.node("Neg", steps)),
            )
            rows = self.node("Add", self._rows, steps)
            self._neighbours[key] = self.node("Where", inside, rows, self._count)
        margins, zero = self.constant([0, 0, 1, 0]), self.constant(_MIDDLE, np.uint8)
        return self.node(
            "Gather", self.node("Pad", quantized, margins, zero), self._neighbours[key]
        )

    def embedded(self) -> str:
        table, scales = self.stored("features.weight", 127)
        table = self.node("Mul", self.node("Cast", table, to=TensorProto.FLOAT), scales)
        rows = self.node("Add", "features", self.constant(FEATURE_STARTS))
        features = self.node("Gather", self.node("Transpose", table), rows)
        scale = self._largest["words"] / (255 - _MIDDLE)
        self.constant(scale, np.float32, "word_vectors.scale")
        vectors = np.rint(self._weights["word_vectors"] / scale) + _MIDDLE
        words = self.node("Gather", self.constant(vectors, np.uint8, "word_vectors"), "words")
        return self.node(
            "Add",
            self.node("ReduceSum", features, self.constant([1]), keepdims=0),
            self.linear("words", self.node("Flatten", words)),
        )

    def block(self, name: str, step: int, states: str) -> str:
        normalized, mix = self.normalized(states), f"{name}.mix"
        here = self.quantized(mix, normalized)
        if step == POOLING:
            cues = self.linear(f"{name}.cues", self.quantized(f"{name}.cues", normalized))
            cues = self.quantized(mix, self.node("Relu", cues))
            seen = self.node("Concat", self._pooled(cues, -1), here, self._pooled(cues, 1), axis=1)
        else:
            seen = self.node("Flatten", self.around(here, (-step, 0, step)))
        mixed = self.quantized(f"{name}.out", self.linear(mix, seen))
        return self.node("Add", states, self.linear(f"{name}.out", mixed))

    def _pooled(self, cues: str, direction: int) -> str:
        for offsets in (range(_NEAR), range(0, POOLED_CHARACTERS, _NEAR)):
            rows = self.around(cues, (direction * offset for offset in offsets))
            cues = self.node("ReduceMax", rows, axes=[1], keepdims=0)
        return cues


def write_graph(network: CharacterNetwork, typical: Iterable[Batch], path: Path) -> None:
    """Write `network` to `path`, with activation scales that fit the `typical` batches."""
    graph = _Graph(network, _largest_inputs(network, typical))
    states = graph.embedded()
    for index, block in enumerate(network.blocks):
        states = graph.block(f"blocks.{index}", block.step, states)
    logits = graph.linear("tags", graph.quantized("tags", graph.normalized(states)))
    inputs = [
        helper.make_tensor_value_info(name, TensorProto.INT64, ["characters", width])
        for name, width in (("features", len(FEATURE_STARTS)), ("words", 2), ("room", 2))
    ]
    output = helper.make_tensor_value_info(logits, TensorProto.FLOAT, ["characters", "tags"])
    model = helper.make_model(
        helper.make_graph(graph.nodes, "characters", inputs, [output], graph.tensors.values()),
        ir_version=9,
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
    )
    onnx.save(model, path)


def read_graph(path: Path) -> CharacterNetwork:
    """The network that `write_graph` wrote, but for rounding."""
    stored = {
        tensor.name: torch.tensor(numpy_helper.to_array(tensor)).float()
        for tensor in onnx.load(path).graph.initializer
    }
    vectors = (stored["word_vectors"] - _MIDDLE) * stored["word_vectors.scale"]
    network = CharacterNetwork(vectors, len(stored["words.bias"]), len(stored["tags.bias"]))
    with torch.no_grad():
        for name, parameter in network.named_parameters():
            scales = stored.get(f"{name}.scales")
            parameter.copy_(stored[name] if scales is None else (stored[name] * scales).T)
    return network


def _largest_inputs(network: CharacterNetwork, typical: Iterable[Batch]) -> dict[str, float]:
    """For each linear layer, the size that all but its rarest inputs stay under."""
    sizes: dict[str, list[float]] = {}

    def record(name: str, inputs: torch.Tensor) -> None:
        sizes.setdefault(name, []).append(inputs.abs().amax(1).quantile(0.995).item())

    hooks = [
        layer.register_forward_pre_hook(lambda _, inputs, name=name: record(name, inputs[0]))
        for name, layer in network.named_modules()
        if isinstance(layer, torch.nn.Linear)
    ]
    with torch.no_grad():
        for batch in typical:
            network.eval()(batch.features, batch.words, batch.room)
    for hook in hooks:
        hook.remove()
    largest = {name: max(*values, 1e-6) for name, values in sizes.items()}
    return largest | {"words": network.word_vectors.abs().max().item()}
