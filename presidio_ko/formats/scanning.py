"""Give each piece to the detectors that may read it, with its field or its row as context."""

import re
from collections.abc import Sequence

from presidio_ko.formats.columns import Column, Scan
from presidio_ko.formats.editing import Piece
from presidio_ko.formats.row_reading import has_neighbours, read_in_rows
from presidio_ko.pipeline.core import Pipeline
from presidio_ko.spans import Span, settle

_NO_COLUMN = Column()
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_SHORTEST_VALUE = 4
# Below this a rule only saw a shape that other things have too.
_FIRM_SCORE = 0.6
# A bare `name.co` is as likely to be a key or a file, so in code a URL needs its scheme or www.
_FIRM_URL_SCORE = 0.75


def scan(pipeline: Pipeline, pieces: Sequence[Piece]) -> list[list[Span]]:
    """What the detectors of `pipeline` find in each of `pieces`."""
    alone, in_rows, by_rules = [], [], []
    for index, piece in enumerate(pieces):
        column = piece.column or _NO_COLUMN
        if column.scan is Scan.NONE or not _LETTER_OR_DIGIT.search(piece.text):
            continue
        if column.scan is not Scan.TEXT or _is_explained(piece.text, column):
            by_rules.append(index)
        elif has_neighbours(piece):
            # The rules read the cell by itself too, since they know a label better than a header.
            by_rules.append(index)
            in_rows.append(index)
        else:
            alone.append(index)

    findings: list[list[Span]] = [[] for _ in pieces]
    for indexes, with_model in ((alone, True), (by_rules, False)):
        if indexes:
            reader = pipeline if with_model else pipeline.without_model()
            found = _read_with_labels(reader, [pieces[index] for index in indexes])
            for index, spans in zip(indexes, found, strict=True):
                findings[index] = spans
    guessed = read_in_rows(pipeline, [pieces[index] for index in in_rows])
    for index, spans in zip(in_rows, guessed, strict=True):
        findings[index] = _joined(findings[index], spans, pieces[index].text)
    return findings


def _is_explained(text: str, column: Column) -> bool:
    """Whether `text` is a code or a short number of which its field already says all there is."""
    if column.entity:
        return text.isdecimal() and len(text) < _SHORTEST_VALUE
    return column.impersonal and text.isascii()


def _read_with_labels(pipeline: Pipeline, pieces: list[Piece]) -> list[list[Span]]:
    columns = [piece.column or _NO_COLUMN for piece in pieces]
    labelled = [
        _labelled(piece.text, column.label) for piece, column in zip(pieces, columns, strict=True)
    ]
    distinct = list(dict.fromkeys(labelled))
    scanned = dict(zip(distinct, pipeline.analyze_many(distinct), strict=True))
    findings = []
    for piece, column, text in zip(pieces, columns, labelled, strict=True):
        shift = len(text) - len(piece.text)
        findings.append(
            [
                span._replace(start=max(0, span.start - shift), end=span.end - shift)
                for span in scanned[text]
                if span.end > shift and (column.scan is not Scan.FIRM or _is_firm(span))
            ]
        )
    return findings


def _labelled(text: str, label: str) -> str:
    if not label:
        return text
    # The first of several lines may be a table's header, which must begin its line.
    return f"{label}:\n{text}" if "\n" in text else f"{label}: {text}"


def _is_firm(span: Span) -> bool:
    return span.score >= (_FIRM_URL_SCORE if span.entity_type == "URL" else _FIRM_SCORE)


def _joined(ruled: list[Span], guessed: list[Span], text: str) -> list[Span]:
    """Both lists, settled. Where a guess only repeats a rule's finding, the rule's type stands."""
    new = [g for g in guessed if not any(r.start <= g.start and g.end <= r.end for r in ruled)]
    return settle([*ruled, *new], text) if new else ruled
