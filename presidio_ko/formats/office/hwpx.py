"""Hancom Office documents."""

import re
from collections.abc import Iterator
from functools import partial

from presidio_ko.archives.archive import Archive, Element, local_name, remove
from presidio_ko.errors import InputError
from presidio_ko.formats.editing import Job
from presidio_ko.formats.office.copies import copies_following_edits
from presidio_ko.formats.office.finishing import finish
from presidio_ko.formats.office.paragraphs import Paragraphs
from presidio_ko.formats.office.passages import Passage, Segment, edit_passages, xml_safe
from presidio_ko.formats.office.unclaimed_text import sweep

_SECTION = re.compile(r"Contents/section(\d+)\.xml")
_PREVIEW = "Preview/PrvText.txt"
_PREVIEW_CHARACTERS = 1_000
# A click-here field's command: Clickhere:set:44:Direction:wstring:2:날짜 HelpState:wstring:0:
_CLICK_HERE = re.compile(r"(?s)Clickhere:set:\d+:((?:\w+:wstring:\d+:.*)?)")
_COUNTED_STRING = re.compile(r"\b(\w{1,40}):wstring:\d+:")
# The element that goes with a reference to a dropped part: the nearest of these, or else itself.
_OWNERS = ("{*}pic", "{*}fillBrush")


def rewrite_hwpx(job: Job) -> None:
    """Rewrite the document of `job`."""
    archive = Archive(job.source, "HWPX")
    sections = sorted(filter(_SECTION.fullmatch, archive.xml), key=lambda name: (len(name), name))
    if not sections:
        raise InputError("It is an archive, but holds no HWPX document.")
    # Earlier versions of the document are kept as differences, which hold values in fragments.
    archive.drop_matching("^(?:Preview|DocHistory)/" + ("|^BinData/" if job.drop_images else ""))
    _remove_references_to_dropped_parts(archive)

    claimed: set[Element] = set()
    passages = [
        passage
        for part in dict.fromkeys([*sections, *archive.xml])
        for passage in Paragraphs(archive.xml[part], claimed).passages(
            part, job.editor.columns, _forget_line_layout
        )
    ]
    for part, root in archive.xml.items():
        passages += _prompts_of_fields(part, root, claimed)
    passages += sweep(archive, job.editor.columns, claimed)
    with copies_following_edits(archive):
        edit_passages(passages, job, archive.images)

    # Made anew: the old preview is cut off at some length, perhaps in the middle of a value.
    preview = "\r\n".join(Paragraphs(archive.xml[sections[0]], set()).visible_text())
    archive.made = {
        "mimetype": b"application/hwp+zip",
        _PREVIEW: preview[:_PREVIEW_CHARACTERS].encode(),
    }
    finish(archive, job)


def _prompts_of_fields(part: str, root: Element, claimed: set[Element]) -> Iterator[Passage]:
    """The texts inside the command of each click-here field, which counts their lengths."""
    for element in root.iter("{*}stringParam"):
        if command := _CLICK_HERE.fullmatch(element.text or ""):
            claimed.add(element)
            _, *parts = _COUNTED_STRING.split(command[1])
            texts = {
                key: text.rstrip(" ") for key, text in zip(parts[::2], parts[1::2], strict=True)
            }
            for key, text in texts.items():
                write = partial(_write_command, element, texts, key)
                yield Passage([Segment(text, write)], ("part", part))


def _write_command(element: Element, texts: dict[str, str], key: str, new: str) -> None:
    texts[key] = xml_safe(new)
    body = "".join(f"{name}:wstring:{len(text)}:{text} " for name, text in texts.items())
    element.text = f"Clickhere:set:{len(body)}:{body} "


def _forget_line_layout(paragraph: Element) -> None:
    """Hancom trusts the cached positions of lines, and would draw the new text over itself."""
    for layout in paragraph.findall("{*}linesegarray"):
        remove(layout)


def _remove_references_to_dropped_parts(archive: Archive) -> None:
    kept = {name.lower() for name in (*archive.xml, *archive.images, _PREVIEW)}
    dropped, ids = archive.names.keys() - kept, set()
    for root in archive.xml.values():
        for entry in list(root.iter("{*}item", "{*}rootfile", "{*}file-entry")):
            if any(str(value).lower() in dropped for value in entry.attrib.values()):
                ids.add(entry.get("id"))
                remove(entry)
    ids -= {None, ""}
    for root in archive.xml.values():
        for element in list(root.iter()):
            if element.get("idref") in ids:
                remove(element)
            elif element.get("binaryItemIDRef") in ids:
                _remove_user(element)


def _remove_user(element: Element) -> None:
    name = local_name(element.tag)
    if name in ("font", "substFont"):
        element.attrib.update({"binaryItemIDRef": "", "isEmbedded": "0"})
        return
    if (paragraph := next(element.iterancestors("{*}p"), None)) is not None:
        _forget_line_layout(paragraph)
    remove(next(element.iterancestors(*_OWNERS), element) if name == "img" else element)
