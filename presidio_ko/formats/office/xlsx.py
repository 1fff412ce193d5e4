"""Excel workbooks. The sheets' rows are streamed, and everything else is held in memory."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from openpyxl.utils import column_index_from_string

from presidio_ko.archives.archive import Element, attribute, remove, remove_all
from presidio_ko.archives.relationships import related
from presidio_ko.formats.columns import MARKUP, Column
from presidio_ko.formats.editing import Edit, Job, Numbering, Place
from presidio_ko.formats.embedded import edit_pieces
from presidio_ko.formats.office.finishing import finish
from presidio_ko.formats.office.package import mend, open_package
from presidio_ko.formats.office.paragraphs import Paragraphs
from presidio_ko.formats.office.passages import Passage, Segment, edit_passages, xml_safe
from presidio_ko.formats.office.unclaimed_text import sweep
from presidio_ko.formats.office.xlsx_cells import Cells, text_runs
from presidio_ko.formats.office.xlsx_formulas import FORMULA_TAGS, Formulas
from presidio_ko.formats.office.xlsx_sheet import Sheet
from presidio_ko.formats.program_values import name_column
from presidio_ko.formats.table_labels import heading_column
from presidio_ko.formats.two_passes import FirstPass

_PAGE_TEXTS = [f"{{*}}{p}{end}" for p in ("odd", "even", "first") for end in ("Header", "Footer")]
_PAGE_CODE = re.compile(r'(&"[^"]*"|&\d{1,3}|&K[0-9A-Fa-f+-]{6}|&.)')
_FIRST_COLUMN = re.compile(r"\$?([A-Z]{1,3})")


def rewrite_xlsx(job: Job) -> None:
    """Rewrite the workbook of `job`."""
    _Workbook(job).rewrite()


class _Workbook:
    def __init__(self, job: Job) -> None:
        self._job = job
        archive, self._main = open_package(job, "XLSX", "workbook", streamed=True)
        self._archive, self._root = archive, archive.xml[self._main]
        for root in archive.xml.values():
            # Readings of Chinese characters, and copies of other workbooks' cells.
            remove_all(root, "rPh")
            if remove_all(root, "sheetDataSet"):
                archive.note_loss("copy of a linked workbook")
        styles, self._strings = (
            next(iter(related(archive, self._main, kind).values()), "")
            for kind in ("styles", "sharedStrings")
        )
        self._cells = Cells(self._root, archive.xml.get(styles), archive.items(self._strings))
        self._formulas = Formulas(tab.get("name", "") for tab in self._root.iter("{*}sheet"))
        self._claimed: set[Element] = set()
        #: Attributes that the sweep must not edit, taken out until it is done.
        self._set_aside: list[tuple[Element, str, str]] = []

    def rewrite(self) -> None:
        archive, editor, formulas = self._archive, self._job.editor, self._formulas
        sheets, first_pass = self._sheets(), FirstPass(editor)
        for sheet in sheets:
            sheet.survey(first_pass)
        replay = first_pass.replay()
        names = list(self._name_passages())
        others = [p for part, root in archive.xml.items() for p in self._other_passages(part, root)]
        others += sweep(archive, editor.columns, self._claimed)
        other_formulas = formulas.take_read()
        for element, key, value in self._set_aside:
            element.set(key, value)
        list(edit_pieces(first_pass, [passage.piece for passage in (*names, *others)]))

        # Every value is known by now. Names come first, since the cells' formulas use them.
        informed = replace(self._job, editor=first_pass.informed())
        edit_passages(names, informed, {})
        for sheet in sheets:
            archive.fill(sheet.part, sheet.rewritten(replay))
        edit_passages(others, informed, archive.images)
        formulas.finish(other_formulas)

        for element, key, value in self._set_aside:
            if key == "location":
                element.set(key, formulas.rewritten(value, {}) or "A1")
        for sheet in sheets:
            self._clear_filters(sheet)
        if (table := archive.xml.get(self._strings)) is not None:
            table.attrib.clear()  # its counts are optional, and no longer true
            archive.fill(self._strings, self._cells.kept_strings(table))
        if formulas.frozen:
            archive.drop_matching("calcChain", reported=False)  # Excel builds it again
            editor.warn(f"Formulas were replaced by their results ({formulas.frozen}).")
        mend(archive)
        finish(archive, self._job)

    def _sheets(self) -> list[Sheet]:
        """Every part with cells, in the order of the tabs. Any that no tab shows come last."""
        archive = self._archive
        parts = related(archive, self._main, "worksheet")
        listed = [parts.get(attribute(tab, "id") or "", "") for tab in self._root.iter("{*}sheet")]
        names = [*listed, *(name for name in archive.xml if name not in listed)]
        return [
            Sheet(archive, name, number, self._cells, self._formulas)
            for number, name in enumerate(names, 1)
            if name in archive.xml and archive.xml[name].find("{*}sheetData") is not None
        ]

    def _clear_filters(self, sheet: Sheet) -> None:
        """A filter on an edited column lists its old values, dates as year, month and day."""
        parts = [sheet.part, *related(self._archive, sheet.part, "table").values()]
        roots = (self._archive.xml[part] for part in parts if part in self._archive.xml)
        for filters in (each for root in roots for each in list(root.iter("{*}autoFilter"))):
            first = _FIRST_COLUMN.match(filters.get("ref", ""))
            start = column_index_from_string(first[1]) if first else 1
            for criteria in filters.findall("{*}filterColumn"):
                offset = criteria.get("colId", "")
                if offset.isdecimal() and start + int(offset) in sheet.edited_columns:
                    remove(criteria)

    def _name_passages(self) -> Iterator[Passage]:
        """The names that formulas may use: those of sheets, ranges and tables."""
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
                column = _name_column(name)
                yield self._formulas.name_passage(name, place, column, partial(remove, defined))
        for part, root in self._archive.xml.items():
            if str(root.tag).endswith("}table"):
                yield from self._table_passages(part, root)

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

    def _table_passages(self, part: str, table: Element) -> Iterator[Passage]:
        """Excel wants a table's column names to equal its header cells, so an edit ends it."""
        name = self._take(table, "displayName")

        def drop() -> None:
            self._formulas.lose(name)
            if part in self._archive.xml:
                self._archive.drop(part)

        named = [table, *table.iter("{*}tableColumn")]
        for text in dict.fromkeys([name, *(self._take(each, "name") for each in named)]):
            yield self._formulas.name_passage(text, ("part", part), _name_column(text), drop)

    def _take(self, element: Element, key: str) -> str:
        """The value of an attribute, which is blanked so that the sweep leaves it alone."""
        value = element.get(key, "")
        if value:
            self._set_aside.append((element, key, value))
            element.set(key, "")
        return value


def _name_column(name: str) -> Column | None:
    return heading_column(name) or name_column(name.replace("_", " "))


def _unless_default(sheet_name: str) -> Column | None:
    return MARKUP if re.fullmatch(r"(?:Sheet|Chart|시트) ?\d{0,3}", sheet_name) else None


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
