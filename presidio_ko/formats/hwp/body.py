"""The paragraphs and tables of an HWP document, in reading order."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from presidio_ko.formats.columns import Column, Columns
from presidio_ko.formats.editing import Place
from presidio_ko.formats.hwp.record_tree import Record, Tag
from presidio_ko.formats.hwp.stored_text import StoredText, Stretch, paragraph_stretches
from presidio_ko.formats.tables import read_table

# Where the list header of a cell has its address.
_COLUMN_AT, _ROW_AT = 8, 10


class HwpText(NamedTuple):
    """A paragraph, a cell, or a string of some other record."""

    stored: StoredText
    place: Place
    column: Column | None = None
    #: What follows it in plain text, or None if it is no part of that.
    end: str | None = None
    is_cell: bool = False


class Body:
    """Walks the records. Notes, headers and text boxes follow the paragraph that anchors them."""

    def __init__(self, columns: Columns) -> None:
        self._columns = columns
        self._numbers = count(1)

    def texts(self, records: list[Record]) -> Iterator[HwpText]:
        """The texts of `records` and of all below them."""
        for record in records:
            if record.control == b"tbl ":
                yield from self._table(record)
                continue
            if record.tag == Tag.PARA_TEXT:
                yield from self._paragraph(paragraph_stretches(record.payload))
            elif record.tag == Tag.EQEDIT:
                script = Stretch.of(record.payload[6 : 6 + 2 * record.number(4)])
                yield from self._paragraph([Stretch("[수식: "), script, Stretch("]")])
            inner = list(self.texts(record.children))
            if record.control == b"gso " and not inner:
                yield from self._paragraph([Stretch("[그림]")])
            yield from inner

    def _paragraph(self, stretches: list[Stretch]) -> Iterator[HwpText]:
        stored = StoredText(stretches)
        if stored.text.strip():
            yield HwpText(stored, ("paragraph", next(self._numbers)), None, "\n")

    def _table(self, control: Record) -> Iterator[HwpText]:
        # The caption comes before the table's own record, and the cells after it.
        tags = [child.tag for child in control.children]
        first = tags.index(Tag.TABLE) if Tag.TABLE in tags else len(tags)
        yield from self.texts(control.children[:first])
        rows, others = _cells(control.children[first:])
        place = ("paragraph", next(self._numbers))
        grid = (
            (row, {at: text for at, cell in row.items() if (text := cell.text).strip()})
            for row in rows
        )
        for each in read_table(grid, self._columns):
            last = max(each.row)
            for at, cell in sorted(each.row.items()):
                end = "\n" if at == last else "\t"
                yield HwpText(cell, place, each.columns.get(at), end, is_cell=True)
        yield from self.texts(others)


def _cells(records: list[Record]) -> tuple[list[dict[int, StoredText]], list[Record]]:
    """The rows of a table, and the records in it that are no cell's text, such as inner tables."""
    rows: dict[int, dict[int, StoredText]] = {}
    others, cell = [], None
    for record in records:
        if record.tag == Tag.LIST_HEADER:
            row = rows.setdefault(record.number(_ROW_AT), {})
            cell = row.setdefault(record.number(_COLUMN_AT), StoredText([]))
        if record.tag != Tag.PARA_HEADER or cell is None:
            others.append(record)
            continue
        for child in record.children:
            if child.tag != Tag.PARA_TEXT:
                others.append(child)
            elif stretches := paragraph_stretches(child.payload):
                cell.stretches.extend([Stretch(" ")] * bool(cell.stretches) + stretches)
    return list(rows.values()), others
