"""Edit a document that is too large to hold, and still find each value in all of its parts."""

import json
import zlib
from collections import deque
from collections.abc import Iterable, Sequence

from presidio_ko.formats.editing import Edit, Editor, Piece
from presidio_ko.formats.known_values import KnownValues
from presidio_ko.spans import Span


class _StandIn(Editor):
    """An editor that leaves the account of the document to the real one."""

    def __init__(self, editor: Editor, known: KnownValues) -> None:
        super().__init__(editor.columns)
        self.restores, self.surveys = editor.restores, editor.surveys
        self._editor, self._known = editor, known

    def warn(self, message: str) -> None:
        self._editor.warn(message)

    def unread(self, message: str) -> None:
        self._editor.unread(message)


class FirstPass(_StandIn):
    """Detects and edits nothing. It learns the values, and keeps the findings of each batch.

    Args:
        editor: The document's real editor.
    """

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor, KnownValues())
        self._batches: deque[bytes] = deque()

    def find(self, pieces: Sequence[Piece]) -> list[list[Span]]:
        findings = self._editor.find(pieces)
        if not self.restores:
            self._known.learn(pieces, findings)
        # Packed, since millions of findings as objects would outweigh the workbook.
        self._batches.append(zlib.compress(json.dumps(findings).encode(), 1))
        return findings

    def replace(self, pieces: Sequence[Piece], findings: Sequence[list[Span]]) -> list[list[Edit]]:
        return [[] for _ in pieces]

    def replay(self) -> Editor:
        """An editor for the batches so far, which must come again in the same order."""
        batches, self._batches = self._batches, deque()
        return _SecondPass(self._editor, self._known, batches)

    def informed(self) -> Editor:
        """An editor for any pieces. It detects afresh, and also knows the values learnt here."""
        return _SecondPass(self._editor, self._known, None)


class _SecondPass(_StandIn):
    def __init__(self, editor: Editor, known: KnownValues, batches: deque[bytes] | None) -> None:
        super().__init__(editor, known)
        self._batches = batches

    def find(self, pieces: Sequence[Piece]) -> list[list[Span]]:
        if self._batches is None:
            findings = self._editor.find(pieces)
        else:
            stored = json.loads(zlib.decompress(self._batches.popleft()))
            findings = [spans and [Span(*span) for span in spans] for spans in stored]
        return [
            self._known.added_to(piece, spans) if _is_open(piece, spans) else spans
            for piece, spans in zip(pieces, findings, strict=True)
        ]

    def replace(
        self, pieces: Sequence[Piece], findings: Sequence[list[Span]]
    ) -> Iterable[list[Edit]]:
        return self._editor.replace(pieces, findings)


def _is_open(piece: Piece, spans: list[Span]) -> bool:
    """Whether a known value could add anything to the findings of `piece`."""
    column = piece.column
    if column and (column.keep or (column.impersonal and piece.text.isascii())):
        return False
    return not (spans and spans[0].end - spans[0].start == len(piece.text))
