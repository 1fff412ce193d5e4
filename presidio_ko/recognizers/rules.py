"""Every rule family, in one list."""

from presidio_ko.recognizers.base import FoldingRecognizer

RULE_FAMILIES: tuple[type[FoldingRecognizer], ...] = ()
