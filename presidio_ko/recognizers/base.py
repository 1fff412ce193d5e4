"""What all our recognizers share: folding, settling overlaps, failing closed."""

from abc import abstractmethod
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import Any, ClassVar

from presidio_analyzer import AnalysisExplanation, EntityRecognizer, RecognizerResult

from presidio_ko.entities import DEFAULT_ENTITIES, resolve_entities
from presidio_ko.errors import DetectionError, InputError, PresidioKoError
from presidio_ko.korean.folding import Folded
from presidio_ko.recognizers.guards import outside_escapes
from presidio_ko.spans import Span, settle

MAX_TEXT_LENGTH = 20_000_000


class FoldingRecognizer(EntityRecognizer):
    """A recognizer that reads folded text and reports offsets in the caller's."""

    ENTITIES: ClassVar[tuple[str, ...]]
    name: str
    #: Candidates with a lower score are ignored.
    min_score = 0.0

    def __init__(
        self,
        *,
        supported_entities: str | Iterable[str] | None = None,
        supported_language: str = "ko",
        name: str | None = None,
        context: list[str] | None = None,
    ) -> None:
        # A family of opt-in types alone was asked for by being constructed.
        usual = [entity for entity in self.ENTITIES if entity in DEFAULT_ENTITIES] or self.ENTITIES
        super().__init__(
            supported_entities=list(
                usual if supported_entities is None else resolve_entities(supported_entities)
            ),
            supported_language=supported_language,
            name=name or type(self).__name__,
            context=context or [],
        )

    def load(self) -> None:
        """Nothing is left to load after construction."""

    @abstractmethod
    def find(self, text: str) -> Iterable[Span]:
        """Candidates of any of `ENTITIES` in folded `text`. They may overlap."""

    def find_many(self, texts: Sequence[str], entities: Collection[str]) -> list[Iterable[Span]]:
        """`find` for each folded text; a recognizer that gains from batches overrides this."""
        return [self.find(text) for text in texts]

    def detect(
        self, texts: Sequence[str], entities: Collection[str] | None = None
    ) -> list[list[Span]]:
        """For each text, its findings in order, none overlapping. Any failure is an error."""
        asked = entities or self.get_supported_entities()
        wanted = _resolved(asked if isinstance(asked, str) else frozenset(asked))
        if isinstance(texts, str):
            raise InputError("Give several texts here, such as a list, and not one string.")
        for text in texts:
            _check_text(text)
        try:
            folded = [Folded(text) for text in texts]
            found = self.find_many([each.text for each in folded], wanted)
            return [
                _finish(spans, each, wanted, self.min_score)
                for spans, each in zip(found, folded, strict=True)
            ]
        except PresidioKoError:
            raise
        except Exception as error:
            cause = type(error).__name__
        # Raised out here so that the original, whose message may quote the text, is not attached.
        raise DetectionError(f"Detection failed in {self.name} ({cause}).")

    def analyze(
        self, text: str, entities: list[str] | None = None, nlp_artifacts: Any = None
    ) -> list[RecognizerResult]:
        wanted = set(entities or self.get_supported_entities()).intersection(
            self.supported_entities
        )
        return [self._result(span) for span in self.detect([text], wanted)[0]] if wanted else []

    def _result(self, span: Span) -> RecognizerResult:
        return RecognizerResult(
            span.entity_type,
            span.start,
            span.end,
            span.score,
            analysis_explanation=AnalysisExplanation(self.name, span.score),
            recognition_metadata={
                RecognizerResult.RECOGNIZER_NAME_KEY: self.name,
                RecognizerResult.RECOGNIZER_IDENTIFIER_KEY: self.id,
            },
        )


@lru_cache(maxsize=32)
def _resolved(entities: str | frozenset[str]) -> frozenset[str]:
    """Checking every name anew would be a good part of the time that a short text takes."""
    return frozenset(resolve_entities(entities))


def _check_text(text: object) -> None:
    if not isinstance(text, str):
        raise InputError(f"Text must be a str, not {type(text).__name__}.")
    if len(text) > MAX_TEXT_LENGTH:
        raise InputError(
            f"The text has {len(text):,} characters; the limit is {MAX_TEXT_LENGTH:,}. Split it."
        )


def _finish(
    spans: Iterable[Span], folded: Folded, wanted: Collection[str], min_score: float
) -> list[Span]:
    # Filter first: a finding that will not be reported must not swallow one that would be.
    kept = (
        outside_escapes(span, folded.text)
        for span in spans
        if span.entity_type in wanted and span.score >= min_score
    )
    settled = settle(kept, folded.text)
    return [
        Span(*folded.original_span(span.start, span.end), span.entity_type, span.score)
        for span in settled
    ]
