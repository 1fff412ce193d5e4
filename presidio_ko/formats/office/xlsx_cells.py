"""Writing new text into a worksheet's cells."""

import copy
from collections.abc import Sequence

from lxml import etree

from presidio_ko.archives.archive import Element, local_name, remove
from presidio_ko.formats.editing import Edit, edited
from presidio_ko.formats.office.passages import Segment, cell_text_of, set_cell_text, spread
from presidio_ko.spreadsheet.cells import CellReader


def text_runs(holder: Element) -> list[Segment]:
    return [cell_text_of(element) for element in holder.iter("{*}t")]


class Cells(CellReader):
    """Reads cells as `CellReader` does, and writes new text into them."""

    def __init__(self, workbook: Element, styles: Element | None, strings: Element | None) -> None:
        super().__init__(workbook, styles, strings)
        self._table = strings
        self._strings = [] if strings is None else strings.findall("{*}si")
        self._edited_strings: dict[tuple[int, tuple[Edit, ...]], int] = {}
        if strings is not None:
            strings.clear()  # until `rebuild_strings`, so that they are read only as cells

    def write(self, cell: Element, text: str, edits: Sequence[Edit]) -> None:
        kind = cell.get("t")
        if kind == "inlineStr":
            _edit_runs(cell, edits)
        elif kind == "s":
            # Another cell may share the string and stand in another column, so it is copied.
            value = cell.findall("{*}v")[0]
            key = (int(value.text or ""), tuple(edits))
            if key not in self._edited_strings:
                self._edited_strings[key] = len(self._strings)
                self._strings.append(copy.deepcopy(self._strings[key[0]]))
                _edit_runs(self._strings[-1], edits)
                self.shared_texts.append(edited(text, edits))
            value.text = str(self._edited_strings[key])
        else:
            set_text(cell, edited(text, edits))

    def rebuild_strings(self, sheets: Sequence[Element]) -> None:
        """Fill the shared table with the strings that cells use. The others are left out."""
        if self._table is None:
            return
        positions: dict[int, int] = {}
        for sheet in sheets:
            for value in sheet.iterfind("{*}sheetData/{*}row/{*}c[@t='s']/{*}v"):
                if value.text:
                    value.text = str(positions.setdefault(int(value.text), len(positions)))
        self._table.extend(self._strings[index] for index in positions)


def set_text(cell: Element, text: str) -> None:
    """Make the cell a string, which is never evaluated, whatever it begins with."""
    namespace = str(cell.tag).removesuffix(local_name(cell.tag))
    for child in list(cell):
        remove(child)
    cell.set("t", "inlineStr")
    holder = etree.SubElement(cell, f"{namespace}is")
    set_cell_text(etree.SubElement(holder, f"{namespace}t"), text)


def _edit_runs(holder: Element, edits: Sequence[Edit]) -> None:
    runs = text_runs(holder)
    spread(edits, runs)
    for run in runs:
        run.flush()
