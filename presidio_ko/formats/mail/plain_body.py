"""A mail's plain text, read without the marks of quoted replies and soft line breaks."""

import re

from presidio_ko.formats.editing import Job, Place
from presidio_ko.formats.nested.encoded_data import BLANK, without_encoded_data
from presidio_ko.formats.readings import Reading

_LINE = re.compile(r"(?P<quote>(?:[ ]?>)*+[ ]?)(?P<text>[^\n]*+)(?P<end>\n?)")
_TEXT_OR_BLANKS = re.compile(f"[^{BLANK}]+|{BLANK}+")
# A mail program that wraps lines at a fixed width breaks a number after its hyphen.
_BROKEN_NUMBER = re.compile(r"(?<=\d-) ?\n(?=\d)|(?<=\d) ?\n(?=-\d)")


def read_plain_body(raw: str, job: Job, place: Place, *, flowed: bool, delsp: bool) -> Reading:
    """The reading of a `text/plain` part.

    Args:
        raw: Its text, with line feeds alone as line ends.
        job: The job of the mail, from `with_allowance`.
        place: Where the part is.
        flowed: A line that ends in a space goes on in the next one (RFC 3676).
        delsp: That space was put there for the break, and may stand inside a word.
    """
    reading = Reading(place)
    visible = without_encoded_data(raw, job, reading.replacements)
    for line in _LINE.finditer(visible):
        start, end = line.span("text")
        goes_on = flowed and line["text"].endswith(" ") and line["text"] != "-- "
        for part in _TEXT_OR_BLANKS.finditer(visible, start, end - (goes_on and delsp)):
            if part[0][0] == BLANK:
                reading.add_fixed(" ")
            else:
                reading.add(part[0], *part.span(), str)
        if not goes_on:
            reading.add_fixed(line["end"])
    reading.doubts = [(*match.span(), "") for match in _BROKEN_NUMBER.finditer(reading.text)]
    return reading
