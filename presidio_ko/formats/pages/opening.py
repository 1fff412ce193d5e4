"""Opening a file as pages, for a caller that shows them before they are written."""

from typing import TYPE_CHECKING

from presidio_ko._support.extras import require_extra
from presidio_ko.formats.editing import Job

if TYPE_CHECKING:
    from presidio_ko.formats.pages.document import PagedDocument

PAGED_FORMATS = frozenset({"pdf", "png", "jpeg", "tiff"})


def open_paged(format_name: str, job: Job) -> "PagedDocument":
    """Read the source of `job`, whose format is `format_name`, one of `PAGED_FORMATS`."""
    if format_name == "pdf":
        require_extra("files", "pypdfium2", "PIL")
        from presidio_ko.formats.pdf.pdf_document import PdfDocument

        return PdfDocument(job)
    require_extra("ocr", "PIL")
    from presidio_ko.formats.pictures.picture import open_picture

    return open_picture(job)
