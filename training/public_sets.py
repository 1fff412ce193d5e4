"""The labelled public sets beside KLUE: a sample of KDPII's training split, and MultiCoNER."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from presidio_ko.korean.folding import fold
from presidio_ko.ner.learning.samples import ENTITY_TYPES, Piece, Sample

# MultiCoNER is tokenized, with a space on both sides of every mark.
_SPACE_AT_A_MARK = re.compile(r" (?=[.,:)》〉!?])|(?<=[(《〈]) ")


def read_set(data: Path, name: str) -> Iterator[Sample]:
    with (data / "train" / f"{name}.jsonl").open(encoding="utf-8") as file:
        for row in map(json.loads, file):
            marks = sorted((span["start"], span["end"], span["label"]) for span in row["spans"])
            pieces = Sample.marked(row["text"], marks).pieces
            yield Sample([piece._replace(text=fold(piece.text)) for piece in pieces])


def read_kdpii(data: Path) -> list[Sample]:
    """What the rules find, such as a phone number, is no entity to the model."""
    unlabelled = ("POSITION", "SENSITIVE_ATTRIBUTE", "AGE", "SALARY")
    return [
        Sample([p if p.entity in ENTITY_TYPES else Piece(p.text, None, unlabelled) for p in pieces])
        for pieces in (sample.pieces for sample in read_set(data, "kdpii-400"))
    ]


def read_multiconer(data: Path) -> list[Sample]:
    """The sentences that name a person. Only what is marked can be trusted."""
    return [
        Sample(
            [
                p if p.entity in ENTITY_TYPES else Piece(_SPACE_AT_A_MARK.sub("", p.text))
                for p in sample.pieces
            ]
        )
        for sample in read_set(data, "multiconer")
        if any(piece.entity == "PERSON" for piece in sample.pieces)
    ]
