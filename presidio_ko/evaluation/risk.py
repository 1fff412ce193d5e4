"""How easily a row of a table is singled out by its quasi-identifiers."""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy
from numpy.typing import NDArray

from presidio_ko.errors import InputError
from presidio_ko.formats.tabular.column_values import NamedRow
from presidio_ko.korean.canonical import plain

#: One number for each row. Two rows have the same number if and only if they agree.
Codes = NDArray[numpy.int64]

SMALL_GROUPS = (3, 5, 10)
_ADVISED_K = 5
_EMPTY = hash("")


@dataclass(frozen=True)
class Grouping:
    """The sizes of the groups of rows that agree in some columns."""

    rows: int
    groups: int
    #: The size of the smallest group.
    k: int
    unique_rows: int
    #: For each of `SMALL_GROUPS`, the rows in groups that are smaller than that.
    rows_in_groups_under: dict[int, int]

    @classmethod
    def of(cls, groups: Codes) -> "Grouping":
        """The figures for `groups`, which must not be empty."""
        sizes = numpy.unique(groups, return_counts=True)[1]
        under = {limit: int(sizes[sizes < limit].sum()) for limit in SMALL_GROUPS}
        return cls(len(groups), len(sizes), int(sizes.min()), int((sizes == 1).sum()), under)


@dataclass(frozen=True)
class Risk:
    """The result of `presidio-ko risk`. It holds no cell."""

    grouping: Grouping
    #: The fewest different sensitive values in a group, or None if none was asked for.
    diversity: int | None
    #: The grouping that each column's absence would give, the greatest gain first.
    without: dict[str, Grouping]

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            **vars(self.grouping),
            **({} if self.diversity is None else {"l": self.diversity}),
            "coarsen_first": next(iter(self.without)),
            "without": {name: vars(each) for name, each in self.without.items()},
        }


class CodedColumns:
    """Columns kept as a 64-bit hash for each cell, so that a long cell takes no more memory.

    Args:
        count: The number of columns.
    """

    def __init__(self, count: int) -> None:
        self._columns = [array("q") for _ in range(count)]

    def add(self, cells: Iterable[str]) -> None:
        """Add one row."""
        for column, cell in zip(self._columns, cells, strict=True):
            column.append(hash(plain(cell)))

    def columns(self) -> list[Codes]:
        """The columns. Raises `InputError` if no row was added."""
        if not self._columns[0]:
            raise InputError("The table has no rows below its header.")
        return [numpy.frombuffer(column, numpy.int64) for column in self._columns]


def combined(columns: Iterable[Codes]) -> Codes:
    """Codes from 0 that are equal for two rows if those of all `columns` are."""
    groups: Any = 0
    for column in columns:
        values, codes = numpy.unique(column, return_inverse=True)
        groups = numpy.unique(groups * len(values) + codes, return_inverse=True)[1]
    return numpy.asarray(groups, numpy.int64)


def diversity(groups: Codes, sensitive: Codes) -> int:
    """Distinct l-diversity. An empty cell is no further value, since it hides nobody's."""
    first = numpy.unique(combined([groups, sensitive]), return_index=True)[1]
    filled = first[sensitive[first] != _EMPTY]
    counts = numpy.bincount(groups[filled], minlength=int(groups.max()) + 1)
    return max(1, int(counts[groups].min()))


def measure_risk(rows: Iterable[NamedRow], quasi: Sequence[str], has_sensitive: bool) -> Risk:
    """The risk of a table.

    Args:
        rows: Each with its cells under `quasi`, and then its sensitive cell if it has one.
        quasi: The names of the quasi-identifiers.
        has_sensitive: Whether to measure l-diversity.
    """
    coded = CodedColumns(1 + len(quasi) + has_sensitive)
    for sheet, cells in rows:
        coded.add([str(sheet), *cells])  # a reader sees which sheet a row is on
    sheets, *columns = coded.columns()
    by_name = dict(zip(quasi, columns, strict=False))
    groups = combined([sheets, *by_name.values()])
    without = {name: Grouping.of(combined([sheets, *_others(by_name, name)])) for name in quasi}

    def remaining_risk(name: str) -> tuple[int, int, int]:
        # In a raw table every row may stay unique whichever column goes. The finest is then first.
        left, values = without[name], len(numpy.unique(by_name[name]))
        return left.rows_in_groups_under[_ADVISED_K], left.unique_rows, -values

    return Risk(
        Grouping.of(groups),
        diversity(groups, columns[-1]) if has_sensitive else None,
        {name: without[name] for name in sorted(without, key=remaining_risk)},
    )


def _others(columns: Mapping[str, Codes], left_out: str) -> list[Codes]:
    return [codes for name, codes in columns.items() if name != left_out]
