"""Partial labels for unlabelled text: ordinary words are no entity, and the rest is left open."""

import re
from collections.abc import Collection, Iterator
from itertools import groupby

from presidio_ko.korean.words import is_ordinary_word
from presidio_ko.ner.learning.samples import ENTITY_TYPES, Piece, Sample
from presidio_ko.ner.morphemes import analyse

# Word classes of the MeCab dictionary's `left-id.def`.
COMMON_NOUN = 1784
_PROPER_NOUNS = range(1785, 1790)
_HANJA, _LATIN, _UNKNOWN = 1795, 1796, 1803
_NAME_LIKE = {*_PROPER_NOUNS, _HANJA, _LATIN, _UNKNOWN}
# Nouns, their affixes, and runs of letters or digits, by the numbers of its `pos-id.def`.
_NOUN_PARTS = {1, *range(150, 156), 161, 162, 163, 181, 184, 999}
# A dictionary calls these common nouns.
_OF_COMMON_NOUNS = ("POSITION", "SENSITIVE_ATTRIBUTE", "AGE", "SALARY", "DATE_OF_BIRTH")
# 재무팀 and 중앙시장 are names made of common nouns.
_GROUP_OR_PLACE = re.compile(".{2,}[팀부과청원회실국소처단교대당사점역장관동구산강로길터군행]")
_HONORIFIC = re.compile(".[씨님군양쌤]$")
NOT_PERSONAL = tuple(e for e in ENTITY_TYPES if e not in ("PERSON", "USER_ID", "SECRET"))


def possible_entities(common_nouns: str) -> tuple[str, ...]:
    if any(map(_GROUP_OR_PLACE.fullmatch, common_nouns.split())):
        return (*_OF_COMMON_NOUNS, "ORGANIZATION", "LOCATION")
    return _OF_COMMON_NOUNS


class OpenLabels:
    def __init__(self, names: Collection[str]) -> None:
        """`names` are words that may be an entity, whatever the dictionary says."""
        self._names = names

    def of(self, text: str, possible: tuple[str, ...] = ENTITY_TYPES) -> Sample:
        """`text`, in which whatever may be a name is open to the `possible` types."""
        pieces, position = [], 0
        for is_noun, group in groupby(located_morphemes(text), lambda m: m[2] in _NOUN_PARTS):
            run = list(group)
            start, end = run[0][0], run[-1][1]
            if not is_noun:
                continue
            nouns = text[start:end]
            named = _HONORIFIC.search(nouns) or any(
                word_class in _NAME_LIKE or text[a:b] in self._names for a, b, _, word_class in run
            )
            # The dictionary cuts a name that it does not know into single syllables.
            cut_up = any(b - a == 1 and text[a] >= "가" for a, b, *_ in run) and len(run) > 1
            if named or (cut_up and not all(map(is_ordinary_word, nouns.split()))):
                # Such a name's last syllable is often read as a particle or an ending.
                if possible == ENTITY_TYPES and text[end : end + 2].isalpha():
                    end += 1
                maybe = possible
            else:
                maybe = possible_entities(nouns)
            start = max(start, position)
            pieces += [Piece(text[position:start]), Piece(text[start:end], None, maybe)]
            position = end
        return Sample([*pieces, Piece(text[position:])])

    def around(self, sample: Sample, possible: tuple[str, ...] = ENTITY_TYPES) -> Sample:
        """`sample` with its marked entities kept, and the text between them partly labelled."""
        pieces = []
        for piece in sample.pieces:
            if piece.entity is None:
                pieces += self.of(piece.text, possible).pieces
            else:
                pieces.append(Piece(piece.text) if piece.entity == "O" else piece)
        return Sample(pieces)


def located_morphemes(text: str) -> Iterator[tuple[int, int, int, int]]:
    """Start, end, part of speech and word class of each morpheme."""
    morphemes = analyse([text])
    offsets = [index for index, character in enumerate(text) if not character.isspace()]
    done = 0
    for surface, part, word_class in zip(
        morphemes.surfaces,
        morphemes.parts_of_speech.tolist(),
        morphemes.word_classes.tolist(),
        strict=True,
    ):
        yield offsets[done], offsets[done + len(surface) - 1] + 1, part, word_class
        done += len(surface)
