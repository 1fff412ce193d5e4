"""Findings in pieces: from the column where it says enough, from the pipeline everywhere else."""

import re
from collections.abc import Sequence

from presidio_ko.formats import shapes
from presidio_ko.formats.column_inference import inferred_findings
from presidio_ko.formats.columns import AUTHOR, Column
from presidio_ko.formats.editing import Piece
from presidio_ko.formats.known_values import KnownValues
from presidio_ko.formats.scanning import scan
from presidio_ko.korean.folding import Folded
from presidio_ko.pipeline.core import Pipeline
from presidio_ko.pipeline.issued_tokens import blanked, find_issued_tokens, outside
from presidio_ko.spans import Span, settle

_TYPED_SCORE, _LIKELY_SCORE = 1.0, 0.5
_NO_COLUMN = Column()
# Counts and prices. With no field name to go by, nothing could tell that one is an identifier.
_SMALL_NUMBER = re.compile(r"-?\d{1,5}(?:\.\d{1,2})?")
# The ending of a Korean sentence. A list of names has none.
_SENTENCE = re.compile(r"니다|[한된있없는]다\.|[하주]세요|하여[ ]")
_AMOUNT_OR_DATE = re.compile(
    r"-?(?:\d{1,8}|\d{1,3}(?:,\d{3})+)(?:\.\d{1,2})?"
    r"|(?:\d{4}[-./년] ?\d\d?[-./월] ?\d\d?[.일]?|\d\d?[-./]\d\d?[-./]\d{4})(?:[ T][\d:]{5,8})?"
)


def find_in_pieces(pipeline: Pipeline, pieces: Sequence[Piece]) -> list[list[Span]]:
    """The findings of each of `pieces`. A value found in one is looked for in the others."""
    # A token of this vault in a typed column is no value, so a second run changes nothing.
    tokens = find_issued_tokens([piece.text for piece in pieces], pipeline.vault)
    if not any(tokens):
        return _find(pipeline, pieces)
    pairs = list(zip(pieces, tokens, strict=True))
    found = _find(pipeline, [piece._replace(text=blanked(piece.text, own)) for piece, own in pairs])
    return [outside(spans, own, p.text) for spans, (p, own) in zip(found, pairs, strict=True)]


def _find(pipeline: Pipeline, pieces: Sequence[Piece]) -> list[list[Span]]:
    if "PERSON" not in pipeline.entities:
        pieces = [each._replace(column=None) if each.column is AUTHOR else each for each in pieces]
    findings: list[list[Span]] = []
    undecided = []
    for index, piece in enumerate(pieces):
        decided = findings_by_column(pipeline, piece.text, piece.column or _NO_COLUMN)
        findings.append(decided or [])
        if decided is None:
            undecided.append(index)
    if not undecided:
        return findings
    for index, spans in zip(undecided, scan(pipeline, [pieces[i] for i in undecided]), strict=True):
        text, column = pieces[index].text, pieces[index].column
        if column and column.entity:
            spans = _with_likely_values(pipeline, text, column, spans)
        findings[index] = spans
    for index, span in inferred_findings(pieces, findings):
        if not pipeline.screening.leaves(pieces[index].text.strip(), span.entity_type):
            findings[index] = settle([*findings[index], span], pieces[index].text)
    if len(pieces) > 1:
        known_values = KnownValues()
        known_values.learn(pieces, findings)
        for index in undecided:
            findings[index] = known_values.added_to(pieces[index], findings[index])
    return findings


def findings_by_column(pipeline: Pipeline, text: str, column: Column) -> list[Span] | None:
    """The findings if the column settles them, or None if the text needs a closer look."""
    value = text.strip()
    if column.keep or not value:
        return []
    if column.entity is None:
        harmless = _AMOUNT_OR_DATE if column.impersonal else _SMALL_NUMBER
        return [] if not pipeline.screening.adds_findings and harmless.fullmatch(value) else None
    if column.rule and column.rule.reads_every_cell:
        return [Span(0, len(text), column.entity, _TYPED_SCORE)]
    if shapes.is_blank(value, column.entity) or pipeline.screening.leaves(value, column.entity):
        return []
    if column.inferred:
        return None
    if column.doubtful:
        whole = shapes.looks_like_a_name(value)
    else:
        whole = column.bound or shapes.is_whole_value(value, column.entity)
    if not whole:
        return None
    start = text.index(value)
    return [Span(start, start + len(value), column.entity, _TYPED_SCORE)]


def _with_likely_values(
    pipeline: Pipeline, text: str, column: Column, found: list[Span]
) -> list[Span]:
    """`found`, and whatever else in the cell may be of the column's type."""
    assert column.entity
    if column.doubtful and _SENTENCE.search(text):
        return found  # many a word of a sentence is shaped like a name, and the model reads prose
    # A name or a nickname is easily taken for another type, and the column knows better.
    mistaken = {
        span
        for span in found
        if column.entity in ("PERSON", "USER_ID")
        and span.entity_type != column.entity
        and text[span.start : span.end].replace(" ", "").isalpha()
    }
    # Values of other types are fenced off, so that the phone after an address stays a phone.
    fenced, covered = list(text), bytearray(len(text))
    for span in set(found) - mistaken:
        covered[span.start : span.end] = b"\1" * (span.end - span.start)
        if span.entity_type != column.entity:
            fenced[span.start : span.end] = "\1" * (span.end - span.start)
    likely = []
    for stretch in re.finditer("[^\1]+", "".join(fenced)):
        folded = Folded(stretch[0])
        for bounds in shapes.likely_values(folded.text, column.entity):
            value = folded.text[bounds[0] : bounds[1]]
            start, end = (stretch.start() + at for at in folded.original_span(*bounds))
            exposed = any(text[at].isalnum() and not covered[at] for at in range(start, end))
            plausible = not column.doubtful or shapes.looks_like_a_name(value)
            if exposed and plausible and not pipeline.screening.leaves(value, column.entity):
                likely.append(Span(start, end, column.entity, _LIKELY_SCORE))
    retyped = {span[:2] for span in likely}
    kept = [span for span in found if span not in mistaken or span[:2] not in retyped]
    return settle([*kept, *likely], text) if likely else found
