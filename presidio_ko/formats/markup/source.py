"""The raw text of a page or an XML file, with how its escapes are read and written."""

import html
import re
from bisect import bisect_right
from functools import cached_property, partial
from urllib.parse import quote, unquote

from presidio_ko._support.splicing import Replacement, splice
from presidio_ko.formats.columns import Column
from presidio_ko.formats.editing import Job, Place
from presidio_ko.formats.nested.encoded_data import BLANK, without_encoded_data
from presidio_ko.formats.readings import Escape, Reading

_REFERENCE = rf"&(?:#[0-9]{{1,8}};?|#[xX][0-9a-fA-F]{{1,8}};?|\w{{1,32}};|nbsp)|{BLANK}++"
# One character of UTF-8 at a time, so that a replacement takes nothing of its neighbours.
_PERCENT = r"(?i:%[0-7][0-9a-f]|%[c-f][0-9a-f](?:%[89ab][0-9a-f]){1,3})"
#: What is not read letter by letter: in text as it stands, in flowing text, and in a URL.
VERBATIM = re.compile(_REFERENCE)
FLOWING = re.compile(rf"{_REFERENCE}|[ \t\r\n]{{2,}}+|[\t\r\n]")
IN_URL = re.compile(f"{_REFERENCE}|{_PERCENT}")
NO_REFERENCES = re.compile(f"{BLANK}++")
# A page needs its style sheets and pictures, so of their addresses only the path is read.
_HOST = r"(?P<host>(?:https?:)?//[\w.:-]++(?!@))"
IN_RESOURCE_URL = re.compile(f"{IN_URL.pattern}|{_HOST}")
IN_STYLE = re.compile(f"{BLANK}++|{_HOST}")

# Two hyphens may not stand in a comment.
_UNSAFE = re.compile(r"""['"]|(?<=-)-|-\Z|\A-""")
_UNSAFE_WITHOUT_QUOTES = re.compile(r"[\s=`]")
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Source:
    """A whole page or file, and the replacements that its readings have been given so far."""

    def __init__(self, raw: str, job: Job, place: Place = ()) -> None:
        """`place` says where `raw` is, if it is a part of `job`'s file."""
        self._original, self._place = raw, place
        self.columns = job.editor.columns
        self.replacements: list[Replacement] = []
        self.raw = without_encoded_data(raw, job, self.replacements)
        #: Its bytes then say nothing of the encoding that it declares, so it must stay ASCII.
        self.is_ascii = raw.isascii()

    @cached_property
    def _line_ends(self) -> list[int]:
        return [match.end() for match in re.finditer(r"\r\n?|\n", self._original)]

    def reading(self, at: int, column: Column | None = None) -> Reading:
        """An empty reading of `column`, for text that begins at the offset `at`."""
        line = bisect_right(self._line_ends, at) + 1
        return Reading((*self._place, "line", line), column, self.replacements)

    def add(
        self, reading: Reading, start: int, end: int, special: re.Pattern[str], escape: Escape
    ) -> None:
        """Add the raw text from `start` to `end` to `reading`, decoding what `special` matches."""
        for match in special.finditer(self.raw, start, end):
            reading.add(self.raw[start : match.start()], start, match.start(), escape)
            if match[0][0] == BLANK or match.lastgroup == "host":
                reading.add_fixed(" ")
            else:
                reading.add(_decoded(match[0]), *match.span(), escape)
            start = match.end()
        reading.add(self.raw[start:end], start, end, escape)

    def as_text(self, text: str) -> str:
        """`text`, escaped for an element, a comment or an attribute in quotes."""
        text = html.escape(_NOT_IN_XML.sub("\ufffd", text), quote=False)
        text = _UNSAFE.sub(_reference, text)
        return text.encode("ascii", "xmlcharrefreplace").decode() if self.is_ascii else text

    def as_bare_attribute(self, text: str) -> str:
        """`text`, escaped for an attribute with no quotes."""
        return _UNSAFE_WITHOUT_QUOTES.sub(_reference, self.as_text(text))

    def as_cdata(self, text: str) -> str:
        """`text` for a CDATA section, which is interrupted where an escape is needed."""
        is_safe = "]" not in text and text[0] != ">" and (text.isascii() or not self.is_ascii)
        return text if is_safe else f"]]>{self.as_text(text)}<![CDATA["

    as_url = staticmethod(partial(quote, safe="@:"))

    def result(self) -> str:
        """The text with all replacements made."""
        return splice(self._original, sorted(self.replacements))


def _decoded(special: str) -> str:
    if special[0] == "&":
        return html.unescape(special)
    return unquote(special) if special[0] == "%" else " "


def _reference(match: re.Match[str]) -> str:
    return f"&#{ord(match[0])};"
