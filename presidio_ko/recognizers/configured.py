"""The recognizer that Presidio's YAML names. YAML cannot pass a model, so it reads settings."""

from collections.abc import Iterable
from typing import Any

from presidio_analyzer import RecognizerResult

from presidio_ko import settings
from presidio_ko.entities import ENTITIES
from presidio_ko.ner.tagger import usable_cores
from presidio_ko.recognizers.combined import KoreanPiiRecognizer

_OPT_IN = [name for name, entity in ENTITIES.items() if entity.opt_in]
_processes = 1


def share_cores(processes: int) -> None:
    """Say how many processes like this one will run, before their recognizers are built."""
    global _processes
    _processes = max(1, processes)


class ConfiguredKoreanRecognizer(KoreanPiiRecognizer):
    """Takes PRESIDIO_KO_MODEL, and PRESIDIO_KO_ENTITIES unless the YAML lists entities.

    Presidio drops a requested type that no recognizer supports, with only a log line. So the opt-in
    types are supported, which routes a request that names one here, but not declared, which keeps
    them out of a request that names none.
    """

    def __init__(
        self,
        *,
        supported_entities: Iterable[str] | None = None,
        supported_language: str = "ko",
        name: str | None = None,
        context: list[str] | None = None,
    ) -> None:
        super().__init__(
            model=settings.read("MODEL"),
            threads=max(1, usable_cores() // _processes),
            supported_entities=(
                settings.read("ENTITIES") if supported_entities is None else supported_entities
            ),
            supported_language=supported_language,
            name=name,
            context=context,
        )
        self._declared = list(self.supported_entities)
        self.supported_entities = list(dict.fromkeys([*self._declared, *_OPT_IN]))

    def get_supported_entities(self) -> list[str]:
        return list(self._declared)

    def analyze(
        self, text: str, entities: list[str] | None = None, nlp_artifacts: Any = None
    ) -> list[RecognizerResult]:
        return super().analyze(text, entities or self._declared, nlp_artifacts)
