"""NLP engines that let an `AnalyzerEngine` take Korean with no spaCy model and no MeCab."""

from collections.abc import Iterable, Iterator
from typing import Any

from presidio_analyzer.nlp_engine import NlpArtifacts, NlpEngine, NoOpNlpEngine


def blank_korean_engine() -> NlpEngine:
    """Our recognizers read the text themselves, so there is nothing to compute for them."""
    engine = NoOpNlpEngine([{"lang_code": "ko", "model_name": "none"}])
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
