"""`number_generalization`: a number becomes a band or a round number, and extremes are capped."""

from decimal import ROUND_FLOOR, ROUND_HALF_UP, Decimal
from typing import Annotated, Any

from pydantic import Field

from presidio_ko._support.validation import StrictModel
from presidio_ko.errors import ConfigurationError
from presidio_ko.korean.canonical import plain
from presidio_ko.korean.quantities import parse_quantity
from presidio_ko.operators.base import Context, Strategy

_Limit = Annotated[Decimal, Field(max_digits=24, decimal_places=6)]
_Step = Annotated[_Limit, Field(gt=0)]


class NumberOptions(StrictModel):
    width: _Step | None = None
    round: _Step | None = None
    top: _Limit | None = None
    bottom: _Limit | None = None


class NumberGeneralization(Strategy[NumberOptions]):
    """The result has no unit and no separators, so that `34세` and `34` fall into one group."""

    NAME = "number_generalization"
    OPTIONS = NumberOptions
    READS_EVERY_CELL = True
    WHY_REMOVED = "the cell is not one number"

    def read_options(self, params: Any) -> NumberOptions:
        options = super().read_options(params)
        if all(value is None for _, value in options):
            raise ConfigurationError("Give at least one of 'width', 'round', 'top' and 'bottom'.")
        if options.width and options.round:
            raise ConfigurationError("Give 'width' for bands or 'round' for numbers, not both.")
        if options.top is not None and options.bottom is not None and options.bottom > options.top:
            raise ConfigurationError("'bottom' is above 'top'.")
        return options

    def replace(self, value: str, options: NumberOptions, context: Context) -> str | None:
        number = parse_quantity(plain(value), is_age=context.entity_type == "AGE")
        if number is None:
            return None
        if options.top is not None and number >= options.top:
            return f"{_written(options.top)}+"
        if options.bottom is not None and number < options.bottom:
            return f"<{_written(options.bottom)}"
        if options.width:
            return _band(number, options.width, options)
        return _written(
            _multiple(number, options.round, ROUND_HALF_UP) if options.round else number
        )

    def keeps_type(self, options: NumberOptions) -> bool:
        return options.width is None and options.top is None and options.bottom is None


def _band(number: Decimal, width: Decimal, options: NumberOptions) -> str:
    """Both ends are written to the precision of the options, as in 70-79 or 36.5-36.9."""
    low = _multiple(number, width, ROUND_FLOOR)
    end = low + width if options.top is None else min(low + width, options.top)
    low = low if options.bottom is None else max(low, options.bottom)
    given = (each for each in (width, options.top, options.bottom) if each is not None)
    places = max(len(_written(each).partition(".")[2]) for each in given)
    high = end - Decimal(1).scaleb(-places)
    ends = dict.fromkeys(f"{each:z.{places}f}" for each in (low, high))
    return ("~" if low < 0 else "-").join(ends)


def _multiple(number: Decimal, step: Decimal, rounding: str) -> Decimal:
    return (number / step).to_integral_value(rounding) * step


def _written(number: Decimal) -> str:
    return f"{number.normalize():zf}"
