"""The editors that detect: one replaces what it finds, the other only takes note of it."""

import logging
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from presidio_ko.formats.columns import Column, Columns
from presidio_ko.formats.editing import Edit, Editor, Piece
from presidio_ko.formats.piece_detection import find_in_pieces
from presidio_ko.formats.shapes import with_leading_zeros
from presidio_ko.operators.base import REMOVED, Context
from presidio_ko.operators.pseudonym import reserve_stand_ins
from presidio_ko.operators.rule import Rule
from presidio_ko.pipeline.core import Pipeline
from presidio_ko.spans import Span

if TYPE_CHECKING:
    from presidio_ko.vault.tenant_keys import TenantKeys

Finding = dict[str, str | int | float]
# Few enough that the pipeline's results are freed young. Kept for a whole batch, they set off
# garbage collections of the whole process. With a vault a batch stays one transaction.
_PIECES_AT_ONCE = 50


class _Detector(Editor):
    def __init__(self, pipeline: Pipeline) -> None:
        super().__init__(Columns(pipeline.policy, pipeline.entities))
        self._pipeline = pipeline

    def find(self, pieces: Sequence[Piece]) -> list[list[Span]]:
        return find_in_pieces(self._pipeline, pieces)

    def _count_columns(self, pieces: Sequence[Piece], findings: Sequence[list[Span]]) -> None:
        for piece, spans in zip(pieces, findings, strict=True):
            if (column := piece.column) and column.name and (piece.text or column.keep):
                counts = self.table.of(column)
                counts.values += 1
                for span in spans:
                    counts.found[span.entity_type] += 1


class Anonymizer(_Detector):
    def __init__(self, pipeline: Pipeline) -> None:
        super().__init__(pipeline)
        self._scope: dict[Any, Any] = {}
        self.applies_table_rules = pipeline.policy.reshapes_tables

    def replace(
        self, pieces: Sequence[Piece], findings: Sequence[list[Span]]
    ) -> Iterator[list[Edit]]:
        self._count_columns(pieces, findings)
        for piece in pieces:
            reserve_stand_ins(self._scope, piece.text, self._pipeline.policy.catalogue)
        step = _PIECES_AT_ONCE if self._pipeline.vault is None else max(len(pieces), 1)
        for at in range(0, len(pieces), step):
            yield from self._replace(pieces[at : at + step], findings[at : at + step])

    def log_warnings(self) -> None:
        """Log the warnings so far, for callers that get data back and no report."""
        for warning in (*self.warnings, *self.table.warnings(self.columns.policy)):
            logging.getLogger("presidio_ko").warning(warning)

    def _replace(self, pieces: Sequence[Piece], findings: Sequence[list[Span]]) -> list[list[Edit]]:
        edits: list[list[Edit]] = [[] for _ in pieces]
        hits = []
        for index, (piece, spans) in enumerate(zip(pieces, findings, strict=True)):
            if spans and piece.column and piece.column.rule and piece.column.rule.reads_every_cell:
                edits[index].append(self._cell_edit(piece, piece.column, spans[0].entity_type))
            elif spans:
                hits.append(index)
        texts, spans_in_texts = [], []
        for index in hits:
            text, spans = pieces[index].text, findings[index]
            if text.removesuffix(".0").isdecimal() and spans[0][:2] == (0, len(text)):
                # 1012345678 must get the token of 010-1234-5678.
                text = with_leading_zeros(text, spans[0].entity_type)
                spans = [Span(0, len(text), *spans[0][2:])]
            texts.append(text)
            spans_in_texts.append(spans)

        def rule_for(position: int, _: Span) -> Rule | None:
            column = pieces[hits[position]].column
            return column.rule if column else None

        results = self._pipeline.apply_many(
            texts, spans_in_texts, scope=self._scope, rule_for=rule_for
        )
        for index, result in zip(hits, results, strict=True):
            column = pieces[index].column
            for span, item in zip(findings[index], result.items, strict=True):
                self.counts[span.entity_type] += 1
                if column and item.text == REMOVED:
                    self.table.of(column).removed += 1
                if item.operator != "keep" or item.search_token:
                    edits[index].append(Edit(span.start, span.end, item.text, item.search_token))
        return edits

    def _cell_edit(self, piece: Piece, column: Column, entity_type: str) -> Edit:
        """The edit of a rule that reads the cell as it was typed, and may need its subject."""
        assert column.rule
        context = Context(entity_type, self._scope, self._keys, subject=piece.subject)
        new = column.rule.apply(piece.text, context)
        self.counts[entity_type] += 1
        if not isinstance(new, str):
            self.table.of(column).removed += 1
        return Edit(0, len(piece.text), new if isinstance(new, str) else REMOVED)

    @cached_property
    def _keys(self) -> "TenantKeys | None":
        vault = self._pipeline.vault
        return None if vault is None else vault.token_store().keys


class Analyzer(_Detector):
    """Counts the findings, and lists them if asked. It edits nothing and stores no token."""

    def __init__(self, pipeline: Pipeline, *, listing: bool) -> None:
        super().__init__(pipeline)
        self._listing = listing
        self.findings: list[Finding] = []

    def replace(self, pieces: Sequence[Piece], findings: Sequence[list[Span]]) -> list[list[Edit]]:
        self._count_columns(pieces, findings)
        for piece, spans in zip(pieces, findings, strict=True):
            self.counts.update(span.entity_type for span in spans)
            if self._listing and spans:
                self._list(piece, spans)
        return [[] for _ in pieces]

    def _list(self, piece: Piece, spans: list[Span]) -> None:
        place = dict(zip(map(str, piece.place[::2]), piece.place[1::2], strict=True))
        if self.within:
            place = {"within": ", ".join(self.within), **place}
        offset, position = (piece.offset or 0) + piece.inset, 0
        for start, end, entity_type, score in spans:
            if piece.offset is not None:
                place["line"] = int(place["line"]) + line_breaks(piece.text[position:start])
                position = start
            self.findings.append(
                {
                    "entity_type": entity_type,
                    "start": offset + start,
                    "end": offset + end,
                    "score": round(score, 4),
                    **place,
                }
            )


def dry_run_editor(pipeline: Pipeline) -> Editor:
    """An editor that counts what `pipeline` would do, and stores no token."""
    if not pipeline.policy.reshapes_tables:
        return Analyzer(pipeline, listing=False)
    # Which rows are left out depends on the replacements, so they have to be made.
    from presidio_ko.vault.preview import PreviewVault

    vault = pipeline.vault
    return Anonymizer(pipeline if vault is None else pipeline.using(vault=PreviewVault(vault)))


class Planner(Editor):
    """Finds and edits nothing. It serves code that only asks what a table's columns are."""

    def find(self, pieces: Sequence[Piece]) -> list[list[Span]]:
        return [[] for _ in pieces]

    def replace(self, pieces: Sequence[Piece], findings: Sequence[list[Span]]) -> list[list[Edit]]:
        return [[] for _ in pieces]


def line_breaks(text: str) -> int:
    return text.count("\n") + text.count("\r") - text.count("\r\n")
