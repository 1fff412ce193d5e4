"""A count of what was done to each column of a table. It holds names of columns, and no cell."""

from collections import Counter
from dataclasses import dataclass, field

from presidio_ko.formats.columns import Column
from presidio_ko.policy.policy import Policy

# JSON may use identifiers as keys, so the number of names needs a bound.
_MOST_COLUMNS = 20_000


@dataclass
class ColumnCounts:
    """The counts of one column."""

    column: Column
    #: Cells that were not empty.
    values: int = 0
    #: Findings by entity type.
    found: Counter[str] = field(default_factory=Counter)
    #: Findings that their rule could not read, and that were removed instead.
    removed: int = 0


@dataclass
class TableAccount:
    """The counts of all columns of one file, and of the rows that `k_anonymity` judged."""

    columns: dict[str, ColumnCounts] = field(default_factory=dict)
    rows: int = 0
    rows_left_out: int = 0
    #: The size of the smallest group that stayed, or None if none did.
    smallest_group: int | None = None

    def of(self, column: Column) -> ColumnCounts:
        """The counts of `column`. Those of a column without a name are not kept."""
        counts = self.columns.get(column.name)
        if counts is None:
            counts = ColumnCounts(column)
            if column.name and len(self.columns) < _MOST_COLUMNS:
                self.columns[column.name] = counts
        return counts

    def warnings(self, policy: Policy) -> list[str]:
        """What a user should check: rules of `policy` that met no column or could not read one."""
        if not self.columns:
            return []
        met = {each.column.rule for each in self.columns.values()}
        messages = [
            f"The policy has a rule for the column '{name}', and there is no such column."
            for name, entry in policy.fields.items()
            if entry.rule and entry.rule.reads_every_cell and entry.rule not in met
        ]
        names = {entry.rule: name for name, entry in policy.fields.items()}
        for each in self.columns.values():
            if each.removed and (rule := each.column.rule) and rule.why_removed:
                # The policy's own name for it, since the table's may be that of a nested key.
                messages.append(
                    f"In '{names.get(rule, rule.operator)}', {each.removed:,} of {each.values:,} "
                    f"values were removed: {rule.why_removed}."
                )
        return messages
