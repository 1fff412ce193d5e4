"""Cut a long sequence into overlapping windows."""

from itertools import pairwise
from math import ceil
from typing import NamedTuple


class Window(NamedTuple):
    """`start:end` is read; `keep_start:keep_end` is where this window's answer counts."""

    start: int
    end: int
    keep_start: int
    keep_end: int


def cut_windows(length: int, size: int, overlap: int) -> list[Window]:
    """The fewest equal windows of at most `size`, with `overlap` or more between neighbours.

    Each position is kept by the window in which it is farther from an edge.
    """
    if length <= size:
        return [Window(0, length, 0, length)] if length else []
    count = ceil((length - overlap) / (size - overlap))
    size = ceil((length - overlap) / count) + overlap
    starts = [index * (length - size) // (count - 1) for index in range(count)]
    cuts = [0, *((a + size + b) // 2 for a, b in pairwise(starts)), length]
    return [Window(start, start + size, *cuts[i : i + 2]) for i, start in enumerate(starts)]
