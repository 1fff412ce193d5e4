"""The two editors of a review: one lists pieces and findings, one applies the reviewed findings.

A format gives the same pieces in the same order each time, so a piece is known by its position,
and a digest of all pieces proves it. Some formats call `find` to decide where a piece ends. Those
answers, the trials, are recorded and played back, so that writing a document needs no model.
"""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from presidio_ko.formats.editing import Edit, Piece
from presidio_ko.formats.editors import Anonymizer
from presidio_ko.formats.length_masks import mask_of
from presidio_ko.operators.encryption import Encryption
from presidio_ko.operators.rule import Rule
from presidio_ko.pipeline.core import Pipeline
from presidio_ko.pipeline.issued_tokens import find_issued_tokens, outside
from presidio_ko.pipeline.replacing import checked_findings
from presidio_ko.server.review import bodies
from presidio_ko.spans import Span


class Listed(NamedTuple):
    """A piece with its findings, and the attachments or members that it lies within."""

    piece: Piece
    findings: list[Span]
    within: tuple[str, ...]


class Replaced(NamedTuple):
    """An edit of the piece at `position`, with the type and the rule that it came from."""

    position: int
    edit: Edit
    entity_type: str
    rule: Rule
    #: The rule's replacement did not fit, so a mask stands for it.
    is_mask: bool


class _Digesting(Anonymizer):
    def __init__(self, pipeline: Pipeline) -> None:
        super().__init__(pipeline)
        self.digest = hashlib.sha256()

    def _digest(self, piece: Piece) -> None:
        self.digest.update(f"{len(piece.text)}:{piece.text}".encode(errors="surrogatepass"))


class ListingEditor(_Digesting):
    """Lists every piece, and edits none.

    Args:
        pipeline: What detects.
        on_batch: Called before each batch is searched, with the characters that were searched so
            far and those of the batch.
        detects: False only measures the document, which is quick.
    """

    def __init__(
        self, pipeline: Pipeline, on_batch: Callable[[int, int], None], *, detects: bool = True
    ) -> None:
        super().__init__(pipeline)
        self._on_batch, self._detects = on_batch, detects
        self.listed: list[Listed] = []
        self.trials: list[list[Span]] = []
        self.searched = self._characters = self._findings = 0

    def find(self, pieces: Sequence[Piece]) -> list[list[Span]]:
        found = self._detect(pieces)
        self.trials += map(list, found)
        return found

    def edit(self, pieces: Sequence[Piece]) -> Iterator[list[Edit]]:
        return self.replace(pieces, self._detect(pieces))

    def replace(
        self, pieces: Sequence[Piece], findings: Sequence[list[Span]]
    ) -> Iterator[list[Edit]]:
        for piece, spans in zip(pieces, findings, strict=True):
            self._digest(piece)
            self.listed.append(Listed(piece, spans, tuple(self.within)))
            self._characters += len(piece.text)
            self._findings += len(spans)
        bodies.check_limit(self._characters, bodies.MAX_CHARACTERS, "characters")
        bodies.check_limit(len(self.listed), bodies.MAX_PIECES, "cells and paragraphs")
        bodies.check_limit(self._findings, bodies.MAX_FINDINGS, "findings")
        return iter([[] for _ in pieces])

    def _detect(self, pieces: Sequence[Piece]) -> list[list[Span]]:
        size = sum(len(piece.text) for piece in pieces)
        self._on_batch(self.searched, size)
        self.searched += size
        least = max(size, self.searched // bodies.MOST_READINGS)
        bodies.check_limit(least, bodies.MAX_CHARACTERS, "characters")
        return super().find(pieces) if self._detects else [[] for _ in pieces]


class ReviewedEditor(_Digesting):
    """Replaces the findings of `request` and no others. An approval must match its preview.

    Args:
        pipeline: What replaces.
        request: The review.
        on_batch: Called before each batch, with the number of pieces that are done.
    """

    def __init__(
        self, pipeline: Pipeline, request: bodies.Reviewed, on_batch: Callable[[int], None]
    ) -> None:
        super().__init__(pipeline)
        self._request, self._on_batch = request, on_batch
        self._trials = iter(request.trials)
        self._reviewed: defaultdict[int, list[Span]] = defaultdict(list)
        for position, start, end, entity_type in request.findings:
            self._reviewed[position].append(Span(start, end, entity_type, 1.0))
        self._shown = {each[:3]: each.text for each in request.shown or ()}
        self._position = 0
        self.replaced: list[Replaced] = []

    def find(self, pieces: Sequence[Piece]) -> list[list[Span]]:
        return [next(self._trials, []) for _ in pieces]

    def edit(self, pieces: Sequence[Piece]) -> Iterator[list[Edit]]:
        return self.replace(pieces, [])

    def replace(
        self, pieces: Sequence[Piece], findings: Sequence[list[Span]]
    ) -> Iterator[list[Edit]]:
        first, self._position = self._position, self._position + len(pieces)
        self._on_batch(first)
        for piece in pieces:
            self._digest(piece)
        reviewed = self._findings_of(pieces, first)
        batch = zip(pieces, reviewed, super().replace(pieces, reviewed), strict=True)
        return iter([self._noted(position, *each) for position, each in enumerate(batch, first)])

    def check_whole(self) -> None:
        """Refuse unless the document was the reviewed one, and each finding met its piece."""
        shown = self._request.shown
        if (
            self.digest.hexdigest() != self._request.digest
            or self._reviewed
            or (shown is not None and len(shown) != len(self.replaced))
        ):
            raise bodies.changed_since_shown()

    def _findings_of(self, pieces: Sequence[Piece], first: int) -> list[list[Span]]:
        catalogue = self._pipeline.policy.catalogue
        tokens = find_issued_tokens([piece.text for piece in pieces], self._pipeline.vault)
        findings = []
        for position, (piece, issued) in enumerate(zip(pieces, tokens, strict=True), first):
            spans = checked_findings(piece.text, self._reviewed.pop(position, ()), catalogue)
            findings.append(outside(spans, issued, piece.text))
        return findings

    def _noted(
        self, position: int, piece: Piece, findings: list[Span], edits: list[Edit]
    ) -> list[Edit]:
        types = {span.start: span.entity_type for span in findings}
        noted = []
        for edit in edits:
            # A column's rule may replace the whole cell, with the spaces around its value.
            entity_type = types.get(edit.start, findings[0].entity_type)
            own_rule = piece.column.rule if piece.column else None
            rule = own_rule or self._pipeline.policy.rule_for(entity_type)
            is_mask = piece.keeps_length and len(edit.text) != edit.end - edit.start
            if is_mask:
                edit = edit._replace(text=mask_of(piece.text[edit.start : edit.end]))
            if self._request.shown is not None:
                edit = self._as_shown(position, edit, rule)
            self.replaced.append(Replaced(position, edit, entity_type, rule, is_mask))
            noted.append(edit)
        return noted

    def _as_shown(self, position: int, edit: Edit, rule: Rule) -> Edit:
        """Some operators draw at random, so the shown text is written if it is as good."""
        shown = self._shown.get((position, edit.start, edit.end))
        if shown is None:
            raise bodies.changed_since_shown()
        if shown != edit.text and rule.needs_vault and not self._decrypts(shown, rule):
            raise bodies.changed_since_shown()
        return edit._replace(text=shown)

    def _decrypts(self, text: str, rule: Rule) -> bool:
        is_encrypted = rule.operator == Encryption.NAME
        return is_encrypted and any(find_issued_tokens([text], self._pipeline.vault))
