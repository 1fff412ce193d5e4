"""Sentences of the public unlabelled text, which we refer to by position and do not copy."""

import csv
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from presidio_ko.korean.folding import fold
from presidio_ko.ner.learning.samples import Piece, Sample

LABELS = Path(__file__).parent / "text" / "real-lines.tsv"
# Only the marked words of these lines are judged. The type O marks a word that is no entity.
PARTIAL_LABELS = LABELS.with_name("partly-labelled-lines.tsv")
# Everyday talk that names almost nobody; the lines that do are in LABELS.
_PLAIN_SOURCE = "chatbot"
_SENTENCE = re.compile(r"\S.*?(?:(?<=[가-힣])[.?!]+(?= )|$)")


class Position(NamedTuple):
    """Offsets within a folded line of `text/<source>.txt`; lines count from 1."""

    source: str
    line: int
    start: int
    end: int

    def read(self, data: Path) -> str:
        return read_lines(data, self.source)[self.line - 1][self.start : self.end]


@cache
def read_lines(data: Path, source: str) -> list[str]:
    text = (data / "text" / f"{source}.txt").read_text(encoding="utf-8")
    return [fold(line) for line in text.split("\n")]


def split(data: Path, source: str) -> tuple[list[str], list[str]]:
    """The lines to train on, and the last tenth, which the benchmarks measure on."""
    lines = read_lines(data, source)
    cut = len(lines) * 9 // 10
    return lines[:cut], lines[cut:]


def sentences(data: Path, source: str) -> Iterator[Position]:
    for number, line in enumerate(read_lines(data, source), 1):
        for sentence in _SENTENCE.finditer(line):
            yield Position(source, number, *sentence.span())


def read_labels(path: Path = LABELS) -> dict[Position, str]:
    with path.open(encoding="utf-8") as file:
        _, *rows = csv.reader(file, delimiter="\t")
    return {Position(source, *map(int, place)): spans for source, *place, spans in rows}


def read_real_lines(data: Path) -> tuple[list[Sample], list[Sample]]:
    """The model-labelled sentences, and sentences taken to hold no entity."""
    labels = read_labels()
    plain = (position for position in sentences(data, _PLAIN_SOURCE) if position not in labels)
    return (
        [_labelled(position.read(data), spans) for position, spans in labels.items()],
        [Sample([Piece(position.read(data))]) for position in plain],
    )


def read_partly_labelled(data: Path) -> list[Sample]:
    labels = read_labels(PARTIAL_LABELS)
    return [_labelled(position.read(data), spans) for position, spans in labels.items()]


def read_unlabelled(data: Path, source: str) -> list[str]:
    return [p.read(data) for p in sentences(data, source) if 5 <= p.end - p.start <= 150]


def _labelled(text: str, spans: str) -> Sample:
    marks = (span.split(":") for span in spans.split())
    return Sample.marked(text, [(int(start), int(end), entity) for start, end, entity in marks])
