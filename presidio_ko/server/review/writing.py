"""Apply a review to its document: as a preview, or as the approved file."""

import base64
import io
from collections.abc import Callable
from typing import TYPE_CHECKING

from presidio_ko._support.progress import watched_by
from presidio_ko.deidentifier import Deidentifier
from presidio_ko.formats.pages.geometry import Box
from presidio_ko.server.review import bodies
from presidio_ko.server.review.held_pages import Opened
from presidio_ko.server.review.offers import is_restorable
from presidio_ko.server.review.reporting import Event, Report
from presidio_ko.server.review.review_editors import ReviewedEditor
from presidio_ko.server.review.uploads import Upload
from presidio_ko.vault.preview import PreviewVault

if TYPE_CHECKING:
    from presidio_ko.formats.pages.document import PagedDocument


def write_document(
    upload: Upload,
    request: bodies.Reviewed,
    deid: Deidentifier,
    report: Report,
    open_pages: Callable[[ReviewedEditor], Opened],
) -> Event:
    """The replacements of a preview, or the file of an approval.

    Args:
        upload: The document.
        request: Its review.
        deid: What replaces.
        report: Is told of the progress.
        open_pages: Gives a paged document, which it reads with the editor if it is not held.
    """
    approved = request.shown is not None
    if deid.vault and not approved:
        deid = deid.using(vault=PreviewVault(deid.vault))
    editor = ReviewedEditor(deid, request, lambda done: report({"step": "pieces", "done": done}))
    document = None
    with watched_by(lambda *_: report({})):
        if upload.is_paged:
            opened = open_pages(editor)
            document = opened.document
            data, warnings = _write_pages(opened, request, editor)
        else:
            data, warnings = upload.rewritten(editor), editor.warnings
            editor.check_whole()
    if approved:
        return {"file": base64.b64encode(data).decode(), "warnings": warnings}
    return {"edits": _edits(editor, deid, document), "warnings": warnings}


def _write_pages(
    opened: Opened, request: bodies.Reviewed, editor: ReviewedEditor
) -> tuple[bytes, list[str]]:
    pieces = opened.document.pieces
    if request.preset is not None:
        # A held document has the columns of the server's policy, whose rules must not apply.
        pieces = [piece._replace(column=None) for piece in pieces]
    edits = list(editor.edit(pieces))
    editor.check_whole()
    target = io.BytesIO()
    with opened.lock:
        if request.shown is not None:  # the page draws a preview itself, over the pictures it has
            opened.document.write(target, edits, [Box(*each) for each in request.boxes])
        return target.getvalue(), list(dict.fromkeys(opened.editor.warnings + editor.warnings))


def _edits(
    editor: ReviewedEditor, deid: Deidentifier, document: "PagedDocument | None"
) -> list[Event]:
    return [
        {
            "piece": position,
            "start": edit.start,
            "end": edit.end,
            "text": edit.text,
            "entity_type": entity_type,
            "restorable": not is_mask and is_restorable(deid.policy, entity_type, rule),
            "boxes": document.boxes(position, edit.start, edit.end) if document else [],
        }
        for position, edit, entity_type, rule, is_mask in editor.replaced
    ]
