"""Excel workbooks."""

import re
from collections.abc import Iterator
from functools import partial

from lxml import etree
from openpyxl.utils import column_index_from_string, get_column_letter

from presidio_ko.archives.archive import Element, attribute, remove, remove_all
from presidio_ko.archives.relationships import related
from presidio_ko.formats.columns import MARKUP, SEARCH_TOKEN_SUFFIX, Column
from presidio_ko.formats.editing import Edit, Job, Numbering, Place, search_tokens
from presidio_ko.formats.office.package import mend, open_package
from presidio_ko.formats.office.paragraphs import Paragraphs
from presidio_ko.formats.office.passages import Passage, Segment, edit_passages, xml_safe
from presidio_ko.formats.office.unclaimed_text import sweep
from presidio_ko.formats.office.xlsx_cells import Cells, set_text, text_runs
from presidio_ko.formats.office.xlsx_formulas import FORMULA_TAGS, Formulas
from presidio_ko.formats.table_labels import heading_column
from presidio_ko.formats.tables import read_table

_PAGE_TEXTS = [f"{{*}}{p}{end}" for p in ("odd", "even", "first") for end in ("Header", "Footer")]
_PAGE_CODE = re.compile(r'(&"[^"]*"|&\d{1,3}|&K[0-9A-Fa-f+-]{6}|&.)')
_Row = tuple[Element, int, dict[int, Element]]


def rewrite_xlsx(job: Job) -> None:
    _Workbook(job).rewrite()


