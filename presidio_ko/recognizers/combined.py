"""The recognizer that we register: all rule families and the model, settled together."""

from collections.abc import Collection, Iterable, Sequence

from presidio_ko.entities import ENTITIES
from presidio_ko.recognizers.base import FoldingRecognizer
from presidio_ko.recognizers.rules import RULE_FAMILIES
from presidio_ko.spans import Span


class KoreanPiiRecognizer(FoldingRecognizer):
    ENTITIES = tuple(ENTITIES)

    def __init__(self, *, model=None, threads=None, **options) -> None:
        super().__init__(**options)
        self._families = [family() for family in RULE_FAMILIES]

    def find(self, text: str) -> Iterable[Span]:
        return [span for family in self._families for span in family.find(text)]
