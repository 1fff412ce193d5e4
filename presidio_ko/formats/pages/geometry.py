"""Text whose characters each have a place on a page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

#: Left, top, right and bottom, from the top left corner of the page as it is shown.
Edges = tuple[float, float, float, float]
#: The edges of a character that is not on the page, such as a line break.
NOWHERE: Edges = (np.nan, np.nan, np.nan, np.nan)

# The following are in heights of a line.
_MARGIN = 0.12
_WIDEST_GAP_IN_A_BOX = 3.0
_TALLEST_BOX = 1.6


class Box(NamedTuple):
    """A rectangle on a page, in points for a PDF and in pixels for a picture."""

    #: Counted from 1.
    page: int
    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True, eq=False, repr=False)
class PlacedText:
    """A text, and arrays with one row for each of its characters."""

    text: str
    edges: NDArray[np.float32]
    #: Quarter turns, clockwise, from text that runs left to right.
    turns: NDArray[np.int8]

    @classmethod
    def of(cls, characters: Sequence[tuple[str, Edges, int]]) -> Self:
        """The text of `characters`, each given with its edges and its turn."""
        return cls(
            "".join(each[0] for each in characters),
            np.array([each[1] for each in characters], np.float32).reshape(-1, 4),
            np.array([each[2] for each in characters], np.int8),
        )

    @classmethod
    def within(cls, text: str, edges: Edges = NOWHERE) -> Self:
        """A `text` of which it is only known that it lies within `edges`."""
        return cls.of([(character, edges, 0) for character in text])

    def without(self, positions: Iterable[int]) -> Self:
        """The same text, less the characters at `positions`."""
        kept = np.delete(np.arange(len(self.text)), list(positions))
        text = "".join(map(self.text.__getitem__, kept.tolist()))
        return replace(self, text=text, edges=self.edges[kept], turns=self.turns[kept])

    def with_inserted(self, at: int, text: str) -> Self:
        """The same, with `text` at position `at`. Those characters stand nowhere."""
        edges = np.insert(self.edges, [at] * len(text), np.nan, axis=0)
        turns = np.insert(self.turns, [at] * len(text), 0)
        return replace(self, text=self.text[:at] + text + self.text[at:], edges=edges, turns=turns)

    def inside(self, edges: Sequence[float]) -> NDArray[np.bool_]:
        """For each character, whether its centre lies within `edges`."""
        centres = (self.edges[:, :2] + self.edges[:, 2:]) / 2
        return np.asarray(((centres >= edges[:2]) & (centres <= edges[2:])).all(axis=1))

    def upright(self) -> Self:
        """The same text on a page that is turned so that most of it runs from left to right."""
        turn = np.bincount(self.turns[~np.isnan(self.edges[:, 0])], minlength=1).argmax()
        edges = self.edges
        for _ in range(turn):
            left, top, right, bottom = edges.T
            edges = np.column_stack([top, -right, bottom, -left])
        return replace(self, edges=edges, turns=(self.turns - turn) % 4)

    def lines(self, start: int, end: int) -> list[tuple[Edges, int]]:
        """The edges and the turn of each line that the characters from `start` to `end` are on."""
        lines: list[tuple[Edges, int]] = []
        rows = zip(self.edges[start:end].tolist(), self.turns[start:end].tolist(), strict=True)
        first = NOWHERE
        for (left, top, right, bottom), turn in rows:
            if np.isnan(left):
                continue
            edges = (left, top, right, bottom)
            if lines and lines[-1][1] == turn and _continues(lines[-1][0], first, edges, turn):
                edges = union(lines.pop()[0], edges)
            else:
                first = edges
            lines.append((edges, turn))
        return lines


def around(points: NDArray[np.floating]) -> Edges:
    """The smallest rectangle around `points`, which has a row of x and y for each."""
    xs, ys = points.T
    return float(xs.min()), float(ys.min()), float(xs.max()), float(ys.max())


def union(one: Edges, other: Edges) -> Edges:
    """The smallest rectangle around `one` and `other`."""
    left, top = min(one[0], other[0]), min(one[1], other[1])
    return left, top, max(one[2], other[2]), max(one[3], other[3])


def with_margin(edges: Edges, turn: int) -> Edges:
    """The `edges` of a line that runs as `turn` says, with room for the soft rim of its ink."""
    left, top, right, bottom = edges
    margin = _MARGIN * (right - left if turn % 2 else bottom - top)
    return left - margin, top - margin, right + margin, bottom + margin


def share_a_line(one: Edges, other: Edges, turn: int) -> bool:
    """Whether `one` and `other` are level with each other, in a line that runs as `turn` says."""
    across = 1 - turn % 2
    shared = min(one[across + 2], other[across + 2]) - max(one[across], other[across])
    return shared > min(each[across + 2] - each[across] for each in (one, other)) / 2


def gap_between(one: Edges, other: Edges, turn: int) -> tuple[float, float]:
    """The room from `one` to `other` in a line that runs as `turn` says, and the line's height."""
    along, across = turn % 2, 1 - turn % 2
    gap = max(other[along] - one[along + 2], one[along] - other[along + 2])
    return gap, max(one[across + 2] - one[across], other[across + 2] - other[across])


def _continues(line: Edges, first: Edges, following: Edges, turn: int) -> bool:
    """A slanted line is cut into several boxes, since one would cover all around it."""
    gap, height = gap_between(line, following, turn)[0], gap_between(first, following, turn)[1]
    across = 1 - turn % 2
    both = union(line, following)
    return (
        gap <= height * _WIDEST_GAP_IN_A_BOX
        and both[across + 2] - both[across] <= height * _TALLEST_BOX
    )
