"""One address under each name of its province: short, full and former."""

import re

from presidio_ko.korean.regions import DISTRICTS, FORMER_PROVINCES, SHORT_PROVINCES

_FULL_NAMES = {
    **{name: name for name in (*DISTRICTS, *SHORT_PROVINCES.values())},
    **SHORT_PROVINCES,
    **FORMER_PROVINCES,
}
_NAME = "|".join(sorted(_FULL_NAMES, key=len, reverse=True))
# A postal code or the country may come first.
_PROVINCE = re.compile(rf"(?:[^가-힣]|대한민국|한국|우편번호|우(?![가-힣]))*(?P<name>{_NAME})")


def province_spellings(address: str) -> list[str]:
    """`address` with each name of the province that it begins with, or alone if it has none."""
    found = _PROVINCE.match(address)
    if found is None:
        return [address]
    before, after = address[: found.start("name")], address[found.end("name") :]
    province = _FULL_NAMES[found["name"]]
    return [before + name + after for name, full in _FULL_NAMES.items() if full == province]
