"""The reading order of a scanned table: cell by cell, where OCR reads straight across the page."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from presidio_ko.formats.pages.ocr_words import Line, Word

# In heights of a line. A taller cell is the frame of a form, or spans rows.
_TALLEST_CELL = 12


class _Row(NamedTuple):
    top: int
    bottom: int


class _Spot(NamedTuple):
    """A word, the number of its line, and the number of its cell within the row."""

    word: Word
    line: int
    cell: int


def in_reading_order(lines: list[Line], rules: NDArray[np.bool_]) -> Iterator[tuple[Word, str]]:
    """Each word of `lines` and what follows it. `rules` is true on the lines of tables."""
    rows = [_row_around(line, rules) for line in lines]
    start = 0
    for end, (row, following) in enumerate(pairwise([*rows, None]), 1):
        if not (row and following and following.top < row.bottom and row.top < following.bottom):
            yield from _cell_by_cell(lines[start:end], rules)
            start = end


def _row_around(line: Line, rules: NDArray[np.bool_]) -> _Row | None:
    """The nearest rules above and below `line`, if it stands in a table."""
    tops, bottoms = [], []
    for word in line:
        x, y = _centre(word, rules)
        above, below = np.flatnonzero(rules[:y, x]), np.flatnonzero(rules[y:, x])
        if len(above) and len(below):
            tops.append(int(above[-1]))
            bottoms.append(y + int(below[0]))
    height = line[0].edges[3] - line[0].edges[1]
    if not tops or min(bottoms) - max(tops) > height * _TALLEST_CELL:
        return None
    return _Row(max(tops), min(bottoms))


def _cell_by_cell(lines: list[Line], rules: NDArray[np.bool_]) -> Iterator[tuple[Word, str]]:
    spots = [
        _Spot(word, number, _rules_to_the_left(word, rules))
        for number, line in enumerate(lines)
        for word in line
    ]
    spots.sort(key=lambda spot: spot.cell)
    for spot, following in pairwise(spots):
        in_cell = "\n" if following.line != spot.line else " "
        yield spot.word, in_cell if following.cell == spot.cell else "\t"
    yield spots[-1].word, "\n"


def _rules_to_the_left(word: Word, rules: NDArray[np.bool_]) -> int:
    x, y = _centre(word, rules)
    return int(np.count_nonzero(np.diff(rules[y, :x], prepend=False))) // 2


def _centre(word: Word, rules: NDArray[np.bool_]) -> tuple[int, int]:
    left, top, right, bottom = word.edges
    x, y = np.clip([(left + right) / 2, (top + bottom) / 2], 0, np.subtract(rules.shape[::-1], 1))
    return int(x), int(y)
