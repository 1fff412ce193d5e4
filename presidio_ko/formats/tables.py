"""The column of each cell of a grid: below titles and headers, or beside a form's label."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain, pairwise
from typing import Generic, NamedTuple, TypeVar

from presidio_ko.formats import shapes
from presidio_ko.formats.columns import KEPT, MARKUP, SEARCH_TOKEN_SUFFIX, Column, Columns, kind_of
from presidio_ko.korean.field_names import KOREAN_FIELDS, entity_of_field
from presidio_ko.korean.folding import fold
from presidio_ko.korean.name_shapes import may_be_name
from presidio_ko.korean.words import is_ordinary_word

T = TypeVar("T")
#: The cells of a row that are not empty, by their position.
Cells = Mapping[int, str]

_HOLDS_DATA = re.compile(r"\d{3}|@|[:=].*\w")
# Years and months head the columns of a table, as in 사번 | 2024 | 2025.
_PERIOD = re.compile(r"20\d\d(?:[-./년] ?\d{0,2}월?)?")
_PLAIN_LABEL = re.compile(
    r"""[A-Za-z_]+ | [a-z_ ]+
    | (?i:(?:full|first|last|given|family|user|customer|member|employee|home|work|mobile|phone
        |e-?mail|date[ ]of|birth|postal|zip|card|account)[ ][a-z]+\.?)""",
    re.VERBOSE,
)
# What one box holds, where a form splits a value over several.
_BOXES = {
    **dict.fromkeys(
        ("KR_RRN", "KR_FRN", "PHONE_NUMBER", "CREDIT_CARD", "KR_BANK_ACCOUNT"),
        re.compile(r"-? ?\d{4,7}"),
    ),
    "DATE_OF_BIRTH": re.compile(r"\d\d?"),
}
# Empty rows wait for the next row with something in it, but not without end.
_MOST_ROWS_HELD = 1_000


class TableRow(NamedTuple, Generic[T]):
    row: T
    cells: Cells
    columns: Mapping[int, Column]
    is_header: bool
    #: The headers, by position, whose values get a search token in a column of its own.
    searchable: Mapping[int, str]


def read_table(rows: Iterable[tuple[T, Cells]], columns: Columns) -> Iterator[TableRow[T]]:
    """Each row in turn, with its columns. A later header replaces an earlier one."""
    table = _Table(columns)
    held: list[tuple[T, Cells]] = []
    for following in chain(rows, [None]):
        if following is None or following[1] or len(held) >= _MOST_ROWS_HELD:
            for row, cells in held:
                yield table.read(row, cells, following[1] if following else {})
            held = []
        if following is not None:
            held.append(following)


@lru_cache(maxsize=4096)
def heading_column(text: str) -> Column | None:
    """How a header or a key is itself read. A false hit there would rename a field."""
    if not _is_plain_label(text):
        return None
    return KEPT if text.isascii() or text in KOREAN_FIELDS else MARKUP


def key_column(key: str, parents: tuple[str, ...], columns: Columns) -> Column | None:
    return KEPT if parents and columns.of(*parents).keep else heading_column(key)


def _is_plain_label(text: str) -> bool:
    """Whether `text` is a field's name and no more, so that there is nothing to find in it."""
    if not kind_of(text):
        return False
    if text.isascii():
        return _PLAIN_LABEL.fullmatch(text) is not None
    # 보호자 연락처 and 성 명 are plain; 김하늘 연락처 is not.
    *before, last = words = text.split()
    return "".join(words) in KOREAN_FIELDS or (
        last.isalpha()
        and not may_be_name(last[:3])
        and all(kind_of(word) or is_ordinary_word(word) for word in before)
    )


class _Table:
    def __init__(self, columns: Columns) -> None:
        self._known = columns
        self._names: dict[int, str] = {}
        self._columns: dict[int, Column] = {}
        #: The positions that the header's first row names.
        self._top_row: set[int] = set()
        self._typed: list[tuple[int, str]] = []
        self._searchable: dict[int, str] = {}
        self._rows_below_header = 0
        self._after_gap = True

    def read(self, row: T, cells: Cells, below: Cells) -> TableRow[T]:
        after_gap, self._after_gap = self._after_gap, not cells
        if not cells:
            return TableRow(row, cells, {}, False, {})
        if not self._continues_table(cells):
            tidied, below = _tidied(cells), _tidied(below)
            labels = {at: text for at, text in tidied.items() if self._is_label(text)}
            plain = {at: own for at, text in labels.items() if (own := heading_column(text))}
            fitting = [text for at, text in labels.items() if _fits(below.get(at, ""), text)]
            if beside := self._values_beside_labels(tidied, labels, below, fitting):
                if (self._rows_below_header == 0 or after_gap) and self._is_displaced_by(labels):
                    self._set_header({})  # it was the form's title, or a line of it left blank
                # A note between the rows of a table must not take a cell from its column.
                typed = {at: self._columns[at] for at, _ in self._typed if at not in labels}
                return TableRow(row, cells, {**typed, **beside, **plain}, False, {})
            if self._is_header(tidied, labels, after_gap, bool(fitting)):
                self._add_header_row(tidied)
                is_title = len(cells) == 1 < len(below)
                return TableRow(row, cells, plain, True, {} if is_title else self._searchable)
            if plain:
                self._rows_below_header += 1
                return TableRow(row, cells, {**self._columns, **plain}, False, self._searchable)
        self._rows_below_header += 1
        return TableRow(row, cells, self._columns_of(cells), False, self._searchable)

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

    def _is_label(self, text: str) -> bool:
        return not _HOLDS_DATA.search(text) and self._known.names_a_field(text)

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
        fitting = [cells[right] for left, right in pairs if _fits(cells[right], labels[left])]
        if fitting_below:
            # It is a header, unless all that fits is a word that a name could be spelled like.
            in_form = (
                len(pairs) == len(labels)
                and all(entity_of_field(label) == "PERSON" for label in fitting_below)
                and any(map(_is_data, fitting))
            )
        else:
            in_form = bool(fitting) or any(_is_plain_label(below.get(at, "")) for at, _ in pairs)
        if not in_form:
            return {}
        beside = {right: self._known.of(labels[left]) for left, right in pairs}
        # A number may be split over boxes, and a table on its side has a person in each column.
        label = ""
        for at in sorted(cells):
            if at in labels:
                label = labels[at]
            elif _goes_on(cells[at], entity_of_field(label)):
                beside[at] = self._known.of(label)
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
            if at not in names or self._is_label(text):
                names[at] = text
        self._set_header(names)
        self._top_row = top_row

    def _set_header(self, names: Cells) -> None:
        self._names, self._top_row = dict(names), set(names)
        self._columns = {at: self._known.of(name) for at, name in names.items()}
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


def _tidied(cells: Cells) -> Cells:
    return {at: fold(text[:200]).strip().rstrip(": ") for at, text in cells.items()}


def _fits(value: str, label: str) -> bool:
    entity = entity_of_field(label)
    if entity == "PERSON":
        return may_be_name(value.replace(" ", ""))
    return (
        entity is not None
        and not _PERIOD.fullmatch(value)
        and shapes.is_unmistakable(value, entity)
    )


def _goes_on(value: str, entity: str | None) -> bool:
    """Whether a cell past the first of a field holds another value of it, or a part of one."""
    if entity in _BOXES and _BOXES[entity].fullmatch(value):
        return True
    return entity is not None and shapes.is_unmistakable(value, entity)


def _is_data(text: str) -> bool:
    """An address or a number longer than a date, which no header is."""
    return "@" in text or sum(map(str.isdigit, text)) > 8
