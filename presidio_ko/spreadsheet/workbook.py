"""The rows of a workbook's visible sheets, as Excel shows them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import IO

from openpyxl.utils.cell import coordinate_to_tuple

from presidio_ko.archives.archive import Archive, Element, attribute
from presidio_ko.archives.relationships import related
from presidio_ko.spreadsheet.cells import CellReader
from presidio_ko.spreadsheet.rows import Row


def read_sheets(file: IO[bytes], max_columns: int) -> Iterator[list[Row]]:
    """The rows of each visible sheet of the XLSX `file`.

    Cells past `max_columns` fall together into one further cell, so a caller can refuse the row.
    """
    archive = Archive(file, "XLSX")
    (main,) = related(archive, "", "officeDocument").values()
    workbook = archive.xml[main]
    styles, strings = (
        next(map(archive.xml.get, related(archive, main, kind).values()), None)
        for kind in ("styles", "sharedStrings")
    )
    cells, parts = CellReader(workbook, styles, strings), related(archive, main, "worksheet")
    for tab in workbook.iter("{*}sheet"):
        part = parts.get(attribute(tab, "id") or "")
        if part and tab.get("state", "visible") == "visible":
            yield list(_rows(archive.xml[part], cells, max_columns))


def _rows(sheet: Element, cells: CellReader, max_columns: int) -> Iterator[Row]:
    # A team that is merged down beside its members is stored in the first row alone.
    merged_until: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for merge in sheet.iter("{*}mergeCell"):
        first, _, last = merge.get("ref", "").partition(":")
        top, column = coordinate_to_tuple(first)
        if column <= max_columns:
            merged_until[top][column] = coordinate_to_tuple(last or first)[0]
    carried: dict[int, tuple[int, str]] = {}
    number = 0
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        number = int(row.get("r", number + 1))
        carried = {column: each for column, each in carried.items() if each[0] >= number}
        texts = {
            **_texts(row, cells, max_columns),
            **{column: text for column, (_, text) in carried.items()},
        }
        for column, bottom in merged_until.get(number, {}).items():
            carried[column] = bottom, texts.get(column, "")
        yield Row(number, [texts.get(at, "") for at in range(1, max(texts, default=0) + 1)])


def _texts(row: Element, cells: CellReader, max_columns: int) -> dict[int, str]:
    texts, column = {}, 0
    for cell in row.iterfind("{*}c"):
        column = coordinate_to_tuple(place)[1] if (place := cell.get("r")) else column + 1
        if text := cells.text(cell).strip():
            texts[min(column, max_columns + 1)] = text  # one past the limit is enough to refuse
    return texts
