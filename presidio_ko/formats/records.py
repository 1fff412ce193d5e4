"""Records as Python holds them: dicts of values, lists and further dicts."""

import datetime
from collections.abc import Callable, Iterable, Iterator, Mapping
from numbers import Number
from typing import Any
from uuid import UUID

from presidio_ko._support import limits
from presidio_ko._support.batching import batches
from presidio_ko.errors import InputError
from presidio_ko.formats.columns import SEARCH_TOKEN_SUFFIX
from presidio_ko.formats.editing import Edit, Numbering, Piece, edited, search_tokens
from presidio_ko.formats.editors import Anonymizer
from presidio_ko.formats.embedded import edit_pieces
from presidio_ko.formats.trees import Leaf, TreeReader
from presidio_ko.pipeline.core import Pipeline

_SCALARS = (str, Number, datetime.date, datetime.time, datetime.timedelta, UUID)
# By name, so that numpy's truth values and pandas's missing ones need neither library.
_WITHOUT_TEXT = ("bool", "bool_", "NAType", "NaTType")


def anonymize_records(
    pipeline: Pipeline, records: Iterable[Mapping[str, Any]]
) -> Iterator[dict[str, Any]]:
    """Yield a copy of each of `records` with its values replaced by `pipeline`, lazily."""
    editor = Anonymizer(pipeline)
    reader = TreeReader(editor.columns, _text)
    read = (_read(record, reader.leaves) for record in records)
    for batch in batches(read, lambda each: sum(len(piece.text) for piece in each[1])):
        pieces = [piece for _, of_record in batch for piece in of_record]
        outcomes = zip(pieces, edit_pieces(editor, pieces), strict=True)
        yield from [_rebuilt(copy, outcomes)[0] for copy, _ in batch]


def _read(record: object, read: Callable[[list[Any]], Iterator[Leaf]]) -> tuple[Any, list[Piece]]:
    if not isinstance(record, Mapping):
        raise InputError(
            f"A record must be a dict, not {type(record).__name__}. Give a list of dicts."
        )
    # A copy, since the caller may fill the same dict again before the batch is done.
    copy = _copied(record, 0)
    return copy, [Piece(text, (), column, None, beside) for text, column, beside in read([copy])]


def _copied(value: Any, depth: int) -> Any:
    limits.check_nesting(depth)
    if isinstance(value, Mapping):
        return {key: _copied(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        items = [_copied(item, depth + 1) for item in value]
        return items if isinstance(value, list) else tuple(items)
    return value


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
