"""A document's private metadata: its people's directory values, and why some have none."""

from collections.abc import Sequence
from typing import Any

from presidio_ko.directory.resolving import Reason, Resolver
from presidio_ko.results import UNRESOLVED


class Metadata:
    """Collects the metadata of one document, finding by finding."""

    def __init__(self, columns: Sequence[str], resolver: Resolver | None) -> None:
        self._resolver = resolver
        self._values: dict[str, dict[str, None]] = {column: {} for column in columns}
        self._reasons: dict[tuple[int, str], Reason] = {}

    def add_person(self, item: int, name: str) -> None:
        if self._resolver:
            for column, values in self._values.items():
                value, reason = self._resolver.resolve(name, column)
                if reason:
                    self.add_reason(item, column, reason)
                else:
                    values[value] = None

    def add_reason(self, item: int, column: str, reason: Reason) -> None:
        self._reasons.setdefault((item, column), reason)

    def to_dict(self) -> dict[str, Any]:
        content: dict[str, Any] = {column: list(each) for column, each in self._values.items()}
        if self._reasons:
            content[UNRESOLVED] = [
                {"item": item, "column": column, "reason": reason}
                for (item, column), reason in self._reasons.items()
            ]
        return content
