"""Edit a table whose columns have names and whose cells are Python values, a list for each column.

Data frames, Parquet and Spark all come here, so that they agree with each other and with CSV.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from presidio_ko._support.batching import batches
from presidio_ko.errors import InputError
from presidio_ko.formats.columns import KEPT, SEARCH_TOKEN_SUFFIX, Column, Scan, read_by
from presidio_ko.formats.editing import (
    Editor,
    Header,
    Neighbours,
    Numbering,
    Piece,
    edited,
    search_tokens,
)
from presidio_ko.formats.embedded import edit_pieces
from presidio_ko.formats.program_values import Siblings, value_column
from presidio_ko.formats.records import ReadRecord, RecordReader
from presidio_ko.formats.table_labels import heading_column
from presidio_ko.formats.tabular.groups import (
    Group,
    group_of,
    no_such_column,
    only_position,
    quasi_columns,
)
from presidio_ko.formats.tabular.record_rules import with_subject
from presidio_ko.formats.typed_values import SCALARS, shown, text_of, with_edits
from presidio_ko.policy.entries import field_key


class EditedColumns(NamedTuple):
    """The result for some rows. An unchanged scalar is the very object that was given."""

    #: By position, for each column that was read.
    values: dict[int, list[Any]]
    #: By position, for each column that gets a column of search tokens.
    tokens: dict[int, list[str | None]]


class _Cell(NamedTuple):
    at: int
    row: int
    pieces: list[Piece]
    nested: ReadRecord | None = None


class TypedTable:
    """What the policy of `editor` makes of a table's columns.

    Args:
        editor: Finds and replaces the values.
        paths: The name of each column, after the names of any headers above it.
    """

    def __init__(self, editor: Editor, paths: Sequence[tuple[str, ...]]) -> None:
        self._editor, self._records = editor, RecordReader(editor)
        self.names = names = [path[-1] for path in paths]
        self._header = Header(dict(enumerate(names)))
        self._keys = [{field_key(path[-1]), field_key(".".join(path))} for path in paths]
        self.columns = columns = [editor.columns.among(names, *path) for path in paths]
        for column in columns:
            editor.table.of(column)
        ruled = editor.applies_table_rules
        #: The positions of the columns that stay, and of those that get search tokens.
        self.remaining = [at for at, each in enumerate(columns) if not (ruled and each.dropped)]
        self.searchable = [
            at
            for at in self.remaining
            if columns[at].search_token and names[at] + SEARCH_TOKEN_SUFFIX not in names
        ]
        self.quasi = [self.position(name) for name in quasi_columns(editor)]
        rules = editor.columns.policy.every_rule() if ruled else []
        # A subject may be a field of a nested column, as in `patient.id`.
        wanted = {field_key(rule.subject_field) for rule in rules if rule.subject_field}
        wanted |= {key.partition(".")[0] for key in wanted}
        self._subjects = [at for at, keys in enumerate(self._keys) if keys & wanted]
        #: The positions whose values `edit` needs.
        self.needed = [
            at
            for at, column in enumerate(columns)
            if not column.keep or at in (*self.quasi, *self._subjects)
        ]
        self._rows_done = 0

    def position(self, name: str) -> int:
        """Where the column `name` stands. Raises `InputError` unless exactly one has that name."""
        found = [at for at, keys in enumerate(self._keys) if field_key(name) in keys]
        if (position := only_position(name, found)) is None:
            raise no_such_column(name)
        return position

    def safe_names(self, names: Sequence[str]) -> list[str]:
        """`names` of columns after editing, since a pivoted table has people for its columns."""
        siblings = Siblings(names, "")
        pieces = [
            Piece(name, ("column", at), self._column_of_name(name, siblings))
            for at, name in enumerate(names, 1)
        ]
        numbering = Numbering(names)
        return [
            numbering.unique(edited(name, edits)) if edits else name
            for name, edits in zip(names, self._editor.edit(pieces), strict=True)
        ]

    def edit(self, values: Mapping[int, Sequence[Any]], count: int) -> EditedColumns:
        """Edit the next `count` rows, given the `values` of each of the `needed` columns."""
        result = EditedColumns(
            {at: list(column) for at, column in values.items()},
            {at: [None] * count for at in self.searchable},
        )
        for column in self.columns:
            if column.keep:
                self._editor.table.of(column).values += count
        rows = (list(self._cells(values, row)) for row in range(count))
        for batch in batches(rows, lambda row: sum(len(p.text) for c in row for p in c.pieces)):
            self._edit_cells([cell for row in batch for cell in row], result)
        self._rows_done += count
        return result

    def groups(self, values: Mapping[int, Sequence[Any]], count: int) -> list[Group]:
        """The group of each of `count` rows, given their edited `values` by position."""
        return [group_of(shown(values[at][row]) for at in self.quasi) for row in range(count)]

    def _column_of_name(self, name: str, siblings: Siblings) -> Column | None:
        if field_key(name) in self._editor.columns.policy.named_fields:
            return KEPT
        return heading_column(name) or siblings.key_column(name, is_record=False)

    def _cells(self, values: Mapping[int, Sequence[Any]], row: int) -> Iterator[_Cell]:
        outer = {self.names[at]: values[at][row] for at in self._subjects}
        texts: dict[int, str] = {}
        for at, of_column in values.items():
            value, column = of_column[row], self.columns[at]
            if column.keep or (column.dropped and not isinstance(value, SCALARS)):
                continue
            if column.entity is None and _is_measurement(value):
                self._editor.table.of(column).values += 1
                continue
            place = ("row", self._rows_done + row + 1, "column", at + 1)
            if isinstance(value, Mapping | list | tuple):
                nested = self._records.read({self.names[at]: value}, outer)
                yield _Cell(at, row, [each._replace(place=place) for each in nested.pieces], nested)
            elif (text := self._text(value, at)).strip():
                texts[at] = text
                beside = Neighbours(self._header, texts, at)
                piece = Piece(text, place, self._column(value, text, at), None, beside)
                yield _Cell(at, row, [with_subject(piece, [outer]) if outer else piece])

    def _text(self, value: object, at: int) -> str:
        try:
            return text_of(value)
        except InputError:
            raise InputError(
                f"Column {at + 1} holds values of type {type(value).__name__}, which cannot be "
                "scanned. Turn them into text, or keep or drop the column in the policy."
            ) from None

    def _column(self, value: object, text: str, at: int) -> Column | None:
        column = self.columns[at]
        if isinstance(value, str):
            return value_column(text, self.names[at], column)
        # A number or a date is no language, so the model would only guess.
        return read_by(Scan.RULES, column) if column.scan is Scan.TEXT else column

    def _edit_cells(self, cells: list[_Cell], result: EditedColumns) -> None:
        pieces = [piece for cell in cells for piece in cell.pieces]
        outcomes = zip(pieces, edit_pieces(self._editor, pieces), strict=True)
        for at, row, _, nested in cells:
            column = result.values[at]
            if nested:
                column[row], tokens = (*nested.rebuilt(outcomes).values(), None)[:2]
            else:
                piece, edits = next(outcomes)
                column[row] = with_edits(column[row], piece.text, edits, piece.column)
                tokens = search_tokens(edits) or None
            if at in result.tokens:
                result.tokens[at][row] = tokens


def _is_measurement(value: object) -> bool:
    """A fraction identifies nobody by its digits, and neither does a vector of them."""
    if isinstance(value, float):
        return value == value and not value.is_integer()
    if isinstance(value, list) and all(isinstance(item, float) for item in value):
        return any(map(_is_measurement, value))
    return False
