"""The ONNX model as a recognizer."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import ClassVar

from presidio_ko.entities import ENTITIES
from presidio_ko.errors import ConfigurationError
from presidio_ko.korean.name_shapes import is_surely_name
from presidio_ko.korean.words import is_ordinary_word
from presidio_ko.ner.model_files import ModelSource
from presidio_ko.ner.tagger import load_tagger, usable_cores
from presidio_ko.recognizers.base import FoldingRecognizer
from presidio_ko.spans import Span

_LATIN_RUN = re.compile("[A-Za-z]{2,}")
_LONGEST_WORD = 40
_LATIN_AMID_HANGUL = re.compile("[가-힣]?([ -~]+)[가-힣]{0,2}")
_PUNCTUATION = " \t\r\n.,:;!?/|\"'‘’“”·"


class KoreanModelRecognizer(FoldingRecognizer):
    ENTITIES = tuple(ENTITIES)
    # A guess with a lower score is dropped, unless it is a word that is spelled like a full name.
    LEAST_SCORE = 0.6
    LEAST_SCORE_OF: ClassVar = {
        "PERSON": 0.68,
        "LOCATION": 0.75,
        "ORGANIZATION": 0.8,
        "SECRET": 0.9,
        "DATE_OF_BIRTH": 0.9,
    }
    # 하늘 and 보람 are names, but far more often not.
    LEAST_SCORE_OF_ORDINARY_WORD = 0.95

    def __init__(
        self,
        *,
        model: ModelSource = None,
        threads: int | None = None,
        supported_entities: str | Iterable[str] | None = None,
        supported_language: str = "ko",
        name: str | None = None,
        context: list[str] | None = None,
    ) -> None:
        if threads is not None and threads < 1:
            raise ConfigurationError("threads must be 1 or more.")
        self._threads = threads or usable_cores()
        self._tagger = load_tagger(model)
        super().__init__(
            supported_entities=supported_entities,
            supported_language=supported_language,
            name=name,
            context=context,
        )
        self.supported_entities = [e for e in self.supported_entities if e in self._tagger.entities]

    def find(self, text: str) -> Iterable[Span]:
        return self.find_many([text], self.ENTITIES)[0]

    def find_many(self, texts: Sequence[str], entities: Collection[str]) -> list[Iterable[Span]]:
        if self._tagger.entities.isdisjoint(entities):
            return [[] for _ in texts]
        tagged = self._tagger.tag(texts, threads=self._threads)
        return [list(self._tidied(spans, text)) for spans, text in zip(tagged, texts, strict=True)]

    def _tidied(self, spans: Iterable[Span], text: str) -> Iterator[Span]:
        for span in spans:
            value = _bare_value(text[span.start : span.end], span.entity_type)
            inside_word = text[span.start - 1 : span.start].isalpha()
            if value and span.score >= self._least_score(value, span.entity_type, inside_word):
                start = text.index(value, span.start)
                yield _whole_words(span._replace(start=start, end=start + len(value)), text)

    def _least_score(self, value: str, entity: str, inside_word: bool) -> float:
        if entity == "PERSON" and is_ordinary_word(value):
            return self.LEAST_SCORE_OF_ORDINARY_WORD
        if entity == "PERSON" and not inside_word and is_surely_name(value):
            return 0
        return self.LEAST_SCORE_OF.get(entity, self.LEAST_SCORE)


def _bare_value(value: str, entity: str) -> str:
    """Without the punctuation, half a bracket or particle that a model's span can take along."""
    if not any(map(str.isalpha if entity == "PERSON" else str.isalnum, value)):
        return ""
    if entity in ("USER_ID", "SECRET") and (latin := _LATIN_AMID_HANGUL.fullmatch(value)):
        value = latin[1]
    if entity == "SECRET":
        return value.strip()
    for opening, closing in ("()", "[]"):
        if value.count(opening) != value.count(closing):
            value = value.strip(opening + closing + _PUNCTUATION)
    return value.strip(_PUNCTUATION)


def _whole_words(span: Span, text: str) -> Span:
    """Korean joins particles to a name; Latin does not, so half a Latin word is half a leak."""
    start, end = span.start, span.end
    if word := _LATIN_RUN.match(text, end - 1, end + _LONGEST_WORD):
        end = word.end()
    if word := _LATIN_RUN.match(text[max(0, start - _LONGEST_WORD) : start + 1][::-1]):
        start -= word.end() - 1
    return span._replace(start=start, end=end)
