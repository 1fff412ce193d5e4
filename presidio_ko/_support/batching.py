"""Cut a stream of items into batches that are small enough to hold in memory."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

# A batch is one vault transaction. Its size also bounds the wait for the first result.
_MAX_CHARACTERS = 200_000
_MAX_ITEMS = 500


def batches(
    items: Iterable[T],
    characters: Callable[[T], int],
    most: int = _MAX_ITEMS,
    enough: int = _MAX_CHARACTERS,
) -> Iterator[list[T]]:
    """Yield `items` in order, as lists. No item is read before its batch is asked for.

    Args:
        items: What to cut.
        characters: Gives the length of an item's text.
        most: The largest number of items in a batch.
        enough: A batch ends once it holds this many characters.
    """
    batch: list[T] = []
    size = 0
    for item in items:
        batch.append(item)
        size += characters(item)
        if size >= enough or len(batch) >= most:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
