"""Turning the layout of a table into tabs and lines, so that detection can read it as one."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from presidio_ko.formats.pages.geometry import Edges, PlacedText, around, gap_between

_SPACE_BETWEEN_WORDS = re.compile(r"(?<!\S)(\S+)([ \t])(?=(\S+))")
_LINE = re.compile(r"[^\n]+")
# The following are in heights of a line.
_NARROWEST_GAP_BETWEEN_CELLS = 1.3
_WIDEST_GAP_BETWEEN_LINES = 1.0
_WIDEST_FIRST_CELL = 14
_LONGEST_PART_OF_A_NUMBER = 7


def with_cells_apart(placed: PlacedText) -> PlacedText:
    """`placed` with a tab between the cells of a row. A tab in it is taken as a likely place."""
    text = list(placed.text)
    for match in _SPACE_BETWEEN_WORDS.finditer(placed.text):
        at = match.start(2)
        gap, height = gap_between(placed.edges[at - 1], placed.edges[at + 1], placed.turns[at - 1])
        is_wide = match[2] == "\t" or gap > height * _NARROWEST_GAP_BETWEEN_CELLS
        text[at] = "\t" if is_wide and _may_be_two_cells(match[1], match[3]) else " "
    return _with_breaks_as("\t", replace(placed, text="".join(text)))


def with_rows_on_one_line(placed: PlacedText) -> PlacedText:
    """`placed` with a space wherever a cell's text went on in a further line."""
    return _with_breaks_as(" ", placed)


def with_row_ends_marked(placed: PlacedText) -> PlacedText:
    """`placed` with a carriage return between two rows, which no value can reach across."""
    return _with_breaks_as("\r", placed)


def _may_be_two_cells(word: str, following: str) -> bool:
    """Forms also spread one word or number out, as in `성  명` and `900101  1234567`."""
    if len(word) == len(following) == 1 and word.isalpha() == following.isalpha():
        return False
    return not all(
        len(each) <= _LONGEST_PART_OF_A_NUMBER and (each.isdecimal() or each == "-")
        for each in (word, following)
    )


def _with_breaks_as(sign: str, placed: PlacedText) -> PlacedText:
    text = list(placed.text)
    for at, meaning in _breaks_in_tables(placed.upright()):
        if meaning == sign:
            text[at] = sign
    return replace(placed, text="".join(text))


def _breaks_in_tables(placed: PlacedText) -> Iterator[tuple[int, str]]:
    """The line breaks of tables: a tab before a cell, a space within one, a return after a row."""
    first_cell: Edges | None = None
    last_cell: Edges | None = None
    bottom = -math.inf
    for line in _LINE.finditer(placed.text):
        start, end = line.span()
        cells = line[0].split("\t")
        first = _around(placed, start, start + len(cells[0]))
        last = _around(placed, end - len(cells[-1]), end)
        if (
            first
            and first_cell
            and last_cell
            and (sign := _sign(first, first_cell, last_cell, bottom))
        ):
            yield start - 1, sign
        else:
            if first and last_cell and last_cell != first_cell and len(cells) > 1:
                yield start - 1, "\r"
            first_cell, bottom = first, -math.inf
        last_cell, bottom = last, max(bottom, last[3] if last else bottom)


def _sign(line: Edges, first_cell: Edges, last_cell: Edges, bottom: float) -> str:
    """What stands between a row so far, which reaches down to `bottom`, and the next `line`."""
    left, top, _, line_bottom = line
    height = line_bottom - top
    # A wide first cell is the last line of a column of text, with the next column beside it.
    if left < first_cell[2] or first_cell[2] - first_cell[0] > height * _WIDEST_FIRST_CELL:
        return ""
    if left >= last_cell[2] and top < bottom:
        return "\t"
    is_just_below = 0 < line_bottom - last_cell[3] <= height * (1 + _WIDEST_GAP_BETWEEN_LINES)
    return " " if is_just_below and left < last_cell[2] else ""


def _around(placed: PlacedText, start: int, end: int) -> Edges | None:
    """The edges around upright characters, or None if there are none or some are turned."""
    shown = ~np.isnan(placed.edges[start:end, 0])
    if not shown.any() or placed.turns[start:end][shown].any():
        return None
    edges = placed.edges[start:end][shown]
    return around(edges.reshape(-1, 2))
