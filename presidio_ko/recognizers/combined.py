"""The recognizer that we register: all rule families and the model, settled together."""

from collections.abc import Collection, Iterable, Sequence

from presidio_ko.entities import ENTITIES
from presidio_ko.ner.lookup import ModelSource
from presidio_ko.recognizers.base import FoldingRecognizer
from presidio_ko.recognizers.mentions import other_mentions
from presidio_ko.recognizers.model import KoreanModelRecognizer
from presidio_ko.recognizers.rules import RULE_FAMILIES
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
        self._families = [family() for family in RULE_FAMILIES]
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
        return [self._joined(text, spans) for text, spans in zip(texts, tagged, strict=True)]

    def _joined(self, text: str, tagged: Iterable[Span]) -> list[Span]:
        found = [span for family in self._families for span in family.find(text)]
        found += tagged
        return [*found, *other_mentions(text, found)]
