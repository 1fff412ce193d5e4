"""A request's operators. They may say how a value is written, but name no vault or directory."""

import json
import re
from collections.abc import Collection, Mapping
from typing import Any

from fastapi import HTTPException
from presidio_anonymizer.entities import InvalidParamError, OperatorConfig
from presidio_anonymizer.operators import OperatorsFactory, OperatorType

from presidio_ko._support.validation import unknown
from presidio_ko.errors import ConfigurationError
from presidio_ko.operators.base import as_invalid_param
from presidio_ko.operators.registry import RESTORERS, STRATEGIES
from presidio_ko.operators.rule import PRESIDIO_OPTIONS, Rule

MAX_OPERATOR_CHARACTERS = 1_000

# A fixed list, because one of Presidio's optional operators calls any host that its params name.
PRESIDIO_ANONYMIZERS = ("encrypt", "hash", "keep", "mask", "redact", "replace")
ANONYMIZERS = (*PRESIDIO_ANONYMIZERS, *(strategy.NAME for strategy in STRATEGIES))
VAULT_DEANONYMIZERS = tuple(restorer().operator_name() for restorer in RESTORERS)
DEANONYMIZERS = ("decrypt", "deanonymize_keep", *VAULT_DEANONYMIZERS)

_FACTORY = OperatorsFactory()  # type: ignore[no-untyped-call]
_SERVER_SETTINGS = {"vault", "key_file", "tenant", "directory", "scope"}
_UNIT_OPTIONS = {"level", "min_group_size"}


def read_operator(given: Mapping[str, Any], valid: Collection[str]) -> OperatorConfig:
    if len(json.dumps(given, ensure_ascii=False)) > MAX_OPERATOR_CHARACTERS:
        raise InvalidParamError(f"An operator is past {MAX_OPERATOR_CHARACTERS:,} characters.")
    config = OperatorConfig.from_json(dict(given))
    if config.operator_name == "custom":
        raise HTTPException(400, "Custom type anonymizer is not supported")
    with as_invalid_param():
        # They would let a caller read any column of the staff directory, and each unit's size.
        if config.operator_name == "department" and _UNIT_OPTIONS & config.params.keys():
            raise ConfigurationError(
                "Only the server's policy chooses a directory column or a group size."
            )
        if config.operator_name not in valid:
            raise unknown("operator", config.operator_name, valid)
        if _SERVER_SETTINGS & config.params.keys():
            raise ConfigurationError(
                "A request cannot name a vault, key file, tenant or directory."
            )
    return config


def read_rule(given: Mapping[str, Any]) -> Rule:
    config = read_operator(given, ANONYMIZERS)
    name, params = config.operator_name, config.params
    if name in PRESIDIO_ANONYMIZERS:
        _check_as_presidio_does(name, params)
        # Presidio ignores an option that it does not know, and its clients rely on that.
        params = {k: v for k, v in params.items() if k in (*PRESIDIO_OPTIONS[name], "search_token")}
    with as_invalid_param():
        return Rule.from_dict({"type": name, **params})


def with_units_of(served: Rule, rule: Rule) -> Rule:
    """A request's `department` rule, with the level and group size that the server has."""
    units = {name: value for name, value in served.to_dict().items() if name in _UNIT_OPTIONS}
    return Rule.from_dict({**rule.to_dict(), **units}) if rule.needs_directory else rule


def reversed_by_presidio(value: str, config: OperatorConfig) -> str:
    operator = _FACTORY.create_operator_class(config.operator_name, OperatorType.Deanonymize)
    operator.validate(params=config.params)
    return operator.operate(text=value, params=config.params)


def _check_as_presidio_does(name: str, params: dict[str, Any]) -> None:
    operator = _FACTORY.create_operator_class(name, OperatorType.Anonymize)
    try:
        operator.validate(params=params)
        operator.operate(text="a", params=params)  # `hash` checks its salt only here
    except InvalidParamError as error:
        # The one message that quotes a parameter's value.
        message = re.sub(" value .* is not in", " value is not in", str(error), flags=re.DOTALL)
        raise InvalidParamError(message) from None
    except (TypeError, ValueError):
        raise InvalidParamError(f"Invalid parameter value for '{name}'.") from None
