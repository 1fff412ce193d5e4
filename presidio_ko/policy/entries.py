"""Read and check the entries under a policy's keys: rules, fields and lists."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from presidio_ko._support.validation import StrictModel, unknown, validated
from presidio_ko.entities import LEVELS, Catalogue
from presidio_ko.errors import ConfigurationError
from presidio_ko.korean.folding import fold
from presidio_ko.operators.rule import Rule
from presidio_ko.policy.expressions import Expression
from presidio_ko.policy.patterns import OwnType

_BARE_FIELD_RULES = ("keep", "drop")


@dataclass(frozen=True)
class FieldRule:
    """What a policy says of one field of a record. At least one of the two is set."""

    entity_type: str | None
    rule: Rule | None

    @property
    def keep(self) -> bool:
        return self.rule is not None and self.rule.operator == "keep"


class _Regex(StrictModel):
    regex: str


@contextmanager
def inside(place: str) -> Iterator[None]:
    """Put `place` before the message of any configuration error."""
    try:
        yield
    except ConfigurationError as error:
        raise ConfigurationError(f"{place}: {error}") from None


def read_list(
    entries: Iterable[str | Mapping[str, Any]], place: str
) -> tuple[frozenset[str], tuple[Expression, ...]]:
    """The literal values and the expressions of an allow or deny list."""
    literals, expressions = set(), []
    for number, entry in enumerate(entries, 1):
        if isinstance(entry, str):
            literals.add(entry)
        else:
            with inside(where := f"{place}, entry {number}"):
                expressions.append(Expression(validated(_Regex, entry, kind="key").regex, where))
    return frozenset(literals), tuple(expressions)


def fields_of_patterns(patterns: Mapping[str, OwnType]) -> dict[str, FieldRule]:
    """A column or key that is called by a type's name or label holds that type."""
    return {
        field_key(field): FieldRule(name, None)
        for name, own_type in patterns.items()
        for field in (name, own_type.entity.korean_label)
    }


def known_entity(name: object, catalogue: Catalogue, others: Iterable[str] = ()) -> str:
    """`name`, or an error if it is neither in `catalogue` nor one of `others`."""
    valid = [*catalogue, *others]
    if name not in valid:
        labelled = [entity.name for entity in catalogue.values() if entity.korean_label == name]
        raise unknown("entity", name, labelled or valid)
    return str(name)


def read_rules(
    given: Mapping[str, Mapping[str, Any] | str], catalogue: Catalogue
) -> dict[str, Rule]:
    """The entries of `operators`, by entity type, level or `DEFAULT`."""
    rules = {}
    for key, rule in given.items():
        with inside(f"operators.{known_entity(key, catalogue, (*LEVELS, 'DEFAULT'))}"):
            rules[key] = Rule.from_dict({"type": rule} if isinstance(rule, str) else rule)
            if rules[key].needs_table:
                raise ConfigurationError("This operator works on a column. Name it under 'fields'.")
    return rules


@lru_cache(maxsize=4096)
def field_key(name: str) -> str:
    """A field's `name` without its case and spacing, by which fields are told apart."""
    return re.sub(r"[\s_-]+", "", fold(name)).casefold()


def read_fields(
    given: Mapping[str, Mapping[str, Any] | str], catalogue: Catalogue
) -> dict[str, FieldRule]:
    """The entries of `fields`, by `field_key`."""
    fields: dict[str, FieldRule] = {}
    for name, entry in given.items():
        with inside(f"fields.{name}"):
            if field_key(name) in fields:
                raise ConfigurationError("Another field differs from it only in case or spacing.")
            fields[field_key(name)] = _field(entry, catalogue)
    return fields


def _field(entry: Mapping[str, Any] | str, catalogue: Catalogue) -> FieldRule:
    if entry in _BARE_FIELD_RULES:
        return FieldRule(None, Rule(str(entry)))
    if isinstance(entry, str):
        return FieldRule(known_entity(entry, catalogue, _BARE_FIELD_RULES), None)
    rule = {key: value for key, value in entry.items() if key != "entity"}
    entity_type = known_entity(entry["entity"], catalogue) if "entity" in entry else None
    return FieldRule(entity_type, None if entity_type and not rule else Rule.from_dict(rule))
