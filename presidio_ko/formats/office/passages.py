"""Text that lies scattered over XML nodes, read as one piece and edited where it lies."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from presidio_ko.archives.archive import Element, local_name
from presidio_ko.archives.escapes import unescaped_text
from presidio_ko.formats.columns import Column
from presidio_ko.formats.editing import Edit, Job, Neighbours, Piece, Place, edited
from presidio_ko.formats.pictures.embedded_pictures import edit_with_pictures

_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_TO_ESCAPE = re.compile(rf"_(?=x[0-9A-Fa-f]{{4}}_)|\r|{_NOT_IN_XML.pattern}")


@dataclass(eq=False, slots=True)
class Segment:
    """The text of one node. Without `write` it stands for markup, such as a tab, and stays."""

    text: str
    write: Callable[[str], object] | None = None
    cuts: list[Edit] = field(default_factory=list)

    def flush(self) -> None:
        """Write the text back with the cuts that have been gathered."""
        if not self.cuts or self.write is None:
            return
        # With tracked changes two readings of a paragraph share nodes, so cuts may overlap.
        edits, reach = [], 0
        for cut in sorted(self.cuts, key=lambda cut: (cut.start, -cut.end, not cut.text)):
            if cut.end > reach:
                edits.append(cut._replace(start=max(cut.start, reach)))
                reach = cut.end
        self.write(edited(self.text, edits))
        self.cuts = []


@dataclass(eq=False, slots=True)
class Passage:
    """Segments that are read as one text, such as the runs of a paragraph."""

    segments: list[Segment]
    place: Place
    column: Column | None = None
    #: Called with the edits, if there are any.
    on_edit: Callable[[list[Edit]], object] | None = None
    neighbours: Neighbours | None = None

    @property
    def text(self) -> str:
        return "".join(segment.text for segment in self.segments)

    @property
    def piece(self) -> Piece:
        return Piece(self.text, self.place, self.column, None, self.neighbours)


def edit_passages(passages: Sequence[Passage], job: Job, pictures: dict[str, bytes]) -> None:
    """Edit all of a document at once, so that a value found in one place is known in the others.

    If `job` allows OCR, each of the document's `pictures` is replaced by the cleaned one.
    """
    apply_edits(passages, edit_with_pictures([each.piece for each in passages], pictures, job))


def apply_edits(passages: Sequence[Passage], all_edits: Iterable[list[Edit]]) -> None:
    """Write the edits of each of `passages`, which `all_edits` gives in turn, into its nodes."""
    changed = [pair for pair in zip(passages, all_edits, strict=True) if pair[1]]
    for passage, edits in changed:
        spread(edits, passage.segments)
    for passage, edits in changed:
        for segment in passage.segments:
            segment.flush()
        if passage.on_edit:
            passage.on_edit(edits)


def spread(edits: Sequence[Edit], segments: Sequence[Segment]) -> None:
    """A replacement goes whole into the first node of its value, and takes on that node's style."""
    index = offset = 0
    for edit in edits:
        text = edit.text
        while index < len(segments):
            segment = segments[index]
            start, end = max(edit.start - offset, 0), min(edit.end - offset, len(segment.text))
            if start < end and segment.write:
                segment.cuts.append(Edit(start, end, text))
                text = ""
            if offset + len(segment.text) >= edit.end:
                break
            offset += len(segment.text)
            index += 1


def xml_safe(text: str) -> str:
    """`text` with a replacement character for each one that XML cannot hold."""
    return _NOT_IN_XML.sub("\ufffd", text)


def text_of(element: Element) -> Segment:
    """The segment for the text inside `element`."""

    def write(text: str) -> None:
        element.text = xml_safe(text)
        if "wordprocessingml" in str(element.tag):
            element.set(_XML_SPACE, "preserve")

    return Segment(element.text or "", write)


def tail_of(element: Element) -> Segment:
    """The segment for the text that follows `element`."""
    return Segment(element.tail or "", lambda text: setattr(element, "tail", xml_safe(text)))


def cell_text_of(element: Element) -> Segment:
    """The text of a spreadsheet's `t`, which has escapes of its own."""
    return Segment(unescaped_text(element), lambda text: set_cell_text(element, text))


def set_cell_text(element: Element, text: str) -> None:
    """Put `text` into a spreadsheet's `element`, with the escapes that Excel expects."""
    element.text = _TO_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    if local_name(element.tag) == "t":
        element.set(_XML_SPACE, "preserve")
