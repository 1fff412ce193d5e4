"""Parsing one XML part safely: whole, or row by row where it may be too large to hold."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, TypeAlias

from lxml import etree

from presidio_ko.errors import InputError

Element: TypeAlias = etree._Element

_SAFELY: dict[str, Any] = {
    "resolve_entities": False,
    "no_network": True,
    "remove_comments": True,
    "remove_pis": True,
}


def parsed(name: str, data: bytes) -> Element | None:
    """The root of the part `name`, or None if `data` is no XML and may be left out."""
    # Excel's VML is not always XML, and an empty part loses nothing.
    is_optional = name.lower().endswith(".vml") or not data.strip()
    try:
        with _failures_named(name):
            root = etree.fromstring(data, etree.XMLParser(**_SAFELY))
    except InputError:
        if is_optional:
            return None
        raise
    _refuse_dtd(name, root)
    return root


class Items:
    """The rows of a worksheet or the strings of a shared table, parsed one at a time.

    Each item is taken out of the tree before it is yielded, so memory stays flat. When all have
    been read, `rest` is the root with everything else.

    Args:
        name: The part's name, for messages.
        stream: Its bytes.
    """

    rest: Element

    def __init__(self, name: str, stream: IO[bytes]) -> None:
        self._name, self._stream = name, stream

    def __iter__(self) -> Iterator[Element]:
        events = etree.iterparse(self._stream, tag=("{*}row", "{*}si"), **_SAFELY)
        holder, previous = None, None
        with _failures_named(self._name):
            for _, element in events:
                if holder is None:
                    _refuse_dtd(self._name, element)
                    holder = item_holder(element.getroottree().getroot())
                if holder is not None and element.getparent() is holder:
                    # The parser may still append to the newest item, so the one before it goes.
                    if previous is not None:
                        holder.remove(previous)
                        yield previous
                    previous = element
        self.rest = events.root
        _refuse_dtd(self._name, self.rest)
        if holder is not None and previous is not None:
            holder.remove(previous)
            yield previous


def item_holder(root: Element) -> Element | None:
    """The element whose children are the rows or the shared strings of the part with `root`."""
    return root if str(root.tag).endswith("}sst") else root.find("{*}sheetData")


@contextmanager
def _failures_named(name: str) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        if error.code == etree.ErrorTypes.ERR_NO_MEMORY:  # type: ignore[attr-defined]
            raise MemoryError from None
        raise InputError(f"Its part {name} is damaged, or past the XML parser's limits.") from None


def _refuse_dtd(name: str, element: Element) -> None:
    if element.getroottree().docinfo.internalDTD is not None:
        raise InputError(f"Its part {name} declares a DTD, which no office program writes.")
