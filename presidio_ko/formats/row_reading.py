"""Show the model a cell as it stands in its table: tab-separated rows below their header.

A word alone says little. 이상 is a name beside a phone number, and a result beside 혈압.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from presidio_ko.formats.editing import Header, Piece
from presidio_ko.pipeline.core import Pipeline
from presidio_ko.spans import Span, trimmed

# A longer cell is prose, which is its own context.
_LONGEST_CELL = 120
# These bound the context, so that the model's work stays proportional to the cells it must read.
_CELLS_EACH_SIDE, _LONGEST_NEIGHBOUR = 2, 30
# The header is repeated after this many characters, so that it stays within the model's sight.
_BLOCK_CHARACTERS = 300
_ONE_LINE = str.maketrans("\t\r\n", "   ")
# One guess may run over two names, or over the parts of an address in several cells.
_MAY_SPAN_CELLS = ("PERSON", "LOCATION", "ORGANIZATION")

_Key = tuple[Header | None, int, str]


@dataclass
class _Line:
    row: Mapping[int, str]
    #: The cells whose findings are wanted, by position.
    wanted: dict[int, _Key] = field(default_factory=dict)


@dataclass
class _Block:
    header: Header
    lines: list[_Line] = field(default_factory=list)
    characters: int = 0


def has_neighbours(piece: Piece) -> bool:
    """Whether `piece` is a short cell of a table that has other columns."""
    beside = piece.neighbours
    return (
        beside is not None
        and len(piece.text) <= _LONGEST_CELL
        and max(len(beside.row), len(beside.header.names)) > 1
    )


def read_in_rows(pipeline: Pipeline, pieces: Sequence[Piece]) -> list[list[Span]]:
    """The findings of each of `pieces`, which all have neighbours. None crosses a cell's edge.

    A text that is repeated down a column is read once, so it gets the same findings everywhere.
    """
    keys = [_key(piece) for piece in pieces]
    laid_out = [_laid_out(block) for block in _blocks(pieces, keys)]
    if not laid_out:
        return []
    found: dict[_Key, list[Span]] = {}
    scanned = pipeline.analyze_many([text for text, _ in laid_out])
    for (_, starts), spans in zip(laid_out, scanned, strict=True):
        for key, start in starts:
            found[key] = list(_within(spans, start, key[2])) if spans else []
    return [found[key] for key in keys]


def _key(piece: Piece) -> _Key:
    assert piece.neighbours
    return piece.neighbours.header, piece.neighbours.position, piece.text


def _blocks(pieces: Sequence[Piece], keys: list[_Key]) -> list[_Block]:
    blocks: list[_Block] = []
    seen = set()
    for piece, key in zip(pieces, keys, strict=True):
        if key in seen:
            continue
        seen.add(key)
        assert piece.neighbours
        header, row, position = piece.neighbours
        block = blocks[-1] if blocks else None
        # A cell of several paragraphs takes a line for each.
        same_line = block and block.lines[-1].row is row and position not in block.lines[-1].wanted
        if block is None or not (same_line or _has_room(block, header)):
            blocks.append(block := _Block(header))
        if not same_line:
            block.lines.append(_Line(row))
        block.lines[-1].wanted[position] = key
        block.characters += len(piece.text) + _LONGEST_NEIGHBOUR
    return blocks


def _has_room(block: _Block, header: Header) -> bool:
    return block.header.names == header.names and block.characters < _BLOCK_CHARACTERS


def _laid_out(block: _Block) -> tuple[str, list[tuple[_Key, int]]]:
    """The text of a block, and where each wanted cell starts in it."""
    shown: set[int] = set()
    for line in block.lines:
        filled = sorted(line.row.keys() | line.wanted.keys())
        for index, position in enumerate(filled):
            if position in line.wanted:
                shown.update(
                    filled[max(0, index - _CELLS_EACH_SIDE) : index + _CELLS_EACH_SIDE + 1]
                )
    positions = sorted(shown)
    rows, starts, length = [], [], 0
    for line in [_Line(block.header.names)] * bool(block.header.names) + block.lines:
        cells = []
        for position in positions:
            if key := line.wanted.get(position):
                starts.append((key, length))
            text = key[2] if key else line.row.get(position, "").strip()[:_LONGEST_NEIGHBOUR]
            cells.append(text.translate(_ONE_LINE))
            length += len(text) + 1
        rows.append("\t".join(cells))
    return "\n".join(rows), starts


def _within(spans: list[Span], start: int, text: str) -> Iterator[Span]:
    """The parts of `spans` that lie in the cell `text`, which begins at `start`."""
    low = bisect_right(spans, start, key=lambda span: span.end)
    high = bisect_left(spans, start + len(text), key=lambda span: span.start)
    for span in spans[low:high]:
        first, last = max(span.start - start, 0), min(span.end - start, len(text))
        inside, whole = last - first, span.end - span.start
        part = span._replace(start=first, end=last)
        if inside == whole:
            yield part
        elif inside > 0 and (span.entity_type in _MAY_SPAN_CELLS or 3 * inside >= 2 * whole):
            part = trimmed(part, text)
            if part.start < part.end:
                yield part
