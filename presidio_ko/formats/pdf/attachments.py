"""Files within a PDF. No output holds them, but a scan reads them."""

import ctypes
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from pypdfium2 import raw

from presidio_ko.formats.editing import Job
from presidio_ko.formats.nested.members import rewrite_member, with_allowance
from presidio_ko.formats.pdf.annotations import wide_text
from presidio_ko.formats.pdf.pdfium import Document, alone


def account_for_attachments(document: Document, pinned_on: list[int], job: Job) -> None:
    """Read or report the files of `document`, and those on the pages `pinned_on`, from 1."""
    if not job.editor.surveys:
        with alone():
            count = sum(1 for _ in _attachments(document, pinned_on))
        if count:
            job.editor.unread(f"Attachments were not read, and are left out ({count}).")
        return
    job = with_allowance(job)
    with alone():
        files = [_file(each, job) for each in _attachments(document, pinned_on)]
    for number, (name, data) in enumerate(files, 1):
        rewrite_member(job, "attachment", number, name, data)


def _attachments(document: Document, pinned_on: list[int]) -> Iterator[Any]:
    for index in range(document.count_attachments()):
        yield raw.FPDFDoc_GetAttachment(document, index)
    for number in pinned_on:
        with closing(document[number - 1]) as page:
            for index in range(raw.FPDFPage_GetAnnotCount(page)):
                annotation = raw.FPDFPage_GetAnnot(page, index)
                attachment = raw.FPDFAnnot_GetFileAttachment(annotation)
                raw.FPDFPage_CloseAnnot(annotation)
                if attachment:
                    yield attachment


def _file(attachment: Any, job: Job) -> tuple[str, bytes]:
    size = ctypes.c_ulong()
    raw.FPDFAttachment_GetFile(attachment, None, 0, size)
    if job.allowance:
        job.allowance.spend(size.value)
    content = ctypes.create_string_buffer(size.value)
    raw.FPDFAttachment_GetFile(attachment, content, size.value, size)
    return wide_text(raw.FPDFAttachment_GetName, attachment), content.raw
