"""A workbook's sheets as rows of typed values, read a row at a time."""

from collections.abc import Iterator
from contextlib import closing
from typing import IO, Any, NamedTuple
from zipfile import BadZipFile

from openpyxl import load_workbook
from openpyxl.utils.datetime import from_excel
from openpyxl.utils.escape import unescape

from presidio_ko.archives.archive import open_zip
from presidio_ko.errors import InputError
from presidio_ko.spreadsheet.cells import EAST_ASIAN_DATES

_LAST_DAY = 2_958_465  # the end of the year 9999


class SheetRow(NamedTuple):
    """The filled cells of a row and their number formats, by position from 0."""

    number: int
    values: dict[int, Any]
    formats: dict[int, str]


class Sheet(NamedTuple):
    """One worksheet. Its `rows` must be read before the next sheet is asked for."""

    name: str
    is_visible: bool
    rows: Iterator[SheetRow]


def typed_sheets(source: IO[bytes]) -> Iterator[Sheet]:
    """The worksheets of the XLSX file `source`. A formula gives the result that was saved."""
    try:
        open_zip(source, "XLSX").close()  # it refuses a file that is encrypted or past a limit
        book = load_workbook(source, read_only=True, data_only=True, keep_links=False)
    except (BadZipFile, KeyError, OSError, ValueError):
        raise InputError(
            "It is not a readable XLSX archive: damaged, of another type, or DRM-locked."
        ) from None
    with closing(book):
        for sheet in book.worksheets:
            yield Sheet(sheet.title, sheet.sheet_state == "visible", _rows(sheet, book.epoch))


def _rows(sheet: Any, epoch: Any) -> Iterator[SheetRow]:
    sheet.reset_dimensions()  # some programs state too small a range, and rows past it are skipped
    for number, cells in enumerate(sheet.iter_rows(), 1):
        row = SheetRow(number, {}, {})
        for at, cell in enumerate(cells):
            value = cell.value
            if value is None:
                continue
            layout = cell.number_format
            if isinstance(value, str):
                value = unescape(value)
            elif _is_korean_date(cell):
                value, layout = from_excel(value, epoch), "yyyy-mm-dd"
            row.values[at], row.formats[at] = value, layout
        yield row


def _is_korean_date(cell: Any) -> bool:
    """openpyxl does not know the date formats that are built into Korean Excel."""
    is_date_style = cell.data_type == "n" and cell.style_array.numFmtId in EAST_ASIAN_DATES
    return bool(is_date_style and 1 <= cell.value <= _LAST_DAY)
