"""Mending the spaces and line breaks that PDFium guessed within a line."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from presidio_ko.formats.pages.geometry import Edges, PlacedText, gap_between, share_a_line

# Gaps, in heights of a line: within a word, after a number, and between two cells.
_TOUCHING, _WIDEST_ROOM_AFTER_A_NUMBER, _NARROWEST_CELL_MARGINS = 0.12, 0.35, 0.4


def with_true_gaps(
    placed: PlacedText, guessed: list[int], shapes: NDArray[np.float64]
) -> PlacedText:
    """`placed`, less the gaps at `guessed` that are none, and with tabs at the rules in `shapes`.

    PDFium breaks turned text after every few characters. It also takes for a space the room that
    word processors leave between a number and Hangul, though such a file writes its own spaces.
    """
    text, needless = list(placed.text), []
    writes_spaces = text.count(" ") > sum(text[at] == " " for at in guessed)
    for at in guessed:
        if not 0 < at < len(text) - 1 or placed.turns[at - 1] != placed.turns[at + 1]:
            continue
        before, after = placed.edges[at - 1].tolist(), placed.edges[at + 1].tolist()
        turn = int(placed.turns[at - 1])
        gap, height = gap_between(before, after, turn)
        if not (share_a_line(before, after, turn) and gap > -height / 2):
            continue
        is_unit = writes_spaces and text[at - 1].isdecimal() and "가" <= text[at + 1] <= "힣"
        if is_unit and gap < height * _WIDEST_ROOM_AFTER_A_NUMBER:
            needless.append(at)
        elif gap > height * _NARROWEST_CELL_MARGINS and _is_ruled(before, after, turn, shapes):
            text[at] = "\t"
        elif text[at] == "\n" and gap < height * _TOUCHING:
            needless.append(at)
    return replace(placed, text="".join(text)).without(needless)


def _is_ruled(before: Edges, after: Edges, turn: int, shapes: NDArray[np.float64]) -> bool:
    """Whether the side of a shape passes between two characters."""
    along, across = turn % 2, 1 - turn % 2
    start, end = min(before[along + 2], after[along + 2]), max(before[along], after[along])
    beside = (shapes[:, across] <= before[across]) & (shapes[:, across + 2] >= before[across + 2])
    sides = shapes[beside][:, [along, along + 2]]
    return bool(((sides >= start) & (sides <= end)).any())
