"""Form fields and annotations: their values, and how they look on the page."""

import ctypes
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import unquote

import numpy as np
import pypdfium2
from pypdfium2 import raw

from presidio_ko.errors import InputError
from presidio_ko.formats.columns import AUTHOR, Column, Columns
from presidio_ko.formats.pages.document import Block
from presidio_ko.formats.pages.geometry import NOWHERE, Edges, PlacedText
from presidio_ko.formats.pdf.characters import as_shown
from presidio_ko.formats.pdf.pdfium import Document, Page, drawn

_NEVER_DRAWN = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)
_SHOWS_ITS_TEXT = (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT)
_BUTTONS = (raw.FPDF_FORMFIELD_PUSHBUTTON, raw.FPDF_FORMFIELD_CHECKBOX)
_LINE_END = re.compile(r"\r\n?")
_TAG = re.compile(r"<[^<>]*>")
# The last words of a line, as in 주민등록번호 or 성 명.
_LAST_LABEL = re.compile(r"([^\W\d][^\t\n:]{0,30}?)[\W\d]*$")
_THUMBNAIL_SIDE = 400


@dataclass(frozen=True, repr=False)
class Annotation:
    """A form field, a comment, a stamp or a link."""

    number: int
    kind: int
    edges: Edges
    #: A field's value, a comment, or a link's address.
    text: str
    #: What a field is called, for people and for programs.
    names: tuple[str, ...] = ()
    author: str = ""


def read_annotations(document: Document, page: Page) -> list[Annotation]:
    """The annotations of `page`, which is a page of `document`."""
    annotations = []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        if handle := raw.FPDFPage_GetAnnot(page, index):
            try:
                annotations.append(_annotation(document, page, handle, index + 1))
            finally:
                raw.FPDFPage_CloseAnnot(handle)
    return annotations


@contextmanager
def flattened(
    document: Document, index: int, page: Page, annotations: list[Annotation]
) -> Iterator[Page | None]:
    """A copy of `page` whose last object draws its `annotations`, or None if none is drawn.

    It is page `index` of `document`. In the copy their looks can be read like any text, so that
    nothing is drawn that was not read.
    """
    if not _may_be_drawn(annotations):
        yield None
        return
    # Drawing makes PDFium give an appearance to the annotations that lack one.
    page.render(1 / max(page.get_size())).close()
    with ExitStack() as stack:
        # Flattening loses the fonts and the size that a page inherits. A copy has its own.
        scratch = stack.enter_context(pypdfium2.PdfDocument.new())
        scratch.import_pages(document, [index])
        with closing(scratch[0]) as copy:
            objects = raw.FPDFPage_CountObjects(copy)
            # A copy also shows the layers that the document had switched off.
            scale = _THUMBNAIL_SIDE / max(page.get_size())
            if drawn(copy, scale).tobytes() != drawn(page, scale).tobytes():
                yield None
                return
            if raw.FPDFPage_Flatten(copy, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_FAIL:
                raise InputError("Its annotations are damaged.")
        copy = stack.enter_context(closing(scratch[0]))
        yield copy if raw.FPDFPage_CountObjects(copy) > objects else None


def any_shows(page: Page, annotations: list[Annotation]) -> bool:
    """Whether one of the `annotations` of `page` changes how it looks."""
    if not _may_be_drawn(annotations):
        return False
    scale = _THUMBNAIL_SIDE / max(page.get_size())
    return drawn(page, scale, with_annotations=True).tobytes() != drawn(page, scale).tobytes()


def annotation_blocks(
    annotations: list[Annotation], looks: PlacedText, body: PlacedText, page: int, columns: Columns
) -> Iterator[Block]:
    """The texts of `annotations` on `page`. `looks` is the text that they draw over `body`."""
    claimed = np.zeros(len(looks.text), bool)
    for each in annotations:
        place = ("page", page, "annotation", each.number)
        if each.author:
            yield Block(PlacedText.within(each.author), page, place, AUTHOR, is_shown=False)
        if not each.text.strip():
            continue
        label, column = _field(each, body, columns)
        block = Block(PlacedText.within(each.text), page, place, column, False, label)
        if each.kind in _SHOWS_ITS_TEXT:
            own = np.flatnonzero(looks.inside(each.edges) & ~claimed)
            if "".join(looks.text[at] for at in own) == "".join(each.text.split()):
                claimed[own] = True
                block = replace(block, placed=_drawn_as(each.text, looks, own), is_shown=True)
            elif len(own):
                # It is cut off, or drawn in another spelling, so a value takes the whole field.
                block = replace(block, placed=PlacedText.within(each.text, each.edges))
        yield block
    rest = looks.without(np.flatnonzero(claimed).tolist())
    if rest.text.strip():
        yield Block(rest, page, ("page", page, "part", "annotations", "line", 1))


def wide_text(function: Callable[..., int], *arguments: Any) -> str:
    """What a PDFium `function` of `arguments` writes as UTF-16, once it has said how long it is."""
    size = function(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2 + 1))()
    function(*arguments, buffer, size)
    return _LINE_END.sub("\n", bytes(buffer).decode("utf-16-le", "replace").rstrip("\0"))


