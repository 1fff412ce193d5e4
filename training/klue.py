"""KLUE NER's training split, brought to our conventions."""

import csv
import json
import re
from collections.abc import Collection
from pathlib import Path

from presidio_ko.korean.folding import fold
from training.sample import ENTITY_TYPES, Piece, Sample

_UNLABELLED = ("POSITION", "SENSITIVE_ATTRIBUTE", "USER_ID")
_MAYBE = {"QUANTITY": ("AGE", "SALARY"), "DATE_TIME": ("DATE_OF_BIRTH",), "TIME": ()}
# KLUE calls these organizations; to us they are common nouns.
_COMMON_NOUNS = re.compile("경찰|검찰|정부|법원|군|재판부|해경|소방|여당|야당|.*당국|당|시|도|구청")
_ANONYMOUS = re.compile(r"[A-Z]|.{1,2} ?모")


def entity_forms(data: Path, *label_prefixes: str) -> set[str]:
    with (data / "train" / "entity-forms.tsv").open(encoding="utf-8") as file:
        forms = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return {row["form"] for row in forms if row["label"].startswith(label_prefixes)}


def read_klue(data: Path) -> list[Sample]:
    places = entity_forms(data, "LCP_")
    with (data / "train" / "klue-ner.jsonl").open(encoding="utf-8") as file:
        rows = [json.loads(line) for line in file]
    samples = []
    for row in rows:
        text, pieces, position = row["text"], [], 0
        for span in row["spans"]:
            pieces.append(Piece(fold(text[position : span["start"]]), None, _UNLABELLED))
            position = span["end"]
            value = fold(text[span["start"] : position])
            pieces.append(_piece(value, span["label"], text[position:], places))
        samples.append(Sample([*pieces, Piece(fold(text[position:]), None, _UNLABELLED)]))
    return samples


def _piece(value: str, label: str, after: str, places: Collection[str]) -> Piece:
    if label in _MAYBE:
        return Piece(value, None, _MAYBE[label])
    if label == "ORGANIZATION" and _COMMON_NOUNS.fullmatch(value):
        return Piece(value)
    if _ANONYMOUS.fullmatch(value) or (label != "PERSON" and len(value) == 1):
        return Piece(value, None, ENTITY_TYPES)
    if label != "PERSON" and value in places:
        if after.startswith(("인", "어", "산", "식", "군", "계", "영화", "말")):
            return Piece(value, None, ENTITY_TYPES)
        return Piece(value, "LOCATION", ("ORGANIZATION",) if label == "ORGANIZATION" else ())
    return Piece(value, label)
