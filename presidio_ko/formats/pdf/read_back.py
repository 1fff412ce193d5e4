"""The check that a written PDF holds none of the values that were to go."""

from collections.abc import Sequence
from contextlib import closing
from typing import IO

import numpy as np

from presidio_ko.errors import DetectionError
from presidio_ko.formats.editing import edited
from presidio_ko.formats.pages.document import PageEdits
from presidio_ko.formats.pages.painting import pixels_of
from presidio_ko.formats.pdf.pdfium import Page, alone, drawn, opened, scale_for

_DPI = 72
# A box is black but for the letters of its replacement.
_LIGHTEST_BOX = 110
# A shorter number, such as an age, may come about wherever two others meet.
_SHORTEST_ASCII_VALUE = 5


def check_written(written: IO[bytes], pages: Sequence[PageEdits]) -> None:
    """Read the PDF in `written`, and fail unless it has what `pages` asked for."""
    written.seek(0)
    with opened(written) as document:
        for index, edits in enumerate(pages):
            with alone(), closing(document[index]) as page:
                if _holds_a_value(page, edits) or _lacks_a_box(page, edits):
                    raise DetectionError(
                        f"Page {index + 1} still held a value when it was read back, "
                        "so nothing was written."
                    )


def _holds_a_value(page: Page, edits: PageEdits) -> bool:
    """A value's letters may rightly remain: within a longer word, or in a replacement."""
    values: set[str] = set()
    expected = ""
    for block, of_block in edits.blocks:
        values.update(_squeezed(block.placed.text[each.start : each.end]) for each in of_block)
        expected += _squeezed(edited(block.placed.text, of_block)) if block.is_shown else ""
    text = _squeezed(page.get_textpage().get_text_range())
    return any(
        text.count(value) > expected.count(value)
        for value in values
        if len(value) >= (_SHORTEST_ASCII_VALUE if value.isascii() else 2)
    )


def _lacks_a_box(page: Page, edits: PageEdits) -> bool:
    covers = edits.covers()
    if not covers:
        return False
    scale = scale_for(page, _DPI)
    grey = np.asarray(drawn(page, scale).convert("L"))
    for cover in covers:
        left, top, right, bottom = (max(0, edge) for edge in pixels_of(cover.edges, scale))
        inner = grey[top:bottom, left:right][1:-1, 1:-1]
        if inner.size and np.quantile(inner, 0.25) > _LIGHTEST_BOX:
            return True
    return False


def _squeezed(text: str) -> str:
    return "".join(text.split())
