"""Turn a list of words into a piece of a regular expression."""

import re
from collections.abc import Iterable


def listed(words: str) -> tuple[str, ...]:
    """The words of a list that is written with white space between them."""
    return tuple(words.split())


def any_of(words: Iterable[str]) -> str:
    """A group that matches any of `words`, trying the longest first."""
    return f"(?:{'|'.join(map(re.escape, sorted(words, key=len, reverse=True)))})"
