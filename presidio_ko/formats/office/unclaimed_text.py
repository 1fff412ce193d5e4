"""Every attribute and text node that no reader has claimed.

What a person may have typed is scanned. The markup of the known vocabularies, such as sizes, ids
and font names, is only searched for values that were found elsewhere in the document.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from urllib.parse import quote

from presidio_ko.archives.archive import Archive, Element, attribute, local_name
from presidio_ko.errors import InputError
from presidio_ko.formats.columns import AUTHOR, MARKUP, Column, Columns
from presidio_ko.formats.editing import Edit, edited
from presidio_ko.formats.office.passages import Passage, Segment, xml_safe
from presidio_ko.formats.table_labels import heading_column

_KNOWN_NAMESPACE = re.compile(
    r"""\{(?:http://(?:schemas\.openxmlformats\.org|schemas\.microsoft\.com/office(?!/infopath)
    |purl\.oclc\.org/ooxml|purl\.org/dc|www\.hancom\.co\.kr|www\.idpf\.org|www\.w3\.org)/
    |urn:(?:schemas-microsoft-com|oasis:names):)""",
    re.VERBOSE,
)
# An attribute is written as element@attribute, or as @attribute on any element.
_AUTHORS = re.compile(
    r"""creator|lastModifiedBy|lastsaveby|Manager|[Aa]uthor|.*@(?:author|initials|userName)
    |(?:person|presenceInfo)@(?:displayName|userId)|trackChangeAuthor@name""",
    re.VERBOSE,
)
_TYPED_BY_PEOPLE = re.compile(
    r""".*@(?:descr|title|alt|tooltip|displayText|instr|string|caption|text|prompt|error|promptTitle
    |errorTitle|comment|description|location|command|connection|href|ed)
    |(?:docVar|alias|tag|default|filter|customFilter|tblCaption|tblDescription)@val
    |(?:docPr|cNvPr)@name|hyperlink@display|listItem@value|linkinfo@path
    |title|subject|description|keywords?|category|Company|text|v|lpw?str|stringParam""",
    re.VERBOSE,
)
_WRITTEN_BY_PROGRAMS = re.compile(
    r""".*@(?:face|typeface|ascii|hAnsi|eastAsia|cs|formatCode|styleId|style|engName)|formatCode
    |(?:font|style|cellStyle|lsdException|theme|themeFamily|\w+Scheme|tableStyle)@name
    |(?:name|altName|rFont|lvlText|basedOn|next|link|\w+Style)@val|paraHead
    |Application|AppVersion|Template|language|date""",
    re.VERBOSE,
)
# The cell A12345 is not the employee A12345, and a workbook cannot do without it.
_CELL_ADDRESSES = re.compile(r"(?:c|row)@r|.*@(?:ref|sqref|activeCell|topLeftCell)")
_MAY_HOLD_A_VALUE = re.compile(r"[^\0-\x7f]|@|(?<![\w-])\d{2,6}-(?:\d{2,6}-)?\d{4,7}(?![\w-])")
_KEYWORD_OR_NUMBERS = re.compile(r"[A-Za-z_-]+|(?!0\d{8})[-+\d.,eE\s]+")
_STAMP = re.compile(r"\d{4}-\d\d-\d\dT[\d:.+Z-]+|(?:tc=)?\{?[0-9A-Fa-f-]{36}\}?")
_NUMBERED_SHAPE = re.compile(r"(?:[A-Za-z ]+|그림|표|차트|도형|직사각형|텍스트 상자) ?\d{1,3}")
_ENCODED_DATA = re.compile(r"(?:[A-Za-z0-9+/]{60,}+={0,2}\s*+){3,}+\S*\s*|[A-Za-z0-9+/]{200,}+=*")
_SHORTEST_VALUE = 5
_URL_CHARACTERS = "/:?#[]@!$&'()*+,;=%~"

_Node = tuple[str, Column | None, Callable[[str], object]]


def sweep(archive: Archive, columns: Columns, claimed: set[Element]) -> Iterator[Passage]:
    """Passages for all but the text of `claimed` elements."""
    for part, root in archive.xml.items():
        # Markup repeats itself, so equal values share one passage.
        writers: dict[tuple[str, Column | None], list[Callable[[str], object]]] = {}
        names = set()
        for element in root.iter():
            if not _is_known(str(element.tag)):
                names.update([element.tag, *element.attrib, *element.nsmap.values()])
            for text, column, write in _nodes(element, columns, claimed):
                if _ENCODED_DATA.fullmatch(text):
                    write("")
                    archive.note_loss("encoded data")
                else:
                    writers.setdefault((text, column), []).append(write)
        for (text, column), each in writers.items():
            on_edit = partial(_write_all, text, each)
            yield Passage([Segment(text)], ("part", part), column, on_edit)
        for name in sorted(map(str, names)):
            yield Passage([Segment(name)], ("part", part), MARKUP, partial(_refuse, part))


def holds_encoded_data(root: Element) -> bool:
    return any(_ENCODED_DATA.fullmatch(str(text).strip()) for text in root.itertext())


def _write_all(text: str, writers: list[Callable[[str], object]], edits: list[Edit]) -> None:
    for write in writers:
        write(edited(text, edits))


def _refuse(part: str, _: list[Edit]) -> None:
    raise InputError(f"A personal value is the name of an XML element in {part}.")


@lru_cache(maxsize=4096)
def _is_known(tag: str) -> bool:
    return bool(_KNOWN_NAMESPACE.match(tag))


@lru_cache(maxsize=4096)
def _role(name: str) -> re.Pattern[str] | None:
    roles = (_CELL_ADDRESSES, _AUTHORS, _WRITTEN_BY_PROGRAMS, _TYPED_BY_PEOPLE)
    return next((role for role in roles if role.fullmatch(name)), None)


def _nodes(element: Element, columns: Columns, claimed: set[Element]) -> Iterator[_Node]:
    name = local_name(element.tag)
    # The root of a VML part has no namespace.
    known = _is_known(str(element.tag)) or name == "xml"
    is_link = element.get("TargetMode") == "External"
    for key, value in ((str(key), str(value)) for key, value in element.attrib.items()):
        role = _role(f"{name}@{local_name(key)}")
        if (known and role is _CELL_ADDRESSES) or not value.strip():
            continue
        if not (is_link and key == "Target") and value[0] in "hu" and _is_known("{" + value):
            continue  # the name of a schema
        write: Callable[[str], object] = partial(_set_attribute, element, key)
        if is_link and key == "Target":
            yield value, None, partial(_set_link, element)
        elif role is _AUTHORS:
            yield value, AUTHOR, write
        elif not known or (key[0] == "{" and not _is_known(key)):
            yield value, MARKUP if _is_known(key) else columns.of(local_name(key)), write
        elif (name, key) == ("property", "name"):
            yield value, heading_column(value), write
        elif key == "name" and _NUMBERED_SHAPE.fullmatch(value):
            yield value, MARKUP, write
        elif role is _TYPED_BY_PEOPLE or (role is None and _MAY_HOLD_A_VALUE.search(value)):
            yield value, None, write
        elif len(value) >= _SHORTEST_VALUE or not value.isascii():
            yield value, MARKUP, write
    if element not in claimed and element.text and element.text.strip() and name != "sqref":
        yield element.text, _column_of_text(element, known, columns), partial(_set_text, element)
    if element.tail and element.tail.strip() and element.getparent() not in claimed:
        yield element.tail, None, partial(_set_tail, element)


def _column_of_text(element: Element, known: bool, columns: Columns) -> Column | None:
    name, text, parent = local_name(element.tag), element.text or "", element.getparent()
    if not known:
        return columns.of(name)
    if parent is not None and local_name(parent.tag) == "property":
        return columns.of(attribute(parent, "name") or "")
    # Hancom writes <meta name="creator"> where Office writes <creator>.
    role = _role((attribute(element, "name") if name in ("meta", "stringParam") else None) or name)
    if role is _WRITTEN_BY_PROGRAMS or _STAMP.fullmatch(text):
        return MARKUP
    if role is _AUTHORS:
        return AUTHOR
    is_keyword = _KEYWORD_OR_NUMBERS.fullmatch(text.strip()) and not _MAY_HOLD_A_VALUE.search(text)
    return MARKUP if is_keyword and role is not _TYPED_BY_PEOPLE else None


def _set_attribute(element: Element, key: str, text: str) -> None:
    element.set(key, xml_safe(text))


def _set_text(element: Element, text: str) -> None:
    parent = element.getparent()
    if parent is not None and local_name(parent.tag) == "property":
        # A number or a date has become text.
        element.tag = str(element.tag).removesuffix(local_name(element.tag)) + "lpwstr"
    element.text = xml_safe(text)


def _set_tail(element: Element, text: str) -> None:
    element.tail = xml_safe(text)


def _set_link(element: Element, text: str) -> None:
    element.set("Target", quote(xml_safe(text), _URL_CHARACTERS))
