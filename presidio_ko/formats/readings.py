"""Text as a person reads it, where the file spells it with tags, escapes or quote marks between.

A `Reading` remembers where each stretch of its text stands in the raw text. An edit replaces only
those stretches, so everything between them stays as it was.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from presidio_ko._support.splicing import Replacement, splice, spliced_bounds
from presidio_ko.formats.columns import AUTHOR, Column
from presidio_ko.formats.editing import Edit, Editor, Neighbours, Piece, Place
from presidio_ko.spans import Span, settle

#: Writes a replacement so that it is plain text at its place in the raw text.
Escape = Callable[[str], str]
_NAME_SCORE = 0.6


class _Run(NamedTuple):
    start: int
    end: int
    raw_start: int
    raw_end: int
    escape: Escape


@dataclass(eq=False, slots=True)
class Reading:
    """One piece of text. Its edits are added to `replacements`, which others may share."""

    place: Place
    column: Column | None = None
    replacements: list[Replacement] = field(default_factory=list)
    neighbours: Neighbours | None = None
    #: Changes to the text that give a second way to read it, such as a space where a tag stood.
    doubts: list[Replacement] = field(default_factory=list)
    #: Stretches that are names by their place or shape, where the model has no sentence to go by.
    names: list[tuple[int, int]] = field(default_factory=list)
    length: int = 0
    _parts: list[str] = field(default_factory=list)
    _runs: list[_Run] = field(default_factory=list)

    @classmethod
    def of(cls, text: str, place: Place, column: Column | None = None) -> "Reading":
        """A reading of `text`, which is its own raw text."""
        reading = cls(place, column)
        reading.add(text, 0, len(text), str)
        return reading

    @property
    def text(self) -> str:
        self._parts[:] = ["".join(self._parts)]
        return self._parts[0]

    @property
    def last_character(self) -> str:
        return self._parts[-1][-1:] if self._parts else ""

    def add(self, text: str, raw_start: int, raw_end: int, escape: Escape) -> None:
        """Append `text`. If the raw stretch has another length, it is only ever replaced whole."""
        if text:
            self._runs.append(
                _Run(self.length, self.length + len(text), raw_start, raw_end, escape)
            )
            self.add_fixed(text)

    def add_fixed(self, text: str) -> None:
        """Append `text` that stands for markup, such as a line break, and is never replaced."""
        self._parts.append(text)
        self.length += len(text)

    def result(self, raw: str) -> str:
        """`raw` with the replacements made."""
        return splice(raw, sorted(self.replacements))

    def apply(self, edit: Edit) -> None:
        """The replacement goes whole into the first stretch of its value. The others are cut."""
        text = edit.text
        at = bisect_right(self._runs, edit.start, key=lambda run: run.end)
        while at < len(self._runs) and (run := self._runs[at]).start < edit.end:
            start, end = run.raw_start, run.raw_end
            if run.end - run.start == end - start:
                start, end = (
                    start + max(edit.start - run.start, 0),
                    end - max(run.end - edit.end, 0),
                )
            self.replacements.append((start, end, text and run.escape(text)))
            text = ""
            at += 1


def edit_readings(readings: Sequence[Reading], editor: Editor) -> None:
    """Edit `readings` together, so that a value found in one is known in the others."""
    pieces = [
        Piece(each.text, each.place, each.column, neighbours=each.neighbours) for each in readings
    ]
    second = [
        Piece(splice(each.text, each.doubts), column=each.column)
        for each in readings
        if each.doubts
    ]
    names = list(
        dict.fromkeys(each.text[start:end] for each in readings for start, end in each.names)
    )
    found = editor.find([*pieces, *second, *(Piece(name, column=AUTHOR) for name in names)])
    of_second = iter(found[len(pieces) :])
    # The policy may allow a name, or not ask for names at all.
    of_names = zip(names, found[len(pieces) + len(second) :], strict=True)
    hidden = {name for name, spans in of_names if spans and spans[0].entity_type == "PERSON"}
    findings = []
    for reading, piece, spans in zip(readings, pieces, found, strict=False):
        more = [
            Span(start, end, "PERSON", _NAME_SCORE)
            for start, end in reading.names
            if piece.text[start:end] in hidden
        ]
        if reading.doubts:
            more += _in_first_reading(next(of_second), reading.doubts)
        findings.append(settle([*spans, *more], piece.text) if more else spans)
    for reading, edits in zip(readings, editor.replace(pieces, findings), strict=True):
        for edit in edits:
            reading.apply(edit)


def _in_first_reading(spans: list[Span], doubts: list[Replacement]) -> Iterator[Span]:
    ends = [end for _, end in spliced_bounds(doubts)]

    def moved(position: int, before: int) -> int:
        passed = bisect_right(ends, before)
        return position + (doubts[passed - 1][1] - ends[passed - 1] if passed else 0)

    for span in spans:
        yield span._replace(start=moved(span.start, span.start), end=moved(span.end, span.end - 1))
