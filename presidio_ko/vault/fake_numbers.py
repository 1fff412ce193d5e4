"""Numbers as they are compared, to notice a fake that has lost its anchor and looks real."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# A shorter number would too often be a fake by chance.
_FEWEST_DIGITS = 6
_MOST_DIGITS = 32
_MOST_SPACED_PARTS = 5
# Digits with the hyphens, dots or few letters between them.
_PART = r"[0-9](?:(?:[.-]|-?[A-Za-z]{1,3}-?)?[0-9])*+"
_PARTS = re.compile(_PART)
_SPACED_PARTS = re.compile(rf"(?:\+82[ -]?)?(?P<number>{_PART}(?:(?: - |\) ?| ){_PART})*+)")
_NOT_A_DIGIT = re.compile("[^0-9]")


class Number(NamedTuple):
    start: int
    end: int
    #: Without separators or leading zeros, which a model or a JSON number drops.
    digits: str


def numbers_in(text: str) -> Iterator[Number]:
    """Each number in `text`. Numbers with a space between them are also given as one."""
    for run in _SPACED_PARTS.finditer(text):
        start, end = run.span("number")
        if end - start < _FEWEST_DIGITS:
            continue
        parts = [
            (*part.span(), _NOT_A_DIGIT.sub("", part[0]))
            for part in _PARTS.finditer(text, start, end)
        ]
        for first, (start, _, _) in enumerate(parts):
            digits = ""
            for _, end, more in parts[first : first + _MOST_SPACED_PARTS]:
                digits += more
                if len(digits) > _MOST_DIGITS:
                    break
                if len(significant := digits.lstrip("0")) >= _FEWEST_DIGITS:
                    yield Number(start, end, significant)


def number_of(fake: str) -> str | None:
    """The digits by which a fake is known without its anchor. None if it has too few."""
    return max((number.digits for number in numbers_in(fake)), key=len, default=None)
