"""Passages for every attribute and text node that no reader of paragraphs or cells has claimed."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from urllib.parse import quote, unquote

from presidio_ko.archives.archive import Archive, Element, local_name
from presidio_ko.errors import InputError
from presidio_ko.formats.columns import MARKUP, Column, Columns
from presidio_ko.formats.editing import Edit, edited
from presidio_ko.formats.office.passages import Passage, Segment, xml_safe
from presidio_ko.formats.office.text_roles import (
    Role,
    attribute_column,
    has_known_vocabulary,
    is_address,
    is_known,
    role_of,
    text_column,
    typed_column,
)

_ENCODED_DATA = re.compile(r"(?:[A-Za-z0-9+/]{60,}+={0,2}\s*+){3,}+\S*\s*|[A-Za-z0-9+/]{200,}+=*")
_SHORTEST_VALUE = 5
_URL_CHARACTERS = "/:?#[]@!$&'()*+,;=%~"

_Node = tuple[str, Column | None, Callable[[str], object]]


def sweep(archive: Archive, columns: Columns, claimed: set[Element]) -> Iterator[Passage]:
    """Passages for all that `archive` holds, but for the text of the `claimed` elements.

    Encoded data cannot be read, so it is removed here and reported as a loss.

    Args:
        archive: The document.
        columns: Says what the names of custom elements and variables mean.
        claimed: Elements whose text another reader has taken.
    """
    for part, root in archive.xml.items():
        # Markup repeats itself, so equal values share one passage.
        writers: dict[tuple[str, Column | None], list[Callable[[str], object]]] = {}
        names = set()
        for element in root.iter():
            if not is_known(str(element.tag)):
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
    """Whether some text below `root` is base64, which may be a whole file."""
    return any(_ENCODED_DATA.fullmatch(str(text).strip()) for text in root.itertext())


def _write_all(text: str, writers: list[Callable[[str], object]], edits: list[Edit]) -> None:
    for write in writers:
        write(edited(text, edits))


def _refuse(part: str, _: list[Edit]) -> None:
    raise InputError(f"A personal value is the name of an XML element in {part}.")


def _nodes(element: Element, columns: Columns, claimed: set[Element]) -> Iterator[_Node]:
    name, known = local_name(element.tag), has_known_vocabulary(element)
    for key, value in ((str(key), str(value)) for key, value in element.attrib.items()):
        if key == "Target" and element.get("TargetMode") == "External":
            # A name in a path is percent-encoded.
            yield unquote(value), typed_column(unquote(value)), partial(_set_link, element)
            continue
        if not value.strip() or is_address(element, key, value):
            continue
        column = attribute_column(element, key, value, columns)
        if column is not MARKUP or len(value) >= _SHORTEST_VALUE or not value.isascii():
            yield value, column, partial(_set_attribute, element, key)
    has_text = element not in claimed and element.text and not element.text.isspace()
    if has_text and not (known and role_of(name) is Role.ADDRESS):
        yield element.text or "", text_column(element, columns), partial(_set_text, element)
    if element.tail and element.tail.strip() and element.getparent() not in claimed:
        yield element.tail, None, partial(_set_tail, element)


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
