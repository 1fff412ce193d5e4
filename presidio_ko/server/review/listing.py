"""Read a document for the page: its pieces, its findings and pictures of its pages."""

import base64
import io
from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from presidio_ko._support.progress import Unit, watched_by
from presidio_ko.deidentifier import Deidentifier
from presidio_ko.formats.columns import CODE, MARKUP
from presidio_ko.runs.masked_names import masked_name
from presidio_ko.server.review import bodies
from presidio_ko.server.review.held_pages import Opened
from presidio_ko.server.review.reporting import Event, Report
from presidio_ko.server.review.review_editors import Listed, ListingEditor
from presidio_ko.server.review.uploads import Upload

if TYPE_CHECKING:
    from presidio_ko.formats.pages.document import PagedDocument

_LONGEST_SIDE, _JPEG_QUALITY = 1600, 75


def list_document(
    upload: Upload, deid: Deidentifier, report: Report, hold: Callable[[Opened], object]
) -> Event:
    """All that the page shows of `upload` before it is corrected.

    Args:
        upload: The document.
        deid: What detects.
        report: Is told of the progress, and gets each page's picture.
        hold: Keeps a paged document for the requests that follow.
    """
    progress = _Progress(report)
    editor = ListingEditor(deid, progress.begin_batch)
    document = None
    with watched_by(progress.advance):
        if upload.is_paged:
            document = upload.pages(editor)
            bodies.check_limit(len(document.sizes), bodies.MAX_PAGES, "pages")
            progress.total = editor.searched + sum(len(piece.text) for piece in document.pieces)
            editor.edit(document.pieces)
        else:
            progress.total = _measured(upload, deid, report)
            upload.rewritten(editor)
    if document:
        _report_pages(document, report)
        hold(Opened(document, editor))
    return {
        "pieces": [_piece(each) for each in editor.listed],
        "findings": _findings(editor.listed, deid, document),
        "trials": editor.trials,
        "digest": editor.digest.hexdigest(),
        "warnings": editor.warnings,
        **_output_name(upload, deid),
    }


class _Progress:
    """Turns the steps of the model and of OCR into how much of the document is done."""

    def __init__(self, report: Report) -> None:
        self._report = report
        #: The characters that are to be searched, or 0 while they are not known.
        self.total = 0
        self._done = self._end_of_batch = self._pictures = 0

    def begin_batch(self, done: int, size: int) -> None:
        self._done, self._end_of_batch = done, done + size
        self._report_characters()

    def advance(self, unit: Unit, amount: int) -> None:
        if unit == "pictures":
            self._pictures += amount
            self._report({"step": unit, "done": self._pictures})
        elif amount:
            # The model also reads labels, so it may count more than the batch has.
            self._done = min(self._done + amount, self._end_of_batch, self.total)
            self._report_characters()
        else:
            self._report({})

    def _report_characters(self) -> None:
        self._report({"step": "characters", "done": self._done, "total": self.total})


def _measured(upload: Upload, deid: Deidentifier, report: Report) -> int:
    """A pass without the model and OCR, so that a document past a limit is refused at once."""
    editor = ListingEditor(deid, lambda *_: report({}), detects=False)
    replace(upload, options=upload.options.model_copy(update={"ocr": False})).rewritten(editor)
    return editor.searched


def _report_pages(document: "PagedDocument", report: Report) -> None:
    for number, size in enumerate(document.sizes, 1):
        jpeg = io.BytesIO()
        document.image(number, _LONGEST_SIDE).save(jpeg, "JPEG", quality=_JPEG_QUALITY)
        page = {"size": size, "jpeg": base64.b64encode(jpeg.getvalue()).decode()}
        report({"step": "pages", "done": number, "total": len(document.sizes), "page": page})


def _piece(listed: Listed) -> Event:
    piece = listed.piece
    extras = {
        "within": listed.within,
        "running": piece.offset is not None,
        "markup": piece.column in (CODE, MARKUP),
    }
    return {"text": piece.text, "place": piece.place, **{k: v for k, v in extras.items() if v}}


def _findings(
    listed: list[Listed], deid: Deidentifier, document: "PagedDocument | None"
) -> list[Event]:
    keeping_regions = deid.screening.keeping_regions()
    findings = []
    for position, (piece, spans, _) in enumerate(listed):
        regions = {span for span in spans if span.entity_type == "LOCATION"}
        if regions:
            regions -= set(keeping_regions.apply(piece.text, spans))
        findings += [
            {
                "piece": position,
                **span._asdict(),
                "region": span in regions,
                "boxes": document.boxes(position, span.start, span.end) if document else [],
            }
            for span in spans
        ]
    return findings


def _output_name(upload: Upload, deid: Deidentifier) -> Event:
    """The parts of the download's name. A stem that holds personal data is left out."""
    if upload.format is None:
        return {"stem": "", "suffix": ".txt"}
    path = PurePosixPath(upload.options.name or "")
    _, is_personal = masked_name(deid, path.name)
    suffix = upload.format.new_suffix or path.suffix
    return {"stem": "" if is_personal else path.stem, "suffix": suffix}
