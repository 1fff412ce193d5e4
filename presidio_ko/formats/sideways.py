"""Tables on their side: the field names run down one column, and each other column is a person."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from presidio_ko.formats import shapes
from presidio_ko.formats.columns import Column, Columns, kind_of
from presidio_ko.formats.table_labels import Cells, fits, is_label, is_plain_label, tidied
from presidio_ko.korean.field_names import ROLE, entity_of_field

_ROWS_TO_JUDGE_BY = 30


class Sideways(NamedTuple):
    """The layout of a transposed table."""

    #: The position of the field names, and that of the first person's values.
    names_at: int
    values_from: int
    #: Columns to the left of the names that hold values too, and no section or row number.
    values_before: frozenset[int]
    names: list[str]
    known: Columns

    def columns_of(self, cells: Cells, labels: Cells) -> dict[int, Column]:
        """The column of each value among `cells`. Empty if the row is laid out in another way.

        Args:
            cells: The row's filled cells.
            labels: Those of them that name a field.
        """
        name = labels.get(self.names_at)
        if name is None or _has_second_label(labels, self.names_at):
            return {}
        column = self.known.among(self.names, name)
        return {at: column for at in cells if at >= self.values_from or at in self.values_before}


def find_sideways(
    cells: Cells, labels: Cells, below: Iterator[Cells], known: Columns
) -> Sideways | None:
    """The layout, if a row and those below it are the fields of a transposed table.

    A form also has labels down its first column, but further labels between its values, as in
    성명 | 김하늘 | 성별 | 여. So some row must hold two values side by side, unless all hold one.

    Args:
        cells: The filled cells of the first row.
        labels: Those of them that name a field.
        below: The filled cells of the rows that follow.
        known: Says what a field's name means.
    """
    at = min(labels)
    if len(cells) < 2 or _has_second_label(labels, at):
        return None
    rows = [cells]
    for row in map(tidied, islice(below, _ROWS_TO_JUDGE_BY)):
        own_labels = {each: text for each, text in row.items() if is_label(text, known)}
        if at in own_labels and _has_second_label(own_labels, at):
            break
        if at in own_labels and len(row) > 1:
            rows.append(row)
    if len({row[at] for row in rows}) < 2:
        return None
    # 배우자 and 보호자 are as often the values of a column 관계, so they prove nothing.
    typed = [row for row in rows if entity_of_field(row[at]) and kind_of(row[at]) != ROLE]
    before = frozenset(
        each for row in typed for each in row if each < at and _is_value(row[each], row[at])
    )
    are_single = all(sum(each > at for each in row) == 1 for row in rows)
    starts = [
        each
        for row in typed
        for each, text in row.items()
        if each > at
        and _is_value(text, row[at])
        and (are_single or _is_value(row.get(each + 1, ""), row[at]))
    ]
    names_come_last = len(before) > 1 and all(max(row) == at for row in rows)
    if not (names_come_last or (starts and (are_single or _are_aligned(typed)))):
        return None
    return Sideways(at, min(starts, default=at + 1), before, [row[at] for row in rows], known)


def _has_second_label(labels: Cells, at: int) -> bool:
    return any(each != at and is_plain_label(text) for each, text in labels.items())


def _is_value(text: str, label: str) -> bool:
    entity = entity_of_field(label)
    if entity in ("USER_ID", "SECRET"):
        # These have no shape of their own, but a header is seldom a Latin word with a digit.
        is_code = text.isascii() and not text.isdigit() and any(map(str.isdigit, text))
        return is_code and shapes.is_whole_value(text, entity)
    return fits(text, label)


def _are_aligned(rows: list[Cells]) -> bool:
    """Whether the rows end in the same column, as those of a form seldom do."""
    ends = [max(row) for row in rows]
    return len(rows) == 1 or ends.count(max(ends)) > 1 or max(ends) - min(ends) > 2
