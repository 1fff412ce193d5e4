"""Tie the cells of Markdown, CSV, TSV, space-aligned and SQL tables to their column names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from presidio_ko.korean.field_labels import BANKS, Field, Form
from presidio_ko.korean.field_names import kind_of_field

_BARS = "|│┃"
_DELIMITERS = _BARS + "\t,;^"
_LINE = re.compile(r"[^\r\n]+")
_RULE = re.compile(r"[ |:+=─-╿-]+")
_CELLS = {
    delimiter: re.compile(rf'{sign}[ ]*+(?:"([^"]*+)"[ ]*+|([^{sign}]*+))')
    for delimiter in _DELIMITERS
    for sign in [re.escape(delimiter)]
}
# In a table that spaces align, a single space is part of a cell.
_SPACES = "  "
_ALIGNED_CELL = re.compile(r"\S++(?:[ ]\S++)*+")
_NOT_A_HEADER = re.compile(r"[0-9]{3}|[@:=?!]")
_LONGEST_HEADER_CELL = 40
_BEFORE_VALUE = re.compile(rf"\*\*(?=\w)|`|\(|{BANKS}[ ]?(?=[0-9])", re.VERBOSE)

_INSERT = re.compile(r"\(([\w\s,`\"\[\].]{1,4000}+)\)\s{0,40}+(?i:values)")
_SQL_VALUE = re.compile(
    r"\s*+(?:N?'((?:[^'\\]|''|\\.)*+)'|\"([^\"]*+)\"|([^,()'\"]*+(?:\([^()]*+\))?))\s*+([,)])"
)
_SQL_ROW = re.compile(r"\s*+,?\s*+\(")


class Tables(NamedTuple):
    cells: list[Field]
    # Offsets at which a header cell begins, so that it is not taken for its neighbour's value.
    header_cells: set[int]
    # Offsets at which a cell of any column begins, since spaces also join the groups of a number.
    cell_starts: set[int]


class _Column(NamedTuple):
    kind: str | None
    start: int
    end: int


def read_tables(text: str) -> Tables:
    """The cells of every table in `text` that stand under a field's name."""
    tables = Tables([], set(), set())
    if "\n" in text or "\r" in text:
        _read_delimited(text, tables)
    if "(" in text:
        tables.cells.extend(_sql_cells(text))
    return tables


def _read_delimited(text: str, tables: Tables) -> None:
    columns: list[_Column] = []
    delimiter = ""
    for line in _LINE.finditer(text):
        if _RULE.fullmatch(line[0]):
            tables.header_cells.update(column.start for column in columns)
            continue
        row = _split(line, delimiter) if columns and delimiter in line[0] else []
        is_indented = row and delimiter == _SPACES and text.endswith(_SPACES, 0, columns[0].start)
        if is_indented and len(row) == len(columns) + 1:
            row = row[1:]  # a printed data frame has an index, with only spaces above it
        if row and len(row) == len(columns) and not _starts_with_label(text, row):
            tables.cell_starts.update(start for start, _ in row)
            tables.cells.extend(
                _cell(text, column, start)
                for column, (start, end) in zip(columns, row, strict=True)
                if column.kind and start < end
            )
            continue
        delimiter = next(
            (each for each in (*_DELIMITERS, _SPACES) if each in line[0].strip(" ")), ""
        )
        columns = _header(text, line, delimiter) if delimiter else []
        if sum(bool(column.kind) for column in columns) * 2 > len(columns):
            tables.header_cells.update(column.start for column in columns)


def _split(line: re.Match[str], delimiter: str) -> list[tuple[int, int]]:
    if delimiter == _SPACES:
        return [cell.span() for cell in _ALIGNED_CELL.finditer(line.string, *line.span())]
    # Bars at the edges of a Markdown row open no cell. The delimiter in front opens the first.
    bar = delimiter if delimiter in _BARS else "|"
    row = line[0].rstrip(" ").removesuffix(bar)
    if delimiter != bar or not row.lstrip().startswith(bar):
        row, offset = delimiter + row, line.start() - 1
    else:
        offset = line.start()
    return [
        (offset + cell.start(cell.lastindex or 0), offset + cell.end(cell.lastindex or 0))
        for cell in _CELLS[delimiter].finditer(row)
    ]


def _starts_with_label(text: str, row: list[tuple[int, int]]) -> bool:
    """Whether the row is a form's, which has labels down its first column and no header."""
    first = text[row[0][0] : row[0][1]].strip(" *")
    return not first.isascii() and kind_of_field(first) is not None


def _header(text: str, line: re.Match[str], delimiter: str) -> list[_Column]:
    if _NOT_A_HEADER.search(line[0]):
        return []
    cells = _split(line, delimiter)
    if any(len(text[start:end].strip()) > _LONGEST_HEADER_CELL for start, end in cells):
        return []
    if delimiter in ",;" and sum(start < end for start, end in cells) < 2:
        return []  # one item of a list, or one statement
    columns = [_Column(kind_of_field(text[start:end].strip()), start, end) for start, end in cells]
    # Sentences have spaces, and commas before spaces, so such a line must prove more.
    in_prose = delimiter == _SPACES or (delimiter in ",;" and f"{delimiter} " in line[0])
    needed = 2 if in_prose else 1
    return columns if sum(bool(column.kind) for column in columns) >= needed else []


def _cell(text: str, column: _Column, start: int) -> Field:
    if before := _BEFORE_VALUE.match(text, start):
        start = before.end()
    return Field(column.kind or "", column.start, column.end, start, Form.CELL)


def _sql_cells(text: str) -> Iterator[Field]:
    position = 0
    while insert := _INSERT.search(text, position):
        columns = [_Column(kind_of_field(name), *insert.span(1)) for name in insert[1].split(",")]
        position = insert.end()
        while row := _SQL_ROW.match(text, position):
            position = row.end()
            for column in columns:
                if not (value := _SQL_VALUE.match(text, position)):
                    break
                position = value.end()
                if column.kind:
                    yield _cell(text, column, max(map(value.start, (1, 2, 3))))
                if value[4] == ")":
                    break
