"""The province and district that a road or lot address begins with."""

import re
from collections import defaultdict
from typing import NamedTuple

from presidio_ko.korean.alternatives import any_of
from presidio_ko.korean.regions import (
    COUNTRIES,
    DISTRICTS,
    FORMER_PROVINCES,
    SHORT_PROVINCES,
    WARDS,
)


class Region(NamedTuple):
    """Either name may be empty: `중구 세종대로 110` does not tell its province."""

    province: str
    district: str
    #: Where the written province and district end in the address.
    province_end: int
    end: int


def _places() -> dict[str, list[tuple[str, str]]]:
    """For each way to write a district, the provinces and full names that it may stand for."""
    places = defaultdict(list)
    for province, districts in DISTRICTS.items():
        for district in districts:
            places[district].append((province, district))
            for ward in WARDS.get(district, ()):
                places[ward].append((province, f"{district} {ward}"))
    return dict(places)


_PLACES = _places()
_WITHOUT_ENDING = {name[:-1]: name for name in _PLACES if len(name) > 2}
_FULL_PROVINCES = {*SHORT_PROVINCES.values(), *FORMER_PROVINCES}
_LEAD = re.compile(
    r"(?:[(\[]?(?:우\)? ?)?[0-9]{3}-?[0-9]{2,3}[)\]]?[\s,]*)?(?:(?:대한민국|한국)\s+)?"
)
_BOUNDARY = "(?![가-힣])"
_DISTRICT_NAME = f"{any_of(_PLACES)}|{any_of(_WITHOUT_ENDING)}{_BOUNDARY}"
# 남구로역 and 구리시장길 only begin like a district.
_DISTRICT = re.compile(rf"[\s,]*({_DISTRICT_NAME})(?![청장]?[로길역]{{1,2}}{_BOUNDARY})")
_PROVINCE = re.compile(
    # 광주시 is in 경기도, unless one of the metropolitan city's 구 follows.
    rf"(?!광주시(?!\s*(?:[동서남북]|광산)구))(?:{any_of(_FULL_PROVINCES)}"
    rf"|{any_of(SHORT_PROVINCES)}(?:{_BOUNDARY}|(?={_DISTRICT_NAME})))"
)
# A district that is not listed, having been renamed or founded since.
_OTHER_DISTRICT = re.compile(rf"\s+([가-힣]{{2,3}}[시군구]){_BOUNDARY}")


def is_country(place: str) -> bool:
    return place.replace(" ", "").lower() in COUNTRIES


def region_of(address: str) -> Region | None:
    """The region of a folded address, under full names, or None if it begins with none."""
    lead = _LEAD.match(address)
    position = lead.end() if lead else 0
    province, province_end = "", 0
    if written := _PROVINCE.match(address, position):
        province = SHORT_PROVINCES.get(written[0], written[0])
        position = province_end = written.end()
    if not (found := _DISTRICT.match(address, position)):
        other = _OTHER_DISTRICT.match(address, position) if province else None
        if other:
            return Region(province, other[1], province_end, other.end())
        return Region(province, "", province_end, position) if province else None

    district, end = _WITHOUT_ENDING.get(found[1], found[1]), found.end()
    places = _PLACES[district]
    if len(places) == 1 and province in ("", places[0][0]):
        province, district = places[0]
    if ward := _DISTRICT.match(address, end):
        name = _WITHOUT_ENDING.get(ward[1], ward[1])
        if name in WARDS.get(district, ()):
            district, end = f"{district} {name}", ward.end()
    return Region(province, district, province_end, end)
