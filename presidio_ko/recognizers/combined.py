"""The recognizer that we register: all rule families and the model, settled together."""

from collections.abc import Collection, Iterable, Sequence

from presidio_ko.entities import ENTITIES
from presidio_ko.korean.parsed_text import ParsedText
from presidio_ko.ner.model_files import ModelSource
from presidio_ko.recognizers.base import FoldingRecognizer
from presidio_ko.recognizers.name_spreading import other_mentions
from presidio_ko.recognizers.ner_model import KoreanModelRecognizer
from presidio_ko.recognizers.reconciling import reconciled
from presidio_ko.recognizers.rules import KoreanRulesRecognizer
from presidio_ko.spans import Span

# Text that we have anonymized may come back: 비밀번호: <SECRET> holds no password.
_OUR_MARKS = frozenset(["[REMOVED]", *(f"<{name}>" for name in ENTITIES)])


class KoreanPiiRecognizer(FoldingRecognizer):
    """Presidio settles no overlaps between recognizers, so ours run as this one."""

    ENTITIES = tuple(ENTITIES)

    def __init__(
        self,
        *,
        model: ModelSource = None,
        threads: int | None = None,
        rules_only: bool = False,
        supported_entities: str | Iterable[str] | None = None,
        supported_language: str = "ko",
        name: str | None = None,
        context: list[str] | None = None,
    ) -> None:
        self._rules = KoreanRulesRecognizer()
        self._model = None if rules_only else KoreanModelRecognizer(model=model, threads=threads)
        super().__init__(
            supported_entities=supported_entities,
            supported_language=supported_language,
            name=name,
            context=context,
        )
        # Presidio drops a requested type that no recognizer supports, with only a log line. So the
        # opt-in types are supported, which routes a request that names one here, but not declared,
        # which keeps them out of a request that names none.
        self._declared = self.supported_entities
        opt_in = [entity.name for entity in ENTITIES.values() if entity.opt_in]
        self.supported_entities = list(dict.fromkeys([*self._declared, *opt_in]))

    def get_supported_entities(self) -> list[str]:
        return list(self._declared)

    def find(self, text: str) -> Iterable[Span]:
        return self.find_many([text], self.ENTITIES)[0]

    def find_many(self, texts: Sequence[str], entities: Collection[str]) -> list[Iterable[Span]]:
        tagged = self._model.find_many(texts, entities) if self._model else [()] * len(texts)
        rules = self._rules.narrowed_to(entities)
        found: list[Iterable[Span]] = []
        for text, guesses in zip(texts, tagged, strict=True):
            parsed = ParsedText(text)
            ruled = [span for span in rules.candidates(parsed) if span.entity_type in entities]
            fitted = _without_our_marks(reconciled(guesses, ruled, parsed), text)
            ruled = _without_our_marks(ruled, text)
            found.append([*ruled, *fitted, *other_mentions(text, ruled, fitted)])
        return found


def _without_our_marks(spans: Iterable[Span], text: str) -> list[Span]:
    return [s for s in spans if text[max(0, s.start - 1) : s.end + 1] not in _OUR_MARKS]
