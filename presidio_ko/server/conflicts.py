"""Presidio's way with overlapping findings of any type, without its engine's quadratic cost."""

from collections.abc import Callable, Iterable
from itertools import pairwise

from presidio_ko.spans import Span


def without_conflicts(findings: Iterable[Span]) -> list[Span]:
    """The findings in text order, none overlapping.

    Overlapping findings of one type join, one inside another gives way, and of equal ones the
    highest score wins. Of two that partly overlap, the first ends where the second starts.
    """
    kept: list[Span] = []
    last_first = _joined_by_type(findings)[::-1]
    for span in sorted(last_first, key=lambda span: (span.start, -span.end, -span.score)):
        if not kept or span.end > kept[-1].end:
            kept.append(span)
    shortened = [span._replace(end=min(span.end, after.start)) for span, after in pairwise(kept)]
    return shortened + kept[-1:]


def merged_across_spaces(spans: list[Span], text: str, merges: Callable[[str], bool]) -> list[Span]:
    """Neighbours of one type with only spaces between them as one, for the types that `merges`."""
    merged: list[Span] = []
    for span in spans:
        if merged and merged[-1].entity_type == span.entity_type and merges(span.entity_type):
            between = text[merged[-1].end : span.start]
            if between and not between.strip(" "):
                span = span._replace(start=merged.pop().start)
        merged.append(span)
    return merged


def _joined_by_type(findings: Iterable[Span]) -> list[Span]:
    """In the order of each one's last part, since Presidio gives a tie to the last."""
    joined: list[Span | None] = []
    latest: dict[str, tuple[int, Span]] = {}
    for span in sorted(findings, key=lambda span: (span.start, span.end)):
        index, before = latest.get(span.entity_type, (0, None))
        if before and span.start < before.end:
            joined[index] = None
            end, score = max(before.end, span.end), max(before.score, span.score)
            span = before._replace(end=end, score=score)
        latest[span.entity_type] = len(joined), span
        joined.append(span)
    return [span for span in joined if span]
