"""The field that each key and value of nested data belongs to, in any layout of a table.

JSON files and Python records share this walk. It knows records, tables stored by column, lists of
rows with the header first or beside them, name-and-value entries, and the wrappers of databases.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from presidio_ko._support import limits
from presidio_ko.formats import program_values, shapes
from presidio_ko.formats.columns import CODE, KEPT, Column, Columns, kind_of
from presidio_ko.formats.editing import Neighbours
from presidio_ko.formats.table_labels import heading_column
from presidio_ko.formats.tables import read_table
from presidio_ko.formats.tree_shapes import (
    HOLDS_ITS_VALUE,
    entries_of,
    field_names,
    is_frame,
    is_list,
)

_Path = tuple[str, ...]

# MongoDB's {"$date": ...}, DynamoDB's {"S": ...}, Firestore's and Avro's types, XML's text nodes.
_WRAPPER = re.compile(
    r"""\$[A-Za-z]+ | [SNBLM] | [SNB]S | [fvc] | [_@\#](?:text|value|cdata|seconds) | _
    | (?:string|integer|int|double|long|number|timestamp|date|array|map|bytes)_?(?i:values?)
    | string | int | long | double | values | String | Int(?:32|64) | Time""",
    re.VERBOSE,
)
# The index of a data frame, or the key that an export gives to a column without a name.
_POSITION = re.compile(
    r"(?i:(?:unnamed: ?|col(?:umn)?[ _]?|field[ _]?|row[ _]?|_?c|_)?\d+|__EMPTY(?:_\d+)?)|[A-Z]"
)
_NAMES_A_FIELD = re.compile(
    r"(?i)(?:field|column|col|attr(?:ibute)?|param)?_?(?:name|key|id|label)"
    r"|field|column|attribute|property|type|title|question|k|항목명?|필드명?|구분|질문|문항"
)
# Each list of an object is compared with its headings, so their number is bounded.
_MOST_HEADINGS = 4
_HOLDS_CELLS = ("f", "c", "row", "cells")
_LABELS_ROWS = ("index", "rownames", "row_names")
# A value of one of these types cannot be mistaken for a balance or a date of joining.
_TOLD_BY_SHAPE = ("DATE_OF_BIRTH", "KR_RRN", "KR_FRN", "PHONE_NUMBER", "KR_POSTAL_CODE")


class Leaf(NamedTuple):
    """A key, or a value that is no container, with how it is read."""

    text: str
    column: Column | None
    neighbours: Neighbours | None = None


class _Headings(NamedTuple):
    """Field names that stand beside the data, as `columns` and `index` do in pandas' split form."""

    across: Sequence[Sequence[str]] = ()
    down: Sequence[Sequence[str]] = ()


_NO_HEADINGS = _Headings()


class TreeReader:
    """Yields one `Leaf` for each key and each scalar value, in the order in which they stand.

    Args:
        columns: Says what a field's name means.
        text_of: Gives the text of a key or a scalar value.
    """

    def __init__(self, columns: Columns, text_of: Callable[[Any], str]) -> None:
        self._columns, self._text_of = columns, text_of

    def leaves(self, values: Iterable[Any]) -> Iterator[Leaf]:
        """The leaves of a series of values, which may be the rows of one table. It is lazy."""
        return self._items(values, (), None, 0)

    def _value(
        self,
        value: Any,
        path: _Path,
        column: Column | None,
        depth: int,
        headings: _Headings = _NO_HEADINGS,
    ) -> Iterator[Leaf]:
        limits.check_nesting(depth)
        if (entries := entries_of(value)) is not None:
            yield from self._object(entries, path, column, depth)
        elif isinstance(value, list | tuple):
            yield from self._list(value, path, column, depth, headings)
        else:
            yield self._scalar(value, path, column)

    def _scalar(self, value: Any, path: _Path, column: Column | None) -> Leaf:
        if column and column.keep:
            return Leaf("", column)
        text = self._text_of(value)
        return Leaf(text, program_values.value_column(text, path[-1] if path else "", column))

    def _object(
        self, entries: Sequence[tuple[Any, Any]], path: _Path, column: Column | None, depth: int
    ) -> Iterator[Leaf]:
        keys = [self._text_of(key) for key, _ in entries]
        label, headings = self._label(keys, entries), self._headings(keys, entries)
        in_frame = is_frame(entries)
        siblings = program_values.Siblings(keys, path[-1] if path else "")
        for key, (_, value) in zip(keys, entries, strict=True):
            is_record = entries_of(value) is not None
            own_key = KEPT if column and column.keep else heading_column(key)
            yield Leaf(key, own_key or siblings.key_column(key, is_record))
            if label and HOLDS_ITS_VALUE.fullmatch(key) and not self._is_set(*path, key):
                below, own = (*path, key, label), self._columns.of(*path, key, label)
            elif self._belongs_to_parent(key, value, path, column):
                below, own = path, column or self._columns.of(*path)
            else:
                below = (*path, key)
                own = siblings.value_column(key, value, self._columns.among(keys, *below))
            if in_frame and own.entity:
                yield from self._frame_column(entries_of(value) or (), below, own, depth + 1)
            else:
                beside = _NO_HEADINGS if program_values.is_chosen_by_program(key) else headings
                yield from self._value(value, below, own, depth + 1, beside)

    def _frame_column(
        self, entries: Sequence[tuple[Any, Any]], path: _Path, column: Column, depth: int
    ) -> Iterator[Leaf]:
        """One column of a data frame. Its keys are the frame's index, whatever they look like."""
        keys = [self._text_of(key) for key, _ in entries]
        siblings = program_values.Siblings(keys, path[-1])
        for key, (_, value) in zip(keys, entries, strict=True):
            yield Leaf(key, siblings.key_column(key, is_record=False))
            yield from self._value(value, path, column, depth + 1)

    def _is_set(self, *path: str) -> bool:
        column = self._columns.of(*path)
        return column.keep or column.entity is not None

    def _belongs_to_parent(self, key: str, value: Any, path: _Path, column: Column | None) -> bool:
        """Whether the value under `key` is a value of the field above it."""
        if not path or self._columns.policy.field(key) or (kind_of(key) and key[0] not in "$_"):
            return False
        if _WRAPPER.fullmatch(key) or _POSITION.fullmatch(key):
            return not self._columns.policy.field(".".join((*path, key)))
        return (
            column is not None
            and column.entity in _TOLD_BY_SHAPE
            and isinstance(value, str | int)
            and not program_values.describes_a_field(key)
            and not self._is_set(*path, key)
            and shapes.is_unmistakable(str(value), column.entity)
        )

    def _label(self, keys: list[str], entries: Sequence[tuple[Any, Any]]) -> str | None:
        """The field that one entry names for another, as in {"name": "휴대폰", "value": ...}."""
        if not any(map(HOLDS_ITS_VALUE.fullmatch, keys)):
            return None
        for key, (_, value) in zip(keys, entries, strict=True):
            is_name = isinstance(value, str) and _NAMES_A_FIELD.fullmatch(key)
            if is_name and self._columns.names_a_field(value):
                return str(value)
        return None

    def _headings(self, keys: list[str], entries: Sequence[tuple[Any, Any]]) -> _Headings:
        across: list[list[str]] = []
        down: list[list[str]] = []
        for key, (_, value) in zip(keys, entries, strict=True):
            # A schema may hold the list of fields one level down.
            inner = [item for _, item in entries_of(value) or ()] or [value]
            for names in map(field_names, inner):
                if names and self._is_header(key, names):
                    (down if key in _LABELS_ROWS else across).append(names)
        return _Headings(across[:_MOST_HEADINGS], down[:_MOST_HEADINGS])

    def _is_header(self, key: str, names: Sequence[str]) -> bool:
        """Whether a list holds field names. A sentence that ends in 전화 does not make it one."""
        fields = filter(self._columns.names_a_field, names)
        return not self._is_set(key) and any(
            " " not in name.strip() or heading_column(name) or self._columns.policy.field(name)
            for name in fields
        )

    def _list(
        self,
        items: Sequence[Any],
        path: _Path,
        column: Column | None,
        depth: int,
        headings: _Headings,
    ) -> Iterator[Leaf]:
        if column and (column.keep or (column.entity and not column.doubtful)):
            for item in items:
                yield from self._value(item, path, column, depth + 1)
            return
        own_names = field_names(items)
        if own_names and own_names in (*headings.across, *headings.down):
            for item in items:
                if isinstance(item, str):
                    # The list may as well be data in which one value is spelled like a field.
                    is_code = program_values.is_token(item) and not item.istitle()
                    yield Leaf(item, heading_column(item) or (CODE if is_code else None))
                else:
                    yield from self._value(item, path, column, depth + 1)
            return
        first_row = self._cells(items[0]) if items else None
        if first_row is not None and (names := _fitting(headings.across, len(first_row))):
            for row in items:
                yield from self._row(row, path, depth + 1, names)
        elif names := _fitting((*headings.down, *headings.across), len(items)):
            yield from self._row(items, path, depth, names)
        else:
            yield from self._items(items, path, column, depth + 1)

    def _row(self, row: Any, path: _Path, depth: int, names: Sequence[str]) -> Iterator[Leaf]:
        """A row whose field names stand elsewhere."""
        cells = row if is_list(row) else self._cells(row)
        if cells is None:
            yield from self._value(row, path, None, depth)
            return
        keys = _cell_keys(row)
        for at, cell in enumerate(cells):
            yield from keys.get(at, ())
            below = (*path, names[at]) if at < len(names) else path
            own = self._columns.among(names, *below) if below else None
            yield from self._value(cell, below, own, depth + 1)

    def _items(
        self, items: Iterable[Any], path: _Path, column: Column | None, depth: int
    ) -> Iterator[Leaf]:
        """Items with no names beside them. Rows that follow one another are read as a grid."""
        for are_rows, group in groupby(items, lambda item: bool(self._cells(item))):
            if not are_rows:
                for item in group:
                    yield from self._value(item, path, column, depth)
                continue
            for each in read_table(((row, self._texts(row)) for row in group), self._columns):
                keys = _cell_keys(each.row)
                for at, cell in enumerate(self._cells(each.row) or ()):
                    yield from keys.get(at, ())
                    own = each.columns.get(at) or column
                    if at in each.cells:
                        yield self._scalar(cell, (), own)._replace(neighbours=each.neighbours(at))
                    else:
                        yield from self._value(cell, path, own, depth + 1)

    def _cells(self, row: Any) -> Sequence[Any] | None:
        """The cells of a list, of {"f": [...]} or of {"A": ..., "B": ...}. None if it is no row."""
        if is_list(row):
            return None if row and all(map(is_list, row)) else list(row)
        entries = entries_of(row) or ()
        if len(entries) == 1 and entries[0][0] in _HOLDS_CELLS and is_list(entries[0][1]):
            cells = list(entries[0][1])
        elif len(entries) > 1 and all(_POSITION.fullmatch(str(key)) for key, _ in entries):
            cells = [value for _, value in entries]
        else:
            return None
        is_bound = any(self._columns.policy.field(str(key)) for key, _ in entries)
        return None if is_bound or not cells else cells

    def _texts(self, row: Any) -> dict[int, str]:
        texts = (
            (at, self._text_of(cell))
            for at, cell in enumerate(self._cells(row) or ())
            if not isinstance(cell, Mapping | list | tuple)
        )
        return {at: text for at, text in texts if text.strip()}


def _cell_keys(row: Any) -> dict[int, list[Leaf]]:
    """The keys of a row that is an object, each by the position of the cell that follows it."""
    keys = (str(key) for key, _ in entries_of(row) or ())
    return {at: [Leaf(key, program_values.name_column(key))] for at, key in enumerate(keys)}


def _fitting(headings: Iterable[Sequence[str]], length: int) -> Sequence[str] | None:
    return next((names for names in headings if len(names) == length), None)
