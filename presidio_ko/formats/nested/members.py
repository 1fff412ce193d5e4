"""One file within another, read by its own format and with the outer file's editor."""

import io
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from presidio_ko._support import limits
from presidio_ko.errors import InputError, PresidioKoError
from presidio_ko.formats.editing import Job
from presidio_ko.formats.registry import Format, format_of
from presidio_ko.formats.surveying import survey

# What is charged for a member on top of its size, so that empty ones cannot be had without end.
_OVERHEAD_BYTES = 1_000


class Member(NamedTuple):
    """A member as it is to be written."""

    data: bytes
    #: The suffix that its name must now have, as ".txt" for a PDF, or None if it keeps its own.
    suffix: str | None = None


def with_allowance(job: Job) -> Job:
    """`job`, with an allowance for what lies within its file unless an outer file gave one."""
    if job.allowance is not None:
        return job
    position = job.source.tell()
    size = job.source.seek(0, io.SEEK_END)
    job.source.seek(position)
    return replace(job, allowance=limits.Allowance(size))


def rewrite_member(job: Job, kind: str, number: int, name: str, data: bytes) -> Member | None:
    """The cleaned member, or None if it cannot be cleaned. The editor is then told why.

    Args:
        job: That of the outer file, from `with_allowance`.
        kind: What messages call the member, such as "attachment".
        number: Its position, from 1.
        name: Its file name, whose suffix says what format it has.
        data: Its content.
    """
    with job.editor.inside(kind, number, name):
        try:
            return _rewritten(job, PurePosixPath(name), data)
        except Exception as error:
            cause = damage(error)
        if job.editor.restores:
            job.editor.warn(f"It is kept as it was. {cause}")
            return Member(data)
        leave_out(job, cause)
        return None


def damage(error: Exception) -> str:
    """Why one member failed with `error`. A failure that is not the member's own is raised."""
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, PresidioKoError | MemoryError | OSError):
        raise error
    # A parser's own message may quote the file.
    return f"It could not be processed ({type(error).__name__}); it may be damaged."


def leave_out(job: Job, cause: str) -> None:
    """Report that a part was not read for `cause`, and that the output will not hold it."""
    job.editor.unread(cause if job.editor.surveys else f"It is left out. {cause}")


def survey_object(job: Job, number: int, name: str, data: bytes) -> None:
    """Read `data`, which a document embeds under `name`, for the survey that `job` is part of."""
    from presidio_ko.formats.nested.ole_objects import unwrapped

    rewrite_member(job, "embedded part", number, *(unwrapped(data) or (name, data)))


def _rewritten(job: Job, name: PurePosixPath, data: bytes) -> Member:
    if len(job.editor.within) > limits.MAX_DEPTH:
        raise InputError(f"It lies past the limit of {limits.MAX_DEPTH} files within each other.")
    if job.allowance:
        job.allowance.spend(_OVERHEAD_BYTES + _unpacked_size(name, data))
    target = io.BytesIO()
    inner = replace(job, source=io.BytesIO(data), target=target)
    if job.editor.surveys:
        survey(inner, name)
        return Member(b"")
    own = format_of(name, advice="")
    _check(own, job)
    own.rewrite(inner)
    suffix = ".txt" if own.becomes_text and not job.same_format else own.new_suffix
    return Member(target.getvalue(), suffix)


def _check(own: Format, job: Job) -> None:
    if job.editor.restores and (own.becomes_text or own.is_picture):
        raise InputError("Files of its type cannot be restored.")
    if own.is_picture and job.drop_images:
        raise InputError("It is a picture, and --drop-images was given.")


def _unpacked_size(name: PurePosixPath, data: bytes) -> int:
    """What an office file unpacks to. A ZIP pays for its members itself, when it opens them."""
    if name.suffix.lower() != ".zip":
        with suppress(zipfile.BadZipFile, ValueError, NotImplementedError):
            return sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist())
    return 0
