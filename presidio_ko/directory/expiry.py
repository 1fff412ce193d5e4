"""The dates of a `valid_until` column, however a spreadsheet or a person spelled them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_TIME_OR_WEEKDAY = re.compile(r"(?i)[ t](?:오[전후] ?)?\d{1,2}:\d\d.*|\([월화수목금토일]\)")
_PART = re.compile(r"(?i)\d+|[a-z]{3,9}")
_EXCEL_DAY_ZERO = date(1899, 12, 30)
_LONGEST_DATE = 60
_ORDERS = ("ymd", "mdy", "dmy")


def last_days(values: Iterable[str]) -> dict[str, date | None]:
    """The day that each of a column's `values` means. An unreadable or ambiguous one gives None.

    03/04/2027 is read in the order that the column's other dates show.
    """
    readings = {value: _readings(value) for value in values}
    orders = set(_ORDERS).intersection(*filter(None, readings.values()))
    days = {}
    for value, by_order in readings.items():
        possible = {day for order, day in by_order.items() if order in orders or not orders}
        days[value] = possible.pop() if len(possible) == 1 else None
    return days


def _readings(value: str) -> dict[str, date]:
    if len(value) > _LONGEST_DATE:
        return {}
    if serial := re.fullmatch(r"(\d{5})(?:\.\d+)?", value):
        return dict.fromkeys(_ORDERS, _EXCEL_DAY_ZERO + timedelta(int(serial[1])))
    value = _TIME_OR_WEEKDAY.sub("", value)
    if compact := re.fullmatch(r"(\d{4}|\d\d)(\d\d)(\d\d)", value):
        parts = list(compact.groups())
    else:
        parts = _PART.findall(value)
    if len(parts) != 3:
        return {}
    if compact or len(parts[0]) == 4 or "년" in value:
        day = _day(*parts)
        return {} if day is None else dict.fromkeys(_ORDERS, day)
    days = {order: _day(*(parts[order.index(unit)] for unit in "ymd")) for order in _ORDERS}
    return {order: day for order, day in days.items() if day is not None}


def _day(year: str, month: str, day: str) -> date | None:
    with suppress(ValueError):
        if len(year) in (2, 4):
            number = int(month) if month.isdecimal() else _MONTHS.index(month[:3].lower()) + 1
            return date(int(year) + (2000 if len(year) == 2 else 0), number, int(day))
    return None
