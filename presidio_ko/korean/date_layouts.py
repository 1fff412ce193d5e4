"""Move a date by some days, and write it as it was written."""

import re
from datetime import date, timedelta
from typing import Literal

from presidio_ko._support.splicing import splice

#: The order of year, month and day in a date that is written in digits alone.
Order = Literal["ymd", "dmy", "mdy"]

_LONGEST_VALUE = 60
_MONTHS = "january february march april may june july august september october november december"
_MONTH_NAMES = _MONTHS.split()
_KOREAN_DAYS = "월화수목금토일"
_DAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

_Y4, _Y = "(?P<y>[12][0-9]{3})", "(?P<y>[12][0-9]{3}|[0-9]{2})"
_M, _D, _GAP = "(?P<m>[0-9]{1,2})", "(?P<d>[0-9]{1,2})", " ?[-./ ] ?"
_NAME = r"(?P<m>[a-z]{3,9})\.?"
_WEEKDAY = rf"(?: ?\(?(?P<weekday>[{_KOREAN_DAYS}]|mon|tue|wed|thu|fri|sat|sun)(?:요일)?\)?)?"
_TIME = (
    "(?:[ T](?:오[전후] ?)?[0-9]{1,2}"
    r"(?::[0-9]{2}(?::[0-9]{2}(?:\.[0-9]{1,9})?)?|시(?: ?[0-9]{1,2}분)?(?: ?[0-9]{1,2}초)?)"
    "(?: ?[ap]m)?(?: ?(?:Z|KST|UTC|[+-][0-9]{2}(?::?[0-9]{2})?))?)?"
)
_COMPACT_TIME = r"(?:[ T]?(?:[01][0-9]|2[0-3])[0-5][0-9](?:[0-5][0-9])?Z?|\.0)?"


def _layouts(*dates: str) -> list[re.Pattern[str]]:
    return [re.compile(rf"{each}\.?{_WEEKDAY}{_TIME}", re.IGNORECASE) for each in dates]


_UNAMBIGUOUS = _layouts(
    f"{_Y4}{_GAP}{_M}{_GAP}{_D}",
    f"'?{_Y} ?[년年] ?{_M} ?[월月] ?{_D} ?[일日]?생?",
    f"{_Y4}(?P<m>[0-9]{{2}})(?P<d>[0-9]{{2}}){_COMPACT_TIME}",
    f"{_D}[- ]?{_NAME},?[- ]?{_Y}",
    f"{_NAME} {_D},? {_Y4}",
)
_BY_ORDER = {
    "ymd": _layouts(
        f"'?(?P<y>[0-9]{{2}}){_GAP}{_M}{_GAP}{_D}", r"(?P<y>\d\d)(?P<m>\d\d)(?P<d>\d\d)(?:\.0)?"
    ),
    "dmy": _layouts(f"{_D}{_GAP}{_M}{_GAP}{_Y}"),
    "mdy": _layouts(f"{_M}{_GAP}{_D}{_GAP}{_Y}"),
}
# Excel counts days, and a date that lost its format shows as that count: here 1927 to 2099.
_EXCEL_SERIAL = re.compile(r"([1-6][0-9]{4}|7[0-2][0-9]{3})(\.[0-9]+)?")
# Databases write these for "unknown" and "no end". Once moved, one would give the offset away.
_PLACEHOLDER_DAYS = (date(1900, 1, 1), date(2099, 12, 31))
_REAL_YEARS = range(1900, 2200)


def shifted(text: str, days: int, order: Order = "ymd") -> str | None:
    """`text` with its date moved, or None if it is not one whole date. A time of day stays.

    A placeholder such as 2999-12-31 is no date.

    Args:
        text: One folded value.
        days: How far to move it. A negative number moves it back.
        order: How to read a date of digits that does not begin with a four-digit year.
    """
    if len(text) > _LONGEST_VALUE:
        return None
    if serial := _EXCEL_SERIAL.fullmatch(text):
        return f"{int(serial[1]) + days}{serial[2] or ''}"
    for layout in (*_UNAMBIGUOUS, *_BY_ORDER[order]):
        if found := layout.fullmatch(text):
            try:
                day = _read(found)
            except ValueError:
                continue
            is_real = day.year in _REAL_YEARS and day not in _PLACEHOLDER_DAYS
            return _written(day + timedelta(days), found) if is_real else None
    return None


def _read(found: re.Match[str]) -> date:
    year, this_year = int(found["y"]), date.today().year
    if len(found["y"]) == 2:
        # The century is not written back. It only decides on leap days and the weekday.
        year = this_year + 10 - (this_year + 10 - year) % 100
    month = found["m"].lower()
    if month.isalpha():
        fitting = [n for n, name in enumerate(_MONTH_NAMES, 1) if name.startswith(month)]
        return date(year, fitting[0] if fitting else 0, int(found["d"]))
    return date(year, int(month), int(found["d"]))


def _written(day: date, found: re.Match[str]) -> str:
    width = 2 if _is_padded(found) else 1
    parts = {
        "y": f"{day.year:04}"[-len(found["y"]) :],
        "m": f"{day.month:0{width}}",
        "d": f"{day.day:0{width}}",
    }
    if found["m"].isalpha():
        parts["m"] = _spelled_like(_MONTH_NAMES[day.month - 1], found["m"])
    if weekday := found["weekday"]:
        # The old weekday would give away the offset, modulo seven.
        english = _spelled_like(_DAY_NAMES[day.weekday()], weekday)
        parts["weekday"] = english if weekday.isascii() else _KOREAN_DAYS[day.weekday()]
    return splice(found.string, sorted((*found.span(name), new) for name, new in parts.items()))


def _is_padded(found: re.Match[str]) -> bool:
    numbers = [found[name] for name in "md" if found[name].isdigit()]
    if any(number.startswith("0") for number in numbers):
        return True
    # 12월 25일 does not show whether it pads. Dates with spaces in them usually do not.
    bounds = [at for name in "ymd" for at in found.span(name)]
    is_spaced = " " in found.string[min(bounds) : max(bounds)]
    return not is_spaced and all(len(number) == 2 for number in numbers)


def _spelled_like(name: str, model: str) -> str:
    name = name[:3] if len(model) == 3 else name
    return name.upper() if model.isupper() else name if model.islower() else name.title()
