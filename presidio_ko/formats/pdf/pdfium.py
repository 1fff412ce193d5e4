"""Opening a PDF with PDFium, and drawing its pages."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, TypeAlias

import pypdfium2
from PIL import Image

from presidio_ko._support import limits
from presidio_ko.errors import InputError

#: pypdfium2 has no type annotations.
Document: TypeAlias = Any
Page: TypeAlias = Any

# PDFium must never run in two threads at once, even on two documents.
_LOCK = threading.RLock()
_LOCKED_OUT = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
_POINTS_IN_AN_INCH = 72
# An A2 sheet at 300 dpi. A larger page is drawn at a lower resolution.
_MOST_PIXELS = 35_000_000


@contextmanager
def alone() -> Iterator[None]:
    """Keep other threads out of PDFium, and put its errors into words. Every use needs it."""
    with _LOCK:
        try:
            yield
        except pypdfium2.PdfiumError as error:
            if error.err_code in _LOCKED_OUT:
                raise InputError("It is encrypted. Save a copy without the password.") from None
            raise InputError("It is damaged, or not a PDF.") from None


@contextmanager
def opened(data: bytes | IO[bytes]) -> Iterator[Document]:
    """The document in `data`, with its form fields ready to be read."""
    with alone():
        document = pypdfium2.PdfDocument(data)
    try:
        with alone():
            document.init_forms()
            limits.check_pages(len(document))
        yield document
    finally:
        with alone():
            document.close()


def scale_for(page: Page, dpi: float) -> float:
    """The pixels to a point at which to draw `page` for `dpi`, or fewer if it is very large."""
    width, height = page.get_size()
    return min(dpi / _POINTS_IN_AN_INCH, math.sqrt(_MOST_PIXELS / (width * height)))


def drawn(page: Page, scale: float, *, with_annotations: bool = False) -> Image.Image:
    """The content of `page` at `scale` pixels to a point, bare unless `with_annotations`."""
    bitmap = page.render(scale, draw_annots=with_annotations, may_draw_forms=with_annotations)
    # The picture is a copy, since Pillow has no mode for PDFium's order of colours.
    image: Image.Image = bitmap.to_pil()
    bitmap.close()
    return image


def hide(objects: list[Any]) -> None:
    """Leave page `objects` out of what is drawn and read, until their page is loaded again."""
    for each in objects:
        pypdfium2.raw.FPDFPageObj_SetIsActive(each, False)


def objects_of(page: Page, kind: int) -> list[Any]:
    """The objects of one `kind` on `page`, those in nested forms included."""
    return list(page.get_objects(filter=[kind], max_depth=limits.MAX_NESTING))
