"""One spelling for each value. Tokens derive from it, so a change here would split identities."""

import ipaddress
import re
from collections.abc import Callable

from presidio_ko.entities import Spelling, describe
from presidio_ko.korean.folding import fold_for_tokens

_NEEDS_NO_FOLDING = re.compile(r"[ -$&-\[\]-~가-힣]*")
FULL_NAME = re.compile("[가-힣]{3,4}")
_SEPARATORS = re.compile(r"[\s().:/_·,~-]+")
_SPOKEN = {
    **dict(zip("공영빵일이삼사오육륙칠팔구", "0001234566789", strict=True)),
    **{"하나": "1", "둘": "2", "셋": "3", "넷": "4", "다섯": "5"},
    **{"여섯": "6", "일곱": "7", "여덟": "8", "아홉": "9"},
    **dict.fromkeys(("다시", "대시", "에", "의"), "-"),
}
_SPOKEN_WORD = re.compile("|".join(sorted(_SPOKEN, key=len, reverse=True)))
_HANGUL = re.compile("[가-힣]")
_KOREAN_CALLING_CODE = re.compile(r"(?:\+|00[0-9]?)?820?(?=[1-9][0-9*]{7,10}$)")
_FULL_DATE = re.compile(
    r"((?:19|20)[0-9]{2})"
    r"(?:([0-9]{2})([0-9]{2})|[년./ -]+([0-9]{1,2})[월./ -]+([0-9]{1,2}))[ 일생.]*"
)


def plain(value: str) -> str:
    """`value` folded and trimmed."""
    return (value if _NEEDS_NO_FOLDING.fullmatch(value) else fold_for_tokens(value)).strip()


def in_digits(value: str) -> str:
    """`공일공 이삼사오` as `010 2345`. A value with any other Hangul in it stays as it is."""
    if value.isascii():
        return value
    written = _SPOKEN_WORD.sub(lambda word: _SPOKEN[word[0]], value)
    return value if _HANGUL.search(written) else written


def canonical(entity_type: str, value: str) -> str:
    """The one spelling of `value` that its type declares. An unknown type's is `plain(value)`."""
    value = plain(value)
    return _SPELLINGS[describe(entity_type).spelling](value) or value


def split_names(value: str) -> list[str]:
    """Names and the spaces between them in turn, if all are full names; else the value alone."""
    parts = re.split(r"(\s+)", value)
    return parts if all(FULL_NAME.fullmatch(plain(name)) for name in parts[::2]) else [value]


def _words(value: str) -> str:
    """Spacing in Korean is a matter of taste, except between two numbers or Latin words."""
    return re.sub("(?<=[가-힣]) | (?=[가-힣])", "", " ".join(value.split())).casefold()


def _code(value: str) -> str:
    return _SEPARATORS.sub("", value).upper()


def _number(value: str) -> str:
    return _code(in_digits(value))


def _phone(value: str) -> str:
    number = _number(value)
    calling_code = _KOREAN_CALLING_CODE.match(number)
    return "0" + number[calling_code.end() :] if calling_code else number


def _date(value: str) -> str:
    if date := _FULL_DATE.fullmatch(value):
        return "-".join(part.zfill(2) for part in date.groups() if part)
    return _words(value)


def _ip_address(value: str) -> str:
    try:
        return ipaddress.ip_address(value).packed.hex()
    except ValueError:
        return value


_SPELLINGS: dict[Spelling, Callable[[str], str]] = {
    "exact": lambda value: value,  # in a secret, a login or a URL, case and punctuation matter
    "words": _words,
    "code": _code,
    "number": _number,
    "phone": _phone,
    "date": _date,
    "ip_address": _ip_address,
}
