"""A mailbox in the mbox format (RFC 4155), read one message at a time."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import IO

from presidio_ko._support import limits
from presidio_ko.errors import InputError
from presidio_ko.formats.editing import Job
from presidio_ko.formats.mail.message import write_message
from presidio_ko.formats.nested.members import damage, leave_out

# Not every program escapes a body's "From ", so the line must end in a time or name nothing.
_SEPARATOR = re.compile(
    rb"From (?:-? ?|[^\n]{0,300}? "
    rb"(?P<time>[A-Z][a-z]{2},? [\w ]{5,12} \d\d?:\d\d[\w :+-]{0,25}))(?P<end>\r?\n)"
)
_NO_TIME = b"Thu Jan  1 00:00:00 1970"
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
_LONGEST_READ = 1 << 20


def rewrite_mbox(job: Job) -> None:
    """Clean each message of `job.source`. One that cannot be read is left out, and reported."""
    for number, (separator, data) in enumerate(_messages(job.source), 1):
        own = replace(job, allowance=job.allowance or limits.Allowance(len(data)))
        cleaned = io.BytesIO()
        with job.editor.inside("message", number):
            try:
                write_message(_ESCAPED_FROM.sub(rb"\1", data), own, cleaned)
            except Exception as error:
                leave_out(job, damage(error))
                continue
        # The old line names the sender.
        end = separator["end"]
        job.target.write(b"From MAILER-DAEMON " + (separator["time"] or _NO_TIME) + end)
        job.target.write(cleaned.getvalue().rstrip(b"\r\n") + end * 2)


def _messages(source: IO[bytes]) -> Iterator[tuple[re.Match[bytes], bytes]]:
    """`mailbox.mbox` would need a path, and takes any line that begins with "From " for a start."""
    separator, data = None, bytearray()
    while line := source.readline(_LONGEST_READ):
        if separator is None:
            line = line.removeprefix(b"\xef\xbb\xbf")
        if found := _SEPARATOR.fullmatch(line):
            if separator:
                yield separator, bytes(data)
            separator, data = found, bytearray()
        elif separator:
            data += line
            limits.check_size(len(data), "One of its messages is.")
        elif line.strip():
            raise InputError("It is no mbox file. If it is one message, give --format eml.")
    if separator:
        yield separator, bytes(data)
