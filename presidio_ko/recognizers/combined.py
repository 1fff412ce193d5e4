"""The recognizer that we register: all rule families and the model, settled together."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import accumulate

from presidio_ko.entities import ENTITIES
from presidio_ko.ner.lookup import ModelSource
from presidio_ko.recognizers.base import FoldingRecognizer
from presidio_ko.recognizers.mentions import other_mentions
from presidio_ko.recognizers.model import KoreanModelRecognizer
from presidio_ko.recognizers.rules import KoreanRulesRecognizer
from presidio_ko.spans import Span


class KoreanPiiRecognizer(FoldingRecognizer):
    """Presidio settles no overlaps between recognizers, so ours run as this one."""

    ENTITIES = tuple(ENTITIES)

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
        self._rules = KoreanRulesRecognizer()
        self._model = KoreanModelRecognizer(model=model, threads=threads)
        super().__init__(
            supported_entities=supported_entities,
            supported_language=supported_language,
            name=name,
            context=context,
        )

    def find(self, text: str) -> Iterable[Span]:
        return self.find_many([text], self.ENTITIES)[0]

    def find_many(self, texts: Sequence[str], entities: Collection[str]) -> list[Iterable[Span]]:
        tagged = self._model.find_many(texts, entities)
        found: list[Iterable[Span]] = []
        for text, guesses in zip(texts, tagged, strict=True):
            ruled = [span for span in self._rules.find(text) if span.entity_type in entities]
            spans = [*ruled, *_not_within(ruled, guesses)]
            found.append([*spans, *other_mentions(text, spans)])
        return found


def _not_within(ruled: Iterable[Span], guesses: Iterable[Span]) -> Iterator[Span]:
    """A rule knows a value's shape or field, so the model's guess at a part of it gives way.

    A date is the exception: whether it is a birthday is for context, and so the model, to say.
    """
    firm = sorted(span for span in ruled if span.entity_type != "DATE_TIME")
    starts = [span.start for span in firm]
    reach = [0, *accumulate((span.end for span in firm), max)]
    return (guess for guess in guesses if guess.end > reach[bisect_right(starts, guess.start)])
