"""Records as Python holds them: dicts of values, lists and further dicts."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

from presidio_ko._support import limits
from presidio_ko._support.batching import batches
from presidio_ko.errors import InputError
from presidio_ko.formats.columns import SEARCH_TOKEN_SUFFIX
from presidio_ko.formats.editing import Edit, Editor, Numbering, Piece, search_tokens
from presidio_ko.formats.embedded import edit_pieces
from presidio_ko.formats.tabular.groups import judged_rows
from presidio_ko.formats.tabular.record_rules import PrunedRecord, Record, grouped
from presidio_ko.formats.trees import TreeReader
from presidio_ko.formats.typed_values import text_of, with_edits

#: Pieces in turn, each with its edits.
Outcomes = Iterator[tuple[Piece, list[Edit]]]


class ReadRecord(NamedTuple):
    """A copy of a record, and its pieces. The last `dropped` of them belong to no field of it."""

    record: Record
    pieces: list[Piece]
    dropped: int = 0

    def rebuilt(self, outcomes: Outcomes) -> dict[Any, Any]:
        """The record with its edits. It takes one of `outcomes` for each of its pieces."""
        record: dict[Any, Any] = _rebuilt(self.record, outcomes)[0]
        list(islice(outcomes, self.dropped))
        return record


class RecordReader:
    """Cuts records into pieces for `editor`."""

    def __init__(self, editor: Editor) -> None:
        self._editor, self._tree = editor, TreeReader(editor.columns, text_of)

    def read(self, record: object, outer: Record | None = None) -> ReadRecord:
        """The pieces of `record`, which may be one cell of the row `outer`."""
        if not isinstance(record, Mapping):
            raise InputError(
                f"A record must be a dict, not {type(record).__name__}. Give a list of dicts."
            )
        # A copy, since the caller may fill the same dict again before the batch is done.
        copy = _copied(record, 0)
        if not self._editor.applies_table_rules:
            return ReadRecord(copy, self._pieces(copy))
        pruned = PrunedRecord(copy, self._editor.columns, outer or {})
        pieces = pruned.with_subjects(self._pieces(pruned.record))
        return ReadRecord(pruned.record, pieces + pruned.dropped, len(pruned.dropped))

    def _pieces(self, record: Record) -> list[Piece]:
        leaves = self._tree.leaves([record])
        return [Piece(text, (), column, None, beside) for text, column, beside in leaves]


def edit_records(editor: Editor, records: Iterable[Record]) -> Iterator[dict[Any, Any]]:
    """Yield a copy of each of `records` with the edits of `editor`.

    It is lazy, except that `k_anonymity` must see every record before it yields the first.
    """
    return judged_rows(grouped(_edited(editor, records), editor), editor)


def _edited(editor: Editor, records: Iterable[Record]) -> Iterator[dict[Any, Any]]:
    read = map(RecordReader(editor).read, records)
    for batch in batches(read, lambda each: sum(len(piece.text) for piece in each.pieces)):
        pieces = [piece for each in batch for piece in each.pieces]
        outcomes = zip(pieces, edit_pieces(editor, pieces), strict=True)
        yield from [each.rebuilt(outcomes) for each in batch]


def _copied(value: Any, depth: int) -> Any:
    limits.check_nesting(depth)
    if isinstance(value, Mapping):
        return {key: _copied(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        items = [_copied(item, depth + 1) for item in value]
        return items if isinstance(value, list) else tuple(items)
    return value


def _rebuilt(value: Any, outcomes: Outcomes) -> tuple[Any, str | None]:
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


def _rebuilt_scalar(value: Any, outcomes: Outcomes) -> tuple[Any, str | None]:
    piece, edits = next(outcomes)
    tokens = search_tokens(edits) if piece.column and piece.column.search_token else None
    return with_edits(value, piece.text, edits, piece.column), tokens
