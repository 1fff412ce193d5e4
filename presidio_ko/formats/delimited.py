"""CSV and TSV. A row without findings is written back exactly as it was read."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from presidio_ko._support import limits
from presidio_ko._support.batching import batches
from presidio_ko.errors import InputError
from presidio_ko.formats.columns import SEARCH_TOKEN_SUFFIX, Columns
from presidio_ko.formats.editing import Edit, Editor, Job, Piece, edited, search_tokens
from presidio_ko.formats.tables import TableRow, read_table
from presidio_ko.formats.text_streams import lines, text_streams

_DELIMITERS = ",\t;|"
_SAMPLE_LINES = 200
_EXCEL_HINT = re.compile(r"(?i)sep=(.)[\r\n]+")
# A sign before nothing but a number, such as +82 10-****-5678, can call no function.
_FORMULA = re.compile(r"\s*(?:[=@]|[+-](?![\d\s().*-]*$))")


class _Row(NamedTuple):
    cells: list[str]
    raw: str
    line: int


def rewrite_delimited(job: Job) -> None:
    with text_streams(job) as (reader, write):
        source = lines(reader)
        head = list(islice(source, _SAMPLE_LINES))
        # The module's own limit is one setting for the whole process, so it is only ever raised.
        csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_RECORD_CHARACTERS))
        delimiter = _delimiter(head, job.editor.columns)
        rows = _rows(chain(head, source), delimiter)
        table = read_table(((row, _filled(row.cells)) for row in rows), job.editor.columns)
        writer = _Writer(delimiter, job.editor)
        for batch in batches(table, lambda each: len(each.row.raw)):
            pieces = [
                Piece(text, ("line", each.row.line, "column", at + 1), each.columns.get(at))
                for each in batch
                for at, text in each.cells.items()
            ]
            edits = job.editor.edit(pieces)
            write(
                "".join(writer.line(each, {at: next(edits) for at in each.cells}) for each in batch)
            )


def _filled(cells: list[str]) -> dict[int, str]:
    return {at: text for at, text in enumerate(cells) if text and not text.isspace()}


def _delimiter(head: list[str], columns: Columns) -> str:
    if head and (hint := _EXCEL_HINT.fullmatch(head[0])) and hint[1] in _DELIMITERS:
        return hint[1]

    def evidence(delimiter: str) -> tuple[int, int, int]:
        try:
            rows = [row for row in csv.reader(head, delimiter=delimiter) if len(row) > 1]
        except csv.Error:
            rows = []
        if not rows:
            return 0, 0, 0
        width, count = Counter(map(len, rows)).most_common(1)[0]
        headers = max(sum(map(columns.names_a_field, row)) for row in rows[:20])
        # Every address may hold a comma, but only the true delimiter splits the header too.
        return headers if headers > 1 else 0, count, width

    return max(_DELIMITERS, key=evidence)


def _rows(source: Iterable[str], delimiter: str) -> Iterator[_Row]:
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
            yield _Row(cells, "".join(taken), line)
            line += len(taken)
            taken.clear()
    except csv.Error:
        raise InputError(
            f"A quote that opens a cell on line {line} is never closed. "
            "Close it, or read the file with --format text."
        ) from None


class _Writer:
    def __init__(self, delimiter: str, editor: Editor) -> None:
        self._delimiter, self._editor = delimiter, editor
        self._needs_quotes = re.compile(f'["\r\n{delimiter}]').search
        self._width = 0
        self._warned = False

    def line(self, each: TableRow[_Row], edits: dict[int, list[Edit]]) -> str:
        row = each.row
        if each.is_header:
            self._width = len(row.cells)
        elif self._width > 1 and not self._warned and max(each.cells, default=0) >= self._width:
            self._warned = True
            self._editor.warn(
                f"Line {row.line} has more cells than its header, so values may stand in the "
                "wrong columns. Put quotes around cells that hold the separator."
            )
        if not each.searchable and not any(edits.values()):
            return row.raw
        cells = list(row.cells)
        for at, cell_edits in edits.items():
            if cell_edits:
                cells[at] = _as_text(edited(cells[at], cell_edits), cells[at])
        quoted = self._quoted(row)
        written = cells
        if quoted or self._needs_quotes("".join(cells)):
            written = [self._cell(text, at in quoted) for at, text in enumerate(cells)]
        if each.searchable:
            added = [
                cells[at].strip() + SEARCH_TOKEN_SUFFIX
                if each.is_header and at in each.cells
                else search_tokens(edits.get(at, ()))
                for at in each.searchable
            ]
            written += [""] * (self._width - len(written))
            written[self._width : self._width] = [self._cell(_as_text(t, ""), False) for t in added]
        return self._delimiter.join(written) + row.raw[len(row.raw.rstrip("\r\n")) :]

    def _cell(self, text: str, quoted: bool) -> str:
        return '"' + text.replace('"', '""') + '"' if quoted or self._needs_quotes(text) else text

    @staticmethod
    def _quoted(row: _Row) -> set[int]:
        quoted, position = set(), 0
        if '"' in row.raw:
            for at, text in enumerate(row.cells):
                if row.raw.startswith('"', position):
                    quoted.add(at)
                    position += 2 + text.count('"')
                position += len(text) + 1
        return quoted


def _as_text(new: str, old: str) -> str:
    """`new`, marked as text if a spreadsheet would run it and would not have run `old`."""
    return f"'{new}" if _FORMULA.match(new) and not _FORMULA.match(old) else new
