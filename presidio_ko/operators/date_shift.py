"""`date_shift`: all dates of one subject move by the same secret number of days."""

import re
from typing import Annotated

from pydantic import Field

from presidio_ko._support.validation import StrictModel
from presidio_ko.korean.canonical import plain
from presidio_ko.korean.date_layouts import Order, shifted
from presidio_ko.operators.base import Context, Strategy

_SEPARATORS = re.compile(r"[\W_]+")
_WHOLE_FLOAT = re.compile(r"(?<=[0-9])\.0+$")
_NOBODY = frozenset(("na", "nan", "nat", "null", "none", "unknown", "removed", "없음", "미상"))
# A birth date such as 050302 that lost its zero looks like one of Excel's day counts.
_SHORT_BIRTH_DATE = re.compile(r"[0-9](?:0[1-9]|1[0-2])(?:0[1-9]|[12][0-9]|3[01])(?:\.0)?")


class DateShiftOptions(StrictModel):
    #: The field of the same row that says whose date it is.
    subject: Annotated[str, Field(min_length=1)]
    max_days: Annotated[int, Field(strict=True, ge=1, le=3650)] = 365
    order: Order = "ymd"


class DateShift(Strategy[DateShiftOptions]):
    NAME = "date_shift"
    NEEDS_VAULT = True
    OPTIONS = DateShiftOptions
    READS_EVERY_CELL = True
    WHY_REMOVED = (
        "the row has no subject, or the cell is not one whole date or is a placeholder. For "
        "dates such as 03/04/2026, give the rule 'order: dmy' or 'order: mdy'"
    )

    def replace(self, value: str, options: DateShiftOptions, context: Context) -> str | None:
        value, subject = plain(value), _identity(context.subject)
        is_ambiguous = context.entity_type == "DATE_OF_BIRTH" and _SHORT_BIRTH_DATE.fullmatch(value)
        if subject is None or is_ambiguous:
            return None
        return shifted(value, context.keys.date_offset(subject, options.max_days), options.order)

    def subject_field(self, options: DateShiftOptions) -> str:
        return options.subject

    def keeps_type(self, options: DateShiftOptions) -> bool:
        return True


def _identity(subject: str) -> str | None:
    """One spelling for `P-001` and `p001`, and for `00123`, `123` and `123.0`.

    Offsets are derived from it, so a change here would move dates that users have released.
    """
    bare = _SEPARATORS.sub("", _WHOLE_FLOAT.sub("", plain(subject))).casefold()
    if not bare or bare in _NOBODY:
        return None
    return bare.lstrip("0") or "0" if bare.isdecimal() else bare
