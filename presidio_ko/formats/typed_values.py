"""Python's values as text for an editor, and the edited text as a value again."""

import datetime
from collections.abc import Sequence
from decimal import Decimal
from numbers import Integral, Number
from typing import Any
from uuid import UUID

from presidio_ko.errors import InputError
from presidio_ko.formats.columns import Column
from presidio_ko.formats.editing import Edit, edited
from presidio_ko.operators.base import REMOVED

SCALARS = (str, Number, datetime.date, datetime.time, datetime.timedelta, UUID)
# By name, so that numpy's truth values and pandas's missing ones need neither library.
_TRUTH_VALUES, _MISSING = ("bool", "bool_"), ("NoneType", "NAType", "NaTType")


def is_missing(value: object) -> bool:
    """Whether `value` is None, NaN, or one of pandas's marks for no value."""
    return type(value).__name__ in _MISSING or (isinstance(value, float) and value != value)


def text_of(value: object) -> str:
    """What is scanned of one scalar `value`. Raises `InputError` for one that has no text."""
    if isinstance(value, str):
        return value
    if is_missing(value) or type(value).__name__ in _TRUTH_VALUES:
        return ""
    if not isinstance(value, SCALARS):
        raise InputError(
            f"A record holds a {type(value).__name__}, which cannot be scanned. "
            "Turn it into text, or keep or drop its field in the policy."
        )
    return str(value).removesuffix(" 00:00:00") if isinstance(value, datetime.date) else str(value)


def shown(value: object) -> str:
    """`value` as a reader of the table sees it, for telling equal cells from different ones."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, SCALARS) and not isinstance(value, bool):
        return text_of(value)
    return "" if is_missing(value) else str(value)


def with_edits(value: Any, text: str, edits: Sequence[Edit], column: Column | None) -> Any:
    """`value` after the `edits` of its `text`.

    The result is a string, unless the rule of `column` shifts a date or rounds a number. Then it
    has the type of `value`, and is None where a string would be `[REMOVED]`.
    """
    if not edits:
        return value
    new = edited(text, edits)
    if isinstance(value, str) or not (column and column.rule and column.rule.keeps_type):
        return new
    if new == REMOVED:
        return None
    if isinstance(value, datetime.date):
        day = datetime.date.fromisoformat
        return value + (day(new[:10]) - day(text[:10]))
    number = Decimal(new)
    if isinstance(value, Decimal):
        return number
    return int(number) if isinstance(value, Integral) else float(number)
