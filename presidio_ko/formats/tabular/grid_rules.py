"""Apply `drop`, `date_shift` and `k_anonymity` to a grid, such as a CSV file or a sheet."""

from collections.abc import Callable, Iterable, Iterator, Set
from typing import Generic, NamedTuple, TypeVar

from presidio_ko._support.batching import batches
from presidio_ko.errors import InputError
from presidio_ko.formats.column_anonymizer import ColumnAnonymizer
from presidio_ko.formats.columns import KEPT, SEARCH_TOKEN_SUFFIX, Column
from presidio_ko.formats.editing import Edit, Editor, Header, Piece, Place, edited
from presidio_ko.formats.embedded import edit_pieces
from presidio_ko.formats.table_labels import heading_column
from presidio_ko.formats.tables import TableRow
from presidio_ko.formats.tabular.groups import (
    Group,
    group_of,
    judged_rows,
    no_such_column,
    quasi_columns,
)
from presidio_ko.formats.tabular.header_finder import HeaderFinder

T = TypeVar("T")
WrittenT = TypeVar("WrittenT")
Edits = dict[int, list[Edit]]

# Rows above the header are titles, and are not judged. More than this many are another table.
_MOST_TITLE_ROWS = 30
_ANOTHER_TABLE = (
    "A row looks like the header of another table, with other columns than the policy's. It and "
    "the rows below it got the rules of the columns above. Save each table by itself."
)


class _Layout(NamedTuple):
    """What the policy makes of one header."""

    header: Header
    columns: dict[int, Column]
    #: The columns that the policy has a rule for. No other reading of a row overrides them.
    bound: dict[int, Column]
    dropped: frozenset[int]
    searchable: dict[int, str]
    #: For each column whose rule needs a subject, the position of that subject.
    subjects: dict[int, int]


_NO_LAYOUT = _Layout(Header(), {}, {}, frozenset(), {}, {})


class _Ruled(NamedTuple, Generic[T]):
    row: TableRow[T]
    layout: _Layout
    #: The positions of the quasi-identifiers, or None if the row is not judged.
    quasi: list[int] | None = None


