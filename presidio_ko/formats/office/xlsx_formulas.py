"""Formulas, and the names of sheets, ranges and tables that they use."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial

from presidio_ko.archives.archive import Element, local_name, remove
from presidio_ko.formats.columns import MARKUP, Column
from presidio_ko.formats.editing import Edit, Numbering, Place, edited
from presidio_ko.formats.office.passages import Passage, Segment, xml_safe

FORMULA_TAGS = (
    *("f", "formula", "formula1", "formula2", "definedName"),
    *("calculatedColumnFormula", "totalsRowFormula"),
)
_TOKEN = re.compile(
    r"""  "(?P<string>(?:[^"]|"")*+)"
    | (?P<sheet>'(?:[^']|'')++'|[\w.]++(?::[\w.]++)?)!
    | (?P<bracketed>\[[^\[\]]*+\])
    | (?P<number>\d{7,}+(?![\w.]))
    | (?P<name>[\w.\\]++)""",
    re.VERBOSE,
)
_NOT_IN_SHEET_NAME = str.maketrans("[]:*?/\\'", "()_○____")
_LONGEST_SHEET_NAME = 31
_ROOM_FOR_A_NUMBER = 6


@dataclass
class _Formula:
    element: Element
    text: str
    #: New text for strings and numbers, by where they start.
    literals: dict[int, str] = field(default_factory=dict)


class Formulas:
    def __init__(self, sheet_names: Iterable[str]) -> None:
        self._sheet_names = {name.casefold() for name in sheet_names}
        self._formulas: list[_Formula] = []
        self._new_sheet_names: dict[str, str] = {}
        self._lost_names: set[str] = set()
        self._frozen_groups: set[tuple[Element | None, str | None]] = set()
        self.frozen = 0

    def passages(self, element: Element, place: Place, column: Column | None) -> Iterator[Passage]:
        formula = _Formula(element, element.text or "")
        self._formulas.append(formula)
        for token in _TOKEN.finditer(formula.text):
            kind = token.lastgroup
            if kind in ("string", "number"):
                text = token[kind].replace('""', '"')
                on_edit = partial(_set_literal, formula, token.start(), text)
                yield Passage([Segment(text)], place, column, on_edit)
            elif kind == "sheet" and not self._sheet_names >= set(_sheets(token[kind].casefold())):
                yield self.name_passage(token[0], place)  # of another workbook
            elif kind in ("name", "bracketed") and not token[0].isascii():
                yield self.name_passage(token[0], place, MARKUP)

    def name_passage(
        self,
        name: str,
        place: Place,
        column: Column | None = None,
        on_loss: Callable[[], object] | None = None,
    ) -> Passage:
        """A name that cannot hold a placeholder, and so goes if it holds a value."""

        def lose(_: list[Edit]) -> None:
            self.lose(name)
            if on_loss:
                on_loss()

        return Passage([Segment(name.replace("_", " "))], place, column, lose)

    def lose(self, name: str) -> None:
        self._lost_names.add(name.casefold())

    def rename_sheet(self, name: str, numbering: Numbering, edits: list[Edit]) -> str:
        new = xml_safe(edited(name, edits)).translate(_NOT_IN_SHEET_NAME)
        new = numbering.unique(new[:_LONGEST_SHEET_NAME] or "_")
        if len(new) > _LONGEST_SHEET_NAME:
            new = numbering.unique(new[: _LONGEST_SHEET_NAME - _ROOM_FOR_A_NUMBER])
        self._new_sheet_names[name.casefold()] = new
        return new

    def freeze(self, formula: Element) -> None:
        """Leave a cell its value and take its formula, and that of the cells that share it."""
        if formula.get("t") == "shared" and formula.text:
            self._frozen_groups.add(_group(formula))
        self.frozen += 1
        remove(formula)

    def finish(self) -> None:
        for formula in self._formulas:
            parent = formula.element.getparent()
            if parent is None:
                continue
            text = self.rewritten(formula.text, formula.literals)
            if text is None and local_name(parent.tag) == "c":
                self.freeze(formula.element)
            elif text != formula.text:
                formula.element.text = "#REF!" if text is None else text
        for formula in self._formulas:
            element = formula.element
            if element.get("t") == "shared" and _group(element) in self._frozen_groups:
                self.freeze(element)

    def rewritten(self, text: str, literals: dict[int, str]) -> str | None:
        """The formula with its new literals and sheet names, or None if a name in it is lost."""
        edits = []
        for token in _TOKEN.finditer(text):
            if token.start() in literals:
                literal = literals[token.start()].replace('"', '""')
                edits.append(Edit(*token.span(), f'"{literal}"'))
            elif token[0].casefold() in self._lost_names:
                return None
            elif token["sheet"]:
                old = _sheets(token["sheet"])
                new = [self._new_sheet_names.get(name.casefold(), name) for name in old]
                if new != old:
                    quoted = ":".join(new).replace("'", "''")
                    edits.append(Edit(*token.span("sheet"), f"'{quoted}'"))
        return edited(text, edits)


def _sheets(reference: str) -> list[str]:
    return reference.removeprefix("'").removesuffix("'").replace("''", "'").split(":")


def _set_literal(formula: _Formula, start: int, text: str, edits: list[Edit]) -> None:
    formula.literals[start] = xml_safe(edited(text, edits))


def _group(formula: Element) -> tuple[Element | None, str | None]:
    return next(formula.iterancestors("{*}sheetData"), None), formula.get("si")
