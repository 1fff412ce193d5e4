"""Workbooks with macros, which are written as XLSX without them."""

import shutil
import zipfile
from dataclasses import replace

from presidio_ko.errors import InputError
from presidio_ko.formats.editing import Job
from presidio_ko.formats.office.xlsx import rewrite_xlsx

_CONTENT_TYPES = "[Content_Types].xml"
_WITH_MACROS = b"application/vnd.ms-excel.sheet.macroEnabled.main+xml"
_WITHOUT = b"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"


def rewrite_xlsm(job: Job) -> None:
    """Clean the workbook in `job.source`. Its VBA project is dropped, as every binary part is."""
    if job.editor.surveys:
        rewrite_xlsx(job)
        return
    with job.scratch() as cleaned:
        rewrite_xlsx(replace(job, target=cleaned))
        with zipfile.ZipFile(cleaned) as source, zipfile.ZipFile(job.target, "w") as target:
            types = source.read(_CONTENT_TYPES)
            if b"macrosheet+xml" in types:
                raise InputError("It has Excel 4 macro sheets. Save it as XLSX in Excel.")
            # Excel refuses an .xlsx whose main part says that it may hold macros.
            target.writestr(zipfile.ZipInfo(_CONTENT_TYPES), types.replace(_WITH_MACROS, _WITHOUT))
            for entry in source.infolist():
                if entry.filename != _CONTENT_TYPES:
                    with source.open(entry) as old, target.open(_like(entry), "w") as new:
                        shutil.copyfileobj(old, new)


def _like(entry: zipfile.ZipInfo) -> zipfile.ZipInfo:
    new = zipfile.ZipInfo(entry.filename)
    new.compress_type, new.file_size = entry.compress_type, entry.file_size
    return new
