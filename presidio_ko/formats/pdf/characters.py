"""The characters of a PDF's page, and where each stands on the page as it is shown."""

import ctypes
import math
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import raw

from presidio_ko.formats.pages.geometry import NOWHERE, Edges, PlacedText
from presidio_ko.formats.pdf.pdfium import Page

# PDFium's stand-ins for a hyphen at a line's end. In a phone number it is a real one.
_HYPHENS = (0xFFFE, 0x02)
_UNKNOWN = "\ufffd"
# A font's line is taller than its letters, and may reach into the lines around it.
_SHARE_OF_LINE = 0.7
# A line that is this many times as tall as a letter is wide comes from a font's wrong bounds.
_TALLEST_LINE = 8


@dataclass(frozen=True, repr=False)
class PageCharacters:
    """What PDFium reads on a page."""

    placed: PlacedText
    #: The addresses of the text objects that hold a glyph whose font does not say what it means.
    illegible: set[int]
    #: How many of the characters are in the invisible mode that OCR programs write.
    invisible: int


def read_characters(page: Page) -> PageCharacters:
    """The text of `page`, in PDFium's reading order."""
    text: list[str] = []
    rows: list[tuple[float, ...]] = []
    illegible, invisible = set(), 0
    with closing(page.get_textpage()) as reader:
        handle = reader.raw
        for index in range(reader.count_chars()):
            character = _character(handle, index)
            if character.isspace():
                if character != "\r":
                    text.append(character)
                    rows.append((*NOWHERE, *NOWHERE, 0))
                continue
            owner = raw.FPDFText_GetTextObject(handle, index)
            if character == _UNKNOWN:
                illegible.add(address_of(owner))
            mode = raw.FPDFTextObj_GetTextRenderMode(owner)
            invisible += mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE
            text.append(character)
            rows.append(_measures(handle, index))
    return PageCharacters(_placed(page, text, np.array(rows).reshape(-1, 9)), illegible, invisible)


def address_of(handle: Any) -> int:
    """A number that is equal for each `handle` of one page object."""
    return ctypes.cast(handle, ctypes.c_void_p).value or 0


def as_shown(page: Page, rectangle: Edges) -> Edges:
    """The edges on the shown `page` of a `rectangle` in the PDF's own coordinates."""
    left, top, right, bottom = _as_shown(page, np.array([rectangle]))[0].tolist()
    return left, top, right, bottom


def _character(reader: Any, index: int) -> str:
    code = raw.FPDFText_GetUnicode(reader, index)
    if code in _HYPHENS:
        return "-"
    # With no map PDFium gives the glyph's number, from which the value could be worked out.
    if not 0 < code <= 0x10FFFF or raw.FPDFText_HasUnicodeMapError(reader, index) == 1:
        return _UNKNOWN
    return chr(code)


def _measures(reader: Any, index: int) -> tuple[float, ...]:
    """The rectangle of a character's ink, that of its room in the line, and its angle."""
    left, right, bottom, top = (ctypes.c_double() for _ in range(4))
    raw.FPDFText_GetCharBox(reader, index, left, right, bottom, top)
    room = raw.FS_RECTF()
    raw.FPDFText_GetLooseCharBox(reader, index, room)
    ink = (left.value, top.value, right.value, bottom.value)
    angle = raw.FPDFText_GetCharAngle(reader, index)
    return (*ink, room.left, room.top, room.right, room.bottom, angle)


def _placed(page: Page, text: list[str], measures: NDArray[np.float64]) -> PlacedText:
    ink, room = _as_shown(page, measures[:, :4]), _as_shown(page, measures[:, 4:8])
    turns = (np.rint(measures[:, 8] / (math.pi / 2)) + page.get_rotation() // 90) % 4
    across = np.column_stack([turns % 2 == 1, turns % 2 == 0])
    centre, size = (room[:, :2] + room[:, 2:]) / 2, room[:, 2:] - room[:, :2]
    size = np.minimum(size, _TALLEST_LINE * size.min(axis=1, keepdims=True))
    half = np.where(across, size * _SHARE_OF_LINE, size) / 2
    edges = np.hstack(
        [np.minimum(ink[:, :2], centre - half), np.maximum(ink[:, 2:], centre + half)]
    )
    placed = PlacedText("".join(text), edges.astype(np.float32), turns.astype(np.int8))
    return _with_whole_characters(placed).with_cells_apart()


def _with_whole_characters(placed: PlacedText) -> PlacedText:
    """PDFium gives a character past U+FFFF, such as a rare Hanja, as two halves."""
    units = placed.text.encode("utf-16-le", "surrogatepass")
    text = units.decode("utf-16-le", "surrogatepass")
    if text == placed.text:
        return placed
    starts, at = [], 0
    for character in text:
        starts.append(at)
        at += 1 if placed.text[at] == character else 2
    return PlacedText(text, placed.edges[starts], placed.turns[starts])


def _as_shown(page: Page, rectangles: NDArray[np.float64]) -> NDArray[np.float64]:
    """PDFium says where three corners of the shown page lie, which covers crop and rotation."""
    corners = []
    for corner in ((0, 0), (1, 0), (0, 1)):
        x, y = ctypes.c_double(), ctypes.c_double()
        raw.FPDF_DeviceToPage(page, 0, 0, 1, 1, 0, *corner, x, y)
        corners.append((x.value, y.value))
    origin, *ends = np.array(corners)
    to_shown = np.linalg.inv(ends - origin) * page.get_size()
    one, other = (rectangles[:, :2] - origin) @ to_shown, (rectangles[:, 2:] - origin) @ to_shown
    return np.hstack([np.minimum(one, other), np.maximum(one, other)])
