"""A worksheet's cells as the text that they show, and new text written into them."""

import copy
import datetime
import re
from collections.abc import Sequence

from lxml import etree
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from presidio_ko.errors import InputError
from presidio_ko.formats.editing import Edit, edited
from presidio_ko.formats.office.archive import Element, local_name, remove
from presidio_ko.formats.office.passages import Segment, cell_text_of, set_cell_text, spread

# The dates among the built-in formats of Korean, Japanese and Chinese Excel.
_EAST_ASIAN_DATES = frozenset((*range(27, 32), *range(34, 37), *range(50, 59)))
# As 000-0000-0000, or the last section of [<=999999]####-####;(0##) ####-####.
_DIGIT_TEMPLATE = re.compile(r"[0#() -]{5,}")
_DECORATION = re.compile(r'\[[^\]]*\]|["\\]')


def text_runs(holder: Element) -> list[Segment]:
    return [cell_text_of(element) for element in holder.iter("{*}t")]


class Cells:
    def __init__(self, workbook: Element, styles: Element | None, strings: Element | None) -> None:
        settings = workbook.find("{*}workbookPr")
        in_1904 = settings is not None and settings.get("date1904") in ("1", "true")
        self._epoch = MAC_EPOCH if in_1904 else WINDOWS_EPOCH
        self._formats = [] if styles is None else _number_formats(styles)
        self._table = strings
        self._strings = [] if strings is None else strings.findall("{*}si")
        self._texts = ["".join(run.text for run in text_runs(each)) for each in self._strings]
        self._edited_strings: dict[tuple[int, tuple[Edit, ...]], int] = {}
        if strings is not None:
            strings.clear()  # until `rebuild_strings`, so that they are read only as cells

    def text(self, cell: Element) -> str:
        kind, value = cell.get("t", "n"), cell.findtext("{*}v") or ""
        if kind == "inlineStr":
            return "".join(run.text for run in text_runs(cell))
        if kind in ("b", "e") or not value:
            return ""
        try:
            if kind == "s":
                return self._texts[int(value)]
            if kind == "n":
                return self._number(value, int(cell.get("s", "0")))
        except (ValueError, IndexError):
            raise InputError("A cell is damaged. Open the file in Excel and save it.") from None
        return value.removesuffix("T00:00:00") if kind == "d" else value

    def _number(self, value: str, style: int) -> str:
        number = float(value)
        is_date, template = self._formats[style] if style < len(self._formats) else (False, "")
        if is_date and 1 <= number < 2_958_466:  # up to the year 9999
            moment = from_excel(number, self._epoch)
            assert isinstance(moment, datetime.datetime)
            return f"{moment:%Y-%m-%d %H:%M:%S}".removesuffix(" 00:00:00")
        if not number.is_integer():
            return f"{number:.15g}"
        digits = value if value.isdecimal() else str(int(number))
        return _in_template(digits, template) if template else digits

    def write(self, cell: Element, text: str, edits: Sequence[Edit]) -> None:
        kind = cell.get("t")
        if kind == "inlineStr":
            _edit_runs(cell, edits)
        elif kind == "s":
            # Another cell may share the string and stand in another column, so it is copied.
            value = cell.findall("{*}v")[0]
            key = (int(value.text or ""), tuple(edits))
            if key not in self._edited_strings:
                self._edited_strings[key] = len(self._strings)
                self._strings.append(copy.deepcopy(self._strings[key[0]]))
                _edit_runs(self._strings[-1], edits)
                self._texts.append(edited(text, edits))
            value.text = str(self._edited_strings[key])
        else:
            set_text(cell, edited(text, edits))

    def rebuild_strings(self, sheets: Sequence[Element]) -> None:
        """Fill the shared table with the strings that cells use. The others are left out."""
        if self._table is None:
            return
        positions: dict[int, int] = {}
        for sheet in sheets:
            for value in sheet.iterfind("{*}sheetData/{*}row/{*}c[@t='s']/{*}v"):
                if value.text:
                    value.text = str(positions.setdefault(int(value.text), len(positions)))
        self._table.extend(self._strings[index] for index in positions)


def set_text(cell: Element, text: str) -> None:
    """Make the cell a string, which is never evaluated, whatever it begins with."""
    namespace = str(cell.tag).removesuffix(local_name(cell.tag))
    for child in list(cell):
        remove(child)
    cell.set("t", "inlineStr")
    holder = etree.SubElement(cell, f"{namespace}is")
    set_cell_text(etree.SubElement(holder, f"{namespace}t"), text)


def _edit_runs(holder: Element, edits: Sequence[Edit]) -> None:
    runs = text_runs(holder)
    spread(edits, runs)
    for run in runs:
        run.flush()


def _number_formats(styles: Element) -> list[tuple[bool, str]]:
    """For each cell style, whether it shows a date, and its template for digits if it has one."""
    codes = dict(BUILTIN_FORMATS)
    for each in styles.iterfind("{*}numFmts/{*}numFmt"):
        codes[int(each.get("numFmtId", "0"))] = each.get("formatCode", "")
    formats = []
    for style in styles.iterfind("{*}cellXfs/{*}xf"):
        number = int(style.get("numFmtId", "0"))
        code = codes.get(number, "")
        template = _DECORATION.sub("", code.rpartition(";")[2])
        is_template = _DIGIT_TEMPLATE.fullmatch(template) and (";" not in code or "[<" in code)
        is_date = is_date_format(code) if code else number in _EAST_ASIAN_DATES
        formats.append((is_date, template if is_template else ""))
    return formats


def _in_template(digits: str, template: str) -> str:
    left, shown = list(digits), []
    for sign in reversed(template):
        if sign not in "0#":
            shown.append(sign)
        elif left or sign == "0":
            shown.append(left.pop() if left else "0")
    return "".join([*left, *reversed(shown)]).strip("- ")
