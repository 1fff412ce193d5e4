"""Detection in the passages of a request, and writing the replacements back into them."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from presidio_ko.conversations.findings_cache import Findings, FindingsCache
from presidio_ko.conversations.questions import Exchange, endings_before, exchanges
from presidio_ko.conversations.request_texts import Kind, Passage
from presidio_ko.formats.columns import Columns
from presidio_ko.formats.editing import Edit, Editor, Job, Piece, edited
from presidio_ko.formats.json_text import rewrite_json
from presidio_ko.formats.piece_detection import find_in_pieces
from presidio_ko.operators.rule import Rule
from presidio_ko.pipeline.core import Pipeline
from presidio_ko.spans import Span, settle

# In a field for an application's own identifier, these are what is expected there.
_IDENTIFIER_TYPES = ("USER_ID", "GENERIC_ID", "SECRET", "DEVICE_SERIAL")
_ESCAPED_HANGUL = re.compile(r"\\\\|\\u((?:[a-c][0-9a-f]|d[0-7])[0-9a-f]{2})", re.IGNORECASE)


class Segment(NamedTuple):
    """A whole text, or one key or value of a JSON text, with what was detected in it."""

    text: str
    spans: Sequence[Span]
    #: The policy's rule for this JSON field, if it has one.
    rule: Rule | None = None


class Reading(NamedTuple):
    passage: Passage
    segments: list[Segment]
    #: What the detector answered, in the order in which the JSON format asks.
    findings: Findings = ()


class PassageReader:
    """Finds the values in passages. Only a passage that the cache does not know is scanned."""

    def __init__(self, pipeline: Pipeline, cache: FindingsCache) -> None:
        self._pipeline, self._cache = pipeline, cache
        self._columns = Columns(pipeline.policy, pipeline.entities)

    def read(self, passages: Sequence[Passage], previous: str = "") -> list[Reading]:
        """A reading of each of `passages`. `previous` is the text that came before the first."""
        texts = [
            (passage.text, *endings)
            for passage, endings in zip(passages, endings_before(passages, previous), strict=True)
            if passage.kind is not Kind.JSON
        ]
        found = iter(self._find(texts))
        return [
            self._read_json(passage)
            if passage.kind is Kind.JSON
            else _reading(passage, next(found))
            for passage in passages
        ]

    def rewritten(self, reading: Reading, edits: Sequence[list[Edit]]) -> str:
        """The passage of `reading` with the `edits` of each of its segments."""
        text = reading.passage.text
        if not any(edits):
            return text
        if reading.passage.kind is not Kind.JSON:
            return edited(text, edits[0])
        editor = _JsonEditor(self._pipeline, self._columns, reading.findings, edits)
        # A model must see that [인물1] here is the [인물1] of the other messages.
        return _ESCAPED_HANGUL.sub(
            lambda escape: chr(int(escape[1], 16)) if escape[1] else escape[0], editor.rewrite(text)
        )

    def _find(self, texts: Sequence[tuple[str, ...]]) -> list[Sequence[Span]]:
        """The findings of each text, which is given with the endings that it may answer."""
        digests = {each: self._cache.digest("text", *each) for each in texts}
        known = {each: self._cache.get(digest) for each, digest in digests.items()}
        found = {each: findings[0] for each, findings in known.items() if findings}
        new = [each for each in known if each not in found]
        # A text is also scanned by itself, so that a question can only add to its findings.
        asked = [
            (each, exchange)
            for each in new
            for ending in each[1:]
            for exchange in exchanges(ending, each[0])
        ]
        scans = self._pipeline.analyze_many(
            [*(each[0] for each in new), *(exchange.text for _, exchange in asked)]
        )
        found.update((each, next(scans)) for each in new)
        for (each, exchange), spans in zip(asked, scans, strict=True):
            every = [*_in_answer(spans, exchange), *found[each]]
            found[each] = settle(every, each[0], self._pipeline.policy.catalogue)
        for each in new:
            self._cache.put(digests[each], [found[each]])
        return [found[each] for each in texts]

    def _read_json(self, passage: Passage) -> Reading:
        digest = self._cache.digest("json", passage.text)
        editor = _JsonEditor(self._pipeline, self._columns, self._cache.get(digest))
        editor.rewrite(passage.text)
        self._cache.put(digest, editor.findings)
        return Reading(passage, editor.segments, editor.findings)


class _JsonEditor(Editor):
    """Runs the JSON format over a text: once to collect its segments, and again to edit them."""

    def __init__(
        self,
        pipeline: Pipeline,
        columns: Columns,
        findings: Findings | None,
        edits: Sequence[list[Edit]] | None = None,
    ) -> None:
        super().__init__(columns)
        self._pipeline = pipeline
        self._known = None if findings is None else iter(findings)
        self._edits = None if edits is None else iter(edits)
        self.findings: list[list[Span]] = []
        self.segments: list[Segment] = []

    def rewrite(self, text: str) -> str:
        # Half an emoji has no UTF-8 form, but it has a JSON escape.
        source, target = io.BytesIO(text.encode(errors="backslashreplace")), io.BytesIO()
        rewrite_json(Job(source, target, self, encoding="utf-8"))
        return target.getvalue().decode()

    def find(self, pieces: Sequence[Piece]) -> list[list[Span]]:
        if self._known is None:
            found = find_in_pieces(self._pipeline, pieces)
        else:
            found = [list(next(self._known)) for _ in pieces]
        self.findings += found
        return found

    def replace(self, pieces: Sequence[Piece], findings: Sequence[list[Span]]) -> list[list[Edit]]:
        if self._edits is not None:
            return [next(self._edits) for _ in pieces]
        for piece, spans in zip(pieces, findings, strict=True):
            rule = piece.column.rule if piece.column else None
            self.segments.append(Segment(piece.text, spans, rule))
        return [[] for _ in pieces]


def _reading(passage: Passage, spans: Sequence[Span]) -> Reading:
    if passage.kind is Kind.IDENTIFIER:
        spans = [span for span in spans if span.entity_type not in _IDENTIFIER_TYPES]
    return Reading(passage, [Segment(passage.text, spans)])


def _in_answer(spans: Iterable[Span], exchange: Exchange) -> Iterator[Span]:
    """The findings in the answer of `exchange`, at their offsets in its own message."""
    shift = exchange.origin - exchange.answer_start
    for span in spans:
        if span.end > exchange.answer_start:
            start = max(span.start, exchange.answer_start)
            yield span._replace(start=start + shift, end=span.end + shift)
