"""A comparison as rows of text, for the terminal and for the page."""

from collections.abc import Sequence
from typing import NamedTuple

from presidio_ko.evaluation.policy_records import Outcome, PolicyRecord

_MISSING = "-"


class Table(NamedTuple):
    header: list[str]
    rows: list[list[str]]


def summary(outcomes: Sequence[Outcome]) -> Table:
    """A row for each outcome. A figure that was not asked for has no column."""
    cells = [_cells(each.record) for each in outcomes]
    header = [
        name
        for name in cells[0]
        if name not in ("Recall@5", "MLM loss") or any(row[name] != _MISSING for row in cells)
    ]
    return Table(header, [[row[name] for name in header] for row in cells])


def by_entity(outcomes: Sequence[Outcome]) -> Table:
    """The bits lost for each finding: a row for each type and entity, a column for each policy."""
    policies = list(dict.fromkeys(each.record.policy_id for each in outcomes))
    bits: dict[tuple[str, str], dict[str, float]] = {}
    for each in outcomes:
        for entity, lost in each.non_uniform_entropy_by_entity.items():
            bits.setdefault((each.record.document_type, entity), {})[each.record.policy_id] = lost
    rows = [[*key, *(_number(bits[key].get(p), ".2f") for p in policies)] for key in sorted(bits)]
    return Table(["type", "entity", *policies], rows)


def _cells(record: PolicyRecord) -> dict[str, str]:
    return {
        "type": record.document_type,
        "policy": record.policy_id,
        "texts": str(record.sample_count),
        "bits lost": _number(record.non_uniform_entropy, ".2f"),
        "token loss": _number(record.info_loss_rate, "z.1%"),
        "utility": _number(record.utility_score, ".3f"),
        "Recall@5": _number(record.recall_at_5, ".1%"),
        "MLM loss": _number(record.masked_lm_loss, ".2f"),
        "residual": _number(record.residual_pii_rate, ".1%"),
        "approved": {True: "yes", False: "no", None: _MISSING}[record.approved],
    }


def _number(value: float | None, layout: str) -> str:
    return _MISSING if value is None else format(value, layout)
