"""Numbers as people type them into a table: with separators, Korean multiples and units."""

import re
import unicodedata
from decimal import Decimal

from presidio_ko.korean.amounts import parse_age, parse_number

_LONGEST_VALUE = 60
_DIGITS = r"[0-9](?:[0-9,.' ]*[0-9])?\.?|\.[0-9]+"
_WORDS = r"""(?:[0-9.,일이삼사오육칠팔구 ]*[십백천만억조])+
    (?:[ ]?[0-9][0-9,]*|[일이삼사오육칠팔구](?=[ ]?원|$))?"""
_QUANTITY = re.compile(
    rf"""(?:(?:약|일?금)[ ]?)?(?P<sign>[+-])?[ ]?(?:[₩\\$€£¥]|KRW|USD|EUR|JPY)?[ ]?(?P<late_sign>-)?
    (?:(?P<words>{_WORDS})|(?P<digits>{_DIGITS})(?P<exponent>E[+-]?[0-9]{{1,2}})?)
    [ ]?(?P<unit>(?:[^\W\d_]|[%‰°/])(?:[^\W\d_]|[/∕^ ]){{0,9}}(?:(?<=m)[23])?)?""",
    re.VERBOSE | re.IGNORECASE,
)
# Each of these after a number changes what it is worth, so it cannot be ignored as a unit is.
_NOT_A_UNIT = re.compile(
    "^(?:[kKMB]|bn|mn|대)$|[십백천만억조]|이상|이하|미만|초과|(?i:illion|thousand)"
)
# Each notation, with its decimal mark. The first that fits wins, so 1,250 is 1250 and 1.250 is 1¼.
_NOTATIONS = (
    (re.compile(r"(?:[0-9]*|[1-9][0-9]{0,2}(?:[,' ][0-9]{3})+)(?:\.[0-9]*)?"), "."),
    (re.compile(r"(?:[0-9]+|[1-9][0-9]{0,2}(?:[. ][0-9]{3})+)(?:,[0-9]+)?"), ","),
)
_WORDED_AGE = re.compile("^만 ?[0-9]|^생후|[세살]$")
_YEARS = re.compile(r"(?i)[세살년]|y|yo|y/o|yrs?|years?(?: old)?")


def parse_quantity(text: str, *, is_age: bool = False) -> Decimal | None:
    """The number in `1,250,000원`, `72.5kg` or `3억 2천만`, or None if `text` is anything else.

    Args:
        text: One folded value. Its unit is read past, and never converted.
        is_age: The value is an age, so the result is in years and other units are refused.
    """
    if len(text) > _LONGEST_VALUE:
        return None
    text = unicodedata.normalize("NFKC", text)  # Korean keyboards offer ㎏ and ℃ as one character
    if text.startswith("(") and text.endswith(")"):  # accountants write a debt in brackets
        text = f"-{text[1:-1]}"
    found = _QUANTITY.fullmatch(text)
    is_in_years = found and found["digits"] and _YEARS.fullmatch(found["unit"] or "y")
    if (is_age or _WORDED_AGE.search(text)) and not is_in_years:
        age = parse_age(text)
        return None if age is None else Decimal(age)
    if not found or _NOT_A_UNIT.search(found["unit"] or ""):
        return None
    number = _from_words(found["words"]) if found["words"] else _from_digits(found["digits"])
    if number is None:
        return None
    number = number.scaleb(int(found["exponent"][1:])) if found["exponent"] else number
    is_negative = "-" in (found["sign"], found["late_sign"])
    return number if not is_negative else None if is_age else -number


def _from_digits(digits: str) -> Decimal | None:
    for notation, mark in _NOTATIONS:
        if notation.fullmatch(digits):
            return Decimal(re.sub(f"[^0-9{mark}]", "", digits).replace(mark, "."))
    return None


def _from_words(words: str) -> Decimal | None:
    """`parse_number` stops at 억, so what stands before 조 is read apart."""
    before, trillion, after = words.rpartition("조")
    trillions = parse_number(before) if trillion else 0
    rest = parse_number(after) if after else 0
    if trillions is None or rest is None or "." in before:
        return None
    return Decimal(trillions * 10**12 + rest)