def _may_be_drawn(annotations: list[Annotation]) -> bool:
    return any(each.kind not in _NEVER_DRAWN for each in annotations)


def _annotation(document: Document, page: Page, handle: Any, number: int) -> Annotation:
    def entry(key: bytes) -> str:
        return wide_text(raw.FPDFAnnot_GetStringValue, handle, key)

    kind, rectangle = raw.FPDFAnnot_GetSubtype(handle), raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(handle, rectangle)
    edges = as_shown(page, (rectangle.left, rectangle.top, rectangle.right, rectangle.bottom))
    if kind == raw.FPDF_ANNOT_LINK:
        return Annotation(number, kind, edges, _address(document, raw.FPDFAnnot_GetLink(handle)))
    if kind == raw.FPDF_ANNOT_POPUP:
        return Annotation(number, kind, edges, "")  # it repeats the comment that it belongs to
    if kind != raw.FPDF_ANNOT_WIDGET:
        text = entry(b"Contents") or _TAG.sub(" ", entry(b"RC")).strip()
        return Annotation(number, kind, edges, text, author=entry(b"T"))
    form = document.formenv
    if not form or raw.FPDFAnnot_GetFormFieldType(form, handle) < 0:
        return Annotation(number, kind, edges, entry(b"V"), (entry(b"TU"), entry(b"T")))
    value = wide_text(raw.FPDFAnnot_GetFormFieldValue, form, handle)
    if raw.FPDFAnnot_GetFormFieldType(form, handle) in _BUTTONS or value == "Off":
        value = ""
    functions = (raw.FPDFAnnot_GetFormFieldAlternateName, raw.FPDFAnnot_GetFormFieldName)
    names = tuple(wide_text(function, form, handle).rsplit(".")[-1] for function in functions)
    return Annotation(number, kind, edges, value, names)


def _address(document: Document, link: Any) -> str:
    action = raw.FPDFLink_GetAction(link)
    buffer = ctypes.create_string_buffer(raw.FPDFAction_GetURIPath(document, action, None, 0))
    raw.FPDFAction_GetURIPath(document, action, buffer, len(buffer))
    return unquote(buffer.value.decode(errors="replace"))


def _field(annotation: Annotation, body: PlacedText, columns: Columns) -> tuple[str, Column | None]:
    """The label and the column of a field. Many are named Text1, and labelled on the page."""
    if annotation.kind not in _SHOWS_ITS_TEXT:
        return "", None
    for name in (*annotation.names, _text_before(annotation.edges, body)):
        if name and columns.names_a_field(name):
            return name, columns.of(name)
    return "", None


def _text_before(edges: Edges, body: PlacedText) -> str:
    left, top, _, bottom = edges
    before = np.flatnonzero(body.inside((0, top, left, bottom)))
    if not len(before):
        return ""
    end = before[-1] + 1
    label = _LAST_LABEL.search(body.text, max(before[0], end - 60), end)
    return label[1] if label else ""


def _drawn_as(text: str, looks: PlacedText, own: Any) -> PlacedText:
    """`text`, with each character but the spaces where `looks` has it, at the positions `own`."""
    placed = PlacedText.within(text, NOWHERE)
    visible = [at for at, character in enumerate(text) if not character.isspace()]
    placed.edges[visible], placed.turns[visible] = looks.edges[own], looks.turns[own]
    return placed
