"""The cells of one worksheet, read and written a batch of rows at a time."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from lxml import etree
from openpyxl.utils import column_index_from_string, get_column_letter

from presidio_ko._support.batching import batches
from presidio_ko.archives.archive import Archive, Element, remove, remove_all
from presidio_ko.errors import InputError
from presidio_ko.formats.columns import SEARCH_TOKEN_SUFFIX, Column
from presidio_ko.formats.editing import Edit, Editor, search_tokens
from presidio_ko.formats.embedded import edit_pieces
from presidio_ko.formats.office.passages import Passage, apply_edits
from presidio_ko.formats.office.xlsx_cells import Cells, set_text
from presidio_ko.formats.office.xlsx_formulas import Formulas
from presidio_ko.formats.tables import TableRow, read_table

# A cell weighs on a batch as this many characters do, whatever its text.
_WEIGHT_OF_A_CELL = 10
_BATCH_ROWS = 2_000


class _Row(NamedTuple):
    #: None stands for rows that are empty, and so are not stored.
    element: Element | None
    number: int
    cells: dict[int, Element]
    formulas: dict[int, Element]


class Sheet:
    """One worksheet. It is read twice: by `survey` to detect, and by `rewritten` to edit.

    Args:
        archive: The workbook.
        part: The name of the sheet's part.
        number: The position of its tab, from 1.
        cells: Reads and writes the workbook's cells.
        formulas: Knows the names that the workbook's formulas may use.
    """

    def __init__(
        self, archive: Archive, part: str, number: int, cells: Cells, formulas: Formulas
    ) -> None:
        self._archive, self.part, self._number = archive, part, number
        self._cells, self._formulas = cells, formulas
        self._last_column = 0
        #: The positions of the columns in which a cell was changed.
        self.edited_columns: set[int] = set()

    def survey(self, editor: Editor) -> None:
        """Show every cell to `editor`, and change nothing."""
        for batch in self._batches(editor):
            self._edit(batch, editor)
            self._formulas.take_read()
            self._last_column = max(
                self._last_column, *(max(each.row.cells, default=0) for each in batch)
            )

    def rewritten(self, editor: Editor) -> Iterator[list[Element]]:
        """The rows with the edits of `editor`, in batches."""
        self._formulas.begin_sheet()
        for batch in self._batches(editor):
            for each, edits in zip(batch, self._edit(batch, editor), strict=True):
                self._write(each, edits)
            self._formulas.finish(self._formulas.take_read())
            yield [each.row.element for each in batch if each.row.element is not None]

    def _batches(self, editor: Editor) -> Iterator[list[TableRow[_Row]]]:
        def weight(each: TableRow[_Row]) -> int:
            return _WEIGHT_OF_A_CELL * len(each.row.cells) + sum(map(len, each.cells.values()))

        with_texts = ((row, self._texts(row)) for row in self._rows())
        return batches(read_table(with_texts, editor.columns), weight, _BATCH_ROWS)

    def _rows(self) -> Iterator[_Row]:
        """Rows with their numbers and cells. Either may leave out its position."""
        number = 0
        for element in self._archive.items(self.part):
            try:
                previous, number = number, int(element.get("r") or number + 1)
                row = _Row(element, number, *_cells_and_formulas(element))
            except ValueError:
                raise InputError("A row is damaged. Open the file in Excel and save it.") from None
            if number > previous + 1:
                yield _Row(None, number - 1, {}, {})  # empty rows part one table from the next
            yield row

    def _texts(self, row: _Row) -> dict[int, str]:
        texts = ((at, self._cells.text(cell)) for at, cell in row.cells.items())
        return {at: text for at, text in texts if text and not text.isspace()}

    def _edit(self, batch: list[TableRow[_Row]], editor: Editor) -> list[dict[int, list[Edit]]]:
        """The edits of each row's cells. Those of its formulas are handed to `Formulas`."""
        pieces = [each.piece(at, self._place(each.row, at)) for each in batch for at in each.cells]
        passages = [passage for each in batch for passage in self._formula_passages(each)]
        edits = edit_pieces(editor, [*pieces, *(passage.piece for passage in passages)])
        of_rows = [
            dict(zip(each.cells, islice(edits, len(each.cells)), strict=True)) for each in batch
        ]
        apply_edits(passages, edits)
        return of_rows

    def _place(self, row: _Row, at: int) -> tuple[str | int, ...]:
        return "sheet", self._number, "cell", f"{get_column_letter(at)}{row.number}"

    def _formula_passages(self, each: TableRow[_Row]) -> Iterator[Passage]:
        for at, formula in each.row.formulas.items():
            column: Column | None = each.columns.get(at)
            # With a result to go by, its strings are arguments such as "yyyy", not the value.
            if at in each.cells and not (column and column.keep):
                column = None
            yield from self._formulas.passages(formula, self._place(each.row, at), column)

    def _write(self, each: TableRow[_Row], edits: dict[int, list[Edit]]) -> None:
        row = each.row
        for at, cell in row.cells.items():
            if edits.get(at):
                if at in row.formulas:
                    self._formulas.freeze(row.formulas[at])  # or Excel would work it out again
                self._cells.write(cell, each.cells[at], edits[at])
                self.edited_columns.add(at)
        for column, at in enumerate(each.searchable, self._last_column + 1):
            if row.element is None or at not in row.cells:
                continue
            text = search_tokens(edits.get(at, ()))
            if each.is_header:
                text = self._cells.text(row.cells[at]).strip() + SEARCH_TOKEN_SUFFIX
            address = f"{get_column_letter(column)}{row.number}"
            set_text(etree.SubElement(row.element, row.cells[at].tag, r=address), text)
            row.element.attrib.pop("spans", "")
            remove_all(self._archive.xml[self.part], "dimension")
        for cell in row.cells.values():
            self._cells.keep(cell)


def _cells_and_formulas(row: Element) -> tuple[dict[int, Element], dict[int, Element]]:
    # Extensions are not read, and the readings of Chinese characters would spell out a name.
    remove_all(row, "extLst", "rPh")
    cells: dict[int, Element] = {}
    at = 0
    for cell in row.iterchildren("{*}c"):
        letters = cell.get("r", "").rstrip("0123456789")
        at = column_index_from_string(letters) if letters else at + 1
        if at in cells:
            remove(cells[at])  # Excel too shows only the later of two cells at one address
        cells[at] = cell
    if next(row.iter("{*}f"), None) is None:
        return cells, {}
    found = ((at, cell.find("{*}f")) for at, cell in cells.items())
    return cells, {at: formula for at, formula in found if formula is not None}
