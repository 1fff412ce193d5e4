"""The routes of Presidio's anonymizer app, in time linear in the text and its findings."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Annotated, Any, Self

from fastapi import APIRouter, HTTPException
from presidio_anonymizer.entities import InvalidParamError, OperatorConfig, PIIEntity
from presidio_anonymizer.services.app_entities_convertor import AppEntitiesConvertor
from pydantic import BaseModel, Field, ModelWrapValidatorHandler, StrictInt, model_validator

from presidio_ko._support.splicing import splice, spliced_bounds
from presidio_ko.deidentifier import Deidentifier
from presidio_ko.operators.rule import Rule
from presidio_ko.server import request_operators
from presidio_ko.server.access import Caller
from presidio_ko.server.conflicts import merged_across_spaces, without_conflicts
from presidio_ko.server.fields import MAX_FINDINGS, Name, Operators, at_most
from presidio_ko.server.responses import Json
from presidio_ko.server.service import TheService
from presidio_ko.spans import Span, settle

router = APIRouter(tags=["Presidio anonymizer"])

# Stands in for a type from another recognizer, since the pipeline takes only the catalogue's.
_ANY_OTHER_TYPE = "GENERIC_ID"


class Result(BaseModel, allow_inf_nan=False):
    # All optional, so that Presidio's own checks word the refusal.
    entity_type: Name | None = None
    start: StrictInt | None = None
    end: StrictInt | None = None
    score: float | None = None


_Results = Annotated[list[Result], at_most(MAX_FINDINGS)]


class _Request(BaseModel):
    """Presidio refuses an empty body, and ignores fields that it does not know."""

    text: str = ""
    _is_empty: bool = False

    @model_validator(mode="wrap")
    @classmethod
    def _note_if_empty(cls, data: object, validate: ModelWrapValidatorHandler[Self]) -> Self:
        request = validate(data)
        request._is_empty = not data
        return request

    def refuse_if_empty(self) -> None:
        if self._is_empty:
            raise HTTPException(400, "Invalid request json")


class AnonymizeRequest(_Request):
    analyzer_results: _Results | None = None
    anonymizers: Operators | None = None


class DeanonymizeRequest(_Request):
    anonymizer_results: _Results | None = None
    deanonymizers: Operators | None = None


class OperatorResult(BaseModel):
    start: int
    end: int
    entity_type: str
    text: str
    operator: str
    score: float | None


class EngineResult(BaseModel):
    text: str
    items: list[OperatorResult] = Field(description="The last in the text comes first.")


@router.post("/anonymize", response_model=EngineResult)
def anonymize(request: AnonymizeRequest, service: TheService, key: Caller) -> Json:
    """Replace the given findings by `anonymizers`, or without them by the server's policy."""
    request.refuse_if_empty()
    text, given = request.text, request.anonymizers or {}
    rules = {entity: request_operators.read_rule(each) for entity, each in given.items()}
    if rules:
        needs_vault = any(rule.needs_vault for rule in rules.values())
        needs_directory = any(rule.needs_directory for rule in rules.values())
        preset = "department" if needs_directory else "placeholder"
        deid = service.anonymizer(key, preset, needs_vault=needs_vault)
        served = deid.policy.rule_for("PERSON")
        rules = {name: request_operators.with_units_of(served, rules[name]) for name in rules}
    else:
        deid = service.anonymizer(key)
    catalogue = deid.policy.catalogue
    results = request.analyzer_results
    spans = _spans(
        AppEntitiesConvertor.analyzer_results_from_json(
            None if results is None else list(map(vars, results))  # type: ignore[arg-type]
        ),
        text,
    )

    @cache
    def rule_for(entity_type: str) -> Rule:
        rule = rules.get(entity_type) or rules.get("DEFAULT")
        if not rules and entity_type in catalogue:
            return deid.policy.rule_for(entity_type)
        if rule is None or (rule.operator == "replace" and not rule.to_dict().get("new_value")):
            return Rule("replace", new_value=f"<{entity_type}>")
        return rule

    if rules:
        # Our operators give neighbouring names a token each.
        spans = merged_across_spaces(
            without_conflicts(spans),
            text,
            lambda entity: rule_for(entity).operator in request_operators.PRESIDIO_ANONYMIZERS,
        )
    else:
        known = settle((span for span in spans if span.entity_type in catalogue), text, catalogue)
        spans = without_conflicts(known + [s for s in spans if s.entity_type not in catalogue])
    return _applied(deid, text, spans, [rule_for(span.entity_type) for span in spans])


