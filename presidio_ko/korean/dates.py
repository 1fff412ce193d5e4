"""The year of a date as Koreans write it."""

import re
from datetime import date

from presidio_ko.korean.amounts import NUMERAL, parse_number
from presidio_ko.korean.canonical import in_digits

_MONTH, _DAY = "(?:0[1-9]|1[0-2])", "(?:0[1-9]|[12][0-9]|3[01])"
_YEAR = "(?:18|19|20)[0-9]{2}"
_FORMS = [
    re.compile(form)
    for form in (
        f"^({_YEAR}|[0-9]{{2}}){_MONTH}{_DAY}(?![0-9])",
        f"(?<![0-9])({_YEAR})(?![0-9])",
        "(?<![0-9])([0-9]{2}) ?년",
        "^'?([0-9]{2})[./ -]{1,2}(?:0?[1-9]|1[0-2])[./ -]{1,2}(?:0?[1-9]|[12][0-9]|3[01])(?![0-9])",
    )
]
_SPOKEN_YEAR = re.compile(f"({NUMERAL}{{2,12}})년")


def year_of(value: str) -> int | None:
    """The year in folded `value`. Two digits are the latest such year that has come."""
    value = in_digits(value)
    if spoken := _SPOKEN_YEAR.match(value):
        digits = in_digits(spoken[1].replace(" ", ""))
        value = f"{digits if digits.isascii() else parse_number(digits)}년"
    for form in _FORMS:
        if found := form.search(value):
            year, this_year = int(found[1]), date.today().year
            return year if year >= 100 else this_year - (this_year - year) % 100
    return None
