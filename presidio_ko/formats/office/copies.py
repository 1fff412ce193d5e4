"""Second copies of a text in another form, which no search for the same characters would find.

A date picker keeps its date in an attribute, a form field keeps its default, a smart tag keeps
year, month and day apart, and a phonetic guide spells a name in another script. Each goes when the
text that it mirrors changes.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice

from presidio_ko.archives.archive import Archive, Element, attribute, local_name, remove, remove_all

_TEXTS = ("{*}t", "{*}delText", "{*}mainText", "{*}subText")
# The element around a base text and its guide, with the names of the two.
_GUIDES = {"ruby": ("rubyBase", "rt"), "dutmal": ("mainText", "subText")}
_HANGUL = re.compile("[가-힣]")


@contextmanager
def copies_following_edits(archive: Archive) -> Iterator[None]:
    """On leaving, remove or overwrite the copies of each text of `archive` that was edited."""
    roots = list(archive.xml.values())
    wrappers = [(each, _text(each)) for each in _all(roots, "sdt", "smartTag", "customXml")]
    guides = [
        (base, _text(base), guide, _text(guide))
        for each in _all(roots, *_GUIDES)
        for base, guide in [[each.find(f"{{*}}{name}") for name in _GUIDES[local_name(each.tag)]]]
        if base is not None and guide is not None
    ]
    defaults = [
        (default, paragraph, _text(paragraph))
        for box in _all(roots, "textInput")
        for default in box.iterchildren("{*}default")
        for paragraph in islice(box.iterancestors("{*}p"), 1)
    ]
    authors = [
        (each, each.text) for each in _all(roots, "stringParam") if each.get("name") == "Author"
    ]
    yield
    for author, old_name in authors:
        _rename_in_command(author, old_name or "")
    for default, paragraph, old in defaults:
        value = attribute(default, "val")
        if value and _text(paragraph).count(value) < old.count(value):
            remove(default)
    for base, old_base, guide, old_guide in guides:
        if _text(base) != old_base and _text(guide) == old_guide:
            _set_text(guide, _text(base))
        # A base in Hangul is a word of its own, which the guide only comments on.
        elif _text(guide) != old_guide and _text(base) == old_base and not _HANGUL.search(old_base):
            _set_text(base, _text(guide))
    stale: dict[str, str] = {}
    for wrapper, old in wrappers:
        if _text(wrapper) != old:
            stale.update(_forget_properties(wrapper, old))
    if stale:
        _overwrite_bound_data(archive, stale)


def _rename_in_command(author: Element, old: str) -> None:
    """A Hancom memo names its author again, between two slashes of its command."""
    for command in author.iterfind("../{*}stringParam[@name='Command']") if old else ():
        command.text = (command.text or "").replace(f"/{old}/", f"/{author.text or ''}/")


def _forget_properties(wrapper: Element, old: str) -> Iterator[tuple[str, str]]:
    """Strip `wrapper` of its copies. Yields each text that its data store holds, and the new."""
    for properties in list(wrapper.iterchildren("{*}smartTagPr", "{*}customXmlPr")):
        remove_all(properties, "attr")
    for properties in wrapper.iterchildren("{*}sdtPr"):
        # Word would fill the control from its store again.
        if remove_all(properties, "dataBinding"):
            yield old.strip(), _text(wrapper)
        for picker in properties.iterchildren("{*}date"):
            if date := attribute(picker, "fullDate"):
                yield date.partition("T")[0], ""
            for key in [key for key in picker.attrib if local_name(key) == "fullDate"]:
                del picker.attrib[key]


def _overwrite_bound_data(archive: Archive, new_texts: dict[str, str]) -> None:
    for name, root in archive.xml.items():
        for element in root.iter() if name.lower().startswith("customxml/") else ():
            text = (element.text or "").strip()
            for old in {text, text.partition("T")[0]} & new_texts.keys() - {""}:
                element.text = new_texts[old]


def _all(roots: Iterable[Element], *names: str) -> Iterator[Element]:
    return (each for root in roots for each in root.iter(*(f"{{*}}{name}" for name in names)))


def _text(element: Element) -> str:
    return "".join(node.text or "" for node in element.iter(*_TEXTS))


def _set_text(element: Element, text: str) -> None:
    for node in element.iter(*_TEXTS):
        node.text, text = text, ""
