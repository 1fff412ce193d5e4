"""The editors that detect: one replaces what it finds, the other only takes note of it."""

from collections.abc import Iterator, Sequence
from typing import Any

from presidio_ko.formats.columns import Columns
from presidio_ko.formats.editing import Edit, Editor, Piece
from presidio_ko.formats.piece_detection import find_in_pieces
from presidio_ko.formats.shapes import with_leading_zeros
from presidio_ko.operators.pseudonym import reserve_stand_ins
from presidio_ko.operators.rule import Rule
from presidio_ko.pipeline.core import Pipeline
from presidio_ko.spans import Span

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


class Anonymizer(_Detector):
    def __init__(self, pipeline: Pipeline) -> None:
        super().__init__(pipeline)
        self._scope: dict[Any, Any] = {}

    def replace(
        self, pieces: Sequence[Piece], findings: Sequence[list[Span]]
    ) -> Iterator[list[Edit]]:
        for piece in pieces:
            reserve_stand_ins(self._scope, piece.text, self._pipeline.policy.catalogue)
        step = _PIECES_AT_ONCE if self._pipeline.vault is None else max(len(pieces), 1)
        for at in range(0, len(pieces), step):
            yield from self._replace(pieces[at : at + step], findings[at : at + step])

    def _replace(self, pieces: Sequence[Piece], findings: Sequence[list[Span]]) -> list[list[Edit]]:
        hits = [index for index, spans in enumerate(findings) if spans]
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
        edits: list[list[Edit]] = [[] for _ in pieces]
        for index, result in zip(hits, results, strict=True):
            for span, item in zip(findings[index], result.items, strict=True):
                self.counts[span.entity_type] += 1
                if item.operator != "keep" or item.search_token:
                    edits[index].append(Edit(span.start, span.end, item.text, item.search_token))
        return edits


class Analyzer(_Detector):
    """Counts the findings, and lists them if asked. It edits nothing and stores no token."""

    def __init__(self, pipeline: Pipeline, *, listing: bool) -> None:
        super().__init__(pipeline)
        self._listing = listing
        self.findings: list[Finding] = []

    def replace(self, pieces: Sequence[Piece], findings: Sequence[list[Span]]) -> list[list[Edit]]:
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


def line_breaks(text: str) -> int:
    return text.count("\n") + text.count("\r") - text.count("\r\n")
