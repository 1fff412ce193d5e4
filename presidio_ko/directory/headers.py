"""What a staff list calls its columns, and how it writes an empty cell."""

import re
from collections.abc import Collection
from functools import lru_cache

from presidio_ko.korean.canonical import plain

NAME, VALID_UNTIL = "name", "valid_until"
# In order of preference: where a list has both 팀 and 부서, the team is 팀.
_HEADERS = {
    "name": ("성명", "이름", "name", "직원명", "사원명", "성명(한글)", "한글성명"),
    "team": ("team", "팀", "팀명", "소속팀", "부서", "부서명", "소속부서", "소속", "department"),
    "division": ("division", "본부", "본부명"),
    "validuntil": ("validuntil", "유효기간", "유효기한", "만료일"),
}
_BLANKS = {"", "-", "--", "n/a", "#n/a", "na", "nan", "null", "none", "없음", "미정", "무기한"}


def header_key(header: str) -> str:
    """A header as it is compared: without case, spaces or separators."""
    return re.sub(r"[\s_*:-]+", "", plain(header)).casefold()


@lru_cache(maxsize=256)
def spellings(column: str) -> tuple[str, ...]:
    """The `header_key` of each header that may stand for `column`, the preferred one first."""
    key = header_key(column)
    return _HEADERS.get(key, (key,))


def find_header(column: str, keys: Collection[str]) -> str | None:
    """The one of a file's header `keys` that stands for `column`, if any does."""
    return next((key for key in spellings(column) if key in keys), None)


def is_known_header(cell: str) -> bool:
    return any(header_key(cell) in keys for keys in _HEADERS.values())


def cell_value(cell: object) -> str:
    """The cell's text on one line. A cell such as `N/A` or `없음` gives the empty string."""
    value = "" if cell is None else " ".join(plain(str(cell)).split())
    return "" if value.casefold() in _BLANKS else value
