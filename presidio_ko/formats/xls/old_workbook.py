"""Read an XLS file with python-calamine, and clean a copy of its cells as any XLSX is cleaned."""

import io
from collections.abc import Iterator
from dataclasses import replace

import olefile
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from presidio_ko._support import limits
from presidio_ko.errors import InputError
from presidio_ko.formats.columns import AUTHOR
from presidio_ko.formats.editing import Job, Piece
from presidio_ko.formats.office.xlsm import rewrite_xlsm
from presidio_ko.formats.office.xlsx import rewrite_xlsx
from presidio_ko.formats.registry import FORMATS
from presidio_ko.formats.xls.biff import parts_beside_cells
from presidio_ko.formats.xls.workbook_of_values import Sheet, workbook_of_values

# What may stand before the first tag: a byte order mark, spaces, and the zeros of UTF-16.
_BEFORE_TEXT = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"


def rewrite_xls(job: Job) -> None:
    """Write the values of the workbook in `job.source` as a cleaned XLSX."""
    data = limits.whole(job.source)
    job.source.seek(0)
    if not data.startswith(olefile.MAGIC):
        _rewrite_misnamed(job, data[:1024])
        return
    if others := parts_beside_cells(data):
        job.editor.unread(f"Only its cells were read, and not its {', '.join(others)}.")
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        cells = workbook_of_values(_sheets(workbook), job.allowance or limits.Allowance(len(data)))
        properties = list(_properties(workbook)) if job.editor.surveys else []
    except BaseException as error:
        # Some damage makes the library panic, which is no `Exception` and has no class to import.
        if type(error).__module__.partition(".")[0] not in ("python_calamine", "pyo3_runtime"):
            raise
        raise InputError("It is damaged. Open it in Excel and save it as XLSX.") from None
    list(job.editor.edit(properties))
    rewrite_xlsx(replace(job, source=cells))


def _rewrite_misnamed(job: Job, head: bytes) -> None:
    """The "Excel download" of many business systems is another format under the name .xls."""
    if head.startswith(b"PK"):
        rewrite_xlsm(job)
        return
    text = head.lstrip(_BEFORE_TEXT)
    name = "html" if text.startswith(b"<") else "eml" if text.startswith(b"MIME-") else "csv"
    if job.editor.surveys:
        FORMATS[name].rewrite(job)
    elif name == "csv":
        raise InputError("It is no Excel file. If it is a table in text, give --format csv.")
    else:
        raise InputError(f"It is a web page under the name of a workbook. Give --format {name}.")


def _sheets(workbook: CalamineWorkbook) -> Iterator[Sheet]:
    for number, about in enumerate(workbook.sheets_metadata):
        is_hidden = about.visible != SheetVisibleEnum.Visible
        if about.typ == SheetTypeEnum.ChartSheet:
            yield Sheet(about.name, is_hidden, [], [])
        else:
            sheet = workbook.get_sheet_by_index(number)
            rows = sheet.to_python(skip_empty_area=False)
            yield Sheet(about.name, is_hidden, rows, sheet.merged_cell_ranges or [])


def _properties(workbook: CalamineWorkbook) -> Iterator[Piece]:
    own, place = workbook.workbook_properties, ("part", "properties")
    for name in filter(None, (own.creator, own.last_modified_by, own.manager)):
        yield Piece(name, place, AUTHOR)
    texts = (own.title, own.subject, own.description, own.keywords, *own.custom_properties.values())
    yield from (Piece(text, place) for text in texts if text)
