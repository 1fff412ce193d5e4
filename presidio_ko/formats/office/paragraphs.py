"""Paragraphs and tables of Word, Hancom and DrawingML, which differ in little but names."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from presidio_ko.archives.archive import Element, attribute, local_name
from presidio_ko.formats.columns import MARKUP, Column, Columns
from presidio_ko.formats.office.passages import Passage, Segment, tail_of, text_of
from presidio_ko.formats.tables import read_table

_SIGNS = {
    **dict.fromkeys(("tab", "ptab"), "\t"),
    **dict.fromkeys(("br", "cr", "lineBreak"), "\n"),
    **dict.fromkeys(("nbSpace", "fwSpace"), " "),
    "noBreakHyphen": "-",
    "hyphen": "-",
}
# Word wraps a tracked change in an element. Hancom marks its two ends, in any two paragraphs.
_WRAPPERS = {"del": "delete", "moveFrom": "delete", "ins": "insert", "moveTo": "insert"}
_MARKER = re.compile("(delete|insert)(Begin|End)")
_FIELD_WITH_A_VALUE = re.compile(r'[^\0-\x7f]|["@:]|\d{7}|\d-\d')


@dataclass
class _Paragraph:
    element: Element
    #: Each segment, and the tracked changes that it is part of.
    text: list[tuple[Segment, frozenset[str]]] = field(default_factory=list)
    field_code: list[Segment] = field(default_factory=list)

    def reading(self, without: str) -> list[Segment]:
        return [segment for segment, changes in self.text if without not in changes]


class Paragraphs:
    """The paragraphs of one part, in document order, nested ones included."""

    def __init__(self, root: Element, claimed: set[Element]) -> None:
        self._root, self._claimed = root, claimed
        self._found: dict[Element, _Paragraph] = {}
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
            elif name in ("t", "delText"):
                self._read_text(element, paragraph, changes)
            elif name in ("instrText", "delInstrText"):
                self._claimed.add(element)
                paragraph.field_code.append(text_of(element))
            elif name in _WRAPPERS:
                self._walk(element, paragraph, changes | {_WRAPPERS[name]})
            elif name != "pPr":  # its tabs are tab stops
                self._read_sign(name, paragraph, changes)
                self._walk(element, paragraph, changes)

    def _read_text(self, element: Element, paragraph: _Paragraph, changes: frozenset[str]) -> None:
        self._claimed.add(element)
        paragraph.text.append((text_of(element), changes | self._open_changes))
        for child in element:
            self._read_sign(local_name(child.tag), paragraph, changes)
            paragraph.text.append((tail_of(child), changes | self._open_changes))

    def _read_sign(self, name: str, paragraph: _Paragraph, changes: frozenset[str]) -> None:
        if name in _SIGNS:
            paragraph.text.append((Segment(_SIGNS[name]), changes | self._open_changes))
        elif name == "fldChar":
            paragraph.field_code.append(Segment("\n"))
        elif marker := _MARKER.fullmatch(name):
            others = self._open_changes - {marker[1]}
            self._open_changes = others | {marker[1]} if marker[2] == "Begin" else others

    def passages(
        self, part: str, columns: Columns, on_edit: Callable[[Element], object] | None = None
    ) -> Iterator[Passage]:
        column_of = dict(self._cell_columns(columns))
        for number, paragraph in enumerate(self._found.values(), 1):
            place = ("part", part, "paragraph", number)
            element = paragraph.element
            edited = (lambda _, element=element: on_edit(element)) if on_edit else None
            # As it reads with its changes accepted, and as it read before them.
            readings = [paragraph.reading(without="delete")]
            if any("delete" in changes for _, changes in paragraph.text):
                readings.append(paragraph.reading(without="insert"))
            readings.append([segment for segment, changes in paragraph.text if len(changes) > 1])
            for segments in filter(None, readings):
                yield Passage(segments, place, column_of.get(element), edited)
            if paragraph.field_code:
                code = Passage(paragraph.field_code, place)
                code.column = None if _FIELD_WITH_A_VALUE.search(code.text) else MARKUP
                yield code

    def visible_text(self) -> Iterator[str]:
        for paragraph in self._found.values():
            yield "".join(segment.text for segment in paragraph.reading(without="delete"))

    def _cell_columns(self, columns: Columns) -> Iterator[tuple[Element, Column]]:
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
                    if column := each.columns.get(at):
                        yield from ((paragraph.element, column) for paragraph in paragraphs)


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
    texts = {
        at: " ".join("".join(s.text for s in p.reading(without="delete")) for p in paragraphs)
        for at, paragraphs in row.items()
    }
    return {at: text for at, text in texts.items() if text.strip()}
