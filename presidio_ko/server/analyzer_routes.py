"""The routes of Presidio's analyzer app."""

from collections.abc import Sequence
from typing import Annotated, Any, Self

from fastapi import APIRouter, HTTPException
from presidio_analyzer import AnalysisExplanation, EntityRecognizer, RecognizerResult
from pydantic import BaseModel, Field, model_validator

from presidio_ko._support.validation import unknown
from presidio_ko.korean.program_text import UUID
from presidio_ko.recognizers.combined import KoreanPiiRecognizer
from presidio_ko.server.access import Caller
from presidio_ko.server.ad_hoc import (
    DEFAULT_FLAGS,
    AdHocRecognizer,
    ContextWords,
    Pattern,
    ad_hoc_results,
)
from presidio_ko.server.fields import Name, Texts, at_most
from presidio_ko.server.request_patterns import Search, find_all
from presidio_ko.server.responses import Json
from presidio_ko.server.service import TheService
from presidio_ko.spans import Span

router = APIRouter(tags=["Presidio analyzer"])

_RECOGNIZER = KoreanPiiRecognizer.__name__
# Presidio has this type in every language. It is seldom personal, so it is found only on request.
_UUID = AdHocRecognizer(
    name="UuidRecognizer",
    supported_entity="UUID",
    patterns=[Pattern(name="uuid", regex=f"(?<![A-Za-z0-9]){UUID}(?![A-Za-z0-9])", score=0.5)],
)
_Results = list[list[RecognizerResult]]


class AnalyzeRequest(BaseModel, allow_inf_nan=False):
    text: str | Texts | None = None
    language: str | None = None
    entities: Annotated[list[Name], at_most(1_000)] | None = None
    score_threshold: float | None = None
    context: ContextWords | None = None
    allow_list: Annotated[list[str], at_most(100_000)] | None = None
    allow_list_match: str | None = Field("exact", description="`exact` or `regex`.")
    regex_flags: int | None = DEFAULT_FLAGS
    ad_hoc_recognizers: Annotated[list[AdHocRecognizer], at_most(100)] | None = None
    return_decision_process: bool | None = None

    @model_validator(mode="after")
    def _known_match(self) -> Self:
        # As in Presidio, it counts only beside a list. Generated clients send null for "not set".
        if self.allow_list and self.allow_list_match not in (None, "exact", "regex"):
            raise ValueError("'allow_list_match' must be 'exact' or 'regex'.")
        return self


class AnalyzerResult(BaseModel):
    entity_type: str
    start: int
    end: int
    score: float
    analysis_explanation: dict[str, Any] | None


@router.post("/analyze", response_model=list[AnalyzerResult] | list[list[AnalyzerResult]])
def analyze(request: AnalyzeRequest, service: TheService, key: Caller) -> Json:
    """Find personal values. The text is read as Korean, whatever `language` says."""
    if not request.text:
        raise HTTPException(500, "No text provided")
    if not request.language:
        raise HTTPException(500, "No language provided")
    texts = [request.text] if isinstance(request.text, str) else request.text
    ad_hoc = request.ad_hoc_recognizers or []
    catalogue = service.configured.policy.catalogue
    wanted = set(request.entities or [*catalogue, *(each.entity_type for each in ad_hoc)])
    ad_hoc = [each for each in ad_hoc if each.entity_type in wanted]
    if request.entities and _UUID.entity_type in wanted - catalogue.keys():
        ad_hoc.append(_UUID)
    ours = [entity for entity in catalogue if entity in wanted]
    # Presidio skips such a type with a log line, and its answer then reads as "none found".
    if missing := sorted(wanted.difference(ours, (each.entity_type for each in ad_hoc))):
        cause = unknown("entity", missing[0], catalogue)
        raise HTTPException(
            500, f"No matching recognizers were found to serve the request. {cause}"
        )

    found = ad_hoc_results(ad_hoc, texts, request.context or [])
    if ours:
        detected = service.detect(texts, key, ours if request.entities else None)
        for results, spans in zip(found, detected, strict=True):
            results += [_result(span) for span in spans if span.entity_type in wanted]
    least = request.score_threshold or 0
    found = [
        EntityRecognizer.remove_duplicates([each for each in results if each.score >= least])
        for results in found
    ]
    answer = [
        [_as_json(each, explained=bool(request.return_decision_process)) for each in results]
        for results in _without_allowed(found, texts, request)
    ]
    return Json(answer[0] if isinstance(request.text, str) else answer)


@router.get("/recognizers")
async def recognizers(language: str | None = None) -> list[str]:
    return [_RECOGNIZER]


@router.get("/supportedentities")
async def supported_entities(service: TheService, language: str | None = None) -> list[str]:
    """What a request without `entities` gets. Opt-in types can be asked for as well."""
    return list(service.configured.entities)


def _result(span: Span) -> RecognizerResult:
    explanation = AnalysisExplanation(_RECOGNIZER, span.score)
    return RecognizerResult(span.entity_type, span.start, span.end, span.score, explanation)


def _without_allowed(found: _Results, texts: Sequence[str], request: AnalyzeRequest) -> _Results:
    allowed = set(filter(None, request.allow_list or ()))
    if not allowed:
        return found
    pairs = list(zip(texts, found, strict=True))
    if request.allow_list_match == "regex":
        values = list({text[each.start : each.end] for text, results in pairs for each in results})
        searches = [Search(pattern, request.regex_flags or 0) for pattern in allowed]
        allowed = {values[match.text_index] for match in find_all(searches, values)}
    return [
        [each for each in results if text[each.start : each.end] not in allowed]
        for text, results in pairs
    ]


def _as_json(result: RecognizerResult, *, explained: bool) -> dict[str, Any]:
    return {
        "analysis_explanation": vars(result.analysis_explanation) if explained else None,
        "end": result.end,
        "entity_type": result.entity_type,
        "score": result.score,
        "start": result.start,
    }
