"""Put our recognizers and operators into Presidio's engines."""

import os
from collections.abc import Iterable
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from presidio_analyzer import AnalyzerEngine

    from presidio_ko.recognizers.combined import KoreanPiiRecognizer

LANGUAGE = "ko"


def create_analyzer(
    *,
    model: str | os.PathLike[str] | None = None,
    entities: str | Iterable[str] | None = None,
    threads: int | None = None,
) -> "AnalyzerEngine":
    """An `AnalyzerEngine` for `language="ko"`.

    Args:
        model: A model's folder or hub id, or None for the bundled model.
        entities: The types to find: names, a comma-separated string of them, `"all"`, or
            `"default,AGE"` to add an opt-in type. None means all but the opt-in types.
        threads: How many threads the model may use. None means every usable core.
    """
    from presidio_analyzer import AnalyzerEngine, RecognizerRegistry

    from presidio_ko.recognizers.nlp_engine import blank_korean_engine

    registry = RecognizerRegistry(
        [_recognizer(model, entities, threads)], supported_languages=[LANGUAGE]
    )
    return AnalyzerEngine(registry, blank_korean_engine(), supported_languages=[LANGUAGE])


def add_korean(
    analyzer: "AnalyzerEngine",
    *,
    model: str | os.PathLike[str] | None = None,
    entities: str | Iterable[str] | None = None,
    threads: int | None = None,
) -> "AnalyzerEngine":
    """Make `analyzer` serve `ko` too, and return it. A second call replaces the first's options.

    Args:
        analyzer: The engine to change. Its other languages stay as they are.
        model: A model's folder or hub id, or None for the bundled model.
        entities: The types to find: names, a comma-separated string of them, `"all"`, or
            `"default,AGE"` to add an opt-in type. None means all but the opt-in types.
        threads: How many threads the model may use. None means every usable core.
    """
    from presidio_ko.recognizers.nlp_engine import WithKorean

    recognizer = _recognizer(model, entities, threads)
    registry = analyzer.registry
    others = [each for each in registry.recognizers if not isinstance(each, type(recognizer))]
    registry.recognizers = [*others, recognizer]
    if LANGUAGE not in analyzer.nlp_engine.get_supported_languages():
        analyzer.nlp_engine = WithKorean(analyzer.nlp_engine)
    for owner in (analyzer, registry):
        owner.supported_languages = list(dict.fromkeys([*owner.supported_languages, LANGUAGE]))
    return analyzer


def register() -> None:
    """Let Presidio's YAML name our recognizers, and give every new engine our operators."""
    if find_spec("presidio_analyzer"):
        # The registry finds a recognizer by class name among those already imported.
        import_module("presidio_ko.recognizers.configured")
        import_module("presidio_ko.recognizers.nlp_engine")  # and spaCy a tokenizer likewise
    if find_spec("presidio_anonymizer"):
        from presidio_ko.operators.registry import register_operators

        register_operators()


def _recognizer(
    model: str | os.PathLike[str] | None, entities: str | Iterable[str] | None, threads: int | None
) -> "KoreanPiiRecognizer":
    from presidio_ko.recognizers.combined import KoreanPiiRecognizer

    return KoreanPiiRecognizer(model=model, supported_entities=entities, threads=threads)
