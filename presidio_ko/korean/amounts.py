"""Ages and amounts of money, in digits or in words."""

import re
from fractions import Fraction

NUMERAL = "[0-9공영일이삼사오육칠팔구십백천만억,. ]"
_DIGITS = {word: digit for digit, word in enumerate("일이삼사오육칠팔구", 1)}
_SMALL_UNITS = {"십": 10, "백": 100, "천": 1000}
_LARGE_UNITS = {"만": 10**4, "억": 10**8}
_PART = re.compile(r"[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?|\S")

_TENS = ("열", "스물 스무", "서른", "마흔", "쉰", "예순", "일흔", "여든", "아흔")
_ONES = ("하나 한", "둘 두", "셋 세", "넷 네", "다섯", "여섯", "일곱", "여덟", "아홉")
_NATIVE_TENS = {word: 10 * n for n, words in enumerate(_TENS, 1) for word in words.split()}
_NATIVE_ONES = {word: n for n, words in enumerate(_ONES, 1) for word in words.split()}
_NATIVE_AGE = re.compile(f"({'|'.join(_NATIVE_TENS)})?({'|'.join(_NATIVE_ONES)})?(?:살|세)?")
_DECADE = re.compile("(.{1,2})대(?:초반|중반|후반|초중반|중후반)?")
_MAX_AGE = 130
_WON = re.compile(
    "(?:(?:연봉|월급|급여|기본급|시급|일급|일당|세전|세후|실수령액?|연|월|약)[ :]{0,3}){0,3}"
    f"(?P<sign>₩|KRW)?(?P<number>{NUMERAL}{{1,40}})(?P<unit>원|KRW)? ?(?:정도|가량|쯤|대|정)?"
)


def parse_number(text: str) -> int | None:
    """`5,200만`, `1.2억` or `삼십사` as a number, or None if `text` is anything else."""
    total = group = Fraction(0)
    pending: Fraction | None = None
    for part in _PART.findall(text):
        if part in _SMALL_UNITS:
            group, pending = group + (pending or 1) * _SMALL_UNITS[part], None
        elif part in _LARGE_UNITS:
            total += (group + (pending or 0) or 1) * _LARGE_UNITS[part]
            group, pending = Fraction(0), None
        elif pending is None and (part in _DIGITS or "0" <= part[0] <= "9"):
            pending = Fraction(_DIGITS.get(part) or part.replace(",", ""))
        else:
            return None
    return int(total + group + (pending or 0)) if text.strip() else None


def parse_age(value: str) -> int | None:
    """`만 34세`, `서른넷` or `삼십사 살` in years."""
    text = re.sub(r"^(?:향년|올해|나이)?\(?만?\)?", "", value.replace(" ", ""))
    if (native := _NATIVE_AGE.fullmatch(text)) and any(native.groups()):
        return _NATIVE_TENS.get(native[1], 0) + _NATIVE_ONES.get(native[2], 0)
    if months := re.fullmatch("(?:생후)?([0-9]{1,2})개월", text):
        return int(months[1]) // 12
    age = parse_number(re.sub("[살세]$", "", text)) if len(text) <= 8 else None
    return age if age is not None and age <= _MAX_AGE else None


def parse_decade(value: str) -> int | None:
    """30 for `30대` or `삼십대 후반`."""
    found = _DECADE.fullmatch(value.replace(" ", ""))
    decade = found and parse_number(found[1])
    return decade if decade and decade % 10 == 0 else None


def parse_pay(value: str) -> int | None:
    """`연봉 5,200만 원` in won. As in speech, `연봉 5200` and `1억 2천` leave out a last 만."""
    found = _WON.fullmatch(value)
    amount = found and parse_number(found["number"])
    if not found or amount is None:
        return None
    hundred_millions, rest = divmod(amount, 10**8)
    exact = found["sign"] or found["unit"] or "만" in value or re.search("시급|일급|일당", value)
    return amount if exact or rest >= 10**4 else hundred_millions * 10**8 + rest * 10**4


def format_won(amount: int) -> str:
    """120,000,000 as `1억 2,000만`."""
    groups = ((amount // 10**8, "억"), (amount // 10**4 % 10**4, "만"), (amount % 10**4, ""))
    return " ".join(f"{number:,}{unit}" for number, unit in groups if number) or "0"
