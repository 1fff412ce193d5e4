"""The review page, and the two routes that only it calls. They may change with the page."""

from functools import cache
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, HTTPException, Response
from pydantic import BaseModel

from presidio_ko.policy import PRESETS, Policy
from presidio_ko.server.access import Caller
from presidio_ko.server.fields import MAX_FINDINGS, Score, StrictRequest, at_most
from presidio_ko.server.responses import Json
from presidio_ko.server.service import TheService
from presidio_ko.server.v1_routes import items_of
from presidio_ko.spans import Span
from presidio_ko.vault.preview import PreviewVault

router = APIRouter(include_in_schema=False)

_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
# Held in memory: reading files would wait for a thread behind long requests.
_FILES = {
    path.name: (path.read_bytes(), _MEDIA_TYPES[path.suffix])
    for path in Path(__file__).with_name("page").iterdir()
    if path.suffix in _MEDIA_TYPES
}
_preset = cache(Policy.load)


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
async def setup(service: TheService, key: Caller) -> Json:
    """The entity types, and the policies with what each still lacks for this caller."""

    def described(preset: str | None, policy: Policy) -> dict[str, object]:
        lacks = None
        if preset is not None and preset not in service.presets:
            lacks = "vault" if policy.needs_vault and not service.configured.vault else "directory"
        elif (policy.needs_vault or policy.needs_directory) and not service.trusts(key):
            lacks = "key"
        return {"preset": preset, "name": policy.name, "stores": policy.needs_vault, "lacks": lacks}

    own = service.configured.policy
    others = {name: _preset(name) for name in PRESETS}
    policies = [described(None, own)] + [
        described(name, policy)
        for name, policy in others.items()
        if policy.fingerprint != own.fingerprint
    ]
    entities = {name: [each.korean_label, each.level] for name, each in own.catalogue.items()}
    return Json({"entities": entities, "policies": policies})


@router.post("/page/apply")
def apply(request: Reviewed, service: TheService, key: Caller) -> Json:
    """Replace the findings as the reviewer left them."""
    deid = service.anonymizer(key, request.preset)
    if deid.vault and not request.approved:
        deid = deid.using(vault=PreviewVault(deid.vault))
    spans = [Span(**vars(finding)) for finding in request.findings]
    (result,) = deid.apply_many([request.text], [spans])
    return Json({"text": result.text, "items": items_of(result, utf16=False)})


@router.get("/page/{name}")
async def page_file(name: str) -> Response:
    if name not in _FILES:
        raise HTTPException(404)
    content, media_type = _FILES[name]
    return Response(content, media_type=media_type)
