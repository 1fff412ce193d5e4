"""Finding, in a short text, the values that a tenant's vault already holds.

A search query has too little context for detection, and must still get the index's tokens.
"""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from presidio_ko.entities import Entity
from presidio_ko.errors import InputError
from presidio_ko.korean.folding import Folded
from presidio_ko.korean.hangul import is_syllable
from presidio_ko.korean.words import ends_word
from presidio_ko.spans import Span

if TYPE_CHECKING:
    from presidio_ko.vault.store import TokenStore

#: Every run of words is looked up under every type that it could have.
MAX_CHARACTERS = 1_000
_SCORE = 1.0
_MOST_WORDS = 8
# A shorter number is far more often an amount or a year than the stored value that equals it.
_SHORTEST_NUMBER = 5
_WORD = re.compile(r"[가-힣]+|[^\W가-힣]+")
_DIGIT_GROUPS = re.compile(r"[0-9][0-9 .()+-]*")


def stored_values(text: str, entities: Iterable[Entity], store: "TokenStore") -> list[Span]:
    """Each place in `text` whose words have a token under one of `entities`. They may overlap."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"'known_values' is for short texts, of up to {MAX_CHARACTERS:,} characters."
        )
    folded, entities = Folded(text), list(entities)
    places = [
        (start, end, entity.name)
        for start, end in _runs_of_words(folded.text)
        for entity in entities
        if _may_be(entity, folded.text[start:end])
    ]
    tokens = [store.keys.token(name, folded.text[start:end]) for start, end, name in places]
    # An erased value is still listed, and still has its token in the index.
    stored = store.originals(set(tokens)).keys()
    return [
        Span(*folded.original_span(start, end), name, _SCORE)
        for (start, end, name), token in zip(places, tokens, strict=True)
        if token in stored
    ]


def _runs_of_words(text: str) -> Iterator[tuple[int, int]]:
    """From each word to the end of it or of a later word, with or without that word's particle."""
    words = list(_WORD.finditer(text))
    for index, first in enumerate(words):
        for last in words[index : index + _MOST_WORDS]:
            yield first.start(), last.end()
            if is_syllable(last[0][0]):
                inside = range(last.start() + 1, last.end())
                yield from ((first.start(), end) for end in inside if ends_word(text, end))


def _may_be(entity: Entity, value: str) -> bool:
    if len(value) < (_SHORTEST_NUMBER if value.isdecimal() else 2):
        return False
    if entity.spelling == "words":
        return True
    if " " in value:
        return _DIGIT_GROUPS.fullmatch(value) is not None
    return entity.spelling == "exact" or any(map(str.isdigit, value))
