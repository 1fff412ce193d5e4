"""The report of a scan as JSON, CSV or XLSX. Each is written row by row."""

import codecs
import csv
import json
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import IO

from presidio_ko._support.extras import require_extra
from presidio_ko._support.outputs import atomic_file
from presidio_ko.errors import ConfigurationError
from presidio_ko.runs.scan.html_report import GENERATOR, write_html
from presidio_ko.runs.scan.rows import Report

REPORT_VERSION = 1
_FIRST_COLUMNS = ("name", "status", "values", "masked values")
# Excel runs a cell that begins with one of these, and some programs skip spaces first.
_FORMULA = re.compile(r"\s*[=+@-]")
_LONGEST_CELL, _ROWS_OF_A_SHEET = 32_000, 1_000_000
_WIDTHS = {"name": 60, "first places": 50, "unread": 70}
_MARKS = (b'{"scan_report_version"', ",".join(_FIRST_COLUMNS).encode(), GENERATOR.encode())


def check_report_name(path: Path) -> None:
    """Refuse, before any work is done, a report at `path` that could not be written."""
    if path.suffix.lower() not in _WRITERS:
        raise ConfigurationError("End the report's name in .json, .csv, .xlsx or .html.")
    if path.suffix.lower() == ".xlsx":
        require_extra("files", "openpyxl")


def write_report(report: Report, path: Path) -> None:
    """Write `report` to `path`, in the format that its suffix names."""
    with atomic_file(path) as file:
        _WRITERS[path.suffix.lower()](report, file)


def is_report(path: Path) -> bool:
    """Whether the file at `path` is the report of an earlier scan."""
    with path.open("rb") as file:
        head = file.read(300)
        with suppress(zipfile.BadZipFile, KeyError), zipfile.ZipFile(file) as workbook:
            head = workbook.open("docProps/core.xml").read(2_000)
    return any(mark in head for mark in _MARKS)


def _write_json(report: Report, file: IO[bytes]) -> None:
    totals = report.totals
    head = {
        "scan_report_version": REPORT_VERSION,
        "finished": report.finished,
        **report.settings,
        "counts": dict(sorted(totals.counts.items())),
        "masked_counts": dict(sorted(totals.masked_counts.items())),
    }
    file.write(f'{json.dumps(head, ensure_ascii=False)[:-1]}, "files": ['.encode())
    for number, row in enumerate(report.rows):
        text = json.dumps(row.to_dict(), ensure_ascii=False)
        file.write(f"{',' * bool(number)}\n  {text}".encode())
    file.write(b"\n]}\n")


def _table(report: Report) -> Iterator[list[str | int]]:
    """The header, and then the rows. Only a type that was found has a column."""
    full, masked = sorted(report.totals.counts), sorted(report.totals.masked_counts)
    yield [
        *_FIRST_COLUMNS,
        *full,
        *(f"{each} (masked)" for each in masked),
        "first places",
        "unread",
    ]
    for row in report.rows:
        unread = " ".join(row.unread)
        if len(unread) > _LONGEST_CELL:
            unread = f"{unread[:_LONGEST_CELL]}… A JSON report lists all {len(row.unread):,}."
        yield [
            row.name,
            row.status,
            sum(row.counts.values()),
            sum(row.masked_counts.values()),
            *(row.counts.get(entity, 0) for entity in full),
            *(row.masked_counts.get(entity, 0) for entity in masked),
            "; ".join(row.places)[:_LONGEST_CELL],
            unread,
        ]


def _write_csv(report: Report, file: IO[bytes]) -> None:
    # Without the byte order mark, Korean Excel reads the file as CP949.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file))
    for cells in _table(report):
        writer.writerow(f"'{c}" if isinstance(c, str) and _FORMULA.match(c) else c for c in cells)


def _write_xlsx(report: Report, file: IO[bytes]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    workbook = Workbook(write_only=True)
    workbook.properties.creator = GENERATOR
    rows = _table(report)
    header = next(rows)
    while (first := list(islice(rows, 1))) or not workbook.worksheets:
        sheet = workbook.create_sheet("scan")
        sheet.freeze_panes = "B2"
        last_row = min(report.totals.statuses.total(), _ROWS_OF_A_SHEET + 1) + 1
        sheet.auto_filter.ref = f"A1:{get_column_letter(len(header))}{last_row}"
        for at, title in enumerate(map(str, header), 1):
            sheet.column_dimensions[get_column_letter(at)].width = _WIDTHS.get(
                title, len(title) + 5
            )
        for values in chain([header], first, islice(rows, _ROWS_OF_A_SHEET)):
            cells = [WriteOnlyCell(sheet, value) for value in values]
            for cell in cells:
                if isinstance(cell.value, str):
                    cell.data_type = "s"  # or a name that begins with = would be a formula
            sheet.append(cells)
    workbook.save(file)


_WRITERS: dict[str, Callable[[Report, IO[bytes]], None]] = {
    ".json": _write_json,
    ".csv": _write_csv,
    ".xlsx": _write_xlsx,
    ".html": write_html,
}
