"""Reading the text of a picture, whichever way it is turned and however small its letters are."""

import math
import re
from dataclasses import dataclass, replace
from statistics import fmean, median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from presidio_ko._support.progress import note_progress
from presidio_ko.formats.pages.cells import with_cells_apart
from presidio_ko.formats.pages.geometry import NOWHERE, Edges, PlacedText, around
from presidio_ko.formats.pages.ocr_words import SURE, Line, Word, korean_lines, with_english
from presidio_ko.formats.pages.preparing import (
    on_white_paper,
    rules_of,
    skew_of,
    with_square_pixels,
)
from presidio_ko.formats.pages.ruled_cells import in_reading_order
from presidio_ko.formats.pages.uneven_lines import Sheet

#: A page whose characters have a lower mean confidence gets a warning.
LOWEST_CONFIDENCE = 75
# In pixels. Tesseract reads best at about the second of the three heights.
_LOWEST_LINE, _BEST_LINE, _TALLEST_LINE = 24, 36, 80
_LONGEST_SIDE = 5_000
_MOST_ENLARGEMENT = 4.0
# Letters and signs that stand for a digit or a hyphen when they are among digits.
_MISREAD = re.compile(r"(?<=\d)[OoIl|—–―ㅡ~=]{1,2}(?=\d{3})|(?<=\d{3})[OoIl|](?=[-\d])")
_GROUPED, _DOT_AMONG_DIGITS = re.compile(r"\d{3}-\d{3}"), re.compile(r"(?<=\d{3})\.(?=\d{4})")
_MEANT = str.maketrans("OoIl|—–―ㅡ~=", "00111------")

#: The pixels to a unit, across and down.
_Scales = NDArray[np.float64]


class Reading(NamedTuple):
    """What OCR made of a picture."""

    text: PlacedText
    is_doubtful: bool


@dataclass(frozen=True, repr=False)
class _Attempt:
    """A reading of the picture after it was scaled, and turned counter-clockwise by `degrees`."""

    scale: float
    degrees: float
    sheet: Sheet
    rules: NDArray[np.bool_]
    lines: list[Line]

    @property
    def words(self) -> list[Word]:
        return [word for line in self.lines for word in line]

    @property
    def confidence(self) -> float:
        """The mean of its characters."""
        words = self.words
        return fmean([w.confidence for w in words], [len(w.text) for w in words]) if words else 0

    @property
    def sure_characters(self) -> int:
        """Single strokes of sideways text pass for a 1 or an ㅣ, so short words do not count."""
        return sum(len(w.text) for w in self.words if w.confidence >= SURE and len(w.text) > 1)


def read_picture(image: Image.Image, scale: float = 1.0) -> Reading:
    """The text in `image`, which has `scale` pixels to each unit of the edges that are returned."""
    paper = on_white_paper(with_square_pixels(image))
    scales = np.divide(paper.size, image.size) * scale
    best = _read(paper, 0)
    for quarter_turns in (1, 3, 2):
        if not best.lines or best.confidence >= LOWEST_CONFIDENCE:
            break
        best = max(best, _read(paper, quarter_turns), key=lambda each: each.sure_characters)
    is_doubtful = bool(best.lines) and best.confidence < LOWEST_CONFIDENCE
    note_progress("pictures", 1)
    return Reading(_placed(best, paper.size, scales), is_doubtful)


def _read(paper: Image.Image, quarter_turns: int) -> _Attempt:
    degrees = 90 * quarter_turns + skew_of(paper.rotate(90 * quarter_turns, expand=True))
    largest = min(_MOST_ENLARGEMENT, max(1.0, _LONGEST_SIDE / max(paper.size)))
    attempt = _read_korean(paper, 1.0, degrees)
    heights = [word.edges[3] - word.edges[1] for word in attempt.words]
    height = max(1, median(heights)) if heights else _BEST_LINE / 2
    scale = min(largest, _BEST_LINE / height)
    if not _LOWEST_LINE <= height <= _TALLEST_LINE and scale != 1:
        attempt = _read_korean(paper, scale, degrees)
    lines = with_english(attempt.lines, attempt.sheet.image)
    return replace(attempt, lines=attempt.sheet.moved_back(lines))


def _read_korean(paper: Image.Image, scale: float, degrees: float) -> _Attempt:
    size = (math.ceil(paper.width * scale), math.ceil(paper.height * scale))
    scaled = paper.resize(size, Image.Resampling.LANCZOS)
    level = scaled.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    rules = rules_of(level)
    level.paste(255, mask=Image.fromarray(rules))
    sheet = Sheet(level)
    return _Attempt(scale, degrees, sheet, rules, korean_lines(sheet.image))


def _placed(attempt: _Attempt, size: tuple[int, int], scales: _Scales) -> PlacedText:
    """Every character gets the edges of its whole word, since its own are not reliable."""
    turn = round(attempt.degrees / 90) % 4
    characters: list[tuple[str, Edges, int]] = []
    for word, gap in in_reading_order(attempt.lines, attempt.rules):
        edges = _in_original(word.edges, attempt, size, scales)
        characters += [(character, edges, turn) for character in _as_meant(word.text)]
        characters.append((gap, NOWHERE, turn))
    return with_cells_apart(PlacedText.of(characters[:-1]))


def _as_meant(word: str) -> str:
    word = _MISREAD.sub(lambda match: match[0].translate(_MEANT), word)
    return _DOT_AMONG_DIGITS.sub("-", word) if _GROUPED.search(word) else word


def _in_original(edges: Edges, attempt: _Attempt, size: tuple[int, int], scales: _Scales) -> Edges:
    """The edges around a rectangle of the level image, once it is turned and scaled back."""
    left, top, right, bottom = edges
    corners = np.array([(left, top), (right, top), (left, bottom), (right, bottom)])
    cos, sin = math.cos(math.radians(attempt.degrees)), math.sin(math.radians(attempt.degrees))
    from_centre = (corners - np.divide(attempt.rules.shape[::-1], 2)) @ [[cos, sin], [-sin, cos]]
    return around((from_centre / attempt.scale + np.divide(size, 2)) / scales)
