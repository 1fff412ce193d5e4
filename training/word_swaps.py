"""Swap ordinary words for others. A model that has met few nouns takes each new one for a name."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from random import Random

import torch

from presidio_ko.korean.hangul import final_class
from presidio_ko.ner.learning.samples import Piece, Sample
from presidio_ko.ner.morphemes import analyse
from training.open_labels import COMMON_NOUN, located_morphemes, possible_entities

_HANGUL_WORD = re.compile("[가-힣]{2,6}")
# Interjections and adverbs, by the numbers of the MeCab dictionary's `pos-id.def`.
_LONE_WORDS = (110, 130)
_NEIGHBOURS = 60
_ANY_NOUN_SHARE = 0.2


class WordSwaps:
    def __init__(
        self, words: Sequence[str], vectors: torch.Tensor, terms: list[str], names: Collection[str]
    ) -> None:
        """`terms` are rare nouns that look like names; `names` are never swapped in."""
        read = {
            row: morphemes
            for row, word in enumerate(words)
            if _HANGUL_WORD.fullmatch(word) and word not in names
            if len((morphemes := analyse([word])).surfaces) == 1
        }
        noun_rows = [row for row in read if read[row].word_classes[0] == COMMON_NOUN]
        rows = noun_rows + [row for row in read if read[row].parts_of_speech[0] in _LONE_WORDS]
        self.nouns = [words[row] for row in noun_rows]
        self._words = [words[row] for row in rows]
        self._terms = terms
        self._row_of = {word: row for row, word in enumerate(self._words)}
        self._vectors = torch.nn.functional.normalize(vectors[1:][rows])
        self._similar, self._places = cache(self._find_similar), cache(self._find_places)

    def swapped(self, sample: Sample, share: float, random: Random) -> Sample:
        """`sample` with about `share` of its unmarked nouns, adverbs and interjections replaced."""
        # The space shows that the first word is whole, and no particle left by an entity.
        first, *rest = sample.pieces
        pieces = [first if first.entity else first._replace(text=f" {first.text}"), *rest]
        first, *rest = (part for piece in pieces for part in self._parts(piece, share, random))
        return Sample([first._replace(text=first.text.removeprefix(" ")), *rest])

    def _parts(self, piece: Piece, share: float, random: Random) -> Iterator[Piece]:
        position = 0
        for start, end in () if piece.entity else self._places(piece.text):
            if random.random() < share:
                word = self._other(piece.text[start:end], random)
                yield piece._replace(text=piece.text[position:start])
                yield Piece(word, None, (*piece.maybe, *possible_entities(word)))
                position = end
        yield piece._replace(text=piece.text[position:])

    def _other(self, word: str, random: Random) -> str:
        roll, choices = random.random(), self._similar(word)
        if roll < _ANY_NOUN_SHARE and self._row_of[word] < len(self.nouns):
            choices = self._terms if roll < _ANY_NOUN_SHARE / 2 else self.nouns
        # The particle after it must still agree.
        fitting = (w for w in random.choices(choices, k=8) if final_class(w) == final_class(word))
        return next(fitting, word)

    def _find_places(self, text: str) -> list[tuple[int, int]]:
        return [
            (start, end)
            for start, end, part, word_class in located_morphemes(text)
            if start and text[start:end] in self._row_of
            if word_class == COMMON_NOUN or part in _LONE_WORDS
        ]

    def _find_similar(self, word: str) -> list[str]:
        closeness = self._vectors @ self._vectors[self._row_of[word]]
        return [self._words[row] for row in closeness.topk(_NEIGHBOURS).indices.tolist()]
