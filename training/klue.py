"""KLUE NER's training split, brought to our conventions."""

import csv
import json
import re
from collections.abc import Collection
from pathlib import Path

from presidio_ko.korean.folding import fold
from presidio_ko.ner.learning.samples import ENTITY_TYPES, Piece, Sample

_UNLABELLED = ("POSITION", "SENSITIVE_ATTRIBUTE", "USER_ID")
_MAYBE = {"QUANTITY": ("AGE", "SALARY"), "DATE_TIME": ("DATE_OF_BIRTH",), "TIME": ()}
# KLUE calls these organizations; to us they are common nouns.
_COMMON_NOUNS = re.compile("경찰|검찰|정부|법원|군|재판부|해경|소방|여당|야당|.*당국|당|시|도|구청")
# A place that only says what kind of thing follows is no entity to us: 한국형, 미국 드라마.
_MODIFIED = re.compile(
    "[형식산어]| ?(?:영화|드라마|사람|국적|달러|음식|문화|애니|배우|코미디|공포|액션)"
)
_MAYBE_MODIFIED = re.compile("[인군계말판]| (?:사회|정부|경제|선수|대표|언론|역사|최[고초대])")
_ANONYMOUS = re.compile(r".{1,2} ?모")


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
        if _MODIFIED.match(after):
            return Piece(value)
        if _MAYBE_MODIFIED.match(after):
            return Piece(value, None, ENTITY_TYPES)
        return Piece(value, "LOCATION", ("ORGANIZATION",) if label == "ORGANIZATION" else ())
    return Piece(value, label)
