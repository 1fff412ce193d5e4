"""A worksheet's cells as the text that Excel shows for them."""

import datetime
import re

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from presidio_ko.archives.archive import Element
from presidio_ko.archives.escapes import unescaped_text
from presidio_ko.errors import InputError

# The dates among the built-in formats of Korean, Japanese and Chinese Excel.
EAST_ASIAN_DATES = frozenset((*range(27, 32), *range(34, 37), *range(50, 59)))
# As 000-0000-0000, or the last section of [<=999999]####-####;(0##) ####-####.
_DIGIT_TEMPLATE = re.compile(r"[0#() -]{5,}")
_DECORATION = re.compile(r'\[[^\]]*\]|["\\]')


class CellReader:
    """Reads the cells of one workbook, given its main part, its styles and its shared strings."""

    def __init__(self, workbook: Element, styles: Element | None, strings: Element | None) -> None:
        settings = workbook.find("{*}workbookPr")
        in_1904 = settings is not None and settings.get("date1904") in ("1", "true")
        self._epoch = MAC_EPOCH if in_1904 else WINDOWS_EPOCH
        self._formats = [] if styles is None else _number_formats(styles)
        #: The table of shared strings. A cell of type `s` holds an index into it.
        self.shared_texts = (
            [] if strings is None else list(map(joined_text, strings.findall("{*}si")))
        )

    def text(self, cell: Element) -> str:
        """What Excel shows in `cell`. Truth values and errors give an empty string."""
        kind = cell.get("t", "n")
        if kind == "inlineStr":
            return joined_text(cell)
        value = next((child.text for child in cell if child.tag[-2:] in ("}v", "v")), None)
        if not value:
            return joined_text(cell) if len(cell) else ""  # a string whose type was left out
        if kind in ("b", "e"):
            return ""
        try:
            if kind == "s":
                return self.shared_texts[int(value)]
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


def joined_text(holder: Element) -> str:
    """The text of a string's runs, without the readings that may be noted above them."""
    runs = holder.iter("{*}t")
    return "".join(unescaped_text(run) for run in runs if not _is_reading(run.getparent()))


def _is_reading(element: Element | None) -> bool:
    return element is not None and element.tag[-3:] == "rPh"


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
        is_date = is_date_format(code) if code else number in EAST_ASIAN_DATES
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
