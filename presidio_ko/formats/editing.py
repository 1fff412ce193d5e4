"""What passes between a format and the editor that anonymizes, analyzes or restores."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import IO, NamedTuple

from presidio_ko._support.splicing import splice
from presidio_ko.formats.columns import Column, Columns
from presidio_ko.spans import Span

#: Names and values in turn, as in ("line", 3, "column", 2). It never holds text of the file.
Place = tuple[str | int, ...]


class Piece(NamedTuple):
    """A cell, a paragraph, an attribute or a stretch of plain text."""

    text: str
    place: Place = ()
    column: Column | None = None
    #: For a stretch of a longer text: the characters before it. `place` then ends with its line.
    offset: int | None = None


class Edit(NamedTuple):
    start: int
    end: int
    text: str
    search_token: str | None = None


class Editor(ABC):
    """Decides on the edits of one document, and keeps a value-free account of them."""

    def __init__(self, columns: Columns) -> None:
        self.columns = columns
        self.counts: Counter[str] = Counter()
        self.warnings: list[str] = []

    @abstractmethod
    def find(self, pieces: Sequence[Piece]) -> list[list[Span]]:
        """The findings of each piece. Nothing is counted or stored yet."""

    @abstractmethod
    def replace(
        self, pieces: Sequence[Piece], findings: Sequence[list[Span]]
    ) -> Iterable[list[Edit]]:
        """The edits of each piece, in order and never overlapping. They may come lazily."""

    def edit(self, pieces: Sequence[Piece]) -> Iterator[list[Edit]]:
        return iter(self.replace(pieces, self.find(pieces)))

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)


@dataclass(frozen=True)
class Job:
    """One file to rewrite. `source` can seek."""

    source: IO[bytes]
    target: IO[bytes]
    editor: Editor = field(repr=False)
    encoding: str | None = None
    drop_images: bool = False
    #: Read scanned pages and pictures with Tesseract.
    ocr: bool = False
    #: Write a PDF or HWP as such, and not as text.
    same_format: bool = False


def edited(text: str, edits: Iterable[Edit]) -> str:
    return splice(text, (edit[:3] for edit in edits))


def search_tokens(edits: Iterable[Edit]) -> str:
    return " ".join(edit.search_token for edit in edits if edit.search_token)


class Numbering:
    """Keeps names apart that an edit made equal, such as two keys that became `<PERSON>`."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._uses = Counter(name.casefold() for name in taken)
        self._given: set[str] = set()

    def gave(self, name: str) -> bool:
        return name in self._given

    def unique(self, name: str) -> str:
        candidate = name
        while self._uses[candidate.casefold()]:
            self._uses[name.casefold()] += 1
            candidate = f"{name} ({self._uses[name.casefold()]})"
        self._uses[candidate.casefold()] += 1
        self._given.add(candidate)
        return candidate
