"""The recognizer that Presidio's YAML names. YAML cannot pass a model, so it reads settings."""

from collections.abc import Iterable

from presidio_ko._support import settings
from presidio_ko.ner.tagger import usable_cores
from presidio_ko.recognizers.combined import KoreanPiiRecognizer

_processes = 1


def share_cores(processes: int) -> None:
    """Say how many processes like this one will run, before their recognizers are built."""
    global _processes
    _processes = max(1, processes)


class ConfiguredKoreanRecognizer(KoreanPiiRecognizer):
    """Takes PRESIDIO_KO_MODEL, and PRESIDIO_KO_ENTITIES unless the YAML lists entities."""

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
