"""Run the baseline network: inference alone, with no tokenizer, decoding or rules."""

from math import ceil
from pathlib import Path

import numpy as np
import onnxruntime

CHARACTERS_PER_TOKEN = 2
WINDOW = 512
OVERLAP = 128
VOCABULARY = 35_000


class Baseline:
    def __init__(self, network: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            str(network), options, providers=["CPUExecutionProvider"]
        )
        self._ids = np.random.default_rng(0).integers(VOCABULARY, size=(1, WINDOW))
        self._positions = np.arange(WINDOW, dtype=np.int64)[None]

    def run(self, characters: int) -> None:
        """Do the work that a text of this length takes."""
        tokens = ceil(characters / CHARACTERS_PER_TOKEN)
        for start in range(0, max(tokens - OVERLAP, 1), WINDOW - OVERLAP):
            length = min(WINDOW, tokens - start)
            feed = {
                "input_ids": self._ids[:, :length],
                "position_ids": self._positions[:, :length],
                "lengths": np.array([length], np.int32),
            }
            self._session.run(None, feed)
