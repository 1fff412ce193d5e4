"""An XLSX file under the rules for whole columns and rows, written as a new workbook of values.

Charts, pivot tables and formulas keep copies of cells, and would give away a dropped column, a row
that was left out or a date before its shift. So nothing but the cells is carried over.
"""

import re
from collections.abc import Iterator, Set
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.utils import get_column_letter

from presidio_ko.errors import InputError
from presidio_ko.formats.columns import SEARCH_TOKEN_SUFFIX
from presidio_ko.formats.editing import Editor, Job, Numbering, Piece, edited, search_tokens
from presidio_ko.formats.tables import TableRow, read_table
from presidio_ko.formats.tabular.grid_rules import Edits, GridRules
from presidio_ko.formats.tabular.sheets import Sheet, SheetRow, typed_sheets
from presidio_ko.formats.typed_values import shown, with_edits

_GENERAL = "General"
_NOT_IN_A_TITLE = re.compile(r"[\\*?:/\[\]]")
_DEFAULT_TITLE = re.compile(r"(?:Sheet|시트) ?\d{0,3}")
_LONGEST_TITLE = 26  # Excel allows 31 characters, and a number may be added
# A number format can hold any text. Those of dates and units have single syllables at most.
_WORDS_IN_FORMAT = re.compile(r'[가-힣]{2}|"[^"]*(?:\d{3}|[A-Za-z]{5})[^"]*"')
_Cell = tuple[Any, str]


def rewrite_as_plain_workbook(job: Job) -> None:
    """Write the values of each sheet of `job`, with the table rules applied."""
    editor, book, titles = job.editor, Workbook(write_only=True), Numbering()
    notes, rows_judged_before = None, editor.table.rows
    for number, sheet in enumerate(typed_sheets(job.source), 1):
        rules = GridRules(editor, may_be_notes=True)
        written = book.create_sheet(titles.unique(_title(sheet, number, editor)))
        written.sheet_state = "visible" if sheet.is_visible else "hidden"
        try:
            for row in _rows(sheet, number, rules, editor):
                written.append([_cell(written, *each) for each in row])
        except InputError as error:
            raise InputError(f"Sheet {number}: {error}") from None
        finally:
            written.close()
        if rules.is_notes:
            notes = rules
            editor.warn(f"Sheet {number} has no column of the policy, so its rows all stay.")
    if notes and editor.table.rows == rows_judged_before:
        raise notes.missing_column()
    book.save(job.target)
    editor.warn(
        "The workbook is written as plain values, so that no copy of an old value stays. Formulas "
        "became their saved results, and styles, comments, charts and pictures were left out."
    )


def _title(sheet: Sheet, number: int, editor: Editor) -> str:
    if _DEFAULT_TITLE.fullmatch(sheet.name):
        return sheet.name
    [edits] = editor.edit([Piece(sheet.name, ("sheet", number))])
    title = _NOT_IN_A_TITLE.sub("", edited(sheet.name, edits))[:_LONGEST_TITLE]
    return title or f"Sheet{number}" if edits else sheet.name


def _rows(sheet: Sheet, number: int, rules: GridRules, editor: Editor) -> Iterator[list[_Cell]]:
    table = read_table(((row, _texts(row)) for row in sheet.rows), editor.columns)
    return rules.apply(
        table,
        lambda row, at: ("sheet", number, "cell", f"{get_column_letter(at + 1)}{row.number}"),
        _written,
    )


def _texts(row: SheetRow) -> dict[int, str]:
    return {at: text for at, value in row.values.items() if (text := shown(value)).strip()}


def _written(each: TableRow[SheetRow], edits: Edits, dropped: Set[int]) -> list[_Cell]:
    row, width = each.row, 1 + max(each.names, default=-1) if each.searchable else 0
    cells: list[_Cell] = [(None, _GENERAL)] * max(width, 1 + max(row.values, default=-1))
    for at, value in row.values.items():
        new = with_edits(value, each.cells.get(at, ""), edits.get(at, ()), each.columns.get(at))
        is_plain = isinstance(new, str) or _WORDS_IN_FORMAT.search(row.formats[at])
        cells[at] = new, _GENERAL if is_plain else row.formats[at]
    tokens = [
        f"{cells[at][0]}{SEARCH_TOKEN_SUFFIX}"
        if each.is_header
        else search_tokens(edits.get(at, ()))
        for at in each.searchable
    ]
    before = [cell for at, cell in enumerate(cells[:width]) if at not in dropped]
    after = [cell for at, cell in enumerate(cells[width:], width) if at not in dropped]
    return [*before, *((text or None, _GENERAL) for text in tokens), *after]


def _cell(sheet: Any, value: Any, number_format: str) -> Any:
    if isinstance(value, str):
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", value))
        cell.data_type = "s"  # or text that begins with = would be stored as a formula
        return cell
    if number_format == _GENERAL:
        return value
    cell = WriteOnlyCell(sheet, value)
    cell.number_format = number_format
    return cell
