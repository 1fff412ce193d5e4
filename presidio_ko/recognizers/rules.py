"""Every rule family, in one list."""

from collections.abc import Iterable

from presidio_ko.korean.page import Page
from presidio_ko.recognizers.address import KoreanAddressRecognizer
from presidio_ko.recognizers.attributes import KoreanAttributeRecognizer
from presidio_ko.recognizers.bank_account import KoreanBankAccountRecognizer
from presidio_ko.recognizers.card import KoreanCardRecognizer
from presidio_ko.recognizers.date import KoreanDateRecognizer
from presidio_ko.recognizers.documents import KoreanDocumentRecognizer
from presidio_ko.recognizers.email import KoreanEmailRecognizer
from presidio_ko.recognizers.identifiers import KoreanIdentifierRecognizer
from presidio_ko.recognizers.network import KoreanNetworkRecognizer
from presidio_ko.recognizers.person import KoreanNameFieldRecognizer
from presidio_ko.recognizers.phone import KoreanPhoneRecognizer
from presidio_ko.recognizers.registration import KoreanRegistrationRecognizer
from presidio_ko.recognizers.rule import RuleRecognizer
from presidio_ko.recognizers.secret import KoreanSecretRecognizer
from presidio_ko.recognizers.url import KoreanUrlRecognizer
from presidio_ko.recognizers.vehicle import KoreanVehiclePlateRecognizer
from presidio_ko.spans import Span

# Of two readings with the same span and score, the earlier family's wins.
RULE_FAMILIES: tuple[type[RuleRecognizer], ...] = (
    KoreanRegistrationRecognizer,
    KoreanPhoneRecognizer,
    KoreanDocumentRecognizer,
    KoreanNetworkRecognizer,
    KoreanCardRecognizer,
    KoreanBankAccountRecognizer,
    KoreanVehiclePlateRecognizer,
    KoreanEmailRecognizer,
    KoreanUrlRecognizer,
    KoreanSecretRecognizer,
    KoreanIdentifierRecognizer,
    KoreanDateRecognizer,
    KoreanAddressRecognizer,
    KoreanNameFieldRecognizer,
    KoreanAttributeRecognizer,
)


class KoreanRulesRecognizer(RuleRecognizer):
    """All families without the model. They share one reading of the text's labels and numbers."""

    ENTITIES = tuple(entity for family in RULE_FAMILIES for entity in family.ENTITIES)

    def load(self) -> None:
        self._families = [family() for family in RULE_FAMILIES]

    def read(self, page: Page) -> Iterable[Span]:
        return [span for family in self._families for span in family.read(page)]
