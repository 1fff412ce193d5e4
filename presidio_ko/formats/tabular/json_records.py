"""JSON and JSON Lines under the rules for whole columns and rows: parsed, and written anew."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import IO, Any

from presidio_ko._support import limits
from presidio_ko.errors import InputError
from presidio_ko.formats.editing import Job
from presidio_ko.formats.json_tokens import json_values
from presidio_ko.formats.records import edit_records
from presidio_ko.formats.text_streams import lines, text_streams

# Decimal keeps every digit of a number.
_DECODER = json.JSONDecoder(parse_int=Decimal, parse_float=Decimal, strict=False)
_ARRAY = re.compile(r"\s*\[")
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_records(texts: Iterable[str]) -> Iterator[dict[str, Any]]:
    """The objects in `texts`, each of which is a series of objects or an array of them."""
    for value in json_values(texts, _DECODER):
        if isinstance(value, dict):
            yield value
        elif value != []:
            raise InputError(
                "Rules for columns and rows need one JSON object for each row, as pandas writes "
                "with orient='records'."
            )


def whole_text(job: Job, reader: IO[str]) -> str:
    """All that is left in the `reader` of `job`, unless the file is past the limit."""
    position = job.source.tell()
    limits.check_size(job.source.seek(0, io.SEEK_END), "Save it as JSON Lines, which is streamed.")
    job.source.seek(position)
    return reader.read()


def rewrite_json_records(job: Job) -> None:
    """Rewrite the JSON file of `job`, with one record on each line."""
    with text_streams(job) as (reader, write):
        text = whole_text(job, reader)
        records = map(_dumped, edit_records(job.editor, read_records([text])))
        if _ARRAY.match(text):
            write("[\n")
            for number, record in enumerate(records):
                write(f",\n{record}" if number else record)
            write("\n]\n")
        else:
            for record in records:
                write(f"{record}\n")


def rewrite_json_line_records(job: Job) -> None:
    """Rewrite the JSON Lines file of `job`, a batch of records at a time."""
    with text_streams(job) as (reader, write):
        for record in edit_records(job.editor, read_records(lines(reader))):
            write(f"{_dumped(record)}\n")


def _dumped(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_dumped(k)}: {_dumped(item)}" for k, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_dumped, value)) + "]"
    if isinstance(value, Decimal):
        return str(value)
    text = json.dumps(value, ensure_ascii=False)
    return _SURROGATE.sub(lambda half: f"\\u{ord(half[0]):04x}", text)
