"""An ONNX network that gives each token's or character's logits."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from presidio_ko._support.progress import note_progress
from presidio_ko.errors import DetectionError, ModelError

_INPUT_TYPES = {"tensor(int64)": np.int64, "tensor(int32)": np.int32}
Job = TypeVar("Job")
Result = TypeVar("Result")


class Reading(NamedTuple):
    """What a network makes of one text: where each of its tokens lies, and their logits."""

    starts: NDArray[np.integer]
    ends: NDArray[np.integer]
    logits: NDArray[np.float32]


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

    def run(
        self, inputs: Mapping[str, NDArray[np.integer]], shape: tuple[int, ...]
    ) -> NDArray[np.float32]:
        """The logits of an array of tokens of this `shape`. Inputs that it lacks are ignored."""
        feed = {name: inputs[name].astype(dtype) for name, dtype in self._inputs.items()}
        logits = np.asarray(self._session.run(None, feed)[0], np.float32)
        if logits.shape != (*shape, self._tag_count):
            raise ModelError("The network's output does not fit the labels in config.json.")
        if not np.isfinite(logits).all():
            raise DetectionError("The model gave scores that are not numbers.")
        return logits


def in_threads(work: Callable[[Job], Result], jobs: Sequence[Job], threads: int) -> list[Result]:
    """The result of each job, in order. Between two jobs, a watcher may stop the work."""
    with ExitStack() as stack:
        done: Iterator[Result] = map(work, jobs)
        if threads > 1 and len(jobs) > 1:
            pool = ThreadPoolExecutor(threads)
            stack.callback(pool.shutdown, cancel_futures=True)
            done = pool.map(work, jobs)
        results = []
        for result in done:
            results.append(result)
            note_progress("characters", 0)
        return results
