"""What passes between a format and the editor that anonymizes, analyzes or restores."""

import tempfile
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import IO, NamedTuple

from presidio_ko._support.limits import Allowance
from presidio_ko._support.splicing import splice
from presidio_ko.formats.column_account import TableAccount
from presidio_ko.formats.columns import Column, Columns
from presidio_ko.spans import Span

#: Names and values in turn, as in ("line", 3, "column", 2). It never holds text of the file.
Place = tuple[str | int, ...]


@dataclass(eq=False)
class Header:
    """What the rows of one table share. A table without a header has one with no names."""

    names: Mapping[int, str] = field(default_factory=dict)
    #: The types of unnamed columns, by position, as the findings in them have shown.
    inferred: dict[int, str] = field(default_factory=dict)


class Neighbours(NamedTuple):
    """Where a cell stands in its table."""

    header: Header
    row: Mapping[int, str]
    position: int


class Piece(NamedTuple):
    """A cell, a paragraph, an attribute or a stretch of plain text."""

    text: str
    place: Place = ()
    column: Column | None = None
    #: For a stretch of a longer text: the characters before it. `place` then ends with its line.
    offset: int | None = None
    #: For a table's cell: its row and header, which the model reads with it.
    neighbours: Neighbours | None = None
    #: For a part of a formula or of JSON inside a cell: the characters of the cell before it.
    inset: int = 0
    #: For a cell whose rule names a `subject` field: that field's value in the same row.
    subject: str = ""
    #: Its format takes only a replacement of the value's length, and writes a mask for any other.
    keeps_length: bool = False


class Edit(NamedTuple):
    start: int
    end: int
    text: str
    search_token: str | None = None


class Editor(ABC):
    """Decides on the edits of one document, and keeps a value-free account of them."""

    #: It puts originals back, so a member that it cannot read is no danger and is kept.
    restores = False
    #: It only asks where values are, so parts that no output would hold are read for it too.
    surveys = False
    #: Its policy drops columns, shifts dates or leaves out rows, and it writes the result.
    applies_table_rules = False

    def __init__(self, columns: Columns) -> None:
        self.columns = columns
        self.counts: Counter[str] = Counter()
        self.table = TableAccount()
        self.warnings: list[str] = []
        #: The warnings that say that a part was not read.
        self.unread_parts: list[str] = []
        #: The attachments and members that are being read, outermost first, as "member 3".
        self.within: list[str] = []
        self._said: set[str] = set()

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
        """Tell the user `message`, once. It must hold no text of the file."""
        if self.within:
            message = f"In {', '.join(self.within)}: {message}"
        if message not in self._said:
            self._said.add(message)
            self.warnings.append(message)

    def unread(self, message: str) -> None:
        """Warn with `message` that a part was not read, so that the file is never called clean."""
        before = len(self.warnings)
        self.warn(message)
        self.unread_parts += self.warnings[before:]

    @contextmanager
    def inside(self, kind: str, number: int, name: str = "") -> Iterator[None]:
        """Mark findings and warnings as those of a file within this one.

        Args:
            kind: What it is, such as "attachment".
            number: Its position, from 1.
            name: Its name, which may hold a value.
        """
        self.within.append(self._label(kind, number, name))
        try:
            yield
        finally:
            self.within.pop()

    def _label(self, kind: str, number: int, name: str) -> str:
        return f"{kind} {number}"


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
    #: For a file within another: what the outermost one may still unpack to.
    allowance: Allowance | None = None
    #: Opens a file for an intermediate result. A caller that must not use the disk gives `BytesIO`.
    scratch: Callable[[], IO[bytes]] = tempfile.TemporaryFile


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
