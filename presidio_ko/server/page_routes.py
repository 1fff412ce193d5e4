"""The review page's files and its set-up. Its work is done in `review/`."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import BaseModel

from presidio_ko.server.access import Caller
from presidio_ko.server.fields import MAX_FINDINGS, Score, StrictRequest, at_most
from presidio_ko.server.responses import Json
from presidio_ko.server.review.offers import offers
from presidio_ko.server.service import TheService
from presidio_ko.server.v1_routes import items_of
from presidio_ko.spans import Span
from presidio_ko.vault.preview import PreviewVault

router = APIRouter(include_in_schema=False)

_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_FOLDER = Path(__file__).with_name("page")
# Held in memory: reading files would wait for a thread behind long requests.
_FILES = {
    path.relative_to(_FOLDER).as_posix(): (path.read_bytes(), _MEDIA_TYPES[path.suffix])
    for path in _FOLDER.rglob("*")
    if path.suffix in _MEDIA_TYPES
}


class Finding(BaseModel):
    start: int
    end: int
    entity_type: str
    score: Score


class Reviewed(StrictRequest):
    text: str
    findings: Annotated[list[Finding], at_most(MAX_FINDINGS)]
    #: None is the server's own policy.
    preset: str | None
    #: Until then the result is a preview, and nothing is stored.
    approved: bool = False


@router.get("/")
async def page() -> Response:
    return await page_file("index.html")


@router.get("/page/setup")
async def setup(request: Request, service: TheService, key: Caller) -> Json:
    """What the server offers this caller."""
    return Json(offers(service, key, request.app.state.limits.max_body_bytes))


@router.post("/page/apply")
def apply(request: Reviewed, service: TheService, key: Caller) -> Json:
    """Replace given findings in one text. The page no longer calls it, but it was released."""
    deid = service.anonymizer(key, request.preset)
    if deid.vault and not request.approved:
        deid = deid.using(vault=PreviewVault(deid.vault))
    spans = [Span(**vars(finding)) for finding in request.findings]
    (result,) = deid.apply_many([request.text], [spans])
    return Json({"text": result.text, "items": items_of(result, utf16=False)})


@router.get("/page/{name:path}")
async def page_file(name: str) -> Response:
    if name not in _FILES:
        raise HTTPException(404)
    content, media_type = _FILES[name]
    return Response(content, media_type=media_type)
