"""The cleaned text that lies invisibly over a page's picture, so that it can be searched."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from presidio_ko.formats.editing import Edit
from presidio_ko.formats.pages.document import PageEdits
from presidio_ko.formats.pages.geometry import Edges, PlacedText
from presidio_ko.formats.pages.painting import Cover, pixels_of

_WORD = re.compile(r"\S+")
# Between the lightest and the darkest pixel of a character, of 255 levels of grey.
_LOWEST_CONTRAST = 16
# The share of a character's width and height that a box must take for it to go.
_LEAST_OVERLAP = 0.2


class Run(NamedTuple):
    """A word or a replacement, stretched to fill its edges."""

    text: str
    edges: Edges
    turn: int


class TextLayer(NamedTuple):
    """The runs of one page."""

    runs: list[Run]
    #: Whether text was left out because it does not show.
    lost_text: bool


def text_layer(page: PageEdits, original: Image.Image, scale: float) -> TextLayer:
    """The text of `page`, whose picture before painting is `original`, at `scale`.

    Text that does not show is left out. Somebody may have put a black box over it on purpose.
    """
    grey = np.asarray(original.convert("L"))
    runs: list[Run] = []
    lost_text = False
    edited = [each for each in page.blocks if each.edits and each.block.is_running_text]
    for block, edits in page.blocks:
        if block.is_shown:
            placed = block.placed
            shows = _shows(placed, grey, scale)
            hidden = np.flatnonzero(~shows & ~np.isnan(placed.edges[:, 0]))
            lost_text |= any(placed.text[at].isalnum() for at in hidden)
            kept = shows & ~_under(placed, page.drawn)
            # Another program's OCR may hold a misread copy of a value that ours painted over.
            others = PageEdits([each for each in edited if each.block is not block]).covers()
            painted = _under(placed, others)
            for edit in edits:
                painted[edit.start : edit.end] = False
            runs += _runs(placed, edits, kept & ~painted)
    return TextLayer(runs, lost_text)


def _shows(placed: PlacedText, grey: NDArray[np.uint8], scale: float) -> NDArray[np.bool_]:
    shows = np.zeros(len(placed.text), bool)
    for at in np.flatnonzero(~np.isnan(placed.edges[:, 0])):
        left, top, right, bottom = (max(0, e) for e in pixels_of(placed.edges[at].tolist(), scale))
        # The rim of a box that was put over the character does not count as its ink.
        rim = min(bottom - top, right - left) // 8 if placed.text[at].isalnum() else 0
        pixels = grey[top + rim : bottom - rim, left + rim : right - rim]
        shows[at] = pixels.size > 0 and np.ptp(pixels) >= _LOWEST_CONTRAST
    return shows


def _under(placed: PlacedText, covers: Sequence[Cover]) -> NDArray[np.bool_]:
    """For each character, whether one of `covers` takes a part of it."""
    under = np.zeros(len(placed.text), bool)
    starts, ends = placed.edges[:, :2], placed.edges[:, 2:]
    for cover in covers:
        shared = np.minimum(ends, cover.edges[2:]) - np.maximum(starts, cover.edges[:2])
        smaller = np.minimum(ends - starts, np.subtract(cover.edges[2:], cover.edges[:2]))
        under |= (shared > smaller * _LEAST_OVERLAP).all(axis=1)
    return under


def _runs(placed: PlacedText, edits: Sequence[Edit], kept: NDArray[np.bool_]) -> Iterator[Run]:
    text = "".join(c if keep else " " for c, keep in zip(placed.text, kept, strict=True))

    def run(content: str, end: int, edges: Edges, turn: int) -> Run:
        return Run(content + " " * text[end : end + 1].isspace(), edges, turn)

    position = 0
    for start, end, replacement, _ in [*edits, Edit(len(text), len(text), "")]:
        for word in _WORD.finditer(text, position, start):
            if len(lines := placed.lines(*word.span())) == 1:
                yield run(word[0], word.end(), *lines[0])
            else:
                for at in range(*word.span()):
                    yield run(text[at], at + 1, *placed.lines(at, at + 1)[0])
        if replacement and kept[start:end].any():
            yield run(replacement, end, *placed.lines(start, end)[0])
        position = end
