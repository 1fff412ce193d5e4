"""CSV and TSV. A row without findings is written back exactly as it was read."""

import re
from collections.abc import Set

from presidio_ko._support.batching import batches
from presidio_ko.errors import InputError
from presidio_ko.formats.column_anonymizer import ColumnAnonymizer
from presidio_ko.formats.columns import SEARCH_TOKEN_SUFFIX, Column
from presidio_ko.formats.delimited_rows import DelimitedRow, read_delimited
from presidio_ko.formats.editing import Editor, Job, Place, edited, search_tokens
from presidio_ko.formats.embedded import edit_pieces
from presidio_ko.formats.tables import TableRow
from presidio_ko.formats.tabular.grid_rules import Edits, GridRules
from presidio_ko.formats.text_streams import text_streams

# A sign before nothing but a number, such as +82 10-****-5678, can call no function.
_FORMULA = re.compile(r"\s*(?:[=@]|[+-](?![\d\s().*-]*$))")
_MAY_BEGIN_A_FORMULA = re.compile(r"\0[\s=@+-]")
_UNNAMED = Column()


def rewrite_delimited(job: Job) -> None:
    """Rewrite the CSV or TSV file of `job`, a batch of rows at a time."""
    with text_streams(job) as (reader, write):
        delimiter, table = read_delimited(reader, job.editor)
        writer = _Writer(delimiter, job.editor)
        if job.editor.applies_table_rules:
            for line in GridRules(job.editor).apply(table, _place, writer.line):
                write(line)
            return
        for batch in batches(table, lambda each: len(each.row.raw)):
            if (text := writer.by_columns(batch)) is not None:
                write(text)
                continue
            pieces = [each.piece(at, _place(each.row, at)) for each in batch for at in each.cells]
            edits = edit_pieces(job.editor, pieces)
            write(
                "".join(writer.line(each, {at: next(edits) for at in each.cells}) for each in batch)
            )


def _place(row: DelimitedRow, at: int) -> Place:
    return "line", row.line, "column", at + 1


class _Writer:
    def __init__(self, delimiter: str, editor: Editor) -> None:
        self._delimiter, self._editor = delimiter, editor
        self._needs_quotes = re.compile(f'["\r\n{re.escape(delimiter)}]').search
        self._width = 0
        self._warned = False

    def by_columns(self, batch: list[TableRow[DelimitedRow]]) -> str | None:
        """The lines of `batch` if the editor can replace its columns whole, or else None."""
        editor, first = self._editor, next((each for each in batch if each.cells), batch[0])
        if not isinstance(editor, ColumnAnonymizer) or first.is_header or first.searchable:
            return None
        rows = [each.row for each in batch if each.cells]
        if any(each.cells and each.columns is not first.columns for each in batch):
            return None
        if {len(row.cells) for row in rows} != {self._width}:
            return None
        old = list(zip(*(row.cells for row in rows), strict=True))
        new = editor.replace_columns(
            [first.columns.get(at, _UNNAMED) for at in range(len(old))], old
        )
        if new is None:
            return None
        is_plain = True
        for at, cells in enumerate(new):
            joined = "\0" + "\0".join(cells)
            is_plain = is_plain and not self._needs_quotes(joined)
            if _MAY_BEGIN_A_FORMULA.search(joined):
                new[at] = list(map(_as_text, cells, old[at]))
        changed, join = zip(*new, strict=True), self._delimiter.join
        lines = []
        for each in batch:
            row, raw = each.row, each.row.raw
            if not each.cells:
                lines.append(raw)
            elif is_plain and '"' not in raw:
                lines.append(join(next(changed)) + raw[len(raw.rstrip("\r\n")) :])
            elif (cells := list(next(changed))) == row.cells:
                lines.append(raw)
            else:
                lines.append(join(self._with_quotes(row, cells)) + raw[len(raw.rstrip("\r\n")) :])
        return "".join(lines)

    def line(
        self, each: TableRow[DelimitedRow], edits: Edits, dropped: Set[int] = frozenset()
    ) -> str:
        row = each.row
        if each.is_header:
            self._width = len(row.cells)
        elif self._width > 1 and not self._warned and max(each.cells, default=0) >= self._width:
            self._note_long_row(row.line)
        if not each.searchable and not dropped and not any(edits.values()):
            return row.raw
        cells = list(row.cells)
        for at, cell_edits in edits.items():
            if cell_edits:
                cells[at] = _as_text(edited(cells[at], cell_edits), cells[at])
        written = self._with_quotes(row, cells)
        if each.searchable:
            added = [
                cells[at].strip() + SEARCH_TOKEN_SUFFIX
                if each.is_header and at in each.cells
                else search_tokens(edits.get(at, ()))
                for at in each.searchable
            ]
            written += [""] * (self._width - len(written))
            written[self._width : self._width] = [self._cell(_as_text(t, ""), False) for t in added]
        if dropped:
            # A row of one empty cell would otherwise be an empty line, which readers skip.
            written = [text for at, text in enumerate(written) if at not in dropped]
            written = ['""'] if written == [""] and each.cells else written
        return self._delimiter.join(written) + row.raw[len(row.raw.rstrip("\r\n")) :]

    def _note_long_row(self, line: int) -> None:
        message = (
            f"Line {line} has more cells than its header, so values may stand in the wrong "
            "columns. Put quotes around cells that hold the separator."
        )
        if self._editor.applies_table_rules:
            raise InputError(message)  # a value would slip out from under its column's rule
        self._warned = True
        self._editor.warn(message)

    def _with_quotes(self, row: DelimitedRow, cells: list[str]) -> list[str]:
        quoted = self._quoted(row)
        if quoted or self._needs_quotes("".join(cells)):
            return [self._cell(text, at in quoted) for at, text in enumerate(cells)]
        return cells

    def _cell(self, text: str, quoted: bool) -> str:
        return '"' + text.replace('"', '""') + '"' if quoted or self._needs_quotes(text) else text

    @staticmethod
    def _quoted(row: DelimitedRow) -> set[int]:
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
