"""A finding, and the one step that settles overlaps between findings."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from presidio_ko.entities import ENTITIES, Catalogue, describe


class Span(NamedTuple):
    """A finding: where a value stands, in code points, and its type. It never holds the value."""

    start: int
    end: int
    entity_type: str
    score: float


def settle(spans: Iterable[Span], text: str, catalogue: Catalogue = ENTITIES) -> list[Span]:
    """Resolve the overlaps between `spans` of `text`, and return them in text order.

    Every letter and digit that was covered stays covered.

    - Of two findings with the same bounds, the one with the higher score stays.
    - A finding inside another is dropped. An L1 type (an official number or a secret, as
      `catalogue` says) is the exception, because a lenient rule for the outer type would expose it.
    - If two findings partly overlap, the weaker one is cut back to the characters that the
      stronger one does not cover. An L1 type is stronger, then a higher score, then a longer span.
    """
    settled: list[Span] = []
    for cluster in _overlapping_clusters(spans):
        settled.extend(cluster if len(cluster) == 1 else _settle_cluster(cluster, text, catalogue))
    return settled


def _overlapping_clusters(spans: Iterable[Span]) -> Iterator[list[Span]]:
    cluster: list[Span] = []
    reach = 0
    for span in sorted(spans, key=lambda span: (span.start, -span.end, -span.score)):
        if cluster and span.start >= reach:
            yield cluster
            cluster = []
        cluster.append(span)
        reach = max(reach, span.end)
    if cluster:
        yield cluster


def _settle_cluster(cluster: list[Span], text: str, catalogue: Catalogue) -> list[Span]:
    def is_strict(span: Span) -> bool:
        return describe(span.entity_type, catalogue).level == "L1"

    def precedence(span: Span) -> tuple[bool, float, int]:
        return not is_strict(span), -span.score, span.start - span.end

    rivals: list[Span] = []
    outer = cluster[0]
    for span in cluster:
        if span.end > outer.end:
            outer = span
        stricter = is_strict(span) and not is_strict(outer) and span[:2] != outer[:2]
        if span is outer or stricter:
            rivals.append(span)
    offset = cluster[0].start
    taken = bytearray(outer.end - offset)
    settled = []
    for span in sorted(rivals, key=precedence):
        for start, end in _free_runs(taken, span.start - offset, span.end - offset):
            taken[start:end] = b"\1" * (end - start)
            piece = span._replace(start=start + offset, end=end + offset)
            if piece != span:
                piece = trimmed(piece, text)
            if piece.start < piece.end:
                settled.append(piece)
    return sorted(settled)


def _free_runs(taken: bytearray, start: int, end: int) -> Iterator[tuple[int, int]]:
    while (start := taken.find(0, start, end)) != -1:
        stop = taken.find(1, start, end)
        stop = end if stop == -1 else stop
        yield start, stop
        start = stop


def trimmed(span: Span, text: str) -> Span:
    """The span from its first letter or digit to its last."""
    start, end = span.start, span.end
    while start < end and not text[start].isalnum():
        start += 1
    while start < end and not text[end - 1].isalnum():
        end -= 1
    return span._replace(start=start, end=end)
