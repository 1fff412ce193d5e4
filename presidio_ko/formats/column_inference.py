"""The type of a column that has no known name, told by the findings in its other cells."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from presidio_ko.formats import shapes
from presidio_ko.formats.editing import Header, Piece
from presidio_ko.spans import Span

_SCORE = 0.6
# One wrong guess must not take a whole column, so this share of its values must be findings,
_LEAST_SHARE_FOUND = 0.3
# and nearly all must be shaped alike. A form's column holds values of many types, and fails this.
_LEAST_SHARE_SHAPED = 0.75
# Almost any short word has the shape of these types, so more than half must be findings.
_WORD_TYPES = ("PERSON", "USER_ID", "SECRET", "ORGANIZATION", "POSITION", "SENSITIVE_ATTRIBUTE")


def inferred_findings(
    pieces: Sequence[Piece], findings: Sequence[list[Span]]
) -> list[tuple[int, Span]]:
    """Further findings, each with the index of its piece, for cells shaped like their column.

    Args:
        pieces: A batch of pieces. Only the cells of tables count.
        findings: What was detected in each.
    """
    columns: defaultdict[tuple[Header, int], list[int]] = defaultdict(list)
    for index, piece in enumerate(pieces):
        column, beside = piece.column, piece.neighbours
        if beside and not (column and (column.entity or column.keep or column.impersonal)):
            columns[beside.header, beside.position].append(index)
    inferred = []
    for (header, position), indexes in columns.items():
        if any(findings[index] for index in indexes):
            cells = {pieces[i].text.strip(): _whole_type(pieces[i], findings[i]) for i in indexes}
            if entity := _type_of(cells):
                header.inferred[position] = entity
        if entity := header.inferred.get(position):
            open_ = (i for i in indexes if not _whole_type(pieces[i], findings[i]))
            inferred += [(i, span) for i in open_ for span in _as_value(pieces[i].text, entity)]
    return inferred


def _whole_type(piece: Piece, spans: list[Span]) -> str | None:
    is_whole = len(spans) == 1 and spans[0].end - spans[0].start == len(piece.text.strip())
    return spans[0].entity_type if is_whole else None


def _type_of(cells: dict[str, str | None]) -> str | None:
    """The type of a column, given its distinct values and the type that each was found as."""
    for entity, found in Counter(filter(None, cells.values())).most_common(1):
        values = [value for value in cells if not shapes.is_blank(value, entity)]
        if values and not cells[values[0]] and not _is_shaped(values[0], entity):
            del values[0]  # a header that is no known field name
        shaped = sum(cells[value] == entity or _is_shaped(value, entity) for value in values)
        are_names = entity == "PERSON" and all(map(shapes.looks_like_a_name, values))
        if entity in _WORD_TYPES and not are_names:
            is_enough = 2 * found > len(values)
        else:
            is_enough = found >= _LEAST_SHARE_FOUND * len(values)
        if is_enough and shaped >= _LEAST_SHARE_SHAPED * len(values):
            return entity
    return None


def _is_shaped(value: str, entity: str) -> bool:
    if entity in _WORD_TYPES:
        return shapes.is_whole_value(value, entity) and not value.isdecimal()
    return shapes.is_unmistakable(value, entity)


def _as_value(text: str, entity: str) -> Iterator[Span]:
    value = text.strip()
    if _is_shaped(value, entity) and not shapes.is_blank(value, entity):
        start = text.index(value)
        yield Span(start, start + len(value), entity, _SCORE)
