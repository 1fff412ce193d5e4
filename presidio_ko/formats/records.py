"""Records as Python holds them: dicts of values, lists and further dicts."""

import datetime
from collections.abc import Iterable, Iterator, Mapping
from numbers import Number
from typing import Any
from uuid import UUID

from presidio_ko._support import limits
from presidio_ko._support.batching import batches
from presidio_ko.errors import InputError
from presidio_ko.formats.columns import SEARCH_TOKEN_SUFFIX, Columns
from presidio_ko.formats.editing import Edit, Numbering, Piece, edited, search_tokens
from presidio_ko.formats.editors import Anonymizer
from presidio_ko.formats.tables import key_column
from presidio_ko.pipeline.core import Pipeline

_SCALARS = (str, Number, datetime.date, datetime.time, datetime.timedelta, UUID)
# By name, so that numpy's truth values and pandas's missing ones need neither library.
_WITHOUT_TEXT = ("bool", "bool_", "NAType", "NaTType")
_Path = tuple[str, ...]


def anonymize_records(
    pipeline: Pipeline, records: Iterable[Mapping[str, Any]]
) -> Iterator[dict[str, Any]]:
    editor = Anonymizer(pipeline)
    read = (_read(record, editor.columns) for record in records)
    for batch in batches(read, lambda each: sum(len(piece.text) for piece in each[1])):
        pieces = [piece for _, of_record in batch for piece in of_record]
        outcomes = zip(pieces, editor.edit(pieces), strict=True)
        yield from [_rebuilt(copy, outcomes)[0] for copy, _ in batch]


def _read(record: object, columns: Columns) -> tuple[Any, list[Piece]]:
    if not isinstance(record, Mapping):
        raise InputError(
            f"A record must be a dict, not {type(record).__name__}. Give a list of dicts."
        )
    pieces: list[Piece] = []

    # A copy, since the caller may fill the same dict again before the batch is done.
    def copied(value: Any, path: _Path, depth: int, label: str | None = None) -> Any:
        limits.check_nesting(depth)
        if isinstance(value, Mapping):
            copy, label = {}, None
            for key, item in value.items():
                name = _text(key)
                pieces.append(Piece(name, (), key_column(name, path, columns)))
                copy[key] = copied(item, (*path, name), depth + 1, label)
                label = label or columns.label_in(name, item)
            return copy
        if isinstance(value, list | tuple):
            items = [copied(item, path, depth + 1) for item in value]
            return items if isinstance(value, list) else tuple(items)
        column = columns.of_entry(path, label)
        pieces.append(Piece("" if column.keep else _text(value), (), column))
        return value

    return copied(record, (), 0), pieces


def _text(value: object) -> str:
    if value is None or type(value).__name__ in _WITHOUT_TEXT:
        return ""
    if not isinstance(value, _SCALARS):
        raise InputError(
            f"A record holds a {type(value).__name__}, which cannot be scanned. "
            "Turn it into text, or keep its field in the policy."
        )
    return str(value).removesuffix(" 00:00:00") if isinstance(value, datetime.date) else str(value)


def _rebuilt(value: Any, outcomes: Iterator[tuple[Piece, list[Edit]]]) -> tuple[Any, str | None]:
    """`value` with its edits, and the search tokens if its field has them."""
    if isinstance(value, dict):
        record: dict[Any, Any] = {}
        numbering = None
        for key, item in value.items():
            new_key = _rebuilt_scalar(key, outcomes)[0]
            if new_key != key:
                numbering = numbering or Numbering(map(str, value))
                new_key = numbering.unique(new_key)
            record[new_key], tokens = _rebuilt(item, outcomes)
            if tokens is not None and f"{new_key}{SEARCH_TOKEN_SUFFIX}" not in value:
                record[f"{new_key}{SEARCH_TOKEN_SUFFIX}"] = tokens or None
        return record, None
    if isinstance(value, list | tuple):
        items = [_rebuilt(item, outcomes) for item in value]
        found = " ".join(tokens for _, tokens in items if tokens)
        return type(value)(item for item, _ in items), found or None
    return _rebuilt_scalar(value, outcomes)


def _rebuilt_scalar(
    value: Any, outcomes: Iterator[tuple[Piece, list[Edit]]]
) -> tuple[Any, str | None]:
    piece, edits = next(outcomes)
    tokens = search_tokens(edits) if piece.column and piece.column.search_token else None
    return edited(piece.text, edits) if edits else value, tokens
