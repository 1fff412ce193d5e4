"""What a policy must reach on a type of document to be approved."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, field_validator

from presidio_ko._support.validation import StrictModel, validated
from presidio_ko.errors import ConfigurationError
from presidio_ko.evaluation.corpus import tidied
from presidio_ko.policy.strict_yaml import read_policy_file

DEFAULT = "DEFAULT"
_Share = Annotated[float, Field(ge=0, le=1)]
_Amount = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Target(StrictModel):
    min_utility: _Share = 0.8
    max_residual: _Share = 0.05
    max_non_uniform_entropy: _Amount | None = None
    weight: _Amount = 1.0

    @field_validator("*", mode="before")
    @classmethod
    def _not_yes_or_no(cls, value: object) -> object:
        if isinstance(value, bool):
            raise ValueError("it must be a number")
        return value

    def is_met(self, *, utility: float, residual: float, non_uniform_entropy: float) -> bool:
        ceiling = self.max_non_uniform_entropy
        # Rounded, so that a figure right on its target does not fail by a float's last bit.
        return (
            round(utility, 9) >= self.min_utility
            and round(residual, 9) <= self.max_residual
            and (ceiling is None or round(non_uniform_entropy, 9) <= ceiling)
        )


def read_targets(path: Path) -> dict[str, Target]:
    """Targets by document type. What a type leaves out comes from `DEFAULT`."""
    given: dict[str, dict[str, Any]] = {}
    for name, entry in read_policy_file(path, "targets file").items():
        kind = DEFAULT if tidied(name).upper() == DEFAULT else tidied(name)
        if not isinstance(entry, dict) or kind in given:
            raise ConfigurationError(
                f"Targets file {path}: name each document type, or DEFAULT, once and with its "
                "targets, as in contract: {min_utility: 0.9}."
            )
        given[kind] = entry
    try:
        return {
            kind: validated(Target, {**given.get(DEFAULT, {}), **entry}, kind="target")
            for kind, entry in given.items()
        }
    except ConfigurationError as error:
        raise ConfigurationError(f"Targets file {path}: {error}") from None
