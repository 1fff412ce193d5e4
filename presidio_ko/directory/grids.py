"""Read a staff list's header and rows from a CSV file or a workbook."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from presidio_ko._support.extras import require_extra
from presidio_ko._support.text_files import read_text
from presidio_ko.errors import ConfigurationError, InputError
from presidio_ko.spreadsheet.rows import Row

MAX_ROWS = 1_000_000
MAX_COLUMNS = 200
MAX_ROWS_ABOVE_HEADER = 50
_DELIMITERS = ",\t;|"
_EXCEL_HINT = re.compile(r"(?i)\Asep=.(?=[\r\n])")


#: A header and the rows below it that are not empty.
Grid = tuple[Row, Iterator[Row]]


def read_grids(path: Path, is_header: Callable[[Sequence[str]], bool]) -> list[Grid]:
    """One grid for a CSV file, or for each visible sheet, in which a row passes `is_header`."""
    if path.suffix.lower() in (".xlsx", ".xlsm", ".xls"):
        sheets = (_from_header(rows, is_header, path) for rows in _sheets(path))
        return list(filter(None, sheets))
    text = _EXCEL_HINT.sub("", read_text(path, "directory"))
    readings = (_from_header(_rows(text, each, path), is_header, path) for each in _DELIMITERS)
    # The true delimiter is the one that splits the header.
    return sorted(filter(None, readings), key=lambda grid: -len(grid[0].cells))[:1]


def _sheets(path: Path) -> list[list[Row]]:
    require_extra("files", "lxml", "openpyxl")
    from presidio_ko.spreadsheet.workbook import read_sheets

    try:
        with path.open("rb") as file:
            return list(read_sheets(file, MAX_COLUMNS))
    except OSError as error:
        problem = f"{error.strerror}."
    except InputError as error:
        problem = str(error)
    except (ValueError, LookupError, UnboundLocalError):
        problem = "It is damaged, or not a workbook. Open it in Excel and save it."
    raise ConfigurationError(f"Cannot read the directory {path}: {problem}")


def _from_header(
    rows: Iterable[Row], is_header: Callable[[Sequence[str]], bool], path: Path
) -> Grid | None:
    filled = _filled(rows, path)
    header = next((r for r in islice(filled, MAX_ROWS_ABOVE_HEADER) if is_header(r.cells)), None)
    return None if header is None else (header, filled)


def _filled(rows: Iterable[Row], path: Path) -> Iterator[Row]:
    for count, row in enumerate((row for row in rows if any(map(str.strip, row.cells))), 1):
        if count > MAX_ROWS or any(row.cells[MAX_COLUMNS:]):
            raise ConfigurationError(
                f"The directory {path} is past the limit of {MAX_ROWS:,} rows "
                f"or {MAX_COLUMNS} columns."
            )
        yield row


def _rows(text: str, delimiter: str, path: Path) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            # An open quote swallows the rows after it, and with them somebody's namesake.
            if reader.line_num > number and any(_holds_rows(c, delimiter) for c in cells):
                raise csv.Error
            yield Row(number, cells)
            number = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise ConfigurationError(
                f"A cell in row {number} of the directory {path} is longer than the limit of "
                f"{csv.field_size_limit():,} characters. Shorten it, or check its quotes."
            ) from None
        raise ConfigurationError(
            f"A quote that opens a cell in row {number} of the directory {path} is never closed."
        ) from None


def _holds_rows(cell: str, delimiter: str) -> bool:
    _, *later_lines = cell.splitlines() or [""]
    return bool(later_lines) and all(delimiter in line for line in later_lines if line)