class _Workbook:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._archive, self._main = open_package(job, "XLSX", "workbook")
        self._root = self._archive.xml[self._main]
        for root in self._archive.xml.values():
            # Readings of Chinese characters, and copies of other workbooks' cells.
            remove_all(root, "rPh")
            if remove_all(root, "sheetDataSet"):
                self._archive.note_loss("copy of a linked workbook")
        styles, strings = (
            next(
                map(self._archive.xml.get, related(self._archive, self._main, kind).values()), None
            )
            for kind in ("styles", "sharedStrings")
        )
        self._cells = Cells(self._root, styles, strings)
        self._formulas = Formulas(tab.get("name", "") for tab in self._root.iter("{*}sheet"))
        self._claimed: set[Element] = set()
        self._edits: dict[Element, list[Edit]] = {}
        self._token_cells: list[tuple[Element, int, int, Element | None, bool]] = []
        #: Attributes that the sweep must not edit, taken out until it is done.
        self._set_aside: list[tuple[Element, str, str]] = []

    def rewrite(self) -> None:
        archive, editor = self._archive, self._job.editor
        sheets = self._sheets()
        passages = [
            *(p for n, sheet in sheets.items() for p in self._cell_passages(sheet, n)),
            *self._name_passages(),
            *(p for part, root in archive.xml.items() for p in self._other_passages(part, root)),
        ]
        passages += sweep(archive, editor.columns, self._claimed)
        for element, key, value in self._set_aside:
            element.set(key, value)
        edit_passages(passages, self._job, archive.images)

        self._formulas.finish()
        for element, key, value in self._set_aside:
            if key == "location":
                element.set(key, self._formulas.rewritten(value, {}) or "A1")
        self._add_search_tokens()
        self._cells.rebuild_strings(list(sheets.values()))
        if self._formulas.frozen:
            archive.drop_matching("calcChain", reported=False)  # Excel builds it again
            editor.warn(f"Formulas were replaced by their results ({self._formulas.frozen}).")
        mend(archive)
        archive.write(self._job.target, editor.warn)

    def _sheets(self) -> dict[int, Element]:
        """Every part with cells, by its tab's number. Any that no tab shows come last."""
        parts = related(self._archive, self._main, "worksheet")
        listed = [parts.get(attribute(tab, "id") or "", "") for tab in self._root.iter("{*}sheet")]
        names = [*listed, *(name for name in self._archive.xml if name not in listed)]
        return {
            number: root
            for number, root in enumerate(map(self._archive.xml.get, names), 1)
            if root is not None and root.find("{*}sheetData") is not None
        }

    def _cell_passages(self, sheet: Element, number: int) -> Iterator[Passage]:
        rows = list(_rows(sheet))
        free_column = 1 + max((max(cells, default=0) for _, _, cells in rows), default=0)
        with_texts = ((row, self._texts(row)) for row in rows)
        for each in read_table(with_texts, self._job.editor.columns):
            row, line, cells = each.row
            for at, cell in cells.items():
                place = ("sheet", number, "cell", f"{get_column_letter(at)}{line}")
                yield from self._of_cell(cell, each.cells.get(at), place, each.columns.get(at))
            for column, at in enumerate(each.searchable, free_column):
                self._token_cells.append((row, line, column, cells.get(at), each.is_header))

    def _texts(self, row: _Row) -> dict[int, str]:
        texts = ((at, self._cells.text(cell)) for at, cell in row[2].items())
        return {at: text for at, text in texts if text.strip()}

    def _of_cell(
        self, cell: Element, text: str | None, place: Place, column: Column | None
    ) -> Iterator[Passage]:
        formula = cell.find("{*}f")
        if text:
            self._claimed.update(cell.iter("{*}v", "{*}t"))
            on_edit = partial(self._edit_cell, cell, formula, text)
            yield Passage([Segment(text)], place, column, on_edit)
        if formula is not None:
            self._claimed.add(formula)
            # With a result to go by, its strings are arguments such as "yyyy", not the value.
            own = column if not text or (column and column.keep) else None
            yield from self._formulas.passages(formula, place, own)

    def _edit_cell(
        self, cell: Element, formula: Element | None, text: str, edits: list[Edit]
    ) -> None:
        self._edits[cell] = edits
        if formula is not None:
            self._formulas.freeze(formula)  # or Excel would work the value out again
        self._cells.write(cell, text, edits)

    def _name_passages(self) -> Iterator[Passage]:
        tabs = list(self._root.iter("{*}sheet"))
        numbering = Numbering(tab.get("name", "") for tab in tabs)
        for number, tab in enumerate(tabs, 1):
            name = self._take(tab, "name")

            def rename(edits: list[Edit], tab: Element = tab, name: str = name) -> None:
                tab.set("name", self._formulas.rename_sheet(name, numbering, edits))

            yield Passage([Segment(name)], ("sheet", number), _unless_default(name), rename)
        for defined in self._root.iter("{*}definedName"):
            if not (name := self._take(defined, "name")).startswith("_xlnm."):
                place = ("part", self._main)
                yield self._formulas.name_passage(name, place, on_loss=partial(remove, defined))

    def _other_passages(self, part: str, root: Element) -> Iterator[Passage]:
        place = ("part", part)
        yield from Paragraphs(root, self._claimed).passages(part, self._job.editor.columns)
        for comment in root.iterfind(".//{*}comment/{*}text"):
            self._claimed.update(comment.iter("{*}t"))
            yield Passage(text_runs(comment), place)
        for element in root.iter(*(f"{{*}}{name}" for name in FORMULA_TAGS)):
            if element not in self._claimed and element.text:
                self._claimed.add(element)
                yield from self._formulas.passages(element, place, None)
        for element in root.iter(*_PAGE_TEXTS):
            self._claimed.add(element)
            yield _page_text(element, place)
        for link in root.iterfind(".//{*}hyperlink[@location]"):
            if attribute(link, "id") is None and "!" in link.get("location", ""):
                self._take(link, "location")
        if str(root.tag).endswith("}table"):
            yield from self._table_passages(part, root)

    def _table_passages(self, part: str, table: Element) -> Iterator[Passage]:
        """Excel wants a table's column names to equal its header cells, so an edit ends it."""
        name = self._take(table, "displayName")

        def drop() -> None:
            self._formulas.lose(name)
            if part in self._archive.xml:
                self._archive.drop(part)

        named = [table, *table.iter("{*}tableColumn")]
        for text in dict.fromkeys([name, *(self._take(each, "name") for each in named)]):
            yield self._formulas.name_passage(text, ("part", part), heading_column(text), drop)

    def _take(self, element: Element, key: str) -> str:
        value = element.get(key, "")
        if value:
            self._set_aside.append((element, key, value))
            element.set(key, "")
        return value

    def _add_search_tokens(self) -> None:
        for row, line, column, source, is_header in self._token_cells:
            if source is None:
                continue
            if is_header:
                text = self._cells.text(source).strip() + SEARCH_TOKEN_SUFFIX
            else:
                text = search_tokens(self._edits.get(source, ()))
            cell = etree.SubElement(row, source.tag, r=f"{get_column_letter(column)}{line}")
            set_text(cell, text)
            row.attrib.pop("spans", "")
        for sheet in {row.getroottree().getroot() for row, *_ in self._token_cells}:
            remove_all(sheet, "dimension")


def _unless_default(sheet_name: str) -> Column | None:
    return MARKUP if re.fullmatch(r"(?:Sheet|Chart|시트) ?\d{0,3}", sheet_name) else None


def _rows(sheet: Element) -> Iterator[_Row]:
    """Rows with their numbers and cells. Either may leave out its position."""
    line = 0
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        previous, line = line, int(row.get("r") or line + 1)
        if line > previous + 1:
            yield row, line - 1, {}  # empty rows are not stored, but they part tables
        cells, at = {}, 0
        for cell in row.iterfind("{*}c"):
            letters = cell.get("r", "").rstrip("0123456789")
            at = column_index_from_string(letters) if letters else at + 1
            cells[at] = cell
        yield row, line, cells


def _page_text(element: Element, place: Place) -> Passage:
    """A header or footer, in which codes such as &C and &12 stand right against the text."""
    parts = _PAGE_CODE.split(element.text or "")

    def write(index: int, text: str) -> None:
        parts[index] = xml_safe(text).replace("&", "&&")
        element.text = "".join(parts)

    segments = [
        Segment(" ") if index % 2 else Segment(part, partial(write, index))
        for index, part in enumerate(parts)
    ]
    return Passage(segments, place)
