"""The list of our operators, and their registration with Presidio."""

from typing import Any

from presidio_anonymizer.operators import Operator, operators_factory

from presidio_ko.operators.base import Strategy
from presidio_ko.operators.date_shift import DateShift
from presidio_ko.operators.deanonymizers import (
    RestoreEmail,
    RestoreEncrypted,
    RestoreFake,
    RestoreToken,
)
from presidio_ko.operators.department import Department
from presidio_ko.operators.drop import Drop
from presidio_ko.operators.encryption import Encryption
from presidio_ko.operators.faker_rewrite import FakerRewrite
from presidio_ko.operators.fpe_email import FpeEmail
from presidio_ko.operators.generalization import Generalization
from presidio_ko.operators.hmac_sha256 import HmacSha256
from presidio_ko.operators.number_generalization import NumberGeneralization
from presidio_ko.operators.partial_masking import PartialMasking
from presidio_ko.operators.pseudonym import Pseudonym
from presidio_ko.operators.range_generalization import RangeGeneralization
from presidio_ko.operators.suppression import Suppression
from presidio_ko.operators.tokenization import DeterministicTokenization

STRATEGIES: tuple[type[Strategy[Any]], ...] = (
    DeterministicTokenization,
    FakerRewrite,
    FpeEmail,
    Encryption,
    HmacSha256,
    PartialMasking,
    Generalization,
    RangeGeneralization,
    NumberGeneralization,
    Suppression,
    Pseudonym,
    Department,
)
#: These need a table around the value, so only a policy's `fields` can name them.
FIELD_STRATEGIES: tuple[type[Strategy[Any]], ...] = (Drop, DateShift)
RESTORERS: tuple[type[Operator], ...] = (RestoreToken, RestoreFake, RestoreEmail, RestoreEncrypted)


def register_operators() -> None:
    """Make our operators part of every engine built from now on. Calling it again is harmless."""
    for known, ours in (
        (operators_factory.ANONYMIZERS, STRATEGIES),
        (operators_factory.DEANONYMIZERS, RESTORERS),
    ):
        known.extend([operator for operator in ours if operator not in known])
