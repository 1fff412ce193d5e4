"""Phone numbers whose groups are said as quantities: 공일공 이천삼백사십오 육천칠백팔십구."""

import re
from collections.abc import Iterator

from presidio_ko.korean.amounts import parse_number
from presidio_ko.korean.digit_runs import Number
from presidio_ko.korean.spoken_digits import SYLLABLE, read_digits

_TIMES = "[일이삼사오육칠팔구]"
_DIGIT = f"(?:{SYLLABLE}|[0-9])"
# A syllable before 천, 백 or 십 multiplies it, so it ends no group. After a space, a lone syllable
# is the last digit only if no word goes on from it.
_BELOW_HUNDRED = rf"""(?:[ ]?{_TIMES}?십)?
    (?:{_TIMES}(?![천백십])|[ ]{_TIMES}(?=[ ,.]|$|에|번|입니|이?요))?"""
_QUANTITY = rf"(?:{_TIMES}?천(?:[ ]?{_TIMES}?백)?|{_TIMES}?백){_BELOW_HUNDRED}"
_GROUP = rf"(?>{_QUANTITY})|{_DIGIT}{{3,4}}(?![천백십0-9])"
_PAUSE = r"(?:[ ]?(?:국번?에?|다시|에|의|[-,]))?[ ]?"
_NUMBER = re.compile(
    rf"""(?:([공영0]{_DIGIT}{{1,3}}?){_PAUSE}|(?<![가-힣0-9]))({_GROUP}){_PAUSE}({_GROUP})
    (?![천백십]|[ ]?(?:[만억]?[ ]?원|[억개명])(?![가-힣]{{3}}))""",
    re.VERBOSE,
)
_UNIT = re.compile("[천백]")


def spoken_quantities(text: str) -> Iterator[Number]:
    """An area code, if there is one, and two groups, of which the last has four digits."""
    for match in _NUMBER.finditer(text) if _UNIT.search(text) else ():
        groups = [_digits(group) for group in match.groups() if group]
        if _UNIT.search(match[0]) and len(groups[-1]) == 4:
            layout = tuple(map(len, groups))
            yield Number(*match.span(), "".join(groups), layout, " " * (len(groups) - 1), True)


def _digits(group: str) -> str:
    return str(parse_number(group)) if _UNIT.search(group) else read_digits(group)
