"""Base64 inside text: a `data:` URL, or a block that no detector could read."""

import base64
import mimetypes
import re

from presidio_ko._support.splicing import Replacement
from presidio_ko.formats.editing import Job
from presidio_ko.formats.nested.members import leave_out, rewrite_member

#: Stands in for each character of encoded data, so that no reader takes it for text.
BLANK = "\ufffc"

_ENCODED = re.compile(
    r"""  data:(?P<type>[\w.+/-]{0,100}+)(?:;[\w-]{1,20}+=[\w-]{1,40}+){0,3};base64,
            (?P<data>(?:[A-Za-z0-9+/]++|\r?\n|&\#1[03];)*+=*+)
    | (?<![A-Za-z0-9+/])
      (?: (?:(?![0-9a-f]{60})[A-Za-z0-9+/]{60,}+\r?\n[ \t>]*+){3,}+[A-Za-z0-9+/]*+=*+
        | [A-Za-z0-9+/]{200,}+=*+ )
    | ^begin[ ][0-7]{3}[ ][^\n]*+\n(?:M[ -`]{60}\r?\n)*+[ -`]*+\r?\n(?:[` ]?\r?\n)?end""",
    re.VERBOSE | re.MULTILINE,
)
_LINE_BREAK = re.compile(r"\s|&#1[03];|=")
_FONT = re.compile("font|woff")
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_TYPES = mimetypes.MimeTypes()


def without_encoded_data(raw: str, job: Job, replacements: list[Replacement]) -> str:
    """`raw` with its encoded data blanked out, at the same length.

    A `data:` URL is cleaned as a file of its type. Other data is removed, and reported.

    Args:
        raw: The text of a page or of a mail's body.
        job: Its job, from `with_allowance`.
        replacements: Receives what is to be written in place of the data.
    """
    if job.editor.restores:
        return raw
    number = 0

    def blanked(match: re.Match[str]) -> str:
        nonlocal number
        if match["data"] is None:
            leave_out(job, "A block of encoded data, such as Base64, was not read.")
            new = ""
        elif _FONT.search(match["type"]):
            new = match[0]
        else:
            number += 1
            new = _cleaned_url(match, number, job)
        replacements.append((*match.span(), new))
        return BLANK * len(match[0])

    return _ENCODED.sub(blanked, raw)


def suffix_for(content_type: str) -> str:
    """The suffix of a file of `content_type`, by Python's own table and not the machine's."""
    return next(iter(_TYPES.guess_all_extensions(content_type, strict=False)), ".bin")


def type_of(suffix: str) -> str:
    """The content type of a file that ends in `suffix`, one that a format is converted to."""
    return "text/plain;charset=utf-8" if suffix == ".txt" else _XLSX


def _cleaned_url(match: re.Match[str], number: int, job: Job) -> str:
    letters = _LINE_BREAK.sub("", match["data"])
    # One letter more than a multiple of four encodes nothing.
    data = base64.b64decode(letters[: len(letters) - (len(letters) % 4 == 1)] + "==")
    name = f"data{suffix_for(match['type'] or 'text/plain')}"
    member = rewrite_member(job, "embedded file", number, name, data)
    if member is None:
        return "data:,"
    start = match[0][: match.start("data") - match.start()]
    if member.suffix:
        start = f"data:{type_of(member.suffix)};base64,"
    return start + base64.b64encode(member.data).decode()
