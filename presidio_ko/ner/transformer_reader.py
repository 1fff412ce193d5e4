"""Read texts with a transformer, in overlapping windows of tokens."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from presidio_ko.errors import ModelError
from presidio_ko.ner.model_files import ModelFiles
from presidio_ko.ner.network import Network, Reading, in_threads
from presidio_ko.ner.windows import cut_windows

# Larger batches run no faster on a CPU, and leave threads without work.
_TOKENS_PER_BATCH = 384


class TransformerReader:
    def __init__(self, files: ModelFiles) -> None:
        self._tokenizer = _read_tokenizer(files.vocabulary)
        probe = self._tokenizer.encode("a")
        own = [index for index, special in enumerate(probe.special_tokens_mask) if not special]
        self._prefix, self._suffix = probe.ids[: own[0]], probe.ids[own[-1] + 1 :]
        self._window = files.window - len(self._prefix) - len(self._suffix)
        self._overlap = files.overlap
        self._network = Network(files.network, len(files.tags))
        self._no_logits = np.zeros((0, len(files.tags)), np.float32)

    def read(self, texts: Sequence[str], threads: int) -> list[Reading]:
        encodings = [self._tokenizer.encode(text, add_special_tokens=False) for text in texts]
        cuts = [cut_windows(len(encoding), self._window, self._overlap) for encoding in encodings]
        windows = []
        for encoding, its_cuts in zip(encodings, cuts, strict=True):
            ids = encoding.ids
            windows += [[*self._prefix, *ids[w.start : w.end], *self._suffix] for w in its_cuts]
        logits, skip = iter(self.run(windows, threads)), len(self._prefix)
        readings = []
        for encoding, its_cuts in zip(encodings, cuts, strict=True):
            kept = [
                next(logits)[skip + w.keep_start - w.start : skip + w.keep_end - w.start]
                for w in its_cuts
            ]
            starts, ends = np.array(encoding.offsets, np.int32).reshape(-1, 2).T
            readings.append(Reading(starts, ends, np.concatenate([self._no_logits, *kept])))
        return readings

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
            ids = np.array([windows[index] for index in batch])
            inputs = {
                "input_ids": ids,
                "attention_mask": np.ones_like(ids),
                "token_type_ids": np.zeros_like(ids),
            }
            return self._network.run(inputs, ids.shape)

        logits = {
            index: row
            for batch, output in zip(batches, in_threads(run_batch, batches, threads), strict=True)
            for index, row in zip(batch, output, strict=True)
        }
        return [logits[index] for index in range(len(windows))]


def _read_tokenizer(path: Path) -> Tokenizer:
    try:
        tokenizer = Tokenizer.from_file(str(path))
    except Exception as error:
        raise ModelError(f"{path} is damaged: {error}") from error
    # A saved truncation would silently drop the end of a long text.
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True  # "[SEP]" in a document is text
    return tokenizer
