"""Plain text, in stretches that are each read together with what surrounds them."""

from collections.abc import Callable
from typing import IO

from presidio_ko._support import limits
from presidio_ko.errors import InputError
from presidio_ko.formats.editing import Editor, Job, Piece, edited
from presidio_ko.formats.editors import line_breaks
from presidio_ko.formats.kakaotalk import Speakers
from presidio_ko.formats.text_streams import text_streams

STRETCH = 200_000
#: Read on each side of a stretch: room for a label before a value, and for a key after its start.
CONTEXT = 8_000


def rewrite_text(job: Job) -> None:
    with text_streams(job) as (reader, write):
        _rewrite(reader, write, job.editor)


def _rewrite(reader: IO[str], write: Callable[[str], object], editor: Editor) -> None:
    speakers = Speakers(reader, editor)
    window, start, offset, line = "", 0, 0, 1
    while True:
        more = reader.read(STRETCH + CONTEXT)
        window += more
        at_end = len(more) < STRETCH + CONTEXT
        end = len(window) if at_end else len(window) - CONTEXT
        found = speakers.added_to(editor.find([Piece(window)])[0], window)
        spans = [s for s in found if s.end > start and s.start < end]
        if spans and spans[-1].end > end:
            end = spans[-1].end
            if end == len(window):  # the value may go on
                if end > limits.MAX_RECORD_CHARACTERS:
                    raise InputError(
                        f"A value is past the limit of {limits.MAX_RECORD_CHARACTERS:,} characters."
                    )
                continue
        text = window[start:end]
        spans = [s._replace(start=max(0, s.start - start), end=s.end - start) for s in spans]
        piece = Piece(text, ("line", line), offset=offset)
        [edits] = editor.replace([piece], [spans])
        write(edited(text, edits))
        if at_end:
            return
        offset += len(text)
        line += line_breaks(text) - (window[end - 1 : end + 1] == "\r\n")
        start = min(end, CONTEXT)
        window = window[end - start :]
