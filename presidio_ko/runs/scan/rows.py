"""What a scan says of one file, and of all of them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal

from presidio_ko.entities import Catalogue, describe

Status = Literal["found", "unread", "masked", "clean"]
STATUSES: tuple[Status, ...] = ("found", "unread", "masked", "clean")


@dataclass(frozen=True)
class Row:
    """One file. Nothing in it is a value."""

    #: The path below the scanned folder, with personal numbers starred out.
    name: str
    #: Full values, by type.
    counts: dict[str, int] = field(default_factory=dict)
    masked_counts: dict[str, int] = field(default_factory=dict)
    places: list[str] = field(default_factory=list)
    #: Why the file, or each part of it that was not read, was not.
    unread: list[str] = field(default_factory=list)

    @property
    def status(self) -> Status:
        """The worst that is known of it. Only a file that was read whole can be clean."""
        if self.counts:
            return "found"
        return "unread" if self.unread else "masked" if self.masked_counts else "clean"

    def risk(self, catalogue: Catalogue) -> tuple[int, int, int, int]:
        """Full values of L1, of L2 and of the other levels of `catalogue`, then the status."""
        levels: Counter[str] = Counter()
        for entity, count in self.counts.items():
            levels[describe(entity, catalogue).level] += count
        first, second = levels.pop("L1", 0), levels.pop("L2", 0)
        return first, second, levels.total(), -STATUSES.index(self.status)

    def to_dict(self) -> dict[str, Any]:
        """The row as the JSON report has it."""
        return {"name": self.name, "status": self.status, **asdict(self)}


@dataclass
class Totals:
    """The sums over the rows so far."""

    statuses: Counter[Status] = field(default_factory=Counter)
    counts: Counter[str] = field(default_factory=Counter)
    masked_counts: Counter[str] = field(default_factory=Counter)
    #: Files of which anything was not read, whatever their status.
    with_unread_parts: int = 0
    #: Files whose rows were taken over from an interrupted scan.
    resumed: int = 0

    def add(self, row: Row) -> None:
        """Count `row` in."""
        self.statuses[row.status] += 1
        self.counts.update(row.counts)
        self.masked_counts.update(row.masked_counts)
        self.with_unread_parts += bool(row.unread)

    @property
    def exit_code(self) -> int:
        """1 if anything was not read, or else 3 if anything was found, or else 0."""
        return 1 if self.with_unread_parts else 3 if self.counts or self.masked_counts else 0

    def __str__(self) -> str:
        files = ", ".join(f"{self.statuses[status]:,} {status}" for status in STATUSES)
        partly = self.with_unread_parts - self.statuses["unread"]
        return f"Files: {files}." + f" Of those found, {partly:,} were not read whole." * bool(
            partly
        )


@dataclass(frozen=True)
class Report:
    """All that a report is written from. Its `rows` come riskiest first, and can be read once."""

    #: What decided the outcome: versions, policy and types.
    settings: dict[str, Any]
    totals: Totals
    rows: Iterator[Row]
    catalogue: Catalogue
    finished: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))


def listed(counts: dict[str, int]) -> str:
    """`counts` as in "KR_RRN 3, PERSON 1"."""
    return ", ".join(f"{entity} {count:,}" for entity, count in sorted(counts.items()))
