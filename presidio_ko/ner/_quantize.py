"""Fuse an exported ONNX encoder and store its weights as INT8."""

import logging
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
from onnxruntime.transformers.fusion_options import FusionOptions
from onnxruntime.transformers.optimizer import optimize_model

_BLOCK_SIZE = 128
# Level 4 multiplies in INT8, with a scale for each block of each token's activations, so a
# text's result does not depend on what it is batched with, as it would under dynamic INT8.
_ACCURACY_LEVEL = 4


def quantize(source: Path, target: Path, *, heads: int, hidden_size: int) -> None:
    logging.getLogger(MatMulNBitsQuantizer.__module__).setLevel(logging.WARNING)  # a line a node
    options = FusionOptions("bert")
    # The plain Attention and EmbedLayerNormalization operators would keep fp32 weights inside.
    options.use_multi_head_attention = True
    options.enable_embed_layer_norm = False
    # On a CPU, Add and LayerNormalization are faster than the operator that joins them.
    options.enable_skip_layer_norm = False
    model = optimize_model(str(source), "bert", heads, hidden_size, options, opt_level=0).model
    _quantize_embeddings(model.graph)
    quantizer = MatMulNBitsQuantizer(
        model, bits=8, block_size=_BLOCK_SIZE, is_symmetric=True, accuracy_level=_ACCURACY_LEVEL
    )
    quantizer.process()
    quantizer.model.topological_sort()
    for node in quantizer.model.model.graph.node:
        node.doc_string = ""  # the exporter's stack traces, with paths of this machine
    onnx.save(quantizer.model.model, target)


def _quantize_embeddings(graph: onnx.GraphProto) -> None:
    """Store the word table as INT8 rows with a scale each, and scale only the rows looked up."""
    tables = {tensor.name: tensor for tensor in graph.initializer if len(tensor.dims) == 2}
    lookups = [node for node in graph.node if node.op_type == "Gather" and node.input[0] in tables]
    if not lookups:
        return
    lookup = max(lookups, key=lambda node: tables[node.input[0]].dims[0])
    (name, ids), output = lookup.input, lookup.output[0]
    table = numpy_helper.to_array(tables[name])
    scales = np.maximum(np.abs(table).max(axis=1, keepdims=True), 1e-8) / 127
    tables[name].CopyFrom(numpy_helper.from_array(np.rint(table / scales).astype(np.int8), name))
    graph.initializer.append(numpy_helper.from_array(scales.astype(np.float32), f"{name}.scales"))
    lookup.output[0] = f"{name}.rows"
    graph.node.extend(
        [
            helper.make_node("Cast", [f"{name}.rows"], [f"{name}.cast"], to=onnx.TensorProto.FLOAT),
            helper.make_node("Gather", [f"{name}.scales", ids], [f"{name}.row_scales"]),
            helper.make_node("Mul", [f"{name}.cast", f"{name}.row_scales"], [output]),
        ]
    )
    for info in [info for info in graph.value_info if info.name == name]:
        graph.value_info.remove(info)
