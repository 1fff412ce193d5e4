"""The rows of a workbook's visible sheets, as Excel shows them."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from openpyxl.utils.cell import coordinate_to_tuple

from presidio_ko.directory.grids import MAX_COLUMNS, Row
from presidio_ko.errors import ConfigurationError, InputError
from presidio_ko.formats.office.archive import Archive, Element, attribute, remove_all
from presidio_ko.formats.office.package import related
from presidio_ko.formats.office.xlsx_cells import Cells


def read_sheets(path: Path) -> list[list[Row]]:
    try:
        with path.open("rb") as file:
            return list(_sheets(Archive(file, "XLSX")))
    except OSError as error:
        problem = f"{error.strerror}."
    except InputError as error:
        problem = str(error)
    except (ValueError, LookupError, UnboundLocalError):
        problem = "It is damaged, or not a workbook. Open it in Excel and save it."
    raise ConfigurationError(f"Cannot read the directory {path}: {problem}")


def _sheets(archive: Archive) -> Iterator[list[Row]]:
    (main,) = related(archive, "", "officeDocument").values()
    workbook = archive.xml[main]
    styles, strings = (
        next(map(archive.xml.get, related(archive, main, kind).values()), None)
        for kind in ("styles", "sharedStrings")
    )
    if strings is not None:
        remove_all(strings, "rPh")  # readings of Chinese characters
    cells, parts = Cells(workbook, styles, strings), related(archive, main, "worksheet")
    for tab in workbook.iter("{*}sheet"):
        part = parts.get(attribute(tab, "id") or "")
        if part and tab.get("state", "visible") == "visible":
            yield list(_rows(archive.xml[part], cells))


def _rows(sheet: Element, cells: Cells) -> Iterator[Row]:
    # A team that is merged down beside its members is stored in the first row alone.
    merged_until: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for merge in sheet.iter("{*}mergeCell"):
        first, _, last = merge.get("ref", "").partition(":")
        top, column = coordinate_to_tuple(first)
        if column <= MAX_COLUMNS:
            merged_until[top][column] = coordinate_to_tuple(last or first)[0]
    carried: dict[int, tuple[int, str]] = {}
    number = 0
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        number = int(row.get("r", number + 1))
        carried = {column: each for column, each in carried.items() if each[0] >= number}
        texts = {**_texts(row, cells), **{column: text for column, (_, text) in carried.items()}}
        for column, bottom in merged_until.get(number, {}).items():
            carried[column] = bottom, texts.get(column, "")
        yield Row(number, [texts.get(at, "") for at in range(1, max(texts, default=0) + 1)])


def _texts(row: Element, cells: Cells) -> dict[int, str]:
    texts, column = {}, 0
    for cell in row.iterfind("{*}c"):
        column = coordinate_to_tuple(place)[1] if (place := cell.get("r")) else column + 1
        if text := cells.text(cell).strip():
            texts[min(column, MAX_COLUMNS + 1)] = text  # one past the limit is enough to refuse
    return texts
