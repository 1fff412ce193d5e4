"""Apply several policies to a table, and measure each one's k and its loss of information."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy

from presidio_ko._support.batching import batches
from presidio_ko.evaluation.comparison_tables import Table
from presidio_ko.evaluation.risk import CodedColumns, Codes, Grouping, combined, diversity
from presidio_ko.formats.editors import Anonymizer
from presidio_ko.formats.tabular.column_values import NamedRow
from presidio_ko.formats.tabular.typed_table import TypedTable
from presidio_ko.pipeline.core import Pipeline

ORIGINAL = "(original)"


class TableOutcome(NamedTuple):
    """What one policy makes of the table."""

    policy_id: str
    rows_left_out: int
    #: Of the rows that stay, or None if none does.
    grouping: Grouping | None
    diversity: int | None
    #: For each column, the bits that a row loses on average, and the bits that it had.
    bits: dict[str, tuple[float, float]]


def compare_on_table(
    rows: Iterable[NamedRow],
    names: Sequence[str],
    pipelines: Mapping[str, Pipeline],
    quasi: Sequence[str],
    sensitive: str | None,
) -> list[TableOutcome]:
    """An outcome for the table as it is, and then one for each policy.

    Args:
        rows: Each with its cells under `names`.
        names: The columns in `quasi` and `sensitive`, and all that a policy names.
        pipelines: By policy id.
        quasi: The columns by which k is measured.
        sensitive: The column whose l-diversity is measured, if any.
    """
    paths = [(name,) for name in names]
    tables = {key: TypedTable(Anonymizer(each), paths) for key, each in pipelines.items()}
    original = CodedColumns(1 + len(names))
    released = {key: CodedColumns(len(names)) for key in tables}
    for batch in batches(rows, lambda row: sum(map(len, row[1]))):
        for sheet, cells in batch:
            original.add([str(sheet), *cells])
        values = dict(enumerate(zip(*(cells for _, cells in batch), strict=True)))
        for key, table in tables.items():
            for edited in zip(*table.edit(values, len(batch)).values.values(), strict=True):
                released[key].add(edited)
    sheets, *before = original.columns()

    def outcome(policy_id: str, after: list[Codes], stay: Codes) -> TableOutcome:
        groups = combined([sheets, *(after[names.index(name)] for name in quasi)])[stay]
        has_l = sensitive is not None and len(stay) > 0
        return TableOutcome(
            policy_id,
            len(sheets) - len(stay),
            Grouping.of(groups) if len(stay) else None,
            diversity(groups, after[names.index(sensitive or "")][stay]) if has_l else None,
            {n: _bits(old, new, stay) for n, old, new in zip(names, before, after, strict=True)},
        )

    outcomes = [outcome(ORIGINAL, before, numpy.arange(len(sheets)))]
    for key, table in tables.items():
        after, wanted = released[key].columns(), pipelines[key].policy.k_anonymity
        sizes = _group_sizes(combined([sheets, *(after[at] for at in table.quasi)]))
        outcomes.append(
            outcome(key, after, numpy.flatnonzero(sizes >= (wanted.k if wanted else 1)))
        )
    return outcomes


def _group_sizes(codes: Codes) -> Codes:
    """For each row, how many rows have its code."""
    _, inverse, counts = numpy.unique(codes, return_inverse=True, return_counts=True)
    return numpy.asarray(counts[inverse], numpy.int64)


def _bits(before: Codes, after: Codes, stay: Codes) -> tuple[float, float]:
    """H(original | released), where a row that is left out loses all, and H(original)."""
    held = numpy.log2(len(before) / _group_sizes(before))
    lost = held.copy()
    lost[stay] = numpy.log2(_group_sizes(after) / _group_sizes(combined([before, after])))[stay]
    return float(lost.mean()), float(held.mean())


def summary(outcomes: Sequence[TableOutcome], quasi: Sequence[str]) -> Table:
    """A row for each outcome. The loss is that of the `quasi` columns."""
    has_l = any(each.diversity for each in outcomes)
    rows = []
    for each in outcomes:
        lost, held = (sum(each.bits[name][at] for name in quasi) for at in (0, 1))
        grouping = each.grouping
        figures = [
            grouping.rows if grouping else 0,
            each.rows_left_out,
            grouping.k if grouping else "-",
            *([each.diversity or "-"] if has_l else []),
            grouping.unique_rows if grouping else 0,
        ]
        loss = [f"{lost:.2f}", f"{lost / held if held else 0:.1%}"]
        rows.append([each.policy_id, *map(str, figures), *loss])
    header = ["policy", "rows", "left out", "k", *["l"] * has_l, "unique rows", "bits lost", "loss"]
    return Table(header, rows)


def by_column(outcomes: Sequence[TableOutcome]) -> Table:
    """The bits that a row loses in each column that has any: a table column for each policy."""
    original, *others = outcomes
    rows = [
        [name, f"{held:.2f}", *(f"{each.bits[name][0]:.2f}" for each in others)]
        for name, (_, held) in original.bits.items()
        if held
    ]
    return Table(["column", "bits held", *(each.policy_id for each in others)], rows)
