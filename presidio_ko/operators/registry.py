"""The list of our operators, and their registration with Presidio."""

from typing import Any

from presidio_anonymizer.operators import Operator, operators_factory

from presidio_ko.operators.base import Strategy
from presidio_ko.operators.suppression import Suppression

STRATEGIES: tuple[type[Strategy[Any]], ...] = (Suppression,)
RESTORERS: tuple[type[Operator], ...] = ()


def register_operators() -> None:
    """Make our operators part of every engine built from now on. Calling it again is harmless."""
    for known, ours in (
        (operators_factory.ANONYMIZERS, STRATEGIES),
        (operators_factory.DEANONYMIZERS, RESTORERS),
    ):
        known.extend([operator for operator in ours if operator not in known])
