"""Values that start on one page and end on the next.

Each of the two pages is lent the other's half, as characters that stand nowhere. So both find the
whole value, give it the same replacement, and paint over their own part.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from presidio_ko.formats.editing import Editor, Piece
from presidio_ko.formats.pages.geometry import PlacedText
from presidio_ko.formats.pages.wrapping import breaks_inside_values

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_PAGE_NUMBER = re.compile(r"\W*[1-9]\d{0,2}(?: ?/ ?\d{1,3})?\W*(?:쪽|페이지)?")
_COUNTER = re.compile(r"(?<!\d)\d{1,3}(?!\d)")


def with_halves_joined(pages: Sequence[PlacedText], editor: Editor) -> list[PlacedText]:
    """The texts of consecutive `pages`, with each value that `editor` finds across two whole."""
    lines = _own_lines([page.text for page in pages])
    seams = [
        (number, before[-1], after[0])
        for number, (before, after) in enumerate(pairwise(lines))
        if before and after
    ]
    crossed = breaks_inside_values([f"{tail[0]}\n{head[0]}" for _, tail, head in seams], editor)
    seams = [seam for seam, breaks in zip(seams, crossed, strict=True) if breaks]
    found = editor.find([Piece(tail[0] + head[0]) for _, tail, head in seams])
    joined = list(pages)
    # From the back, so that what is put into a page moves nothing that is still to be used.
    for (number, tail, head), spans in reversed(list(zip(seams, found, strict=True))):
        for start, end, _, _ in spans:
            if start < len(tail[0]) < end:
                rest = head[0][: end - len(tail[0])]
                joined[number + 1] = joined[number + 1].with_inserted(head.start(), tail[0][start:])
                joined[number] = joined[number].with_inserted(tail.end(), rest)
    return joined


def _own_lines(pages: list[str]) -> list[list[re.Match[str]]]:
    """The lines of each page, less its number and the header and footer that other pages share."""
    lines = [list(_LINE.finditer(page)) for page in pages]
    shared = Counter(text for of_page in lines for text in set(map(_without_counters, of_page)))
    return [
        [
            line
            for line in of_page
            if shared[_without_counters(line)] == 1 and not _PAGE_NUMBER.fullmatch(line[0])
        ]
        for of_page in lines
    ]


def _without_counters(line: re.Match[str]) -> str:
    return _COUNTER.sub("", line[0])
