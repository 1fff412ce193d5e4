"""Run the ONNX network on windows of token ids."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from presidio_ko.errors import DetectionError, ModelError

# Larger batches run no faster on a CPU, and leave threads without work.
_TOKENS_PER_BATCH = 384
_INPUT_TYPES = {"tensor(int64)": np.int64, "tensor(int32)": np.int32}


class Network:
    def __init__(self, path: Path, tag_count: int) -> None:
        onnxruntime.disable_telemetry_events()  # in case the caller imported it before us
        options = onnxruntime.SessionOptions()
        # Whole batches in parallel scale better than threads inside one small matrix product,
        # and a session without threads of its own survives a fork.
        options.intra_op_num_threads = 1
        options.log_severity_level = 4  # its error messages can quote token ids
        try:
            self._session = onnxruntime.InferenceSession(
                str(path), options, providers=["CPUExecutionProvider"], enable_fallback=False
            )
            self._inputs = {i.name: _INPUT_TYPES[i.type] for i in self._session.get_inputs()}
        except Exception as error:
            raise ModelError(f"{path} is damaged, or not a token classifier: {error}") from error
        self._tag_count = tag_count

    def run(self, windows: Sequence[Sequence[int]], threads: int) -> list[NDArray[np.float32]]:
        """Each window's logits. Only equal lengths share a batch, so padding changes nothing."""
        by_length = defaultdict(list)
        for index, window in enumerate(windows):
            by_length[len(window)].append(index)
        batches: list[list[int]] = []
        for length, indexes in sorted(by_length.items(), reverse=True):
            size = max(1, _TOKENS_PER_BATCH // length)
            batches += [indexes[start : start + size] for start in range(0, len(indexes), size)]

        def run_batch(batch: list[int]) -> NDArray[np.float32]:
            return self._logits(np.array([windows[index] for index in batch]))

        if threads > 1 and len(batches) > 1:
            with ThreadPoolExecutor(threads) as pool:
                outputs = list(pool.map(run_batch, batches))
        else:
            outputs = list(map(run_batch, batches))
        logits = {
            index: row
            for batch, output in zip(batches, outputs, strict=True)
            for index, row in zip(batch, output, strict=True)
        }
        return [logits[index] for index in range(len(windows))]

    def _logits(self, ids: NDArray[np.int64]) -> NDArray[np.float32]:
        known = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        feed = {name: known[name].astype(dtype) for name, dtype in self._inputs.items()}
        logits = np.asarray(self._session.run(None, feed)[0], np.float32)
        if logits.shape != (*ids.shape, self._tag_count):
            raise ModelError("The network's output does not fit the labels in config.json.")
        if not np.isfinite(logits).all():
            raise DetectionError("The model gave scores that are not numbers.")
        return logits
