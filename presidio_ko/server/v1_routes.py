"""Our own routes: text in, text out."""

import re
from bisect import bisect_left
from dataclasses import asdict
from typing import Annotated, Any, Literal, Self

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field, model_validator

from presidio_ko._support.validation import unknown
from presidio_ko.results import AnonymizedText, Item
from presidio_ko.server.access import Caller
from presidio_ko.server.fields import StrictRequest, Texts, at_most
from presidio_ko.server.responses import Json
from presidio_ko.server.service import TheService

router = APIRouter(prefix="/v1", tags=["presidio-ko"])

_TWO_UTF16_UNITS = re.compile("[\U00010000-\U0010ffff]")


class _TextOrTexts(StrictRequest):
    text: str | None = None
    texts: Texts | None = None

    @model_validator(mode="after")
    def _exactly_one(self) -> Self:
        if (self.text is None) == (self.texts is None):
            raise ValueError("Give either 'text' or 'texts'.")
        return self


class AnonymizeTexts(_TextOrTexts):
    policy: str | None = Field(None, description="A preset. Default: the server's policy.")
    offsets: Literal["code-point", "utf-16"] = "code-point"


class RestoreTexts(_TextOrTexts):
    entities: Annotated[list[str], at_most(100), Field(min_length=1)] | None = None
    fix_particles: bool = False


class Anonymized(BaseModel):
    text: str
    items: list[Item]


class AnonymizedMany(BaseModel):
    texts: list[str]
    items: list[list[Item]]


class _Counts(BaseModel):
    restored: dict[str, int]
    unresolved: int


class Restored(_Counts):
    text: str


class RestoredMany(_Counts):
    texts: list[str]


@router.post("/anonymize", response_model=Anonymized | AnonymizedMany)
def anonymize(request: AnonymizeTexts, service: TheService, key: Caller) -> Json:
    """Detect and replace in one call. If any text fails, nothing is returned or stored."""
    deid = service.anonymizer(key, request.policy)
    texts = request.texts or [] if request.text is None else [request.text]
    results = deid.apply_many(
        texts, service.detect(texts, key, keep_regions=deid.policy.keep_regions)
    )
    items = [items_of(result, utf16=request.offsets == "utf-16") for result in results]
    if request.text is None:
        return Json({"texts": [result.text for result in results], "items": items})
    return Json({"text": results[0].text, "items": items[0]})


@router.post("/restore", response_model=Restored | RestoredMany)
def restore(request: RestoreTexts, service: TheService, key: Caller) -> Json:
    """Put back the originals of the key's tenant. Other tokens stay, and count as `unresolved`."""
    field = "texts" if request.text is None else "text"
    known = service.configured.policy.catalogue
    for entity in request.entities or ():
        if entity not in known:
            raise HTTPException(422, str(unknown("entity", entity, known)))
    result = service.restorer(key).restore(
        getattr(request, field), entities=request.entities, fix_particles=request.fix_particles
    )
    return Json({field: result.text, "restored": result.restored, "unresolved": result.unresolved})


def items_of(result: AnonymizedText, *, utf16: bool) -> list[dict[str, Any]]:
    wide = [match.start() for match in _TWO_UTF16_UNITS.finditer(result.text)] if utf16 else []
    return [
        {
            **asdict(item),
            "start": item.start + bisect_left(wide, item.start),
            "end": item.end + bisect_left(wide, item.end),
        }
        for item in result.items
    ]
