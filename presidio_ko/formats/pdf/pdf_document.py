"""A PDF as pages, written as text or as a new PDF that takes nothing from the old but its looks."""

import shutil
from collections import defaultdict
from collections.abc import Iterator
from typing import IO

from PIL import Image
from pypdfium2 import raw

from presidio_ko._support import limits
from presidio_ko.errors import InputError
from presidio_ko.formats.editing import Job
from presidio_ko.formats.pages.document import (
    Block,
    PagedDocument,
    PageEdits,
    listed,
    warn_of_doubtful,
)
from presidio_ko.formats.pages.geometry import PlacedText
from presidio_ko.formats.pages.ocr import read_picture
from presidio_ko.formats.pages.painting import paint
from presidio_ko.formats.pages.tesseract import require_tesseract
from presidio_ko.formats.pdf.annotations import wide_text
from presidio_ko.formats.pdf.attachments import account_for_attachments
from presidio_ko.formats.pdf.page_reader import Unread, page_reader
from presidio_ko.formats.pdf.pdfium import Document, alone, opened
from presidio_ko.formats.pdf.read_back import check_written
from presidio_ko.formats.pdf.text_layer import text_layer
from presidio_ko.formats.pdf.writer import PdfWriter

_OCR_DPI, _OUTPUT_DPI = 300, 300
_PROPERTIES = (b"Title", b"Author", b"Subject", b"Keywords")
_XFA_FORMS = (raw.FORMTYPE_XFA_FULL, raw.FORMTYPE_XFA_FOREGROUND)
_NOT_READ = {
    Unread.SCAN: "Scanned pages were not read",
    Unread.SCAN_WITH_TEXT: "Pictures that may be scans were not read on pages",
    Unread.GLYPHS: "Text in a font that does not name its letters was not read on pages",
    Unread.PICTURES: "Pictures and drawings were not read on pages",
}


def rewrite_pdf(job: Job) -> None:
    """Write the PDF of `job` as text, or as a PDF if it asks for the same format."""
    document = PdfDocument(job)
    write = document.write if job.same_format else document.write_text
    write(job.target, job.editor.edit(document.pieces))


class PdfDocument(PagedDocument):
    """A PDF that has been read."""

    def __init__(self, job: Job) -> None:
        """Read the source of `job`, as its options say."""
        self._data = limits.whole(job.source)
        self._scratch = job.scratch
        self._drop_images = job.drop_images and job.same_format
        sizes, blocks, with_files, undrawn = [], [], [], []
        unread: defaultdict[Unread, list[int]] = defaultdict(list)
        with opened(self._data) as document:
            with alone():
                count, off_the_pages = len(document), list(_off_the_pages(document, job))
            for number in range(1, count + 1):
                with page_reader(document, number - 1, self._drop_images) as page:
                    sizes.append(page.size)
                    of_page, cause = page.read(number, job.editor.columns)
                blocks += of_page
                with_files += [number] * page.has_files
                undrawn += [number] * page.loses_annotations
                if cause:
                    unread[cause].append(number)
            account_for_attachments(document, with_files, job)
            if undrawn:
                job.editor.unread(
                    "Fields, stamps and marks could not be drawn, so they are left out and what "
                    f"they covered shows. Pages: {listed(undrawn)}."
                )
            if job.ocr:
                blocks += self._recognized(document, count, job)
        if not job.ocr:
            has_text = any(block.placed.text.strip("\ufffd \t\n") for block in blocks)
            if not has_text or len(unread.get(Unread.SCAN, ())) == count:
                raise InputError("It has no text: it is a scan or holds only pictures. Give --ocr.")
            _report(unread, job)
        super().__init__(sizes, blocks + off_the_pages, job.editor)

    def image(self, page: int, longest_side: int = 1600) -> Image.Image:
        with opened(self._data) as whole, page_reader(whole, page - 1, self._drop_images) as reader:
            return reader.picture(72 * (longest_side - 0.5) / max(reader.size))[0]

    def _recognized(self, document: Document, pages: int, job: Job) -> list[Block]:
        require_tesseract()
        blocks, doubtful = [], []
        for number in range(1, pages + 1):
            with page_reader(document, number - 1, self._drop_images) as page:
                image, scale = page.picture_without_text(_OCR_DPI)
            reading = read_picture(image, scale)
            if reading.text.text:
                blocks.append(
                    Block(reading.text, number, ("page", number, "part", "ocr", "line", 1))
                )
            if reading.is_doubtful:
                doubtful.append(number)
        warn_of_doubtful(doubtful, job.editor)
        return blocks

    def _write_pages(self, target: IO[bytes], pages: list[PageEdits]) -> None:
        with opened(self._data) as document, self._scratch() as written:
            writer, lost_text = PdfWriter(written), []
            for number, edits in enumerate(pages, 1):
                with page_reader(document, number - 1, self._drop_images) as page:
                    image, scale = page.picture(_OUTPUT_DPI)
                layer = text_layer(edits, image, scale)
                paint(image, edits.covers(), scale)
                writer.add_page(page.size, image, layer.runs, lossy=page.has_images)
                if layer.lost_text:
                    lost_text.append(number)
            writer.finish()
            check_written(written, pages)
            written.seek(0)
            shutil.copyfileobj(written, target)
        if lost_text:
            self._editor.warn(
                "Text that does not show was left out: it is covered, white, or in a font that "
                f"neither the file nor this host has. Pages: {listed(lost_text)}."
            )


def _report(unread: dict[Unread, list[int]], job: Job) -> None:
    """In text, what was not read is left out. In a PDF it would go out for all to see."""
    for cause, pages in unread.items():
        message = f"{_NOT_READ[cause]}: {listed(pages)}."
        if not job.same_format:
            job.editor.unread(message)
        elif cause is Unread.PICTURES:
            job.editor.unread(f"{message} They were kept. --ocr reads them.")
        else:
            raise InputError(f"{message} Values would stay in sight. Give --ocr.")


def _off_the_pages(document: Document, job: Job) -> Iterator[Block]:
    """Properties and bookmarks. They are never written, but a scan must report what they hold."""
    if document.get_formtype() in _XFA_FORMS:
        job.editor.unread("Its XFA form data was not read, and is left out.")
    for key in _PROPERTIES:
        if text := wide_text(raw.FPDF_GetMetaText, document, key):
            column = job.editor.columns.of("작성자") if key == b"Author" else None
            yield Block(PlacedText.within(text), 0, ("part", "properties"), column)
    for number, bookmark in enumerate(document.get_toc(limits.MAX_NESTING), 1):
        yield Block(PlacedText.within(bookmark.get_title()), 0, ("bookmark", number))
