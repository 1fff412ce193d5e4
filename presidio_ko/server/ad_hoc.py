"""Presidio's ad-hoc recognizers: patterns and deny lists that hold for one request."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Self

import regex
from presidio_analyzer import AnalysisExplanation, RecognizerResult
from pydantic import BaseModel, model_validator

from presidio_ko.server.fields import Name, Score, at_most
from presidio_ko.server.request_patterns import Search, find_all

DEFAULT_FLAGS = int(regex.DOTALL | regex.MULTILINE | regex.IGNORECASE)
# What Presidio's context enhancer adds, and the least that it leaves.
_CONTEXT_GAIN, _LEAST_WITH_CONTEXT = 0.35, 0.4

ContextWords = Annotated[list[Name], at_most(100)]


class Pattern(BaseModel):
    name: Name
    regex: str
    score: Score


class AdHocRecognizer(BaseModel):
    """One of a request's recognizers. Its `supported_language` is ignored, as `language` is."""

    name: Name | None = None
    supported_entity: Name | None = None
    supported_entities: Annotated[list[Name], at_most(100)] | None = None
    patterns: Annotated[list[Pattern], at_most(100)] | None = None
    deny_list: Annotated[list[str], at_most(10_000)] | None = None
    deny_list_score: Score | None = None
    context: ContextWords | None = None
    global_regex_flags: int | None = DEFAULT_FLAGS

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if not self.entity_type or not (self.patterns or self.deny_list):
            raise ValueError(
                "An ad-hoc recognizer needs 'supported_entity', and 'patterns' or 'deny_list'."
            )
        return self

    @property
    def entity_type(self) -> str:
        return self.supported_entity or next(iter(self.supported_entities or ()), "")

    def all_patterns(self) -> Iterator[Pattern]:
        yield from self.patterns or ()
        if self.deny_list:
            words = "|".join(map(regex.escape, sorted(self.deny_list, key=len, reverse=True)))
            # Presidio wants a word's end here, and so misses a name with its particle.
            whole = rf"(?<!\w)(?:{words})(?![^\W가-힣])"
            score = 1.0 if self.deny_list_score is None else self.deny_list_score
            yield Pattern(name="deny_list", regex=whole, score=score)


def ad_hoc_results(
    recognizers: Sequence[AdHocRecognizer], texts: Sequence[str], context: Sequence[str]
) -> list[list[RecognizerResult]]:
    given_context = "\n".join(context).lower()
    searches, sources = [], []
    for recognizer in recognizers:
        words = [word.lower() for word in recognizer.context or ()]
        supported = any(word in given_context for word in words)
        for pattern in recognizer.all_patterns():
            searches.append(Search(pattern.regex, recognizer.global_regex_flags or 0, words))
            sources.append((recognizer, pattern, supported))
    results: list[list[RecognizerResult]] = [[] for _ in texts]
    for match in find_all(searches, texts):
        recognizer, pattern, supported = sources[match.search_index]
        explanation = AnalysisExplanation(
            recognizer.name or "PatternRecognizer", pattern.score, pattern_name=pattern.name
        )
        if supported or match.has_context:
            raised = max(pattern.score + _CONTEXT_GAIN, _LEAST_WITH_CONTEXT)
            explanation.set_improved_score(min(raised, 1.0))
        results[match.text_index].append(
            RecognizerResult(
                recognizer.entity_type, match.start, match.end, explanation.score, explanation
            )
        )
    return results
