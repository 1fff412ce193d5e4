"""Formulas, and the names of sheets, ranges and tables that they use."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial

from presidio_ko.archives.archive import Element, local_name, remove
from presidio_ko.formats.columns import CODE, ENTERED, MARKUP, Column
from presidio_ko.formats.editing import Edit, Numbering, Place, edited
from presidio_ko.formats.office.passages import Passage, Segment, xml_safe
from presidio_ko.formats.program_values import is_token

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
class Formula:
    """A formula as it was read, and the edits that wait for it."""

    element: Element
    text: str
    #: New text for strings and numbers, by where they start.
    literals: dict[int, str] = field(default_factory=dict)


class Formulas:
    """Reads a workbook's formulas, and rewrites them once the fate of each name is known.

    Args:
        sheet_names: The names of the workbook's own sheets.
    """

    def __init__(self, sheet_names: Iterable[str]) -> None:
        self._sheet_names = {name.casefold() for name in sheet_names}
        self._read: list[Formula] = []
        self._new_sheet_names: dict[str, str] = {}
        self._lost_names: set[str] = set()
        self._frozen_groups: set[str | None] = set()
        #: How many formulas were replaced by their results.
        self.frozen = 0

    def passages(self, element: Element, place: Place, column: Column | None) -> Iterator[Passage]:
        """The strings, long numbers and foreign names of the formula in `element`.

        Args:
            element: Holds the formula.
            place: Where it is.
            column: The column that its strings and numbers are values of, if any.
        """
        formula = Formula(element, element.text or "")
        self._read.append(formula)
        for token in _TOKEN.finditer(formula.text):
            kind = token.lastgroup
            if kind in ("string", "number"):
                text = token[kind].replace('""', '"')
                on_edit = partial(_set_literal, formula, token.start(), text)
                own = column or (ENTERED if is_token(text) else None)
                yield Passage([Segment(text)], place, own, on_edit)
            elif kind == "sheet" and not self._sheet_names >= set(_sheets(token[kind].casefold())):
                # A sheet of another workbook, or that workbook's path.
                yield self.name_passage(token[0], place, CODE if token[0].isascii() else None)
            elif kind in ("name", "bracketed") and not token[0].isascii():
                yield self.name_passage(token[0], place, MARKUP)

    def take_read(self) -> list[Formula]:
        """The formulas that `passages` has read since the last call, for `finish`."""
        read, self._read = self._read, []
        return read

    def begin_sheet(self) -> None:
        """Forget the groups of shared formulas, which each sheet numbers anew."""
        self._frozen_groups.clear()

    def name_passage(
        self,
        name: str,
        place: Place,
        column: Column | None = None,
        on_loss: Callable[[], object] | None = None,
    ) -> Passage:
        """A passage for `name`, which cannot hold a placeholder and so is lost if it has a value.

        Args:
            name: The name of a range, a table or a column.
            place: Where it is.
            column: How it is read.
            on_loss: Called if it is lost.
        """

        def lose(_: list[Edit]) -> None:
            self.lose(name)
            if on_loss:
                on_loss()

        return Passage([Segment(name.replace("_", " "))], place, column, lose)

    def lose(self, name: str) -> None:
        """Note that formulas can no longer use `name`."""
        self._lost_names.add(name.casefold())

    def rename_sheet(self, name: str, numbering: Numbering, edits: list[Edit]) -> str:
        """The sheet `name` with its `edits`, made valid for Excel and unique by `numbering`."""
        new = xml_safe(edited(name, edits)).translate(_NOT_IN_SHEET_NAME)
        new = numbering.unique(new[:_LONGEST_SHEET_NAME] or "_")
        if len(new) > _LONGEST_SHEET_NAME:
            new = numbering.unique(new[: _LONGEST_SHEET_NAME - _ROOM_FOR_A_NUMBER])
        self._new_sheet_names[name.casefold()] = new
        return new

    def freeze(self, formula: Element) -> None:
        """Leave a cell its value and take its formula, and that of the cells that share it."""
        if formula.get("t") == "shared" and formula.text:
            self._frozen_groups.add(formula.get("si"))
        self.frozen += 1
        remove(formula)

    def finish(self, formulas: list[Formula]) -> None:
        """Write the new text of `formulas`. A cell that uses a lost name keeps only its value."""
        for formula in formulas:
            parent = formula.element.getparent()
            if parent is None:
                continue
            text = self.rewritten(formula.text, formula.literals)
            if text is None and local_name(parent.tag) == "c":
                self.freeze(formula.element)
            elif text != formula.text:
                formula.element.text = "#REF!" if text is None else text
        for formula in formulas:
            element = formula.element
            is_shared = element.get("t") == "shared" and element.getparent() is not None
            if is_shared and element.get("si") in self._frozen_groups:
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


def _set_literal(formula: Formula, start: int, text: str, edits: list[Edit]) -> None:
    formula.literals[start] = xml_safe(edited(text, edits))
