"""An HWP 5 document, written as text or as HWP with each value masked where it stands."""

import struct
from collections.abc import Iterator, Sequence

from presidio_ko._support import limits
from presidio_ko.errors import InputError
from presidio_ko.formats.editing import Edit, Job, Piece, edited
from presidio_ko.formats.hwp.binaries import Binaries
from presidio_ko.formats.hwp.body import Body, HwpText
from presidio_ko.formats.hwp.compound_file import compound_file
from presidio_ko.formats.hwp.container import ADVICE, SUMMARY, Container, Flags
from presidio_ko.formats.hwp.record_tree import Record, Tag, every, read_records
from presidio_ko.formats.hwp.stored_text import StoredText, Stretch
from presidio_ko.formats.hwp.strings import strings
from presidio_ko.formats.pictures.embedded_pictures import edit_with_pictures

_PREVIEW_CHARACTERS = 1_000
# The numbers of the title, subject, keywords and comments, and of the author and last editor.
_DESCRIPTIONS, _AUTHORS = (2, 3, 5, 6), (4, 8)
_SUMMARY_FORMAT = bytes.fromhex("60b6a29f6110d411b4c6006097c09d8c")
_EMPTY_SUMMARY = struct.pack(
    "<HHI16sI16s3I", 0xFFFE, 0, 13, _SUMMARY_FORMAT, 1, _SUMMARY_FORMAT, 48, 8, 0
)
_LEFT_OUT = {
    "DocHistory/": "its earlier versions",
    "XMLTemplate/": "its XML template",
    "Bibliography/": "its bibliography",
}
_FLAGS_OF_WHAT_IS_LEFT_OUT = (
    Flags.SCRIPTS | Flags.XML_TEMPLATE | Flags.HISTORY | Flags.SIGNED | Flags.SIGNATURE_RESERVED
)


def rewrite_hwp(job: Job) -> None:
    """Write the HWP file of `job` as text, or as HWP if it asks for the same format."""
    container = Container(limits.whole(job.source), job.allowance)
    sections = [record for each in container.sections for record in read_records(each.data)]
    settings = [record for each in container.settings for record in read_records(each.data)]
    notices = [record for each in container.notices for record in read_records(each.data)]
    _report_what_is_not_read(container, settings, job)
    body = Body(job.editor.columns)
    texts = [
        *body.texts(sections),
        *(each._replace(end=None) for each in body.texts(notices)),
        *strings(sections + notices, ("part", "controls")),
        *strings(settings, ("part", "settings")),
        *_summary(container, job),
    ]
    binaries = Binaries(container, settings, job)
    pieces = [
        Piece(each.stored.text, each.place, each.column, keeps_length=job.same_format)
        for each in texts
    ]
    edits = edit_with_pictures(pieces, binaries.pictures, job, as_text=not job.same_format)
    if not job.same_format:
        job.target.write("".join(_plain_text(texts, edits)).encode(errors="replace"))
        job.target.writelines(binaries.pictures.values())
        return
    fitted = [each.stored.mask(own) for each, own in zip(texts, edits, strict=True) if own]
    if not all(fitted):
        job.editor.warn("In HWP a value keeps its length, so masks stand for the replacements.")
    # The old preview is cut off at some length, perhaps in the middle of a value.
    masked = Body(job.editor.columns).texts(sections)
    preview = "".join(f"{each.stored.text}{each.end}" for each in masked)[:_PREVIEW_CHARACTERS]
    record_streams = (*container.settings, *container.sections, *container.notices)
    streams = {
        "FileHeader": container.header(without=_FLAGS_OF_WHAT_IS_LEFT_OUT),
        SUMMARY: _EMPTY_SUMMARY,
        "PrvText": preview.replace("\n", "\r\n").encode("utf-16-le"),
        **{each.name: container.stored(each) for each in record_streams},
        **binaries.stored(),
    }
    job.target.write(compound_file(streams))


def _plain_text(texts: list[HwpText], edits: Sequence[list[Edit]]) -> Iterator[str]:
    for each, own in zip(texts, edits, strict=True):
        if each.end is not None:
            text = edited(each.stored.text, own)
            # A tab or a line break within a cell would pass for the end of the cell.
            yield (" ".join(text.split()) if each.is_cell else text.strip()) + each.end


def _summary(container: Container, job: Job) -> Iterator[HwpText]:
    """The properties. They are never written, but a scan must report what they hold."""
    for number in (*_DESCRIPTIONS, *_AUTHORS):
        if isinstance(text := container.summary.get(number), str):
            column = job.editor.columns.of("작성자") if number in _AUTHORS else None
            yield HwpText(StoredText([Stretch(text.rstrip("\0"))]), ("part", "properties"), column)


def _report_what_is_not_read(container: Container, settings: list[Record], job: Job) -> None:
    names = container.streams
    left_out = [what for top, what in _LEFT_OUT.items() if any(n.startswith(top) for n in names)]
    left_out += ["its scripts"] * (Flags.SCRIPTS in container.flags)
    if left_out:
        job.editor.unread(f"Not read, and left out: {', '.join(left_out)}.")
    is_tracked = (
        Flags.TRACKED_CHANGES in container.flags
        or any(each.tag in (Tag.TRACK_CHANGE, Tag.TRACK_CHANGE_AUTHOR) for each in every(settings))
        or (Flags.DISTRIBUTION not in container.flags and "ViewText/Section0" in names)
    )
    if is_tracked or Flags.PROTECTED_VALUES in container.flags:
        what = "tracked changes" if is_tracked else "values that Hancom Office encrypted"
        if job.same_format:
            raise InputError(f"It has {what}, which cannot be cleaned in HWP. {ADVICE}")
        job.editor.unread(f"It has {what}, which were not read as such. {ADVICE}")
