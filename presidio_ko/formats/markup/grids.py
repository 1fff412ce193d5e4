"""The tables of a page, whose headers and labels say what their cells hold."""

from collections.abc import Iterator

from presidio_ko.formats.columns import Columns
from presidio_ko.formats.readings import Reading
from presidio_ko.formats.tables import read_table

# No header is this wide, and a span cannot be made to cost more than this.
_MOST_COLUMNS = 256


class Grid:
    """One table, collected cell by cell."""

    def __init__(self) -> None:
        self._rows: list[dict[int, list[Reading]]] = [{}]
        self._position = 0
        #: For a column that a cell from above reaches into: the first row that is free again.
        self._taken_until: dict[int, int] = {}
        self._cell: list[Reading] = []
        self._readings: list[Reading] = []

    def begin_row(self) -> None:
        """Go on to the next row."""
        if self._rows[-1]:
            self._rows.append({})
        self._position, self._cell = 0, []

    def begin_cell(self, columns: int = 1, rows: int = 1, position: int | None = None) -> None:
        """Go on to a cell that spans `columns` and `rows`, at `position` or the next free one."""
        while self._taken_until.get(self._position, 0) > len(self._rows):
            self._position += 1
        at = self._position if position is None else position
        self._cell = self._rows[-1][at] = []
        self._position = at + columns
        if rows > 1:
            covered = range(at, min(self._position, _MOST_COLUMNS))
            self._taken_until.update(dict.fromkeys(covered, len(self._rows) + rows))

    def add(self, reading: Reading) -> None:
        """Put `reading` into the current cell."""
        self._cell.append(reading)
        self._readings.append(reading)

    def readings(self, columns: Columns) -> Iterator[Reading]:
        """All readings of the finished table, each with the column that `columns` gives it."""
        rows = ((row, _texts(row)) for row in self._rows)
        for each in read_table(rows, columns):
            for at in each.cells:
                piece = each.piece(at, ())
                for reading in each.row[at]:
                    reading.column = piece.column or reading.column
                    if reading.text == piece.text:
                        reading.neighbours = piece.neighbours
        yield from self._readings


def _texts(row: dict[int, list[Reading]]) -> dict[int, str]:
    return {at: " ".join(each.text for each in cell) for at, cell in row.items() if cell}
