"""Reading CSV and its relatives: which character separates the cells, and the rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO, NamedTuple

from presidio_ko._support import limits
from presidio_ko.errors import InputError
from presidio_ko.formats.columns import Columns
from presidio_ko.formats.editing import Editor
from presidio_ko.formats.table_labels import Cells, is_label
from presidio_ko.formats.tables import TableRow, read_table
from presidio_ko.formats.text_streams import lines

_USUAL_DELIMITERS = ",\t;|"
# Any other sign may separate cells too, unless it is a quote, a bracket or part of most values.
_OTHER_DELIMITER = re.compile(r"""[^\w\r\n"'().,;|\t\[\]-]""")
_SAMPLE_LINES, _HEADER_LINES, _LONGEST_HEADER = 200, 20, 10_000
_MOST_OTHER_DELIMITERS = 8
_EXCEL_HINT = re.compile(r'(?i)sep=([^\w"])[\r\n]+')


class DelimitedRow(NamedTuple):
    """The cells of one row, the text that they were read from, and the line it begins on."""

    cells: list[str]
    raw: str
    line: int


def read_delimited(reader: IO[str], editor: Editor) -> tuple[str, Iterator[TableRow[DelimitedRow]]]:
    """The delimiter of the text in `reader`, and its rows with their columns, read lazily.

    Args:
        reader: The text, with its line ends as they are in the file.
        editor: Says what field names mean, and takes the warnings.
    """
    delimiter, rows = read_rows(reader, editor)
    return delimiter, read_table(rows, editor.columns)


def read_rows(reader: IO[str], editor: Editor) -> tuple[str, Iterator[tuple[DelimitedRow, Cells]]]:
    """As `read_delimited`, but each row comes with its filled cells and no header is looked for."""
    source = lines(reader)
    head = list(islice(source, _SAMPLE_LINES))
    # The module's own limit is one setting for the whole process, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_RECORD_CHARACTERS))
    delimiter = _delimiter(head, editor.columns)
    if line := _unsplit_header(head, delimiter, editor.columns):
        editor.unread(
            f"Line {line} names several fields, but no separator splits it and the rows alike, "
            "so values were scanned without their fields. Save the file with commas or tabs."
        )
    rows = _rows(chain(head, source), delimiter)
    return delimiter, ((row, _filled(row.cells)) for row in rows)


def _filled(cells: list[str]) -> dict[int, str]:
    return {at: text for at, text in enumerate(cells) if text and not text.isspace()}


def _delimiter(head: list[str], columns: Columns) -> str:
    if head and (hint := _EXCEL_HINT.fullmatch(head[0])):
        return hint[1]

    def evidence(delimiter: str) -> tuple[int, int, int]:
        try:
            rows = [row for row in csv.reader(head, delimiter=delimiter) if len(row) > 1]
        except csv.Error:
            rows = []
        if not rows:
            return 0, 0, 0
        width, count = Counter(map(len, rows)).most_common(1)[0]
        if delimiter in _USUAL_DELIMITERS:
            names = max(sum(map(columns.names_a_field, row)) for row in rows[:_HEADER_LINES])
            # Every address may hold a comma, but only the true delimiter splits the header too.
            return names if names > 1 else 0, count, width
        # An unusual sign has to split a header, and most other lines into as many cells.
        even = [row for row in rows[:_HEADER_LINES] if len(row) == width]
        names = max((sum(is_label(cell, columns) for cell in row) for row in even), default=0)
        is_even = count > 1 and 2 * count >= sum(not line.isspace() for line in head)
        needed = 2 if delimiter.isspace() or splits_usually else 1
        return (names, count, width) if is_even and names >= needed else (0, 0, 0)

    splits_usually = any(sign in line for line in head[:1] for sign in _USUAL_DELIMITERS)
    # By the number of lines that hold it, since a delimiter is on every line.
    signs = Counter(
        sign
        for line in head[:_HEADER_LINES]
        for sign in dict.fromkeys(_OTHER_DELIMITER.findall(line[:_LONGEST_HEADER]))
    )
    others: list[str] = [sign for sign, _ in signs.most_common(_MOST_OTHER_DELIMITERS)]
    return max([*_USUAL_DELIMITERS, *others], key=evidence)


def _unsplit_header(head: list[str], delimiter: str, columns: Columns) -> int | None:
    """The number of a line that lists field names in what is read as a single cell."""
    for number, line in enumerate(head[:_HEADER_LINES], 1):
        if delimiter in line:
            return None
        words = re.findall(r"\w+", line[:_LONGEST_HEADER])
        entities = {columns.of(word).entity for word in words} - {None}
        # One space may stand inside a name, as in 보호자 연락처.
        needed = 3 if line.split() == line.strip().split(" ") == words else 2
        if len(entities) >= needed and not any(map(str.isdigit, line)):
            return number
    return None


def _rows(source: Iterable[str], delimiter: str) -> Iterator[DelimitedRow]:
    taken: list[str] = []

    def recorded() -> Iterator[str]:
        for text in source:
            taken.append(text)
            yield text

    line = 1
    try:
        for cells in csv.reader(recorded(), delimiter=delimiter):
            if len(taken) > 1 or (cells and cells[-1].endswith(("\r", "\n"))):
                # A stray quote within a line is harmless. One that swallows rows is not.
                list(csv.reader(taken, delimiter=delimiter, strict=True))
            yield DelimitedRow(cells, "".join(taken), line)
            line += len(taken)
            taken.clear()
    except csv.Error as error:
        if "field limit" in str(error):
            raise InputError(
                f"A cell that begins on line {line} is longer than the limit of "
                f"{limits.MAX_RECORD_CHARACTERS:,} characters. Shorten it, or check its quotes."
            ) from None
        raise InputError(
            f"A quote that opens a cell on line {line} is never closed. "
            "Close it, or read the file with --format text."
        ) from None
