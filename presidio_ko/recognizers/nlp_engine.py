"""NLP engines that let an `AnalyzerEngine` take Korean with no spaCy model and no MeCab.

Our recognizers read the text themselves. Users' recognizers need its words, because Presidio looks
for their context words among the lemmas. It takes any lemma that contains such a word, so a word
with its particle, as written, will do for a lemma.
"""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import Any
from unicodedata import normalize

import spacy
from presidio_analyzer.nlp_engine import NlpArtifacts, NlpEngine, NoOpNlpEngine
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import DummyTokenizer, registry

# What lies between words is a token too, since Presidio takes a batch's texts from their tokens.
_TOKEN = re.compile(r"\w+|\W+")
_WORD = re.compile(r"\w")
# A saved pipeline names it, so it must stay the same in every release.
_TOKENIZER = "presidio_ko.words.v1"
_PUNCTUATION = "."
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


class _Token(str):
    """All that Presidio asks of a spaCy token: its length and its text."""

    @property
    def text(self) -> str:
        return str(self)


def _lemmas(tokens: Iterable[str]) -> list[str]:
    return [normalize("NFKC", token) if _WORD.match(token) else _PUNCTUATION for token in tokens]


class _WordTokenizer(DummyTokenizer):
    def __init__(self, nlp: Language) -> None:
        self.vocab = nlp.vocab
        nlp.max_length = (
            sys.maxsize
        )  # spaCy's limit is for its parser's memory, and we have our own

    def __call__(self, text: str) -> Doc:
        words = _TOKEN.findall(_LONE_SURROGATE.sub("\ufffd", text))  # spaCy cannot store one
        return Doc(self.vocab, words=words, spaces=[False] * len(words), lemmas=_lemmas(words))


def _tokenizer_factory() -> Callable[[Language], _WordTokenizer]:
    return _WordTokenizer


registry.tokenizers.register(_TOKENIZER, func=_tokenizer_factory)


def word_pipeline() -> Language:
    """A spaCy pipeline that only cuts words, for an analyzer that is configured by YAML."""
    return spacy.blank("xx", config={"nlp": {"tokenizer": {"@tokenizers": _TOKENIZER}}})


class _WordEngine(NoOpNlpEngine):
    """Cuts words without spaCy, whose vocabulary would keep every word that it has seen."""

    def process_text(self, text: str, language: str) -> NlpArtifacts:
        return self._with_words(super().process_text(text, language), text)

    def process_batch(self, *args: Any, **kwargs: Any) -> Iterator[Any]:
        for text, artifacts, *context in super().process_batch(*args, **kwargs):
            yield text, self._with_words(artifacts, text), *context

    @staticmethod
    def _with_words(artifacts: NlpArtifacts, text: str) -> NlpArtifacts:
        tokens: Any = list(map(_Token, _TOKEN.findall(text)))
        artifacts.tokens, artifacts.lemmas = tokens, _lemmas(tokens)
        artifacts.tokens_indices = list(accumulate(map(len, tokens), initial=0))[:-1]
        artifacts.keywords = list(set(map(str.lower, artifacts.lemmas)) - {_PUNCTUATION})
        return artifacts


def blank_korean_engine() -> NlpEngine:
    """An engine for `ko` that loads no model."""
    engine = _WordEngine([{"lang_code": "ko", "model_name": "none"}])
    engine.load()
    return engine


class WithKorean(NlpEngine):
    """The caller's engine for its own languages, and a blank one for Korean."""

    def __init__(self, engine: NlpEngine) -> None:
        self._engine = engine
        self._korean = blank_korean_engine()

    def _for(self, language: str) -> NlpEngine:
        return self._korean if language == "ko" else self._engine

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_engine"), name)

    def load(self) -> None:
        self._engine.load()

    def is_loaded(self) -> bool:
        return self._engine.is_loaded()

    def process_text(self, text: str, language: str) -> NlpArtifacts:
        return self._for(language).process_text(text, language)

    def process_batch(
        self, texts: Iterable[str], language: str, *args: Any, **kwargs: Any
    ) -> Iterator[tuple[str, NlpArtifacts]]:
        return self._for(language).process_batch(texts, language, *args, **kwargs)

    def is_stopword(self, word: str, language: str) -> bool:
        return self._for(language).is_stopword(word, language)

    def is_punct(self, word: str, language: str) -> bool:
        return self._for(language).is_punct(word, language)

    def get_supported_entities(self) -> list[str]:
        return self._engine.get_supported_entities()

    def get_supported_languages(self) -> list[str]:
        return [*self._engine.get_supported_languages(), "ko"]
