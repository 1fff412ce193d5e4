"""Who wrote each attribute and text node of a document, which decides how it is read.

The names are those of ECMA-376 and its Microsoft extensions, and of KS X 6101 (HWPX). An attribute
is written as element@attribute. A place that is not listed is judged by its value, so prose is
scanned wherever it stands.
"""

import re
from enum import Enum, auto
from functools import lru_cache

from presidio_ko.archives.archive import Element, attribute, local_name
from presidio_ko.formats.columns import AUTHOR, CODE, ENTERED, MARKUP, Column, Columns
from presidio_ko.formats.embedded import SCRIPT
from presidio_ko.formats.program_values import is_token, value_column
from presidio_ko.formats.table_labels import heading_column
from presidio_ko.korean.name_shapes import is_surely_name


class Role(Enum):
    #: A cell's address or a part's path. The document cannot do without it, so it is never read.
    ADDRESS = auto()
    AUTHOR = auto()
    SCRIPT = auto()
    TYPED = auto()
    #: The name by which a program finds a field, a control or a variable.
    IDENTIFIER = auto()
    LAYOUT = auto()


# The first that matches counts.
_PLACES = {
    Role.ADDRESS: r"""(?:c|row|inputCells|cellWatch|cellSmartTags)@r | sqref
        | .*@(?:ref|sqref|activeCell|topLeftCell|ContentType|PartName|media-type|full-path|idref)
        | item@(?:id|href) | Description@about | (?:hasPart|type)@resource
        | Relationship@(?:Id|Type|Target) | .*@binaryItemIDRef""",
    Role.AUTHOR: r"""creator | lastModifiedBy | lastsaveby | Manager | [Aa]uthor
        | .*@(?:author|initials|userName|userId) | person@displayName | scenario@user
        | (?:trackChangeAuthor|cmAuthor|author)@name | permStart@ed
        | signatureline@suggestedsigner""",
    Role.SCRIPT: r"""script | (?:query|connectString|udl)@val | fldSimple@instr
        | .*@(?:connection|command|localConnection)""",
    Role.TYPED: r""".*@(?:descr|title|alt|altText|altTextSummary|tooltip|displayText|string|caption
            |text|prompt|error|promptTitle|errorTitle|comment|description|href|help|statusBar
            |customMenu|customList|totalsRowLabel|lastValue|selectedValue|composeText|phldrT
            |sourceFile|odcFile|destinationFile|url|post|docLocation|signinginstructions
            |suggestedsigner2|suggestedsigneremail)
        | (?:docVar|alias|default|listEntry|helpText|statusText|tblCaption|tblDescription|attr
            |placeholder|mailSubject|description|title|longDesc|filter|customFilter|inputCells
            |cellSmartTagPr|sheetName|item|value)@val
        | (?:docPr|cNvPr|scenario|customWorkbookView|protectedRange|connection|section)@name
        | hyperlink@display | (?:listItem|property)@value | linkinfo@path | video@tag | s@v
        | title | subject | description | keywords? | category | contentStatus | Company
        | HyperlinkBase | text | v | val | pt | lpw?str | stringParam | shapeComment | metaTag
        | firstKey | secondKey | Last | First | Middle""",
    Role.LAYOUT: r""".*@(?:face|typeface|ascii|hAnsi|eastAsia|cs|font|fontName|fontStyle|formatCode
            |styleId|style|engName|\w*[Cc]har|\w+CellStyle|symbol|original)
        | (?:font|style|cellStyle|lsdException|theme|themeFamily|\w+Scheme|tableStyle\w*)@name
        | (?:altName|rFont|mathFont|lvlText|basedOn|next|link|aliases|\w+Style|\w*[Ff]ormat
            |no\w+Line\w+|noLineBreaks\w+)@val
        | formatCode | paraHead | forbiddenWord | Application | AppVersion | Template | language
        | date | \w+Date""",
    Role.IDENTIFIER: r"""(?!bookmark).*@(?:name|\w+Name|id|xpath|macro)
        | (?:name|tag|mappedName|addressFieldName|table)@val""",
}
_ROLES = {role: re.compile(places, re.VERBOSE) for role, places in _PLACES.items()}
_KNOWN_NAMESPACE = re.compile(
    r"""\{(?:http://(?:schemas\.openxmlformats\.org|schemas\.microsoft\.com/office(?!/infopath)
    |purl\.oclc\.org/ooxml|purl\.org/dc|www\.hancom\.co\.kr|www\.owpml\.org|www\.idpf\.org
    |www\.w3\.org)/
    |urn:(?:schemas-microsoft-com|oasis:names):)""",
    re.VERBOSE,
)
# Those of a VML drawing and of a Hancom master page.
_ROOTS_WITHOUT_NAMESPACE = ("xml", "masterPage")
# An e-mail address, a number in groups, or one that begins like a phone number.
_MAY_HOLD_A_VALUE = re.compile(
    r"@|(?<![A-Za-z0-9-])(?:\d{2,6}-(?:\d{2,6}-)?\d{4,7}|0\d{9,10}|\d{13})(?![A-Za-z0-9-])"
)
_PART_PATH = re.compile(r"[\w./\[\]-]+", re.ASCII)
_NUMBERS = re.compile(r"[-+\d.,eE\s]+")
_STAMP = re.compile(r"\d{4}-\d\d-\d\dT[\d:.+Z-]+|(?:tc=)?\{?[0-9A-Fa-f-]{36}\}?")
_NUMBERED_SHAPE = re.compile(r"(?:[A-Za-z ]+|그림|표|차트|도형|직사각형|텍스트 상자) ?\d{1,3}")
_LATIN_WORD = re.compile(r"[A-Z][a-z]+")
_HANGUL_WORD = re.compile("[가-힣]+")
# These fields take the names of other things, and formats, but no text that is shown.
_FIELD_WITHOUT_TEXT = re.compile(
    r"""(?i)\s*(?:MERGEFIELD|REF|PAGEREF|NOTEREF|SEQ|STYLEREF|DOCPROPERTY|DOCVARIABLE|TOC|TIME
    |(?:CREATE|SAVE|PRINT)?DATE|PAGE|NUMPAGES|EMBED|SYMBOL)\b""",
    re.VERBOSE,
)


