"""An XLSX of values alone, made in memory.

openpyxl writes each sheet to a named temporary file, where a killed run would leave the originals.
"""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

from openpyxl.utils import get_column_letter
from openpyxl.utils.datetime import to_excel

from presidio_ko._support.limits import Allowance
from presidio_ko.formats.office.passages import xml_safe

Value = int | float | str | bool | time | date | datetime | timedelta
Corner = tuple[int, int]

_MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
# The built-in number format of each kind of value. A datetime is also a date, so it comes first.
_FORMATS = {datetime: 22, date: 14, time: 21, timedelta: 46}
_STYLES = f"""<styleSheet {_MAIN}><fonts><font/></fonts>
<fills><fill><patternFill/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs><cellXfs><xf/>
{"".join(f'<xf numFmtId="{n}" applyNumberFormat="1"/>' for n in (*_FORMATS.values(), 1))}
</cellXfs><cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>"""
_ESCAPE_LIKE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")


class Sheet(NamedTuple):
    """A sheet whose `rows` begin at A1. Corners are a row and a column, counted from 0."""

    name: str
    is_hidden: bool
    rows: Iterable[Sequence[Value]]
    merged: Sequence[tuple[Corner, Corner]]


def workbook_of_values(sheets: Iterable[Sheet], allowance: Allowance) -> io.BytesIO:
    """The XLSX file of `sheets`, whose XML is charged to `allowance`."""
    file = io.BytesIO()
    tabs, parts = [], {"styles.xml": "styles"}
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number, sheet in enumerate(sheets, 1):
            parts[f"worksheets/sheet{number}.xml"] = "worksheet"
            state = ' state="hidden"' * sheet.is_hidden
            name = quoteattr(xml_safe(sheet.name))
            tabs.append(f'<sheet name={name} sheetId="{number}"{state} r:id="rId{number}"/>')
            with archive.open(f"xl/worksheets/sheet{number}.xml", "w") as part:
                for text in _sheet(sheet):
                    allowance.spend(part.write(text.encode()))
        workbook = f'<workbook {_MAIN} xmlns:r="{_RELATION}"><sheets>{"".join(tabs)}</sheets>'
        archive.writestr("xl/workbook.xml", f"{workbook}</workbook>")
        archive.writestr("xl/styles.xml", _STYLES)
        archive.writestr("xl/_rels/workbook.xml.rels", _relationships(parts))
        archive.writestr("_rels/.rels", _relationships({"xl/workbook.xml": "officeDocument"}))
        archive.writestr("[Content_Types].xml", _types({"workbook.xml": "sheet.main", **parts}))
    file.seek(0)
    return file


def _sheet(sheet: Sheet) -> Iterator[str]:
    yield f'<worksheet {_MAIN}><sheetFormatPr defaultColWidth="16" defaultRowHeight="15"/>'
    yield "<sheetData>"
    for line, row in enumerate(sheet.rows):
        cells = [_cell((line, at), value) for at, value in enumerate(row) if value != ""]
        if cells:
            yield f'<row r="{line + 1}">{"".join(cells)}</row>'
    yield "</sheetData>"
    if sheet.merged:
        ranges = (f'<mergeCell ref="{_address(a)}:{_address(b)}"/>' for a, b in sheet.merged)
        yield f"<mergeCells>{''.join(ranges)}</mergeCells>"
    yield "</worksheet>"


def _cell(corner: Corner, value: Value) -> str:
    start = f'<c r="{_address(corner)}"'
    if isinstance(value, str):
        text = escape(_ESCAPE_LIKE.sub("_x005F_", xml_safe(value)))
        return f'{start} t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
    if isinstance(value, bool):
        return f'{start} t="b"><v>{value:d}</v></c>'
    if isinstance(value, int | float):
        # In the general format Excel would show a long number as 9.00101E+12.
        style = len(_FORMATS) + 1 if value % 1 == 0 else 0
        return f'{start} s="{style}"><v>{value:.17g}</v></c>'
    style = next(n for n, kind in enumerate(_FORMATS, 1) if isinstance(value, kind))
    days = to_excel(value)  # type: ignore[no-untyped-call]
    return f'{start} s="{style}"><v>{days}</v></c>'


def _address(corner: Corner) -> str:
    return f"{get_column_letter(corner[1] + 1)}{corner[0] + 1}"


def _relationships(kinds: dict[str, str]) -> str:
    entries = (
        f'<Relationship Id="rId{number}" Type="{_RELATION}/{kind}" Target="{target}"/>'
        for number, (target, kind) in enumerate(kinds.items())
    )
    return f'<Relationships xmlns="{_PACKAGE}/relationships">{"".join(entries)}</Relationships>'


def _types(kinds: dict[str, str]) -> str:
    entries = (
        f'<Override PartName="/xl/{name}" ContentType="{_TYPE}.{kind}+xml"/>'
        for name, kind in kinds.items()
    )
    return (
        f'<Types xmlns="{_PACKAGE}/content-types"><Default Extension="rels" '
        f'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f"{''.join(entries)}</Types>"
    )
