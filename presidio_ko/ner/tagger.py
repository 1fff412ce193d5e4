"""Text in, spans out: tokenizer, windows, network and decoder together."""

import os
import threading
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Encoding, Tokenizer

from presidio_ko._support.progress import note_progress
from presidio_ko.errors import ModelError
from presidio_ko.ner.label_names import entity_of_label
from presidio_ko.ner.model_files import ModelSource, locate_model, read_model_files
from presidio_ko.ner.network import Network
from presidio_ko.ner.viterbi import Decoder
from presidio_ko.ner.windows import Window, cut_windows
from presidio_ko.spans import Span

# Text is tokenized and decoded a section at a time, which bounds memory at any length.
_SECTION_LENGTH = 30_000
_SECTION_OVERLAP = 600
_LOADING = threading.Lock()


class _Section(NamedTuple):
    text_index: int
    characters: Window
    encoding: Encoding
    windows: list[Window]


class Tagger:
    """A loaded model. It keeps no state between calls, so threads may share it."""

    def __init__(self, folder: Path) -> None:
        files = read_model_files(folder)
        self.version = files.version
        self._decoder = Decoder(files.tags)
        self._entity_of = {label: entity_of_label(label) for label in self._decoder.labels}
        self.entities = frozenset(filter(None, self._entity_of.values()))
        if not self.entities:
            raise ModelError(f"None of the labels of the model in {folder} is a known entity.")
        self._tokenizer = _read_tokenizer(files.tokenizer)
        probe = self._tokenizer.encode("a")
        own = [index for index, special in enumerate(probe.special_tokens_mask) if not special]
        self._prefix, self._suffix = probe.ids[: own[0]], probe.ids[own[-1] + 1 :]
        self._window = files.window - len(self._prefix) - len(self._suffix)
        self._overlap = files.overlap
        self._network = Network(files.network, len(files.tags))
        self.tag(["가"])  # a network that cannot run fails at start-up, not on the first document

    def tag(self, texts: Sequence[str], *, threads: int = 1) -> list[list[Span]]:
        """Each text's spans. One that crosses a section's edge may be given twice."""
        found: list[list[Span]] = [[] for _ in texts]
        for sections in self._groups_of_sections(texts):
            windows = []
            for section in sections:
                ids = section.encoding.ids
                windows += [
                    [*self._prefix, *ids[w.start : w.end], *self._suffix] for w in section.windows
                ]
            logits = iter(self._network.run(windows, threads))
            skip = len(self._prefix)
            for section in sections:
                kept = [
                    next(logits)[skip + w.keep_start - w.start : skip + w.keep_end - w.start]
                    for w in section.windows
                ]
                found[section.text_index] += self._spans(section, np.concatenate(kept))
            parts = (section.characters for section in sections)
            note_progress("characters", sum(part.keep_end - part.keep_start for part in parts))
        return found

    def _groups_of_sections(self, texts: Sequence[str]) -> Iterator[list[_Section]]:
        group: list[_Section] = []
        length = 0
        for index, text in enumerate(texts):
            for part in cut_windows(len(text), _SECTION_LENGTH, _SECTION_OVERLAP):
                piece = text[part.start : part.end]
                encoding = self._tokenizer.encode(piece, add_special_tokens=False)
                if windows := cut_windows(len(encoding), self._window, self._overlap):
                    group.append(_Section(index, part, encoding, windows))
                length += len(piece)
                if length >= _SECTION_LENGTH:
                    yield group
                    group, length = [], 0
        yield group

    def _spans(self, section: _Section, logits: np.ndarray) -> Iterator[Span]:
        part, offsets = section.characters, section.encoding.offsets
        for first, last, label, score in self._decoder.decode(logits):
            start, end = part.start + offsets[first][0], part.start + offsets[last][1]
            entity = self._entity_of[label]
            if entity and start < min(end, part.keep_end) and end > part.keep_start:
                yield Span(start, end, entity, round(score, 3))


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


_cached_tagger = lru_cache(maxsize=4)(Tagger)


def load_tagger(model: ModelSource = None) -> Tagger:
    """The model, loaded once in a process however many recognizers use it."""
    with _LOADING:
        return _cached_tagger(locate_model(model))


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
