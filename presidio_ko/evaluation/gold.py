"""Read labelled text: JSON Lines of `text`, and optional `id`, `document_type` and `spans`."""

import json
from dataclasses import dataclass, field
from io import StringIO
from pathlib import Path
from typing import Any

from presidio_ko._support.text_files import read_text
from presidio_ko.errors import InputError
from presidio_ko.ner.label_names import entity_of_label
from presidio_ko.spans import Span

_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)


@dataclass(frozen=True)
class LabelledText:
    id: str
    text: str = field(repr=False)
    # None if the line has no `spans`, which is not the same as having none.
    spans: list[Span] | None
    document_type: str | None = None


def read_gold(path: Path) -> list[LabelledText]:
    documents = []
    for number, line in enumerate(StringIO(read_text(path, "labelled text"), newline=None), 1):
        if line.strip():
            try:
                documents.append(_document(json.loads(line), number))
                continue
            except _MALFORMED:
                pass
            raise InputError(
                f"Line {number} of {path} is not a JSON object with a 'text' string, and 'spans' "
                "that each have a 'label', and a 'start' and 'end' within the text."
            )
    if not documents:
        raise InputError(f"{path} holds no text.")
    return documents


def _document(row: dict[str, Any], number: int) -> LabelledText:
    text, spans, kind = row["text"], row.get("spans"), row.get("document_type")
    if not isinstance(text, str):
        raise TypeError
    return LabelledText(
        str(row.get("id", number)),
        text,
        None if spans is None else [_span(span, len(text)) for span in spans],
        None if kind is None else str(kind),
    )


def _span(span: dict[str, Any], length: int) -> Span:
    start, end, label = int(span["start"]), int(span["end"]), span["label"].strip()
    if not 0 <= start < end <= length:
        raise ValueError
    return Span(start, end, entity_of_label(label) or label, 1.0)
