"""Every rule family, in one list."""

import copy
from collections.abc import Collection, Iterable
from typing import Self

from presidio_ko.korean.parsed_text import ParsedText
from presidio_ko.recognizers.rules.address import KoreanAddressRecognizer
from presidio_ko.recognizers.rules.attributes import KoreanAttributeRecognizer
from presidio_ko.recognizers.rules.bank_account import KoreanBankAccountRecognizer
from presidio_ko.recognizers.rules.card import KoreanCardRecognizer
from presidio_ko.recognizers.rules.date import KoreanDateRecognizer
from presidio_ko.recognizers.rules.email import KoreanEmailRecognizer
from presidio_ko.recognizers.rules.family import RuleRecognizer
from presidio_ko.recognizers.rules.foreign_accounts import KoreanForeignAccountRecognizer
from presidio_ko.recognizers.rules.home_folders import KoreanHomeFolderRecognizer
from presidio_ko.recognizers.rules.identifiers import KoreanIdentifierRecognizer
from presidio_ko.recognizers.rules.machine_readable import KoreanMachineReadableRecognizer
from presidio_ko.recognizers.rules.network_ids import KoreanNetworkRecognizer
from presidio_ko.recognizers.rules.official_documents import KoreanDocumentRecognizer
from presidio_ko.recognizers.rules.person import KoreanNameFieldRecognizer
from presidio_ko.recognizers.rules.phone import KoreanPhoneRecognizer
from presidio_ko.recognizers.rules.registration import KoreanRegistrationRecognizer
from presidio_ko.recognizers.rules.secret import KoreanSecretRecognizer
from presidio_ko.recognizers.rules.url import KoreanUrlRecognizer
from presidio_ko.recognizers.rules.vehicle import KoreanVehiclePlateRecognizer
from presidio_ko.spans import Span

# Of two readings with the same span and score, the earlier family's wins.
RULE_FAMILIES: tuple[type[RuleRecognizer], ...] = (
    KoreanRegistrationRecognizer,
    KoreanPhoneRecognizer,
    KoreanDocumentRecognizer,
    KoreanMachineReadableRecognizer,
    KoreanNetworkRecognizer,
    KoreanCardRecognizer,
    KoreanBankAccountRecognizer,
    KoreanForeignAccountRecognizer,
    KoreanVehiclePlateRecognizer,
    KoreanEmailRecognizer,
    KoreanUrlRecognizer,
    KoreanSecretRecognizer,
    KoreanIdentifierRecognizer,
    KoreanHomeFolderRecognizer,
    KoreanDateRecognizer,
    KoreanAddressRecognizer,
    KoreanNameFieldRecognizer,
    KoreanAttributeRecognizer,
)


class KoreanRulesRecognizer(RuleRecognizer):
    """All families without the model. They share one reading of the text's labels and numbers."""

    ENTITIES = tuple(
        dict.fromkeys(entity for family in RULE_FAMILIES for entity in family.ENTITIES)
    )

    def load(self) -> None:
        self._families = [family() for family in RULE_FAMILIES]

    def narrowed_to(self, entities: Collection[str]) -> Self:
        """A copy without the families that find none of `entities`, which saves their time."""
        wanted = frozenset(entities)
        families = [each for each in self._families if not wanted.isdisjoint(each.ENTITIES)]
        if len(families) == len(self._families):
            return self
        other = copy.copy(self)
        other._families = families
        return other

    def read(self, parsed: ParsedText) -> Iterable[Span]:
        return [span for family in self._families for span in family.read(parsed)]
