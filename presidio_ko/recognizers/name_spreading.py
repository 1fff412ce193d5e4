"""Find the other mentions of names that a document is known to hold."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from presidio_ko.korean.name_shapes import is_surely_name
from presidio_ko.korean.surnames import COMPOUND_SURNAME
from presidio_ko.korean.words import is_mention, is_ordinary_word
from presidio_ko.spans import Span

_MENTION_SCORE = 0.6
_STRONG_SCORE = 0.85
_LONGEST_NAME = 40
_FULL_NAME = re.compile(f"[가-힣]{{3}}|{COMPOUND_SURNAME}[가-힣]{{2}}")
_SPACED_OUT = re.compile("[가-힣](?: +[가-힣]){1,4}")


def is_strong_evidence(value: str, score: float) -> bool:
    """Whether a finding may hide its value elsewhere too, where a wrong guess would multiply.

    A value with a digit or a sign in it is no word, so it is not elsewhere by chance.
    """
    return score >= _STRONG_SCORE or is_surely_name(value) or not value.replace(" ", "").isalpha()


def other_mentions(
    text: str, ruled: Iterable[Span], guesses: Iterable[Span] = ()
) -> Iterator[Span]:
    """Every mention of the names that are surely there, and of the given name in a full name.

    A rule's finding is sure. Of the model's `guesses`, a strong one is; an ordinary word takes two.
    """
    strong = Counter(
        name for name, score in _names(text, guesses) if is_strong_evidence(name, score)
    )
    sure = {name for name, count in strong.items() if count > 1 or not is_ordinary_word(name)}
    sure.update(name for name, _ in _names(text, ruled))
    names = {form for name in sure for form in _forms(name)}
    if not names:
        return
    lengths = defaultdict(set)
    for name in names:
        lengths[name[0]].add(len(name))
    for start in (index for index, initial in enumerate(text) if initial in lengths):
        for end in (start + length for length in lengths[text[start]]):
            if end <= len(text) and text[start:end] in names and is_mention(text, start, end):
                yield Span(start, end, "PERSON", _MENTION_SCORE)


def _names(text: str, found: Iterable[Span]) -> list[tuple[str, float]]:
    return [(text[s.start : s.end], s.score) for s in set(found) if s.entity_type == "PERSON"]


def _forms(name: str) -> list[str]:
    if _SPACED_OUT.fullmatch(name):
        name = name.replace(" ", "")
    if not (3 if name.isascii() else 2) <= len(name) <= _LONGEST_NAME:
        return []
    if name.isascii() and " " in name:
        parts = [part for part in name.title().split() if part.isalpha() and len(part) > 3]
        return [name, name.upper(), name.title(), name.lower(), *parts]
    return [name, name[-2:]] if _FULL_NAME.fullmatch(name) else [name]
