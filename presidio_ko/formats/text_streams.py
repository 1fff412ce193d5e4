"""Text files as streams of characters, written back with the same encoding and byte order mark."""

import codecs
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, cast

from presidio_ko._support import limits
from presidio_ko._support.text_files import decoded
from presidio_ko.errors import ConfigurationError, InputError
from presidio_ko.formats.editing import Job
from presidio_ko.formats.legibility import LegibilityCheck, refuse_encoded_mail

_MARK = "\ufeff"
_HEAD = 4096
_NAME_IT = "If it is text, name its encoding with --encoding."


def checked_encoding(name: str) -> str:
    """Python's own name for the encoding `name`, which must be a text encoding."""
    try:
        "".encode(name)
    except LookupError:
        raise ConfigurationError(f"Unknown encoding '{name}'. Try utf-8 or cp949.") from None
    return codecs.lookup(name).name


@contextmanager
def text_streams(job: Job) -> Iterator[tuple[IO[str], Callable[[str], object]]]:
    """A reader of the source of `job`, and a function that writes text to its target.

    The reader is past the byte order mark, which is already written, and keeps line ends.
    """
    encoding = _without_mark(checked_encoding(job.encoding or _detect(job.source)), job.source)
    reader = io.TextIOWrapper(cast(io.BufferedReader, job.source), encoding, newline="")
    encode = codecs.getincrementalencoder(encoding)().encode
    check = LegibilityCheck(job.editor, encoding)

    def write(text: str) -> None:
        data = encode(text)
        check.read(text, data)
        job.target.write(data)

    try:
        head = reader.read(_HEAD)
        if head.count("\0") * 100 > len(head) or head.startswith("%PDF-"):
            raise InputError(f"It holds binary data, or UTF-16 without a mark. {_NAME_IT}")
        refuse_encoded_mail(head)
        reader.seek(0)
        if head.startswith(_MARK):
            write(reader.read(1))
        yield reader, write
    except UnicodeDecodeError:
        raise InputError(f"It is not valid {encoding}. Check --encoding.") from None
    except UnicodeEncodeError:
        raise InputError(
            f"A replacement cannot be written in {encoding}. Save the file as UTF-8."
        ) from None
    finally:
        reader.detach()


def lines(reader: IO[str]) -> Iterator[str]:
    """The lines of `reader` with their ends. A line past the limit is refused."""
    while line := reader.readline(limits.MAX_RECORD_CHARACTERS + 1):
        if len(line) > limits.MAX_RECORD_CHARACTERS:
            raise InputError(
                f"A line is past the limit of {limits.MAX_RECORD_CHARACTERS:,} characters."
            )
        yield line


def _detect(source: IO[bytes]) -> str:
    limits.check_size(source.seek(0, io.SEEK_END), "Give --encoding, and it is streamed.")
    source.seek(0)
    match = decoded(source.read())
    if match is None:
        raise InputError(f"It is not UTF-8, UTF-16 or CP949. {_NAME_IT}")
    return match.encoding


def _without_mark(encoding: str, source: IO[bytes]) -> str:
    """The codec that leaves the mark in the text, so that it and the byte order are kept."""
    source.seek(0)
    big_endian = source.read(4).lstrip(b"\0").startswith(codecs.BOM_UTF16_BE)
    source.seek(0)
    if encoding in ("utf-16", "utf-32"):
        return f"{encoding}-{'be' if big_endian else 'le'}"
    return encoding.removesuffix("-sig")