class GridRules:
    """Applies the policy of `editor` to one grid.

    Args:
        editor: Finds and replaces the values.
        may_be_notes: The grid is one of several, so it is no error if it has none of the policy's
            columns. Its rows are then not judged.
    """

    def __init__(self, editor: Editor, *, may_be_notes: bool = False) -> None:
        self._may_be_notes = may_be_notes
        #: Known once all rows are read: the grid has cells, and `k_anonymity` did not judge them.
        self.is_notes = False
        self._editor, self._quasi = editor, quasi_columns(editor)
        self._is_judged = editor.columns.policy.k_anonymity is not None
        self._finder = HeaderFinder(editor.columns.policy.named_fields)

    def apply(
        self,
        table: Iterable[TableRow[T]],
        place: Callable[[T, int], Place],
        write: Callable[[TableRow[T], Edits, Set[int]], WrittenT],
    ) -> Iterator[WrittenT]:
        """What `write` makes of each row that stays.

        Args:
            table: The rows as `read_table` gives them.
            place: Says where the cell at a position of a row is in the file.
            write: Gets a row, the edits of its cells, and the positions to leave out.
        """

        def written() -> Iterator[tuple[WrittenT, Group]]:
            for batch in batches(self._ruled(table), _length):
                all_edits = self._by_columns(batch) or self._by_cells(batch, place)
                for (row, layout, quasi), edits in zip(batch, all_edits, strict=True):
                    cells = (edited(row.cells.get(at, ""), edits.get(at, ())) for at in quasi or ())
                    group = None if quasi is None else group_of(cells)
                    yield write(row, edits, layout.dropped), group

        return judged_rows(written(), self._editor)

    def _by_cells(self, batch: list[_Ruled[T]], place: Callable[[T, int], Place]) -> list[Edits]:
        pieces = [_piece(each, at, place) for each in batch for at in each.row.cells]
        edits = edit_pieces(self._editor, pieces)
        return [{at: next(edits) for at in each.row.cells} for each in batch]

    def _by_columns(self, batch: list[_Ruled[T]]) -> list[Edits] | None:
        """The edits of each row if the editor can replace whole columns, or else None."""
        rows, columns = [each.row for each in batch], batch[0].row.columns
        if not isinstance(self._editor, ColumnAnonymizer) or any(
            row.columns != columns or not row.cells.keys() <= columns.keys() for row in rows
        ):
            return None
        old = [[row.cells.get(at, "") for row in rows] for at in columns]
        new = self._editor.replace_columns(list(columns.values()), old)
        if new is None:
            return None
        all_edits: list[Edits] = [{} for _ in rows]
        for (at, column), before, after in zip(columns.items(), old, new, strict=True):
            if column.dropped:
                continue
            # Under such a rule a typed number becomes text even where its digits stay.
            is_rewritten = column.rule is not None and column.rule.reads_every_cell
            for edits, text, replacement in zip(all_edits, before, after, strict=True):
                if text != replacement or (is_rewritten and text):
                    edits[at] = [Edit(0, len(text), replacement)]
        return all_edits

    def _ruled(self, table: Iterable[TableRow[T]]) -> Iterator[_Ruled[T]]:
        layout, quasi, titles, follows_header = _NO_LAYOUT, None, 0, False
        for row in table:
            if not row.cells:
                # Empty rows that stayed would show where others were left out.
                if quasi is None:
                    yield _Ruled(row, layout)
                continue
            if self._takes_as_header(row, follows_header):
                if self.is_notes:  # so many rows above a header may be another table of people
                    raise InputError(f"More than {_MOST_TITLE_ROWS} rows stand above the header.")
                layout, quasi, follows_header = self._layout(), None, True
                yield _Ruled(self._header_row(row, layout), layout)
                continue
            if (
                row.is_header
                and len(row.cells) > 1
                and self._finder.has_data
                and not follows_header
            ):
                self._editor.warn(_ANOTHER_TABLE)
            follows_header = False
            if self._is_judged and quasi is None:
                # One wanted name alone may be a word of a title, such as a report's filter.
                if len(self._finder.keys) >= min(2, len(self._quasi) or 1):
                    quasi = self._finder.positions(self._quasi)
                elif (titles := titles + 1) > _MOST_TITLE_ROWS:
                    self._refuse_unless_notes()
            yield _Ruled(_data_row(row, layout), layout, quasi)
        if titles and quasi is None and not follows_header:
            self._refuse_unless_notes()

    def _refuse_unless_notes(self) -> None:
        if self._finder.keys or not self._may_be_notes:
            raise self.missing_column()
        self.is_notes = True

    def missing_column(self) -> InputError:
        """The error for a grid that has no header with all the quasi-identifiers."""
        names = (name for name in self._quasi if self._finder.position(name) is None)
        return no_such_column(next(names, min(self._editor.columns.policy.named_fields)))

    def _takes_as_header(self, row: TableRow[T], follows_header: bool) -> bool:
        has_values = any(column.entity for column in row.columns.values())
        if follows_header and row.is_header and not any(map(_has_digit, row.cells.values())):
            return self._finder.takes({**self._finder.names, **row.names})
        return self._finder.takes(row.cells, may_be_header=row.is_header, may_be_form=has_values)

    def _layout(self) -> _Layout:
        names, known = self._finder.names, self._editor.columns
        columns = {at: known.among(names.values(), name) for at, name in names.items()}
        for column in columns.values():
            self._editor.table.of(column)  # so that the report lists empty columns too
        # A merged header has its name in the first of its columns only.
        for at in sorted(names):
            if columns[at].dropped:
                end = min((other for other in names if other > at), default=at + 1)
                columns |= dict.fromkeys(range(at, end), columns[at])
        wanted = {at: c.rule.subject_field for at, c in columns.items() if c.rule}
        subjects = {at: self._finder.position(name) for at, name in wanted.items() if name}
        return _Layout(
            header=Header(dict(names)),
            columns=columns,
            bound={at: column for at, column in columns.items() if column.bound},
            dropped=frozenset(at for at, column in columns.items() if column.dropped),
            searchable={
                at: name
                for at, name in sorted(names.items())
                if columns[at].search_token and name + SEARCH_TOKEN_SUFFIX not in names.values()
            },
            subjects={at: subject for at, subject in subjects.items() if subject is not None},
        )

    def _header_row(self, row: TableRow[T], layout: _Layout) -> TableRow[T]:
        columns = {} if row.is_header else dict(row.columns)
        for at, text in row.cells.items():
            if own := KEPT if self._finder.is_wanted(text) else heading_column(text):
                columns[at] = own
        return TableRow(row.row, row.cells, columns, True, layout.searchable, layout.header)


def _data_row(row: TableRow[T], layout: _Layout) -> TableRow[T]:
    if layout is _NO_LAYOUT:
        return row
    columns = {**layout.columns, **row.columns, **layout.bound}
    return TableRow(row.row, row.cells, columns, False, layout.searchable, layout.header)


def _piece(each: _Ruled[T], at: int, place: Callable[[T, int], Place]) -> Piece:
    row, subject = each.row, each.layout.subjects.get(at)
    piece = row.piece(at, place(row.row, at))
    return piece if subject is None else piece._replace(subject=row.cells.get(subject, ""))


def _length(each: _Ruled[T]) -> int:
    return sum(map(len, each.row.cells.values()))


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))
