"""One page of a PDF: its texts, what on it only OCR could read, and its picture."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from enum import Enum

from PIL import Image
from pypdfium2 import raw

from presidio_ko.formats.columns import Columns
from presidio_ko.formats.pages.document import Block
from presidio_ko.formats.pages.geometry import PlacedText
from presidio_ko.formats.pdf.annotations import (
    Annotation,
    annotation_blocks,
    any_shows,
    flattened,
    read_annotations,
)
from presidio_ko.formats.pdf.characters import address_of, read_characters
from presidio_ko.formats.pdf.pdfium import Document, Page, alone, drawn, hide, objects_of, scale_for

# A scan often carries a stamp or a page number as text.
_FEWEST_CHARACTERS_BESIDE_A_PICTURE = 20
# A frame with round corners has fewer segments than this, and most letters have more.
_MOST_SEGMENTS_OF_A_SHAPE = 24
# A lone glyph may be a bullet. These may spell a name, or be part of a number.
_ILLEGIBLE_VALUE = re.compile(r"\ufffd ?\ufffd ?\ufffd|\d\ufffd|\ufffd\d\d")


class Unread(Enum):
    """What on a page is not text, and may still show a value."""

    #: The page is a picture, or letters that were turned into outlines.
    SCAN = "scan"
    #: A picture fills the page. Its text may be a stamp, or another program's faulty OCR.
    SCAN_WITH_TEXT = "scan with text"
    #: Text in a font that does not say which letters its glyphs are.
    GLYPHS = "glyphs"
    PICTURES = "pictures"


class PageReader:
    """A page that is open. Each method hides objects of it, so it serves for one use."""

    def __init__(self, own: Page, flat: Page | None, annotations: list[Annotation]) -> None:
        self._own, self._flat, self._annotations = own, flat, annotations
        self._shown = own if flat is None else flat
        self.size: tuple[float, float] = own.get_size()
        self.has_images = bool(objects_of(self._shown, raw.FPDF_PAGEOBJ_IMAGE))
        self.has_files = any(each.kind == raw.FPDF_ANNOT_FILEATTACHMENT for each in annotations)
        self.loses_annotations = flat is None and any_shows(own, annotations)

    def hide_images(self) -> None:
        """Leave the page's images out of all that follows."""
        hide(objects_of(self._shown, raw.FPDF_PAGEOBJ_IMAGE))
        self.has_images = False

    def picture(self, dpi: float) -> tuple[Image.Image, float]:
        """The page at about `dpi`, and how many of its pixels go to a point."""
        scale = scale_for(self._shown, dpi)
        return drawn(self._shown, scale), scale

    def picture_without_text(self, dpi: float) -> tuple[Image.Image, float]:
        """As `picture`, with only what is left for OCR to read."""
        illegible = read_characters(self._shown).illegible
        texts = objects_of(self._shown, raw.FPDF_PAGEOBJ_TEXT)
        hide([each for each in texts if address_of(each.raw) not in illegible])
        return self.picture(dpi)

    def read(self, number: int, columns: Columns) -> tuple[list[Block], Unread | None]:
        """The texts of this page, whose `number` they get, and the worst of what is not text."""
        body = read_characters(self._own)
        looks = PlacedText.of([])
        if self._flat is not None:
            hide(list(self._flat.get_objects(max_depth=1))[:-1])
            looks = read_characters(self._flat).placed
        blocks = [
            Block(body.placed, number, ("page", number, "line", 1)),
            *annotation_blocks(self._annotations, looks, body.placed, number, columns),
        ]
        return blocks, self._unread(body.placed.text + looks.text, body.invisible)

    def _unread(self, text: str, invisible: int) -> Unread | None:
        characters = len("".join(text.split()))
        has_pictures = self.has_images or self._has_outlines()
        if has_pictures and characters < _FEWEST_CHARACTERS_BESIDE_A_PICTURE:
            return Unread.SCAN
        if has_pictures and (invisible > characters / 2 or self._is_mostly_images()):
            return Unread.SCAN_WITH_TEXT
        if _ILLEGIBLE_VALUE.search(text):
            return Unread.GLYPHS
        return Unread.PICTURES if has_pictures else None

    def _is_mostly_images(self) -> bool:
        area = 0.0
        for image in objects_of(self._own, raw.FPDF_PAGEOBJ_IMAGE) if self.has_images else ():
            # An image fills a unit square, which its own matrix and those of its forms scale.
            scaled = 1.0
            while image is not None:
                a, b, c, d, _, _ = image.get_matrix().get()
                scaled, image = scaled * abs(a * d - b * c), image.container
            area += scaled
        return area > self.size[0] * self.size[1] / 2

    def _has_outlines(self) -> bool:
        return any(
            raw.FPDFPath_CountSegments(path) > _MOST_SEGMENTS_OF_A_SHAPE
            for path in objects_of(self._shown, raw.FPDF_PAGEOBJ_PATH)
        )


@contextmanager
def page_reader(document: Document, index: int, drop_images: bool) -> Iterator[PageReader]:
    """Page `index` of `document`, counted from 0. With `drop_images` it has no images."""
    with alone(), closing(document[index]) as page:
        annotations = read_annotations(document, page)
        with flattened(document, index, page, annotations) as flat:
            reader = PageReader(page, flat, annotations)
            if drop_images:
                reader.hide_images()
            yield reader
