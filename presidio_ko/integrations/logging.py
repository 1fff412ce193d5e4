"""For Python's `logging`: a formatter that hides personal values."""

import logging
import threading
from collections.abc import Mapping
from typing import Any, Literal

from presidio_ko.deidentifier import Deidentifier

__all__ = ["AnonymizingFormatter"]


class AnonymizingFormatter(logging.Formatter):
    """Formats a record as usual, then hides the values in its message, arguments and traceback.

    It protects the handlers that use it, and leaves the record as it is for any other.

    Args:
        fmt: As for `logging.Formatter`.
        datefmt: As for `logging.Formatter`.
        style: As for `logging.Formatter`.
        validate: As for `logging.Formatter`.
        defaults: As for `logging.Formatter`.
        deid: Gives the policy and the types to find. By default each value becomes its type.
        use_model: Also run the model, which finds names in prose and is many times slower.
    """

    def __init__(
        self,
        fmt: str | None = None,
        datefmt: str | None = None,
        style: Literal["%", "{", "$"] = "%",
        validate: bool = True,
        *,
        defaults: Mapping[str, Any] | None = None,
        deid: Deidentifier | None = None,
        use_model: bool = False,
    ) -> None:
        super().__init__(fmt, datefmt, style, validate, defaults=defaults)
        deid = deid or Deidentifier()
        self._deid = deid if use_model else deid.without_model()
        self._this_thread = threading.local()
        # Loading writes to the log itself, so it must not wait for the first record.
        self._deid.anonymize("준비")

    def format(self, record: logging.LogRecord) -> str:
        """The line for `record`. If it cannot be checked, it says only where it was logged."""
        if getattr(self._this_thread, "is_busy", False):
            return _withheld(record, "it was logged while another record was checked")
        self._this_thread.is_busy = True
        try:
            line = super().format(record)
            # A leading time is no personal data, and its numbers would double the work.
            time = record.asctime if self.usesTime() and line.startswith(record.asctime) else ""
            return time + self._deid.anonymize(line[len(time) :]).text
        except Exception as error:
            # If this were raised, `logging` would print the message and its arguments in clear.
            return _withheld(record, type(error).__name__)
        finally:
            self._this_thread.is_busy = False


def _withheld(record: logging.LogRecord, reason: str) -> str:
    return f"{record.levelname} record of {record.filename}:{record.lineno} withheld ({reason})"
