"""Lines that stand side by side at different heights, as a label does beside a cell of two lines.

Tesseract reads them as one garbled line. So they are moved below the page, each to a row of its
own, and their words are moved back afterwards.
"""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from presidio_ko.formats.pages.ocr_words import Line
from presidio_ko.formats.pages.preparing import INK

# The following are in pixels, for text that is about 35 pixels high.
_BETWEEN_COLUMNS, _BETWEEN_LINES, _LOWEST_LINE, _PADDING = 24, 3, 16, 20
# A row or column with no more ink than this has only specks.
_SPECK = 1
# Tesseract takes no taller picture.
_MOST_ROWS = 32_000

_Rectangle = tuple[int, int, int, int]


class _Moved(NamedTuple):
    #: The row of the sheet at which it now starts.
    row: int
    #: How far down it was moved.
    by: int
    #: The top of all the lines that it stood among.
    among: int


class Sheet:
    """A level page, with its uneven lines below it."""

    def __init__(self, page: Image.Image) -> None:
        """Make the sheet of a grey `page`."""
        ink = np.asarray(page) < INK
        self._moved: list[_Moved] = []
        rectangles, row = [], page.height + _PADDING
        for top, bottom in _bands(ink, 1, _BETWEEN_LINES):
            lines = list(_uneven_lines(ink[top:bottom], top))
            if row + sum(line[3] - line[1] + _PADDING for line in lines) > _MOST_ROWS:
                break
            for line in lines:
                self._moved.append(_Moved(row, row - line[1], top))
                rectangles.append(line)
                row += line[3] - line[1] + _PADDING
        self.image = Image.new("L", (page.width, row), 255)
        self.image.paste(page)
        for rectangle, moved in zip(rectangles, self._moved, strict=True):
            self.image.paste(255, rectangle)
            self.image.paste(page.crop(rectangle), (rectangle[0], moved.row))

    def moved_back(self, lines: list[Line]) -> list[Line]:
        """The `lines` of the sheet where they are on the page, column after column."""
        rows, placed = [each.row for each in self._moved], []
        for line in lines:
            _, top, _, bottom = line[0].edges
            index = bisect_right(rows, (top + bottom) / 2) - 1
            _, by, among = self._moved[index] if index >= 0 else (0, 0, top)
            words = [replace(word, edges=_raised(word.edges, by)) for word in line]
            placed.append((among, index, words))
        return [words for _, _, words in sorted(placed, key=lambda each: each[:2])]


def _raised(edges: tuple[float, ...], by: int) -> tuple[float, float, float, float]:
    return edges[0], edges[1] - by, edges[2], edges[3] - by


def _uneven_lines(band: NDArray[np.bool_], top: int) -> Iterator[_Rectangle]:
    """The lines of a `band` that no blank row crosses, or none if it is just one line."""
    columns = [
        (left, right, _lines_of(band[:, left:right]))
        for left, right in _bands(band, 0, _BETWEEN_COLUMNS)
    ]
    if len(columns) > 1 and any(len(lines) > 1 for _, _, lines in columns):
        for left, right, lines in columns:
            for start, end in lines:
                yield left - 2, top + start - 1, right + 2, top + end + 1


def _lines_of(column: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """The bands of `column`, unless they are the upper and lower parts of letters such as 으."""
    bands = _bands(column, 1, _BETWEEN_LINES)
    if all(_LOWEST_LINE <= end - start <= column.shape[1] / 1.5 for start, end in bands):
        return bands
    return [(bands[0][0], bands[-1][1])]


def _bands(ink: NDArray[np.bool_], axis: int, gap: int) -> list[tuple[int, int]]:
    """The stretches of columns (`axis` 0) or rows (1) with ink, at least `gap` apart."""
    inked = np.flatnonzero(ink.sum(axis=axis) > _SPECK)
    runs = np.split(inked, np.flatnonzero(np.diff(inked) > gap) + 1)
    return [(int(run[0]), int(run[-1]) + 1) for run in runs if len(run)]
