"""What a run did. Nothing here holds a value, so all of it may go to an auditor."""

import json
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal

REPORT_VERSION = 1


@dataclass(frozen=True, kw_only=True)
class FileReport:
    #: The path below the input folder, with any finding in it masked.
    name: str
    status: Literal["done", "unchanged", "failed"]
    #: Findings, or values restored, by entity type.
    counts: dict[str, int] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    error: str | None = None
    #: From `analyze_files` alone: type, offsets, score and place of each finding.
    findings: list[dict[str, Any]] = field(default_factory=list, repr=False)
    #: For a table: `columns`, with what was done to each, and the outcome of `k_anonymity`.
    table: dict[str, Any] = field(default_factory=dict, repr=False)


@dataclass(frozen=True, kw_only=True)
class RunReport:
    files: list[FileReport]
    #: What decided the outcome: versions, policy, entities.
    settings: dict[str, Any]

    @property
    def failed(self) -> list[FileReport]:
        return [file for file in self.files if file.status == "failed"]

    @property
    def counts(self) -> dict[str, int]:
        totals: Counter[str] = Counter()
        for file in self.files:
            totals.update(file.counts)
        return dict(sorted(totals.items()))

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False, indent=2)

    def to_dict(self) -> dict[str, Any]:
        return {
            "report_version": REPORT_VERSION,
            **self.settings,
            "counts": self.counts,
            "files": [
                {
                    "name": file.name,
                    "status": file.status,
                    "counts": file.counts,
                    "warnings": file.warnings,
                    "error": file.error,
                    **file.table,
                }
                for file in self.files
            ],
        }
