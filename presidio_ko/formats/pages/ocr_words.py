"""The words of a level page, from a Korean and an English reading of it.

Given both languages at once, Tesseract now and then reads a Korean word as Latin letters, and a
name is lost. So Korean is read first, and English replaces only what it reads better.
"""

import re
from dataclasses import dataclass, replace
from itertools import groupby
from statistics import fmean, median

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from presidio_ko.formats.pages.geometry import Edges, union
from presidio_ko.formats.pages.preparing import INK
from presidio_ko.formats.pages.tesseract import Token, recognize

#: The confidence from which a reading is hardly ever wrong.
SURE = 80
_HANGUL = re.compile("[가-힣]+")
_EMAIL = re.compile(r"[A-Za-z\d]@[A-Za-z\d]")
# In heights of a line: the gap that ends a word, and how far ink is followed past a token's edge.
_SPACE, _REACH = 0.2, 1.0


@dataclass(frozen=True, eq=False, repr=False)
class Word:
    """Characters between two spaces."""

    text: str
    edges: Edges
    confidence: float
    #: The syllables of it that were read with confidence.
    sure_hangul: str


Line = list[Word]


def korean_lines(image: Image.Image) -> list[Line]:
    """The lines of a prepared `image`, read as Korean."""
    return _lines(image, "kor")


def with_english(lines: list[Line], image: Image.Image) -> list[Line]:
    """The Korean `lines` of `image`, with English words in place of those that were misread."""
    rest = image.copy()
    for word in (word for line in lines for word in line):
        if word.sure_hangul == word.text:
            left, top, right, bottom = map(round, word.edges)
            rest.paste(255, (left, top, right, bottom))
    lines = [list(line) for line in lines]
    for english in _lines(rest, "eng"):
        for word in english:
            middle = (word.edges[1] + word.edges[3]) / 2
            line = next((each for each in lines if _spans(each, middle)), None)
            if line is not None:
                _put_if_better(word, line)
            elif word.confidence >= SURE or _EMAIL.search(word.text):
                lines.append([word])
    return sorted(lines, key=lambda line: line[0].edges[1])


def _spans(line: Line, y: float) -> bool:
    return line[0].edges[1] <= y <= line[0].edges[3]


def _put_if_better(english: Word, line: Line) -> None:
    left, _, right, _ = english.edges
    rivals = [word for word in line if word.edges[0] < right and left < word.edges[2]]
    confidence = fmean([word.confidence for word in rivals] or [SURE])
    hangul = "".join(word.sure_hangul for word in rivals)
    # Tesseract has little confidence in any address, since no dictionary holds it.
    if not _EMAIL.search(english.text) and (len(hangul) > 1 or english.confidence <= confidence):
        return
    edges = english.edges
    for word in rivals:
        edges = union(edges, word.edges)
        line.remove(word)
    # In 김하늘(sky@example.com) each reading has one of the values.
    if len(hangul) > 1:
        line.append(Word(hangul, edges, SURE, hangul))
    line.append(replace(english, edges=edges))
    line.sort(key=lambda word: word.edges[0])


def _lines(image: Image.Image, language: str) -> list[Line]:
    ink = np.asarray(image) < INK
    if not ink.any():
        return []
    tokens = recognize(image, language)
    return [_words(list(line), ink) for _, line in groupby(tokens, lambda token: token.line)]


def _words(tokens: list[Token], ink: NDArray[np.bool_]) -> Line:
    groups: list[list[Token]] = []
    for token in tokens:
        if token.starts_word or not groups:
            groups.append([])
        groups[-1].append(token)
    top = round(median(token.edges[1] for token in tokens))
    bottom = round(median(token.edges[3] for token in tokens))
    starts = [group[0].edges[0] for group in groups[1:]]
    pairs = zip(groups, [*starts, ink.shape[1]], strict=True)
    return [_word(group, top, bottom, following, ink) for group, following in pairs]


def _word(
    tokens: list[Token], top: int, bottom: int, following: int, ink: NDArray[np.bool_]
) -> Word:
    """A word of a line from `top` to `bottom`, in which the next word starts at `following`.

    The tokens' edges often cut through a letter, so the word reaches as far as its ink does.
    """
    left, right = min(t.edges[0] for t in tokens), max(t.edges[2] for t in tokens)
    own_top, own_bottom = (round(median(t.edges[side] for t in tokens)) for side in (1, 3))
    height = bottom - top
    # Two columns of text may be read as one line, though they are not level.
    if abs(own_top + own_bottom - top - bottom) > height / 2:
        top, bottom = min(top, own_top), max(bottom, own_bottom)
    columns = np.asarray(ink[top:bottom].any(axis=0))
    gap = max(left, following - round(height * _SPACE))
    if left < gap < following < right and not columns[gap:following].any():
        right = gap
    left, right = _along_ink(columns, left, right, height * _SPACE, height * _REACH)
    rows = np.asarray(ink[:, left:right].any(axis=1))
    top, bottom = _along_ink(rows, top, bottom, 1, height * _REACH / 2)
    sure = "".join(token.text for token in tokens if token.confidence >= SURE)
    return Word(
        "".join(token.text for token in tokens),
        (left, top, right, bottom),
        fmean(token.confidence for token in tokens),
        "".join(_HANGUL.findall(sure)),
    )


def _along_ink(
    inked: NDArray[np.bool_], start: int, end: int, gap: float, reach: float
) -> tuple[int, int]:
    """`start` and `end`, each moved outwards up to the first blank stretch of `gap` pixels."""

    def further(outwards: NDArray[np.bool_]) -> int:
        length = 0
        for at in np.flatnonzero(outwards[: round(reach)]).tolist():
            if at - length >= gap:
                break
            length = at + 1
        return length

    return start - further(inked[:start][::-1]), end + further(inked[end:])
