"""What Kiwi, a morphological analyzer, knows of ordinary words. Only training uses it."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import groupby
from random import Random

from kiwipiepy import Kiwi, Token

from presidio_ko.korean.hangul import final_class
from training.sample import ENTITY_TYPES, PARTS_OF_SPEECH, Piece, Sample

_NAMED = ("PERSON", "LOCATION", "ORGANIZATION")
_IN_NOUNS = ("NN", "NR", "XPN", "XSN", "SL", "SH", "SN", "W_", "UN")
_NOT_COMMON = ("NNP", "SL", "SH", "SN", "W_", "UN")
_SWAPPED = ("NNG", "MAG", "IC")
_HANGUL_WORD = re.compile("[가-힣]{2,6}")
# A dictionary calls these common nouns.
_UNLABELLED = ("POSITION", "SENSITIVE_ATTRIBUTE", "AGE", "SALARY")
# 재무팀 and 중앙시장 are names made of common nouns.
_GROUP_OR_PLACE = re.compile(".{2,}[팀부과청원회실국소처단교대당사점역장관동구산강로길터]")
_HONORIFIC = re.compile(".[씨님군양쌤]")


class Morphemes:
    def __init__(self, names: Collection[str]) -> None:
        """`names` are words that may be an entity, whatever Kiwi says."""
        self._kiwi = Kiwi(num_workers=2)
        self._names = names
        self._like = cache(self._words_like)

    def analysed(self, samples: Sequence[Sample], random: Random, swap: float) -> list[Sample]:
        """The samples with parts of speech; in the share `swap` of them some words are replaced.

        A model that has met few nouns takes every new one for a name.
        """
        analyses = self._kiwi.tokenize([sample.text for sample in samples])
        return [
            Sample(list(self._cut(sample, tokens, random, 0.5 * (random.random() < swap))))
            for sample, tokens in zip(samples, analyses, strict=True)
        ]

    def partly_labelled(self, texts: Sequence[str], random: Random) -> list[Sample]:
        """Unlabelled texts with ordinary words as no entity, and any possible name left open."""
        return [
            Sample(list(self._cut(self._with_open_nouns(text, tokens), tokens, random, 0)))
            for text, tokens in zip(texts, self._kiwi.tokenize(texts), strict=True)
        ]

    def _with_open_nouns(self, text: str, tokens: list[Token]) -> Sample:
        pieces, position = [], 0
        for is_noun, group in groupby(tokens, lambda token: token.tag.startswith(_IN_NOUNS)):
            run = list(group)
            start, end = max(position, run[0].start), run[-1].end
            if is_noun and start < end:
                nouns = text[start:end]
                may_be_name = _HONORIFIC.search(nouns) or any(
                    t.tag.startswith(_NOT_COMMON) or t.oov or t.form in self._names for t in run
                )
                maybe = ENTITY_TYPES if may_be_name else _possible_entities(nouns)
                pieces += [Piece(text[position:start]), Piece(nouns, None, maybe)]
                position = end
        return Sample([*pieces, Piece(text[position:])])

    def _cut(
        self, sample: Sample, tokens: list[Token], random: Random, swap: float
    ) -> Iterator[Piece]:
        # Morphemes can share a syllable, as 하 and 었 do in 했; the first one takes it.
        starting_at = {token.start: token for token in reversed(tokens) if token.len}
        for start, end, piece in sample.located():
            if piece.entity:
                yield piece._replace(part_of_speech="NNP" if piece.entity in _NAMED else None)
                continue
            position = start
            while position < end:
                token = starting_at.get(position)
                stop = min(token.end, end) if token else position + 1
                text = piece.text[position - start : stop - start]
                part = token.tag.partition("-")[0] if token else None
                morpheme = Piece(text, None, piece.maybe, part if part in PARTS_OF_SPEECH else None)
                if part in _SWAPPED and text == token.form and random.random() < swap:
                    morpheme = self._swapped(morpheme, token, random)
                yield morpheme
                position = stop

    def _swapped(self, piece: Piece, token: Token, random: Random) -> Piece:
        if len(piece.text) < 2 or token.oov or not (words := self._like(token.id, token.tag)):
            return piece
        # The particle after it must still agree.
        fitting = [w for w in words if final_class(w) == final_class(piece.text)]
        word = random.choice(fitting or [piece.text])
        return piece._replace(text=word, maybe=(*piece.maybe, *_possible_entities(word)))

    def _words_like(self, morpheme: int, tag: str) -> list[str]:
        return [
            other.form
            for other in self._kiwi.most_similar_morphemes(morpheme, top_n=200)
            if other.tag == tag
            and _HANGUL_WORD.fullmatch(other.form)
            and other.form not in self._names
        ]


def _possible_entities(common_nouns: str) -> tuple[str, ...]:
    if any(map(_GROUP_OR_PLACE.fullmatch, common_nouns.split())):
        return (*_UNLABELLED, "ORGANIZATION", "LOCATION")
    return _UNLABELLED
