"""Many exact strings to look for, at a cost that does not grow with their number."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import compress, count
from typing import Generic, TypeVar

T = TypeVar("T")


class Literals(Generic[T]):
    """Strings of two or more characters, each with a meaning."""

    def __init__(self) -> None:
        self.meanings: dict[str, T] = {}
        self._initials: set[str] = set()
        self._lengths: defaultdict[str, set[int]] = defaultdict(set)

    def add(self, literal: str, meaning: T) -> None:
        """Look for `literal` from now on. One that is already known keeps its first meaning."""
        if len(literal) > 1:
            self.meanings.setdefault(literal, meaning)
            self._initials.add(literal[0])
            self._lengths[literal[:2]].add(len(literal))

    def find(self, text: str) -> Iterator[tuple[int, int, T]]:
        """The start, end and meaning of every occurrence in `text`, overlapping ones included."""
        for start in compress(count(), map(self._initials.__contains__, text)):
            for length in self._lengths.get(text[start : start + 2], ()):
                end = start + length
                if end <= len(text) and text[start:end] in self.meanings:
                    yield start, end, self.meanings[text[start:end]]
