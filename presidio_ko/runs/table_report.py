"""The part of a file's report that says what was done to each column of a table."""

import re
from typing import TYPE_CHECKING, Any

from presidio_ko.formats.column_account import ColumnCounts, TableAccount
from presidio_ko.formats.registry import Format
from presidio_ko.formats.table_labels import heading_column
from presidio_ko.policy.entries import field_key
from presidio_ko.policy.policy import Policy
from presidio_ko.runs.masked_names import masked_name

if TYPE_CHECKING:
    from presidio_ko.deidentifier import Deidentifier

_PLAIN_NAME = re.compile(r"[a-z_]{1,40}\d{0,3}")


def table_report(deid: "Deidentifier", format: Format, account: TableAccount) -> dict[str, Any]:
    """`columns` and perhaps `k_anonymity` for a file of `format`, or nothing if it is no table."""
    policy = deid.policy
    # The keys of JSON may be data, so it counts as a table only if the policy treats it as one.
    may_be_no_table = format.name in ("json", "jsonl") and not policy.named_fields
    if format.table_writer is None or may_be_no_table or not account.columns:
        return {}
    columns = [
        {"name": _shown_name(deid, name), **_treatment(counts, policy)}
        for name, counts in account.columns.items()
    ]
    if policy.k_anonymity is None:
        return {"columns": columns}
    judged = {
        **policy.k_anonymity.model_dump(mode="json"),
        "rows": account.rows,
        "rows_left_out": account.rows_left_out,
        "smallest_group": account.smallest_group,
    }
    return {"columns": columns, "k_anonymity": judged}


def _shown_name(deid: "Deidentifier", name: str) -> str:
    """A pivoted table has people for its columns, so an unknown name is masked as a file's is."""
    is_known = field_key(name) in deid.policy.named_fields or heading_column(name)
    return name if is_known or _PLAIN_NAME.fullmatch(name) else masked_name(deid, name)[0]


def _treatment(counts: ColumnCounts, policy: Policy) -> dict[str, Any]:
    column, found = counts.column, dict(sorted(counts.found.items()))
    if column.keep:
        return {"action": "keep", "values": counts.values}
    rule = column.rule
    if rule is None and column.entity and not column.doubtful:
        rule = policy.rule_for(column.entity)
    return {
        "action": rule.operator if rule else "scan",
        **({"options": rule.public_options} if rule and rule.public_options else {}),
        "values": counts.values,
        "counts": found,
        # A scanned column may hold several types, each with a rule of its own.
        **({} if column.rule else {"operators": {e: policy.rule_for(e).operator for e in found}}),
        "removed": counts.removed,
    }
