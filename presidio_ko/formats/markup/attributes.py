"""Which attributes hold what a person wrote, and which only a program reads."""

import html
import re
from collections.abc import Iterator

from presidio_ko.formats.columns import AUTHOR, CODE, ENTERED, MARKUP, Column
from presidio_ko.formats.markup.source import IN_RESOURCE_URL, IN_URL, VERBATIM, Source
from presidio_ko.formats.markup.tags import Attribute, Token
from presidio_ko.formats.program_values import is_token, value_column
from presidio_ko.formats.readings import Reading

_LINKS = ("href", "action", "formaction", "cite", "src", "srcset", "poster", "background")
_WRITTEN_BY_PEOPLE = re.compile(
    "alt|title|placeholder|label|summary|abbr|download|srcdoc|aria-(?:label|description|valuetext)"
)
_LAYOUT = re.compile(
    "style|face|width|height|size|color|bgcolor|v?align|border|cell(?:padding|spacing)|d|points"
    "|viewbox|transform|coords|integrity"
)
#: The attributes that name an element's field, as in <input name="phone" value="…">.
_NAMING = ("name", "id", "key", "property", "itemprop", "label", "title", "placeholder")
_TEXT_BOXES = ("", "text", "tel", "email", "number", "date", "password", "search")
_THE_AUTHOR = "<author>"
_PLAIN_NAME = re.compile(r"[:@#]?[A-Za-z_][A-Za-z_:.-]*+\d{0,3}")
_OF_A_STANDARD = re.compile(r"https?://(?:www\.w3\.org|schemas?\.[a-z.]+|purl\.org)/[\w/.#-]*")
_NAMESPACE = re.compile(r"xmlns(?::.*)?|xsi:.*|xml:(?:lang|space)")


def field_name(source: Source, tag: Token) -> str | None:
    """The field that one of the attributes of `tag` says it holds, if any does."""
    for each in tag.attributes:
        if each.name.rpartition(":")[2].lower() in _NAMING and each.end - each.start < 200:
            name = html.unescape(source.raw[each.start : each.end])
            if source.columns.names_a_field(name):
                return name
    return None


def unnamed_entry(source: Source, tag: Token) -> Attribute | None:
    """The `value` of a form's text box, if only the text around it can say what it holds."""
    if tag.name != "input" or field_name(source, tag):
        return None
    by_name = {each.name.lower(): each for each in tag.attributes}
    kind = source.raw[given.start : given.end] if (given := by_name.get("type")) else ""
    value = by_name.get("value")
    # A value without quotes cannot be emptied, as the second half of a number is.
    return value if value and value.is_quoted and kind.lower() in _TEXT_BOXES else None


def attribute_readings(source: Source, tag: Token, *, is_html: bool) -> Iterator[Reading]:
    """A reading of each attribute of `tag` that may hold a value."""
    field = field_name(source, tag)
    if tag.name == "meta" and _names_the_author(source, tag):
        field = _THE_AUTHOR
    for each in tag.attributes:
        if is_html and not _PLAIN_NAME.fullmatch(each.name):
            # No attribute at all, but text after a stray bracket, as in <Tel 010-2345-6789>.
            reading = source.reading(each.name_start, ENTERED)
            end = each.name_start + len(each.name)
            source.add(reading, each.name_start, end, VERBATIM, source.as_bare_attribute)
            yield reading
        value = source.raw[each.start : each.end]
        if not value.strip() or _NAMESPACE.fullmatch(each.name) or _OF_A_STANDARD.fullmatch(value):
            continue
        name = each.name.rpartition(":")[2]
        reading = source.reading(each.start)
        if name.lower() in _LINKS:
            is_resource = name.lower() not in ("href", "cite") or tag.name in ("link", "base")
            special = IN_RESOURCE_URL if is_resource else IN_URL
            source.add(reading, each.start, each.end, special, source.as_url)
            reading.column = _of_link(source, reading.text, is_resource)
        else:
            escape = source.as_text if each.is_quoted else source.as_bare_attribute
            source.add(reading, each.start, each.end, VERBATIM, escape)
            choose = _of_html if is_html else _of_xml
            reading.column = choose(source, name, reading.text, tag, field)
        yield reading


def _of_link(source: Source, link: str, is_resource: bool) -> Column | None:
    if link.lower().startswith("cid:"):
        return MARKUP  # the id of a mail's picture is spelled like an address
    if link.lower().startswith(("tel:", "sms:")):
        return source.columns.of("phone")
    if not link.isascii():
        return None
    return CODE if is_resource else ENTERED


def _of_html(source: Source, name: str, value: str, tag: Token, field: str | None) -> Column | None:
    name = name.lower()
    if name in ("value", "content"):
        if field == _THE_AUTHOR:
            return AUTHOR
        if field:
            return value_column(value, field, source.columns.of(field))
        return CODE if value.isascii() and (tag.name == "meta" or is_token(value)) else None
    if name.startswith("data-"):
        return _of_field(source, name.removeprefix("data-"), value)
    if _WRITTEN_BY_PEOPLE.fullmatch(name):
        return ENTERED if is_token(value) else None
    return MARKUP if _LAYOUT.fullmatch(name) else CODE


def _of_xml(source: Source, name: str, value: str, tag: Token, field: str | None) -> Column | None:
    if name.lower() == "author" or (field == _THE_AUTHOR and name == "content"):
        return AUTHOR
    if field == value or (name.lower() in _NAMING and is_token(value) and name.lower() != "name"):
        return CODE
    if name.lower() in ("value", "val", "값"):
        return _of_field(source, field or tag.name.rpartition(":")[2], value)
    return _of_field(source, name, value)


def _of_field(source: Source, name: str, value: str) -> Column | None:
    column = source.columns.of(name)
    if is_token(value) and (column.doubtful or not (column.entity or column.keep)):
        return CODE
    return value_column(value, name, column)


def _names_the_author(source: Source, tag: Token) -> bool:
    return any(
        each.name.lower() == "name"
        and source.raw[each.start : each.end].lower() in ("author", "dc.creator", "changedby")
        for each in tag.attributes
    )
