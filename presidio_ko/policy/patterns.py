"""The `patterns` of a policy: an organization's own types, each found by a regular expression."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, StringConstraints

from presidio_ko._support.validation import StrictModel, validated
from presidio_ko.entities import ENTITIES, Entity, Level
from presidio_ko.errors import ConfigurationError
from presidio_ko.policy.expressions import Expression
from presidio_ko.policy.strict_yaml import read_policy_file

_NAME = re.compile("[A-Z][A-Z0-9_]{0,39}")
_Word = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=40)]


class _Entry(StrictModel):
    regex: str
    context: Annotated[tuple[_Word, ...], Field(max_length=100)] = ()
    # A label is written into stand-ins such as [대출번호1].
    label: Annotated[_Word, StringConstraints(pattern=r"^[^\[\]\n]+$")] | None = None
    level: Level = "L3"


class _Patterns(StrictModel):
    patterns: dict[str, dict[str, Any] | str]


@dataclass(frozen=True)
class OwnType:
    """A type that a policy adds, and the expression that finds it."""

    entity: Entity
    expression: Expression

    @classmethod
    def from_dict(cls, name: str, entry: Mapping[str, Any] | str) -> "OwnType":
        """Read one entry of `patterns`. A bare string is its regular expression."""
        if name in ENTITIES:
            raise ConfigurationError(
                "This is a built-in type. Choose another name, or add to this type with "
                f"deny: {{{name}: [{{regex: ...}}]}}."
            )
        if not _NAME.fullmatch(name):
            raise ConfigurationError(
                "A type's name has up to 40 capitals, digits and underscores, such as LOAN_ID. "
                "A Korean name goes under 'label'."
            )
        read = validated(_Entry, {"regex": entry} if isinstance(entry, str) else entry, kind="key")
        return cls(
            Entity(name, read.label or name, read.level, "exact"),
            Expression(read.regex, f"patterns.{name}", read.context),
        )

    def to_dict(self) -> dict[str, Any]:
        """The entry as a policy file would have it."""
        return {
            "regex": self.expression.source,
            "context": list(self.expression.context),
            "label": self.entity.korean_label,
            "level": self.entity.level,
        }


def own_types(patterns: Mapping[str, Mapping[str, Any] | str]) -> dict[str, OwnType]:
    """The types that a policy's `patterns` declare, by name."""
    types = {}
    for name, entry in patterns.items():
        try:
            types[name] = OwnType.from_dict(name, entry)
        except ConfigurationError as error:
            raise ConfigurationError(f"patterns.{name}: {error}") from None
    return types


def read_own_types(path: Path) -> dict[str, OwnType]:
    """The types that a policy file declares. Its other keys are not checked."""
    patterns = read_policy_file(path).get("patterns")
    if not patterns:
        raise ConfigurationError(f"Policy {path} has no 'patterns'.")
    return own_types(validated(_Patterns, {"patterns": patterns}, kind="key").patterns)
