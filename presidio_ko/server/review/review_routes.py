"""The routes that only the review page calls. They may change with the page."""

import base64
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request
from fastapi.responses import StreamingResponse

from presidio_ko.errors import InputError
from presidio_ko.formats.restoring_editor import RestoringEditor
from presidio_ko.server.access import Caller
from presidio_ko.server.review import bodies
from presidio_ko.server.review.held_pages import HeldPages, Opened
from presidio_ko.server.review.listing import list_document
from presidio_ko.server.review.offers import stamp
from presidio_ko.server.review.reporting import Event, Report, reporting
from presidio_ko.server.review.review_editors import ReviewedEditor
from presidio_ko.server.review.uploads import Upload
from presidio_ko.server.review.word_search import occurrences
from presidio_ko.server.review.writing import write_document
from presidio_ko.server.service import TheService

router = APIRouter(prefix="/page", include_in_schema=False)


async def _held(request: Request) -> HeldPages:
    held: HeldPages = request.app.state.held_pages
    return held


Held = Annotated[HeldPages, Depends(_held)]


@router.post("/read")
async def read(request: Request, service: TheService, key: Caller, held: Held) -> StreamingResponse:
    """List a document's pieces and findings."""
    deid, body, settings = service.detector(key), await request.body(), stamp(service, key)

    def work(report: Report) -> Event:
        upload = _upload(request, *bodies.unpacked(body, bodies.Document))
        if upload.format and deid.policy.reshapes_tables:
            raise InputError("The page cannot show a policy that drops columns or rows.")
        hold = partial(held.hold, held.key(upload, settings))
        return {**list_document(upload, deid, report, hold), "stamp": settings}

    return reporting(request, work)


@router.post("/words")
async def words(request: Request) -> StreamingResponse:
    """Find the values that the reviewer added."""
    body = await request.body()
    return reporting(
        request, lambda _: {"matches": occurrences(bodies.unpacked(body, bodies.WordSearch)[0])}
    )


@router.post("/write")
async def write(
    request: Request, service: TheService, key: Caller, held: Held
) -> StreamingResponse:
    """Preview a review, or approve the preview and get the file."""
    body = await request.body()

    def work(report: Report) -> Event:
        reviewed, data = bodies.unpacked(body, bodies.Reviewed)
        if reviewed.stamp != stamp(service, key):
            raise bodies.changed_since_shown()
        deid, upload = service.anonymizer(key, reviewed.preset), _upload(request, reviewed, data)
        deid.entities = service.configured.entities  # so that a table has the same columns
        if reviewed.boxes and not upload.is_paged:
            raise HTTPException(422, "A box can be drawn only on a PDF or a picture.")
        held_as = held.key(upload, reviewed.stamp)

        def open_pages(editor: ReviewedEditor) -> Opened:
            return held.get(held_as) or held.hold(held_as, Opened(upload.pages(editor), editor))

        result = write_document(upload, reviewed, deid, report, open_pages)
        if reviewed.shown is not None:
            held.release(held_as)
        return result

    return reporting(request, work)


@router.post("/restore")
async def restore(request: Request, service: TheService, key: Caller) -> StreamingResponse:
    """Put the originals back into pasted text or a file."""
    deid, body = service.restorer(key), await request.body()

    def work(_: Report) -> Event:
        upload = _upload(request, *bodies.unpacked(body, bodies.Document))
        if upload.format and (upload.format.becomes_text or upload.format.is_picture):
            raise InputError("Files of its type cannot be restored.")
        editor = RestoringEditor(deid, entities=None, fix_particles=upload.format is None)
        return {
            "file": base64.b64encode(upload.rewritten(editor)).decode(),
            "suffix": upload.format and upload.format.new_suffix,
            "restored": editor.counts.total(),
            "warnings": editor.warnings,
        }

    return reporting(request, work)


def _upload(request: Request, options: bodies.Document, data: bytes) -> Upload:
    most = bodies.max_file_bytes(request.app.state.limits.max_body_bytes)
    bodies.check_limit(len(data), most, "bytes")
    return Upload(options, data)
