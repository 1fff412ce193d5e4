"""Check digits and embedded dates of Korean registration numbers. A masked number passes none."""

from stdnum.kr import rrn

_DAYS_IN_MONTH = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)


def is_month_and_day(month: int, day: int) -> bool:
    return 1 <= month <= 12 and 1 <= day <= _DAYS_IN_MONTH[month - 1]


def starts_with_birth_date(digits: str) -> bool:
    """Whether the first six digits can be YYMMDD."""
    return digits[:6].isdigit() and is_month_and_day(int(digits[2:4]), int(digits[4:6]))


def passes_resident_check(digits: str) -> bool:
    """The check digit of numbers issued before October 2020; a foreigner's is two higher."""
    if len(digits) != 13 or not digits.isdigit():
        return False
    shift = 2 if digits[6] in "5678" else 0
    return (int(rrn.calc_check_digit(digits[:12])) + shift) % 10 == int(digits[12])


def passes_business_check(digits: str) -> bool:
    if len(digits) != 10 or not digits.isdigit():
        return False
    return (_weighted(digits, "1371371351") + int(digits[8]) * 5 // 10) % 10 == 0


def passes_corporate_check(digits: str) -> bool:
    return len(digits) == 13 and digits.isdigit() and _weighted(digits, "12" * 6 + "1") % 10 == 0


def _weighted(digits: str, weights: str) -> int:
    return sum(int(digit) * int(weight) for digit, weight in zip(digits, weights, strict=True))
