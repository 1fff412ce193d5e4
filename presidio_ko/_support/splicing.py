"""Put replacements into a text, in time linear in the text and the replacements."""

from collections.abc import Iterable, Iterator

#: Where a stretch of the original text starts and ends, and the text that takes its place.
Replacement = tuple[int, int, str]


def splice(text: str, replacements: Iterable[Replacement]) -> str:
    """`text` with each of `replacements` made. They must be in text order and must not overlap."""
    pieces, position = [], 0
    for start, end, new in replacements:
        pieces += [text[position:start], new]
        position = end
    pieces.append(text[position:])
    return "".join(pieces)


def spliced_bounds(replacements: Iterable[Replacement]) -> Iterator[tuple[int, int]]:
    """Where each of `replacements` starts and ends in the text that `splice` returns."""
    shift = 0
    for start, end, new in replacements:
        yield start + shift, start + shift + len(new)
        shift += len(new) - (end - start)
