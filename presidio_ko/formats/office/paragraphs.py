"""Paragraphs and tables of Word, Hancom and DrawingML, which differ in little but names."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

from presidio_ko.archives.archive import Element, attribute, local_name
from presidio_ko.formats.columns import Column, Columns
from presidio_ko.formats.editing import Neighbours
from presidio_ko.formats.office.passages import Passage, Segment, tail_of, text_of
from presidio_ko.formats.office.text_roles import field_code_column
from presidio_ko.formats.tables import read_table

_SIGNS = {
    **dict.fromkeys(("tab", "ptab"), "\t"),
    **dict.fromkeys(("br", "cr", "lineBreak"), "\n"),
    **dict.fromkeys(("nbSpace", "fwSpace"), " "),
    "noBreakHyphen": "-",
    "hyphen": "-",
}
# Text that one reading of a paragraph has and another lacks: tracked changes and phonetic guides.
# Word wraps a change in an element. Hancom marks its two ends, which may be in any two paragraphs.
_WRAPPERS = {
    **{"del": "delete", "moveFrom": "delete", "ins": "insert", "moveTo": "insert"},
    **{"rubyBase": "base", "rt": "guide"},
}
_TEXTS = {"t": (), "delText": (), "mainText": ("base",), "subText": ("guide",)}
_MARKER = re.compile("(delete|insert)(Begin|End)")


@dataclass
class _Paragraph:
    element: Element
    #: Each segment, with the values of `_WRAPPERS` that apply to it.
    text: list[tuple[Segment, frozenset[str]]] = field(default_factory=list)
    #: The instructions of its fields.
    field_codes: list[list[Segment]] = field(default_factory=lambda: [[]])

    def without(self, *kinds: str) -> list[Segment]:
        return [segment for segment, own in self.text if own.isdisjoint(kinds)]

    def shown(self) -> str:
        return "".join(segment.text for segment in self.without("delete", "guide"))

    def readings(self) -> Iterator[list[Segment]]:
        """As it reads now, before its changes and by its guides, so that every segment is read."""
        kinds = {kind for _, own in self.text for kind in own}
        yield self.without("delete", "guide")
        if "delete" in kinds:
            yield self.without("insert", "guide")
        if "guide" in kinds:
            yield self.without("delete", "base")
        yield [s for s, own in self.text if "delete" in own and own & {"insert", "guide"}]


class Paragraphs:
    """The paragraphs of one part, in document order, nested ones included.

    Args:
        root: The part.
        claimed: Gains the elements whose text is read here.
    """

    def __init__(self, root: Element, claimed: set[Element]) -> None:
        self._root, self._claimed = root, claimed
        self._found: dict[Element, _Paragraph] = {}
        self._segment_of: dict[Element, Segment] = {}
        self._open_changes: frozenset[str] = frozenset()
        if next(root.iter("{*}p"), None) is not None:
            self._walk(root, None, frozenset())

    def _walk(self, parent: Element, paragraph: _Paragraph | None, changes: frozenset[str]) -> None:
        for element in parent:
            name = local_name(element.tag)
            if name == "p":
                self._found[element] = _Paragraph(element)
                self._walk(element, self._found[element], frozenset())
            elif paragraph is None:
                self._walk(element, None, changes)
            elif name in _TEXTS:
                self._read_text(element, paragraph, changes.union(_TEXTS[name]))
            elif name == "text" and local_name(parent.tag) == "edit":
                # An input box stands apart from the words around it, which may be its label.
                self._read_sign("nbSpace", paragraph, changes)
                self._read_text(element, paragraph, changes)
                self._read_sign("nbSpace", paragraph, changes)
            elif name in ("instrText", "delInstrText"):
                self._claimed.add(element)
                paragraph.field_codes[-1].append(text_of(element))
            elif name in _WRAPPERS:
                self._walk(element, paragraph, changes | {_WRAPPERS[name]})
            elif name != "pPr":  # its tabs are tab stops
                self._read_sign(name, paragraph, changes)
                self._walk(element, paragraph, changes)

    def _read_text(self, element: Element, paragraph: _Paragraph, changes: frozenset[str]) -> None:
        self._claimed.add(element)
        self._segment_of[element] = text_of(element)
        paragraph.text.append((self._segment_of[element], changes | self._open_changes))
        for child in element:
            self._read_sign(local_name(child.tag), paragraph, changes)
            paragraph.text.append((tail_of(child), changes | self._open_changes))

    def _read_sign(self, name: str, paragraph: _Paragraph, changes: frozenset[str]) -> None:
        if name in _SIGNS:
            paragraph.text.append((Segment(_SIGNS[name]), changes | self._open_changes))
        elif name == "fldChar":
            paragraph.field_codes.append([])
        elif marker := _MARKER.fullmatch(name):
            others = self._open_changes - {marker[1]}
            self._open_changes = others | {marker[1]} if marker[2] == "Begin" else others

    def passages(
        self, part: str, columns: Columns, on_edit: Callable[[Element], object] | None = None
    ) -> Iterator[Passage]:
        """A passage for each reading of each paragraph, for field codes and for named controls.

        Args:
            part: The part's name.
            columns: Says what the headers of tables and the names of controls mean.
            on_edit: Called with each paragraph whose text was changed.
        """
        cells = {element: (column, beside) for element, column, beside in self._cells(columns)}
        number_of = {element: number for number, element in enumerate(self._found, 1)}
        for element, paragraph in self._found.items():
            place = ("part", part, "paragraph", number_of[element])
            edited = partial(_tell, on_edit, element)
            column, neighbours = cells.get(element, (None, None))
            for segments in filter(None, paragraph.readings()):
                yield Passage(segments, place, column, edited, neighbours)
            for segments in filter(None, paragraph.field_codes):
                code = "".join(segment.text for segment in segments)
                yield Passage(segments, place, field_code_column(code))
        for element, segments, column in (*self._named_controls(columns), *self._fields(columns)):
            place = ("part", part, "paragraph", number_of[element])
            yield Passage(segments, place, column, partial(_tell, on_edit, element))

    def visible_text(self) -> Iterator[str]:
        """The text of each paragraph, with its changes accepted."""
        return (paragraph.shown() for paragraph in self._found.values())

    def _named_controls(self, columns: Columns) -> Iterator[tuple[Element, list[Segment], Column]]:
        """The paragraph, content and column of each filled control that is named like a field."""
        for control in self._root.iter("{*}sdt", "{*}edit"):
            names = [control.get("name")]
            names += (
                attribute(control.find(f"{{*}}sdtPr/{{*}}{n}"), "val") for n in ("alias", "tag")
            )
            column = next((own for n in names if n and (own := columns.of(n)).entity), None)
            if column is None or control.find("{*}sdtPr/{*}showingPlcHdr") is not None:
                continue
            texts = [each for each in control.iter("{*}t", "{*}text") if each in self._segment_of]
            paragraphs = {next(each.iterancestors("{*}p")) for each in texts}
            if len(paragraphs) == 1:
                yield paragraphs.pop(), self._segments(texts), column

    def _fields(self, columns: Columns) -> Iterator[tuple[Element, list[Segment], Column]]:
        """The same for Hancom's click-here fields, whose text stands between two marks."""
        if next(self._root.iter("{*}fieldBegin"), None) is None:
            return
        begin, texts = None, list[Element]()
        for each in self._root.iter("{*}fieldBegin", "{*}fieldEnd", "{*}t"):
            if each in self._segment_of:
                texts.append(each)
                continue
            if begin is not None and local_name(each.tag) == "fieldEnd":
                column, segments = columns.of(begin.get("name", "")), self._segments(texts)
                paragraphs = {next(text.iterancestors("{*}p")) for text in texts}
                # An empty field shows its prompt, which is also one of its parameters.
                is_prompt = "".join(segment.text for segment in segments) in begin.itertext()
                if column.entity and len(paragraphs) == 1 and not is_prompt:
                    yield paragraphs.pop(), segments, column
            begin, texts = each if each.get("type") == "CLICK_HERE" else None, []

    def _segments(self, texts: list[Element]) -> list[Segment]:
        return [self._segment_of[each] for each in texts]

    def _cells(self, columns: Columns) -> Iterator[tuple[Element, Column | None, Neighbours]]:
        tables: dict[Element, dict[Element, dict[Element, list[_Paragraph]]]] = {}
        for element, paragraph in self._found.items():
            path = [next(element.iterancestors(f"{{*}}{n}"), None) for n in ("tbl", "tr", "tc")]
            table, row, cell = path
            if table is not None and row is not None and cell is not None:
                cells = tables.setdefault(table, {}).setdefault(row, {})
                cells.setdefault(cell, []).append(paragraph)
        for rows in tables.values():
            grid = (_positioned(cells) for cells in rows.values())
            for each in read_table(((row, _texts(row)) for row in grid), columns):
                for at, paragraphs in each.row.items():
                    column, beside = each.columns.get(at), each.neighbours(at)
                    yield from ((paragraph.element, column, beside) for paragraph in paragraphs)


def _tell(on_edit: Callable[[Element], object] | None, paragraph: Element, _: object) -> None:
    if on_edit:
        on_edit(paragraph)


def _positioned(cells: dict[Element, list[_Paragraph]]) -> dict[int, list[_Paragraph]]:
    row, position = {}, 0
    for cell, paragraphs in cells.items():
        position = _number(attribute(cell.find("{*}cellAddr"), "colAddr"), position)
        row[position] = paragraphs
        position += _number(attribute(cell.find("{*}tcPr/{*}gridSpan"), "val"), 1)
    return row


def _number(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() else default


def _texts(row: dict[int, list[_Paragraph]]) -> dict[int, str]:
    texts = {at: " ".join(each.shown() for each in paragraphs) for at, paragraphs in row.items()}
    return {at: text for at, text in texts.items() if text.strip()}
