"""The pictures inside a document, cleaned together with its text."""

import io
from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING

from presidio_ko.formats.editing import Edit, Job, Piece
from presidio_ko.formats.embedded import edit_pieces

if TYPE_CHECKING:
    from presidio_ko.formats.pictures.picture import Picture


def edit_with_pictures(
    pieces: Sequence[Piece], pictures: dict[str, bytes], job: Job, *, as_text: bool = False
) -> list[list[Edit]]:
    """The edits of a document's text. A value found in it is known in its pictures, and back.

    Args:
        pieces: The document's texts.
        pictures: Its pictures by name. Each that OCR reads is replaced here by the cleaned one.
        job: Says whether OCR may be used.
        as_text: Replace each picture by its cleaned text, and remove those that were not read.
    """
    read = _read(pictures, job) if job.ocr else {}
    if unread := pictures.keys() - read.keys():
        _report(len(unread), job, as_text)
    if as_text:
        pictures.clear()
    edits = edit_pieces(job.editor, [*pieces, *(p for each in read.values() for p in each.pieces)])
    own = list(islice(edits, len(pieces)))
    for name, picture in read.items():
        output = io.BytesIO()
        write = picture.write_text if as_text else picture.write
        write(output, list(islice(edits, len(picture.pieces))))
        pictures[name] = output.getvalue()
    return own


def _read(pictures: dict[str, bytes], job: Job) -> dict[str, "Picture"]:
    from presidio_ko.formats.pictures.picture import Picture, UnreadablePicture

    read = {}
    for name, data in pictures.items():
        try:
            read[name] = Picture(data, job.editor, ("part", name))
        except UnreadablePicture:
            continue
    if doubtful := sum(bool(each.doubtful) for each in read.values()):
        job.editor.unread(f"OCR had low confidence in images ({doubtful}), so values may remain.")
    return read


def _report(count: int, job: Job, as_text: bool) -> None:
    cause = "They are damaged, or drawings such as EMF." if job.ocr else "--ocr reads them."
    if as_text or job.editor.surveys:
        job.editor.unread(f"Images were not read ({count}). {cause}")
    elif not job.editor.restores:
        job.editor.unread(
            f"Images were kept but not read ({count}). {cause} --drop-images removes them."
        )