@router.post("/deanonymize", response_model=EngineResult)
def deanonymize(request: DeanonymizeRequest, service: TheService, key: Caller) -> Json:
    """Reverse the given replacements. The vault's operators need a key that may restore."""
    request.refuse_if_empty()
    configs = {
        entity: request_operators.read_operator(each, request_operators.DEANONYMIZERS)
        for entity, each in (request.deanonymizers or {}).items()
    }
    deid = service.restorer(key) if any(map(_uses_vault, configs.values())) else None
    text = request.text
    given = {"anonymizer_results": list(map(vars, request.anonymizer_results or []))}
    results = AppEntitiesConvertor.deanonymize_entities_from_json(given)
    spans = without_conflicts(_spans(results, text))
    steps = [(text[span.start : span.end], _config_for(span, configs)) for span in spans]

    tokens = [value for value, config in steps if _uses_vault(config)]
    # Presidio's operators run first, so that if one fails the audit log records no restore.
    values = [
        None if _uses_vault(config) else request_operators.reversed_by_presidio(value, config)
        for value, config in steps
    ]
    restored = iter(deid.restore(tokens).text if deid else ())
    scores = {result.start: result.score for result in results}

    replacements = [
        (span.start, span.end, next(restored) if value is None else value)
        for span, value in zip(spans, values, strict=True)
    ]
    items = [
        _item(start, span.entity_type, value, config.operator_name, scores.get(span.start))
        for span, (_, config), (_, _, value), (start, _) in zip(
            spans, steps, replacements, spliced_bounds(replacements), strict=True
        )
    ]
    return Json({"text": splice(text, replacements), "items": items[::-1]})


@router.get("/anonymizers")
async def anonymizers() -> list[str]:
    return list(request_operators.ANONYMIZERS)


@router.get("/deanonymizers")
async def deanonymizers() -> list[str]:
    return list(request_operators.DEANONYMIZERS)


def _spans(results: Sequence[PIIEntity], text: str) -> list[Span]:
    for each in results:
        if each.end > len(text):
            raise InvalidParamError(
                f"Invalid analyzer result, start: {each.start} and end: {each.end}, "
                f"while text length is only {len(text)}."
            )
    return [
        Span(each.start, each.end, each.entity_type, getattr(each, "score", None) or 0)
        for each in results
        if each.start < each.end
    ]


def _applied(deid: Deidentifier, text: str, spans: Sequence[Span], rules: Sequence[Rule]) -> Json:
    # The pipeline may cut or drop a finding that holds a token of ours. The score passes through
    # untouched, so it carries the index that leads back to the finding's rule and real type.
    numbered = [
        Span(
            start,
            end,
            entity_type if entity_type in deid.policy.catalogue else _ANY_OTHER_TYPE,
            index,
        )
        for index, (start, end, entity_type, _) in enumerate(spans)
    ]
    (result,) = deid.apply_many([text], [numbered], rule_for=lambda _, span: rules[int(span.score)])
    items = []
    for item in reversed(result.items):
        span = spans[int(item.score)]
        items.append(_item(item.start, span.entity_type, item.text, item.operator, span.score))
        if item.search_token:
            items[-1]["search_token"] = item.search_token
    return Json({"text": result.text, "items": items})


def _item(
    start: int, entity_type: str, text: str, operator: str, score: float | None
) -> dict[str, Any]:
    values = (start, start + len(text), entity_type, text, operator, score)
    return dict(zip(OperatorResult.model_fields, values, strict=True))


def _uses_vault(config: OperatorConfig) -> bool:
    return config.operator_name in request_operators.VAULT_DEANONYMIZERS


def _config_for(span: Span, configs: Mapping[str, OperatorConfig]) -> OperatorConfig:
    config = configs.get(span.entity_type) or configs.get("DEFAULT")
    if config is None:
        raise HTTPException(500, "An entity type has no deanonymizer, and there is no DEFAULT.")
    return config
