"""PDF and HWP 5, which are read as text and written as text."""

import io
import threading
from collections.abc import Iterable, Iterator
from typing import IO, Any

from presidio_ko._support import limits
from presidio_ko.errors import InputError
from presidio_ko.formats.editing import Editor, Job, Piece, Place, edited
from presidio_ko.formats.tables import read_table
from presidio_ko.formats.wrapping import unwrapped

# PDFium must never run in two threads at once, even on two documents.
_PDFIUM = threading.Lock()
_PDFIUM_WRONG_PASSWORD, _PDFIUM_UNKNOWN_PROTECTION = 4, 5
# PDFium's stand-ins for a hyphen at a line's end. In a phone number it is a real one.
_HYPHENS = str.maketrans("\ufffe\x02", "--")
# A scan often carries a stamp or a page number as text.
_FEWEST_CHARACTERS_BESIDE_AN_IMAGE = 20
_OLE = b"\xd0\xcf\x11\xe0"


def rewrite_pdf(job: Job) -> None:
    with _PDFIUM:
        pages, scanned, with_images = _read_pdf(job.source)
    if len(scanned) == len(pages) or not any(page.strip() for page in pages):
        raise InputError(
            "It has no text: it is a scan or holds only pictures. Run OCR on it first."
        )
    if scanned:
        job.editor.warn(f"Scanned pages were not read: {', '.join(map(str, scanned))}.")
    elif with_images:
        job.editor.warn("Its images were not read, and are not in the text.")
    pages = unwrapped(pages, job.editor)
    pieces = [Piece(page, ("page", n, "line", 1), offset=0) for n, page in enumerate(pages, 1)]
    _write(job, [(piece, "\n\n") for piece in pieces])


def _read_pdf(source: IO[bytes]) -> tuple[list[str], list[int], bool]:
    import pypdfium2

    limits.check_size(source.seek(0, io.SEEK_END))
    source.seek(0)
    pages, scanned, with_images = [], [], False
    try:
        with pypdfium2.PdfDocument(source.read()) as document:
            if len(document) > limits.MAX_PDF_PAGES:
                raise InputError(f"It is past the limit of {limits.MAX_PDF_PAGES:,} pages.")
            for number, page in enumerate(document, 1):
                text = page.get_textpage().get_text_range()
                pages.append(text.translate(_HYPHENS).replace("\r\n", "\n"))
                if next(page.get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]), None):
                    with_images = True
                    if len(text.strip()) < _FEWEST_CHARACTERS_BESIDE_AN_IMAGE:
                        scanned.append(number)
                page.close()
    except pypdfium2.PdfiumError as error:
        if error.err_code in (_PDFIUM_WRONG_PASSWORD, _PDFIUM_UNKNOWN_PROTECTION):
            raise InputError("It is encrypted. Save a copy without the password.") from None
        raise InputError("It is damaged, or not a PDF.") from None
    return pages, scanned, with_images


def rewrite_hwp(job: Job) -> None:
    _write(job, _hwp_pieces(_read_hwp(job.source), job.editor))


def _read_hwp(source: IO[bytes]) -> Any:
    import syhwp

    limits.check_size(source.seek(0, io.SEEK_END))
    source.seek(0)
    advice = "Save it as HWPX in Hancom Office."
    if source.read(len(_OLE)) != _OLE:
        raise InputError(f"It is not HWP 5: it may be older, or locked by DRM software. {advice}")
    if not isinstance(source.name, str):
        raise InputError("HWP cannot be read from a pipe. Give the file's path.")
    try:
        return syhwp.open(source.name)
    except syhwp.EncryptedDocumentError:
        raise InputError("It is encrypted. Save a copy without the password.") from None
    except (syhwp.SyhwpError, OSError):
        raise InputError(f"It is damaged, or locked by DRM software. {advice}") from None


def _hwp_pieces(document: Any, editor: Editor) -> Iterator[tuple[Piece, str]]:
    for number, block in enumerate(document.blocks, 1):
        place: Place = ("paragraph", number)
        if not hasattr(block, "cells"):
            yield Piece(block.text, place), "\n"
            continue
        rows: dict[int, dict[int, str]] = {}
        for cell in block.cells:
            rows.setdefault(cell.row, {})[cell.col] = cell.text
        filled = ((row, {at: t for at, t in row.items() if t}) for row in rows.values())
        for each in read_table(filled, editor.columns):
            last = max(each.row)
            for at, text in sorted(each.row.items()):
                yield Piece(text, place, each.columns.get(at)), "\n" if at == last else "\t"


def _write(job: Job, pieces_and_ends: Iterable[tuple[Piece, str]]) -> None:
    pairs = list(pieces_and_ends)
    edits = job.editor.edit([piece for piece, _ in pairs])
    for (piece, end), of_piece in zip(pairs, edits, strict=True):
        job.target.write((edited(piece.text, of_piece) + end).encode(errors="replace"))
