"""Text in, spans out: a network's reader and the decoder together."""

import os
import threading
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from presidio_ko._support.batching import batches
from presidio_ko._support.progress import note_progress
from presidio_ko.errors import ModelError
from presidio_ko.ner.character_reader import CharacterReader
from presidio_ko.ner.label_names import entity_of_label
from presidio_ko.ner.model_files import ModelSource, locate_model, read_model_files
from presidio_ko.ner.network import Reading
from presidio_ko.ner.transformer_reader import TransformerReader
from presidio_ko.ner.viterbi import Decoder
from presidio_ko.ner.windows import Window, cut_windows
from presidio_ko.spans import Span

# Text is read and decoded a section at a time, which bounds memory at any length. Half the overlap
# is more than the character network sees to one side, so a section's edge changes no finding.
_SECTION_LENGTH = 8_000
_SECTION_OVERLAP = 600
_CHARACTERS_AT_ONCE = 30_000
_LOADING = threading.Lock()

if hasattr(os, "register_at_fork"):
    # A child that was forked while another thread was loading would wait for that thread for ever.
    os.register_at_fork(
        before=_LOADING.acquire, after_in_parent=_LOADING.release, after_in_child=_LOADING.release
    )


class _Section(NamedTuple):
    text_index: int
    place: Window
    text: str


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
        self._reader = CharacterReader(files) if files.dictionary else TransformerReader(files)
        self.tag(["가"])  # a network that cannot run fails at start-up, not on the first document

    def tag(self, texts: Sequence[str], *, threads: int = 1) -> list[list[Span]]:
        """Each text's spans. One that crosses a section's edge may be given twice."""
        found: list[list[Span]] = [[] for _ in texts]
        for group in batches(_sections(texts), lambda s: len(s.text), enough=_CHARACTERS_AT_ONCE):
            readings = self._reader.read([section.text for section in group], threads)
            for section, reading in zip(group, readings, strict=True):
                found[section.text_index] += self._spans(section.place, reading)
            note_progress("characters", sum(s.place.keep_end - s.place.keep_start for s in group))
        return found

    def _spans(self, place: Window, reading: Reading) -> Iterator[Span]:
        for first, last, label, score in self._decoder.decode(reading.logits):
            start = place.start + int(reading.starts[first])
            end = place.start + int(reading.ends[last])
            entity = self._entity_of[label]
            if entity and start < min(end, place.keep_end) and end > place.keep_start:
                yield Span(start, end, entity, round(score, 3))


def _sections(texts: Sequence[str]) -> Iterator[_Section]:
    for index, text in enumerate(texts):
        for place in cut_windows(len(text), _SECTION_LENGTH, _SECTION_OVERLAP):
            if (part := text[place.start : place.end]).strip():
                yield _Section(index, place, part)


_cached_tagger = lru_cache(maxsize=4)(Tagger)


def load_tagger(model: ModelSource = None) -> Tagger:
    """The model, loaded once in a process however many recognizers use it."""
    with _LOADING:
        return _cached_tagger(locate_model(model))


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
