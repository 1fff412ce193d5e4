"""HTML and XML files."""

import io
import re
from itertools import islice
from xml.parsers import expat

from presidio_ko._support import limits
from presidio_ko.errors import InputError
from presidio_ko.formats.columns import CODE
from presidio_ko.formats.editing import Job, Piece
from presidio_ko.formats.markup.flow import Flow
from presidio_ko.formats.markup.source import Source
from presidio_ko.formats.nested.members import with_allowance
from presidio_ko.formats.readings import edit_readings
from presidio_ko.formats.text_streams import text_streams

# A value that is found in one of these is also looked for in the others.
_READINGS_AT_ONCE = 20_000
_HOLDS_A_NUMBER = re.compile(r"\d{4}")


def rewrite_html(job: Job) -> None:
    """Clean the text, attributes, comments and scripts of the page in `job.source`."""
    _rewrite(job, is_html=True)


def rewrite_xml(job: Job) -> None:
    """Clean the text, attributes and comments of the XML in `job.source`."""
    _rewrite(job, is_html=False)


def _rewrite(job: Job, *, is_html: bool) -> None:
    limits.check_size(job.source.seek(0, io.SEEK_END))
    job = with_allowance(job)
    with text_streams(job) as (reader, write):
        raw = reader.read()
        if not is_html:
            _check_names(_names_in(raw), job)
        source = Source(raw, job)
        readings = Flow(source, is_html=is_html).readings(0, len(raw))
        while batch := list(islice(readings, _READINGS_AT_ONCE)):
            edit_readings(batch, job.editor)
        write(source.result())


def _names_in(raw: str) -> set[str]:
    """The names of the elements and attributes of `raw`, which must be well-formed XML."""
    names: set[str] = set()

    def refuse_definitions(_name: str, _system: object, _public: object, has_subset: int) -> None:
        if has_subset:
            raise InputError("It has a DTD of its own, whose entities could hide values.")

    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda name, attributes: names.update([name], attributes)
    parser.StartDoctypeDeclHandler = refuse_definitions
    # Programs often write an empty line before the declaration.
    document = raw.lstrip()
    try:
        parser.Parse(document, True)
    except expat.ExpatError as error:
        line = error.lineno + raw.count("\n", 0, len(raw) - len(document))
        raise InputError(
            f"It is not well-formed XML on line {line}: {expat.ErrorString(error.code)}. "
            "Mend it, or read it with --format html."
        ) from None
    return names


def _check_names(names: set[str], job: Job) -> None:
    """A name cannot be replaced, since `<PHONE_NUMBER>` is none and other programs rely on it."""
    odd = [
        Piece(name.replace("_", " "), column=CODE)
        for name in sorted(names)
        if _HOLDS_A_NUMBER.search(name)
    ]
    if any(job.editor.find(odd)):
        raise InputError("A personal value is the name of an element or an attribute.")
