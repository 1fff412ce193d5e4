"""Writing new text into a worksheet's cells, and the shared strings that the other cells keep."""

from collections.abc import Iterable, Iterator, Sequence

from lxml import etree

from presidio_ko._support.batching import batches
from presidio_ko.archives.archive import Element, local_name, remove, remove_all
from presidio_ko.formats.editing import Edit, edited
from presidio_ko.formats.office.passages import Segment, cell_text_of, set_cell_text, spread
from presidio_ko.spreadsheet.cells import CellReader, joined_text


def text_runs(holder: Element) -> list[Segment]:
    """The runs of text in a string, a cell or a comment."""
    return [cell_text_of(element) for element in holder.iter("{*}t")]


class Cells(CellReader):
    """Reads cells as `CellReader` does, and writes new text into them.

    An edited cell gets a string of its own, since others may share the old one. The shared table
    is then made again from the strings that are still used, so no old value stays in it.

    Args:
        workbook: The root of the main part.
        styles: The root of the styles, if there are any.
        strings: The items of the shared table.
    """

    def __init__(
        self, workbook: Element, styles: Element | None, strings: Iterable[Element]
    ) -> None:
        super().__init__(workbook, styles, None)
        #: The XML of the strings that have runs in several styles, by index.
        self._styled: dict[int, bytes] = {}
        self._new_index: dict[int, int] = {}
        for index, string in enumerate(strings):
            self.shared_texts.append(joined_text(string))
            if len(string) > 1 or (len(string) and len(string[0])):
                remove_all(string, "rPh", "phoneticPr")  # readings of Chinese characters
                self._styled[index] = etree.tostring(string, with_tail=False)

    def write(self, cell: Element, text: str, edits: Sequence[Edit]) -> None:
        """Apply `edits` to `cell`, which shows `text`. Its runs keep their styles."""
        kind = cell.get("t")
        styled = kind == "s" and self._styled.get(int(cell.findtext("{*}v") or -1))
        if styled:
            _inline_string(cell).extend(etree.fromstring(styled))
        if styled or kind == "inlineStr":
            runs = text_runs(cell)
            spread(edits, runs)
            for run in runs:
                run.flush()
        else:
            set_text(cell, edited(text, edits))

    def keep(self, cell: Element) -> None:
        """Carry the shared string of `cell`, if it has one, over into the new table."""
        if cell.get("t") == "s":
            for value in cell.iterchildren("{*}v"):
                if value.text:
                    new = self._new_index.setdefault(int(value.text), len(self._new_index))
                    value.text = str(new)

    def kept_strings(self, table: Element) -> Iterator[list[Element]]:
        """The items of the new shared table, whose root is `table`, in batches."""
        namespace = _namespace(table)

        def item(index: int) -> Element:
            if index in self._styled:
                return etree.fromstring(self._styled[index])
            string = table.makeelement(f"{namespace}si")
            set_cell_text(etree.SubElement(string, f"{namespace}t"), self.shared_texts[index])
            return string

        for indexes in batches(self._new_index, lambda index: len(self.shared_texts[index])):
            yield list(map(item, indexes))


def set_text(cell: Element, text: str) -> None:
    """Make `cell` a string, which is never evaluated, whatever `text` begins with."""
    set_cell_text(etree.SubElement(_inline_string(cell), f"{_namespace(cell)}t"), text)


def _inline_string(cell: Element) -> Element:
    """Empty `cell`, and return the element that is to hold its runs."""
    for child in list(cell):
        remove(child)
    cell.set("t", "inlineStr")
    return etree.SubElement(cell, f"{_namespace(cell)}is")


def _namespace(element: Element) -> str:
    return str(element.tag).removesuffix(local_name(element.tag))