@lru_cache(maxsize=4096)
def is_known(name: str) -> bool:
    """Whether the qualified `name` belongs to a vocabulary of Office or Hancom."""
    return bool(_KNOWN_NAMESPACE.match(name))


@lru_cache(maxsize=4096)
def role_of(place: str) -> Role | None:
    """The role of an element's text, or of an attribute given as element@attribute."""
    return next((role for role, places in _ROLES.items() if places.fullmatch(place)), None)


def is_address(element: Element, key: str, value: str) -> bool:
    """Whether an attribute of `element` names a cell, a part or a schema, and so is never read."""
    if value[:1] in "hu" and is_known("{" + value):
        return True
    own = local_name(key)
    if own in ("href", "Target") and not _PART_PATH.fullmatch(value):
        return False  # a bookmark, or a linked file on somebody's disk
    place = f"{local_name(element.tag)}@{own}"
    return has_known_vocabulary(element) and role_of(place) is Role.ADDRESS


def field_code_column(code: str) -> Column:
    """How the instruction `code` of a Word field is read."""
    return CODE if _FIELD_WITHOUT_TEXT.match(code) else SCRIPT


def attribute_column(element: Element, key: str, value: str, columns: Columns) -> Column | None:
    """How the attribute `key` of `element`, which holds `value`, is read."""
    name, own = local_name(element.tag), local_name(key)
    role = role_of(f"{name}@{own}")
    if role is Role.AUTHOR:
        return AUTHOR
    if not has_known_vocabulary(element) or (key[0] == "{" and not is_known(key)):
        return MARKUP if is_known(key) else value_column(value, own, columns.of(own))
    if (name, key) == ("property", "name"):
        return heading_column(value) or _by_value(value)
    if own == "instr":
        return field_code_column(value)
    if own == "formatCode" and _holds_a_name(value):
        return SCRIPT  # a number format may show a typed text in quotes
    if role is Role.TYPED and own == "name":
        return MARKUP if _NUMBERED_SHAPE.fullmatch(value) else typed_column(value)
    if role is Role.TYPED and own in ("val", "selectedValue", "value"):
        return _named_field(element, columns) or typed_column(value)
    return _column_of(role, value)


def text_column(element: Element, columns: Columns) -> Column | None:
    """How the text of `element` is read."""
    name, text, parent = local_name(element.tag), element.text or "", element.getparent()
    if not has_known_vocabulary(element):
        return value_column(text.strip(), name, columns.of(name))
    if parent is not None and local_name(parent.tag) == "property":
        label = attribute(parent, "name") or ""
        return value_column(text.strip(), label, columns.of(label))
    if _STAMP.fullmatch(text):
        return MARKUP
    # Hancom writes <meta name="creator"> where Office writes <creator>.
    own_name = attribute(element, "name") if name in ("meta", "stringParam") else None
    role = role_of(own_name or name) or role_of(name)
    if role is None and not is_token(text.strip()) and not _NUMBERS.fullmatch(text):
        return None
    return _column_of(role, text.strip())


def has_known_vocabulary(element: Element) -> bool:
    """Whether `element` is markup of Office or Hancom."""
    return is_known(str(element.tag)) or element.tag in _ROOTS_WITHOUT_NAMESPACE


def typed_column(text: str) -> Column | None:
    """How typed `text` is read. A lone number, path or code is no language for the model."""
    return ENTERED if is_token(text) and not _LATIN_WORD.fullmatch(text) else None


def _named_field(element: Element, columns: Columns) -> Column | None:
    """The column of a variable or a control that is named like a field, such as 생년월일."""
    name = attribute(element, "name")
    column = columns.of(name) if name else None
    return column if column and (column.entity or column.keep) else None


def _column_of(role: Role | None, value: str) -> Column | None:
    if role is Role.AUTHOR:
        return AUTHOR
    if role is Role.SCRIPT:
        return SCRIPT
    if role in (Role.TYPED, Role.ADDRESS):
        return typed_column(value)
    if role is None:
        return _by_value(value)
    return CODE if _MAY_HOLD_A_VALUE.search(value) else MARKUP


def _by_value(value: str) -> Column | None:
    if value.isascii():
        return CODE if _MAY_HOLD_A_VALUE.search(value) else MARKUP
    return None if " " in value.strip() or _holds_a_name(value) else CODE


def _holds_a_name(value: str) -> bool:
    return any(map(is_surely_name, _HANGUL_WORD.findall(value)))
