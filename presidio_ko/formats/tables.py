"""The column of each cell of a grid: below titles and headers, or beside a form's label."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice, pairwise
from typing import Generic, NamedTuple, TypeVar

from presidio_ko.formats import shapes
from presidio_ko.formats.columns import SEARCH_TOKEN_SUFFIX, Column, Columns
from presidio_ko.formats.editing import Header, Neighbours, Piece, Place
from presidio_ko.formats.sideways import Sideways, find_sideways
from presidio_ko.formats.table_labels import (
    Cells,
    fits,
    heading_column,
    is_label,
    is_plain_label,
    tidied,
)
from presidio_ko.korean.field_names import entity_of_field

T = TypeVar("T")

# What one box holds, where a form splits a value over several.
_BOXES = {
    **dict.fromkeys(
        ("KR_RRN", "KR_FRN", "PHONE_NUMBER", "CREDIT_CARD", "KR_BANK_ACCOUNT"),
        re.compile(r"-? ?\d{4,7}"),
    ),
    "DATE_OF_BIRTH": re.compile(r"\d\d?"),
}
# How many rows are read ahead, empty ones included, to see how a table is laid out.
_MOST_ROWS_AHEAD = 1_000
# A transposed table begins within this many rows of a title that looked like a header.
_TITLE_ROWS = 30


class TableRow(NamedTuple, Generic[T]):
    """One row of a grid, with the column of each of its cells."""

    row: T
    cells: Cells
    columns: Mapping[int, Column]
    is_header: bool
    #: The headers, by position, whose values get a search token in a column of its own.
    searchable: Mapping[int, str]
    header: Header

    @property
    def names(self) -> Mapping[int, str]:
        """The names in the header that this row stands under or belongs to, by position."""
        return self.header.names

    def neighbours(self, at: int) -> Neighbours:
        """What stands around the cell at position `at`."""
        return Neighbours(Header() if self.is_header else self.header, self.cells, at)

    def piece(self, at: int, place: Place) -> Piece:
        """The cell at position `at`, ready for an editor. `place` says where it is in the file."""
        return Piece(self.cells[at], place, self.columns.get(at), None, self.neighbours(at))


def read_table(rows: Iterable[tuple[T, Cells]], columns: Columns) -> Iterator[TableRow[T]]:
    """Each of `rows` in turn, with its columns. A later header replaces an earlier one.

    Args:
        rows: Pairs of any object, which is passed through, and the row's filled cells.
        columns: Says what a field's name means.
    """
    source = iter(rows)
    ahead: deque[tuple[T, Cells]] = deque()

    def filled_rows_below() -> Iterator[Cells]:
        for index in range(_MOST_ROWS_AHEAD):
            if index == len(ahead):
                ahead.extend(islice(source, 1))
            if index == len(ahead):
                return
            if ahead[index][1]:
                yield ahead[index][1]

    table = _Table(columns, filled_rows_below)
    while current := ahead.popleft() if ahead else next(source, None):
        yield table.read(*current)


class _Table:
    def __init__(self, columns: Columns, rows_below: Callable[[], Iterator[Cells]]) -> None:
        self._known, self._rows_below = columns, rows_below
        self._header = Header()
        self._names: dict[int, str] = {}
        self._columns: dict[int, Column] = {}
        #: The positions that the header's first row names.
        self._top_row: set[int] = set()
        self._typed: list[tuple[int, str]] = []
        self._searchable: dict[int, str] = {}
        self._sideways: Sideways | None = None
        self._rows_below_header = 0
        self._after_gap = True

    def read(self, row: T, cells: Cells) -> TableRow[T]:
        after_gap, self._after_gap = self._after_gap, not cells
        if not cells:
            return TableRow(row, cells, {}, False, {}, self._header)
        if not self._continues_table(cells) and (other := self._other_row(row, cells, after_gap)):
            return other
        self._rows_below_header += 1
        return TableRow(row, cells, self._columns_of(cells), False, self._searchable, self._header)

    def _other_row(self, row: T, cells: Cells, after_gap: bool) -> TableRow[T] | None:
        """The row if it is a header or has labels of its own, and None if it is plain data."""
        texts = tidied(cells)
        labels = {at: text for at, text in texts.items() if is_label(text, self._known)}
        plain = {at: own for at, text in labels.items() if (own := heading_column(text))}
        if beside := self._values_on_their_side(texts, labels, after_gap):
            return TableRow(row, cells, {**beside, **plain}, False, {}, Header())
        if not labels:
            return None
        below = tidied(next(self._rows_below(), {}))
        fitting = [text for at, text in labels.items() if fits(below.get(at, ""), text)]
        if beside := self._values_beside_labels(texts, labels, below, fitting):
            if (self._rows_below_header == 0 or after_gap) and self._is_displaced_by(labels):
                self._set_header({})  # it was the form's title, or a line of it left blank
            # A note between the rows of a table must not take a cell from its column.
            typed = {at: self._columns[at] for at, _ in self._typed if at not in labels}
            return TableRow(row, cells, {**typed, **beside, **plain}, False, {}, Header())
        if self._is_header(texts, labels, after_gap, bool(fitting)):
            self._add_header_row(texts)
            searchable = {} if len(cells) == 1 < len(below) else self._searchable  # not a title's
            return TableRow(row, cells, plain, True, searchable, self._header)
        if not plain:
            return None
        self._rows_below_header += 1
        columns = {**self._columns, **plain}
        return TableRow(row, cells, columns, False, self._searchable, self._header)

    def _values_on_their_side(
        self, cells: Cells, labels: Cells, after_gap: bool
    ) -> dict[int, Column]:
        """The values of a row of a transposed table, in which each row is one field."""
        if self._sideways and (columns := self._sideways.columns_of(cells, labels)):
            return columns
        in_table = len(self._names) > 1 and (self._typed or self._rows_below_header > _TITLE_ROWS)
        if not labels or (in_table and not (after_gap and min(cells) in labels)):
            return {}
        self._sideways = find_sideways(cells, labels, self._rows_below(), self._known)
        if self._sideways is None:
            return {}
        self._set_header({})
        return self._sideways.columns_of(cells, labels)

    def _columns_of(self, cells: Cells) -> Mapping[int, Column]:
        """A merged header stands in its first column only, and heads those to its right too."""
        if cells.keys() <= self._top_row:
            return self._columns
        columns = dict(self._columns)
        for at in cells.keys() - self._top_row:
            left = max((each for each in self._top_row if each < at), default=None)
            if left is None or (at in columns and (columns[at].keep or columns[at].entity)):
                continue
            if _goes_on(cells[at].strip(), self._columns[left].entity):
                columns[at] = self._columns[left]
        return columns

    def _continues_table(self, cells: Cells) -> bool:
        if len(self._names) < 2 and len(cells) > 1 and self._rows_below_header == 0:
            return False  # the "header" so far may be a title that ends like a field's name
        return any(
            shapes.is_unmistakable(cells[at].strip(), entity)
            for at, entity in self._typed
            if at in cells
        )

    def _is_displaced_by(self, labels: Cells) -> bool:
        sure = (at for at, _ in self._typed if not self._columns[at].doubtful)
        return len(self._names) < 2 or any(at in labels for at in sure)

    def _values_beside_labels(
        self, cells: Cells, labels: Cells, below: Cells, fitting_below: list[str]
    ) -> dict[int, Column]:
        """The values of a form's row, as in 성명 | 김하늘 | 연락처 | 010-…, or none."""
        pairs = [
            (left, right)
            for left, right in pairwise(sorted(cells))
            if left in labels and right not in labels and entity_of_field(labels[left])
        ]
        fitting = [cells[right] for left, right in pairs if fits(cells[right], labels[left])]
        if fitting_below:
            # It is a header, unless all that fits is a word that a name could be spelled like.
            in_form = (
                len(pairs) == len(labels)
                and all(entity_of_field(label) == "PERSON" for label in fitting_below)
                and any(map(_is_data, fitting))
            )
        else:
            in_form = bool(fitting) or any(is_plain_label(below.get(at, "")) for at, _ in pairs)
        if not in_form:
            return {}
        beside = {right: self._known.of(labels[left]) for left, right in pairs}
        # A number may be split over boxes, and a field may have several values.
        label = ""
        for at in sorted(cells):
            if at in labels:
                label = labels[at]
            elif _goes_on(cells[at], entity_of_field(label)):
                beside[at] = self._known.of(label)
            elif at - 1 in labels:
                beside.setdefault(at, self._known.among(labels.values(), label))
        return beside

    def _is_header(self, cells: Cells, labels: Cells, after_gap: bool, fits_below: bool) -> bool:
        if not labels:
            return False
        if not self._typed:
            return fits_below or not any(map(_is_data, cells.values()))
        if self._rows_below_header == 0 and len(cells) > len(self._names):
            return True  # what came before was a title
        # In 알렉스 | 배우자 | 이메일 the words are values. A new header renames the typed columns.
        renames = all(at in labels for at, _ in self._typed if at in cells)
        if self._rows_below_header == 0:
            return renames or (after_gap and fits_below)
        if after_gap:
            return len(cells) > 1 and (fits_below or (renames and len(labels) > 1))
        return len(labels) > 1 and renames and (fits_below or len(labels) * 2 > len(cells))

    def _add_header_row(self, cells: Cells) -> None:
        if self._rows_below_header or len(self._names) < 2:
            self._set_header(cells)
            return
        # A header of two rows: 연락처 over 자택 and 휴대폰, 성명 merged across both.
        names, top_row = dict(self._names), self._top_row
        for at, text in cells.items():
            if at not in names or is_label(text, self._known):
                names[at] = text
        self._set_header(names)
        self._top_row = top_row

    def _set_header(self, names: Cells) -> None:
        self._names, self._top_row = dict(names), set(names)
        if names:
            self._sideways = None
        self._columns = {at: self._known.among(names.values(), name) for at, name in names.items()}
        self._header = Header(self._names)
        self._typed = [(at, each.entity) for at, each in self._columns.items() if each.entity]
        # Every row is tried against these until one fits, and a name is the slowest to tell.
        self._typed.sort(key=lambda typed: typed[1] == "PERSON")
        present = set(names.values())
        self._searchable = {
            at: name
            for at, name in sorted(names.items())
            if self._columns[at].search_token and name + SEARCH_TOKEN_SUFFIX not in present
        }
        self._rows_below_header = 0


def _goes_on(value: str, entity: str | None) -> bool:
    """Whether a cell past the first of a field holds another value of it, or a part of one."""
    if entity in _BOXES and _BOXES[entity].fullmatch(value):
        return True
    return entity is not None and shapes.is_unmistakable(value, entity)


def _is_data(text: str) -> bool:
    """Whether `text` holds an e-mail address or a number longer than a date. No header does."""
    return "@" in text or sum(map(str.isdigit, text)) > 8
