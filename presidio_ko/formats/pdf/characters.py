"""The characters of a PDF's page, and where each stands on the page as it is shown."""

import ctypes
import math
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import raw

from presidio_ko.formats.pages.cells import with_cells_apart
from presidio_ko.formats.pages.geometry import NOWHERE, Edges, PlacedText
from presidio_ko.formats.pdf.gaps import with_true_gaps
from presidio_ko.formats.pdf.pdfium import Page

# PDFium's stand-ins for a hyphen at a line's end. In a phone number it is a real one.
_HYPHENS = (0xFFFE, 0x02)
_UNKNOWN = "\ufffd"
# A font's line is taller than its letters, and may reach into the lines around it.
_SHARE_OF_LINE = 0.7
# A line that is this many times as tall as a letter is wide comes from a font's wrong bounds.
_TALLEST_LINE = 8
# The share of a character's width and height by which its shadow may be moved.
_FURTHEST_COPY = 0.45


@dataclass(frozen=True, repr=False)
class PageCharacters:
    """What PDFium reads on a page."""

    placed: PlacedText
    #: The addresses of the text objects that hold a glyph whose font does not say what it means.
    illegible: set[int]
    #: How many of the characters are in the invisible mode that OCR programs write.
    invisible: int


@dataclass(repr=False)
class _Glyphs:
    """A page's characters as PDFium lists them, measured in the PDF's own coordinates."""

    text: list[str] = field(default_factory=list)
    measures: list[tuple[float, ...]] = field(default_factory=list)
    #: The positions of the spaces and line breaks that PDFium guessed.
    guessed: list[int] = field(default_factory=list)
    illegible: set[int] = field(default_factory=set)
    invisible: int = 0

    def absorbs(self, at: int, character: str, measures: tuple[float, ...]) -> bool:
        """Join `character` to the glyph at `at` if it is a copy, as for a shadow or false bold.

        PDFium sorts such copies into one line, in which 010 reads as 001100.
        """
        if character != self.text[at]:
            return False
        first = self.measures[at]
        room = np.array(first[4:8])
        if (abs(room[:2] - measures[4:6]) > abs(room[2:] - room[:2]) * _FURTHEST_COPY).any():
            return False
        xs, ys = (*first[0:4:2], *measures[0:4:2]), (*first[1:4:2], *measures[1:4:2])
        self.measures[at] = (min(xs), max(ys), max(xs), min(ys), *first[4:])
        return True


def read_characters(page: Page) -> PageCharacters:
    """The text of `page`, in PDFium's reading order."""
    glyphs = _glyphs(page)
    turns = Counter(_turn(each[-1]) for each in glyphs.measures if not math.isnan(each[0]))
    rotation = page.get_rotation()
    # PDFium sorts a line from left to right as it is shown, so most of the text must be upright.
    if turns and (upright := -90 * turns.most_common(1)[0][0] % 360) != rotation:
        page.set_rotation(upright)
        glyphs = _glyphs(page)
        page.set_rotation(rotation)
    placed = with_true_gaps(_placed(page, glyphs), glyphs.guessed, _shapes(page))
    placed = with_cells_apart(_with_whole_characters(placed))
    return PageCharacters(placed, glyphs.illegible, glyphs.invisible)


def address_of(handle: Any) -> int:
    """A number that is equal for each `handle` of one page object."""
    return ctypes.cast(handle, ctypes.c_void_p).value or 0


def as_shown(page: Page, rectangle: Edges) -> Edges:
    """The edges on the shown `page` of a `rectangle` in the PDF's own coordinates."""
    left, top, right, bottom = _as_shown(page, np.array([rectangle]))[0].tolist()
    return left, top, right, bottom


def _glyphs(page: Page) -> _Glyphs:
    glyphs = _Glyphs()
    with closing(page.get_textpage()) as reader:
        handle = reader.raw
        last, last_owner = 0, None
        for index in range(reader.count_chars()):
            character = _character(handle, index)
            if character == "\r":
                continue
            if character.isspace():
                if raw.FPDFText_IsGenerated(handle, index) == 1:
                    glyphs.guessed.append(len(glyphs.text))
                glyphs.measures.append((*NOWHERE, *NOWHERE, 0))
            else:
                owner = raw.FPDFText_GetTextObject(handle, index)
                if character == _UNKNOWN:
                    glyphs.illegible.add(address_of(owner))
                mode = raw.FPDFTextObj_GetTextRenderMode(owner)
                measures = _measures(handle, index)
                # The letters of a ligature also share their room, but are one object.
                is_again = last_owner not in (None, address_of(owner))
                if is_again and glyphs.absorbs(last, character, measures):
                    continue
                last, last_owner = len(glyphs.text), address_of(owner)
                glyphs.invisible += mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE
                glyphs.measures.append(measures)
            glyphs.text.append(character)
    return glyphs


def _turn(angle: float) -> int:
    return round(angle / (math.pi / 2)) % 4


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


def _placed(page: Page, glyphs: _Glyphs) -> PlacedText:
    measures = np.array(glyphs.measures).reshape(-1, 9)
    ink, room = _as_shown(page, measures[:, :4]), _as_shown(page, measures[:, 4:8])
    turns = (np.rint(measures[:, 8] / (math.pi / 2)) + page.get_rotation() // 90) % 4
    across = np.column_stack([turns % 2 == 1, turns % 2 == 0])
    centre, size = (room[:, :2] + room[:, 2:]) / 2, room[:, 2:] - room[:, :2]
    size = np.minimum(size, _TALLEST_LINE * size.min(axis=1, keepdims=True))
    half = np.where(across, size * _SHARE_OF_LINE, size) / 2
    edges = np.hstack(
        [np.minimum(ink[:, :2], centre - half), np.maximum(ink[:, 2:], centre + half)]
    )
    return PlacedText("".join(glyphs.text), edges.astype(np.float32), turns.astype(np.int8))


def _shapes(page: Page) -> NDArray[np.float64]:
    """The edges of the lines and shapes that are drawn on `page` itself."""
    paths = page.get_objects(filter=[raw.FPDF_PAGEOBJ_PATH], max_depth=1)
    return _as_shown(page, np.array([each.get_bounds() for each in paths]).reshape(-1, 4))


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
