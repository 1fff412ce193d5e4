"""`range_generalization`: a date, an age or pay becomes the band that it lies in."""

from typing import Annotated, Literal

from pydantic import Field

from presidio_ko._support.validation import StrictModel
from presidio_ko.korean.amounts import format_won, parse_age, parse_decade, parse_pay
from presidio_ko.korean.canonical import plain
from presidio_ko.korean.dates import year_of
from presidio_ko.operators.base import Context, Strategy

_DECADE = 10
_WIDEST_PAY_BAND = 10_000_000
_LONGEST_VALUE = 100


class RangeOptions(StrictModel):
    #: The width of a band: in years for a date or an age, and in won for pay.
    width: Annotated[int, Field(strict=True, ge=2, le=10**12)] | None = None
    style: Literal["range", "korean"] = "range"


class RangeGeneralization(Strategy[RangeOptions]):
    NAME = "range_generalization"
    OPTIONS = RangeOptions

    def replace(self, value: str, options: RangeOptions, context: Context) -> str | None:
        band = _BANDS.get(context.entity_type)
        return band(plain(value), options) if band and len(value) <= _LONGEST_VALUE else None


def _years(number: int, width: int) -> str:
    low = number - number % width
    return f"{low}-{low + width - 1}"


def _date_band(value: str, options: RangeOptions) -> str | None:
    year, width = year_of(value), options.width or _DECADE
    if year is None:
        return None
    if width == _DECADE:
        return f"{year - year % _DECADE}{'년대' if options.style == 'korean' else 's'}"
    return _years(year, width) + ("년" if options.style == "korean" else "")


def _age_band(value: str, options: RangeOptions) -> str | None:
    age, width = parse_age(value), options.width or _DECADE
    if age is None:
        age, width = parse_decade(value), _DECADE  # `30대` cannot be narrowed
    if age is None:
        return None
    if options.style == "range":
        return _years(age, width)
    if width == _DECADE and age >= _DECADE:
        return f"{age - age % _DECADE}대"
    return _years(age, width) + "세"


def _pay_band(value: str, options: RangeOptions) -> str | None:
    amount = parse_pay(value)
    if amount is None:
        return None
    # By default only the leading digit shows, which suits hourly, monthly and yearly pay alike.
    width = options.width or min(10 ** (len(str(amount)) - 1), _WIDEST_PAY_BAND)
    low = amount - amount % width
    return f"{format_won(low)}-{format_won(low + width)} 원"


_BANDS = {
    "DATE_OF_BIRTH": _date_band,
    "DATE_TIME": _date_band,
    "AGE": _age_band,
    "SALARY": _pay_band,
}
