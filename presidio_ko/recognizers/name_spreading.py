"""Find the other mentions of names that a document is known to hold."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from presidio_ko.korean.surnames import COMPOUND_SURNAME
from presidio_ko.korean.words import is_mention
from presidio_ko.spans import Span

_MENTION_SCORE = 0.6
_LONGEST_NAME = 40
_FULL_NAME = re.compile(f"[가-힣]{{3}}|{COMPOUND_SURNAME}[가-힣]{{2}}")
_SPACED_OUT = re.compile("[가-힣](?: +[가-힣]){1,4}")


def other_mentions(text: str, found: Iterable[Span]) -> Iterator[Span]:
    """Every mention of the found names, and of the given name within a full name."""
    names = {
        form
        for span in found
        if span.entity_type == "PERSON"
        for form in _forms(text[span.start : span.end])
    }
    if not names:
        return
    lengths = defaultdict(set)
    for name in names:
        lengths[name[0]].add(len(name))
    for initial in re.finditer(f"[{re.escape(''.join(sorted(lengths)))}]", text):
        start = initial.start()
        for end in (start + length for length in lengths[initial[0]]):
            if end <= len(text) and text[start:end] in names and is_mention(text, start, end):
                yield Span(start, end, "PERSON", _MENTION_SCORE)


def _forms(name: str) -> list[str]:
    if _SPACED_OUT.fullmatch(name):
        name = name.replace(" ", "")
    if not (3 if name.isascii() else 2) <= len(name) <= _LONGEST_NAME:
        return []
    if name.isascii() and " " in name:
        parts = [part for part in name.title().split() if part.isalpha() and len(part) > 3]
        return [name, name.upper(), name.title(), name.lower(), *parts]
    return [name, name[-2:]] if _FULL_NAME.fullmatch(name) else [name]
