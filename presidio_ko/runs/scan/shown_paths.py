"""Paths as a report shows them: readable, so that the file can be found, but for their numbers."""

import re
import unicodedata
from functools import cache

from presidio_ko.formats.nested.zip_members import unflagged_name
from presidio_ko.pipeline.core import Pipeline

_MAY_HOLD_A_VALUE = re.compile(r"\d{4}|@")
# Nine digits or more, which every personal number has but a passport's and a car's.
_LONG_NUMBER = re.compile(r"\d(?:[-_. )]{0,3}\d){8,}+")
# A date with a time or a serial number, as in 20260302_153011 and 2026-03-02 (2). Thirteen digits
# are never taken for one, since a resident number can begin with 20 too.
_DATED = re.compile(r"20[0-3]\d[-_. ]?[01]\d[-_. ]?[0-3]\d(?:[-_. )]{0,3}\d){0,9}")
_RESIDENT_DIGITS = 13
_BIRTH_DATE_AFTER_A_NAME = re.compile(r"(?<=[가-힣])[-_ (]?(?:19)?[3-9]\d[01]\d[0-3]\d(?!\d)")
_DIGIT = re.compile(r"\d")


def shown_path(path: str) -> str:
    """`path` with a star for each digit of a personal number, and for an e-mail's user name."""
    # macOS stores Hangul as separate letters, and a control character must not reach a terminal.
    path = "".join(c if c.isprintable() else "?" for c in _composed(path))
    if not (_MAY_HOLD_A_VALUE.search(path) or _LONG_NUMBER.search(path)):
        return path
    letters = list(path)
    for span in next(_rules().analyze_many([path.replace("_", " ").replace("/", "\n")])):
        value = path[span.start : span.end]
        if span.entity_type == "EMAIL_ADDRESS":
            user = len(value.partition("@")[0])
            letters[span.start : span.start + user] = "*" * user
        elif span.entity_type not in ("URL", "USER_ID", "LOCATION"):
            letters[span.start : span.end] = _DIGIT.sub("*", value)
    for match in (*_LONG_NUMBER.finditer(path), *_BIRTH_DATE_AFTER_A_NAME.finditer(path)):
        is_dated = _DATED.fullmatch(match[0]) and len(_DIGIT.findall(match[0])) != _RESIDENT_DIGITS
        if not is_dated:
            letters[match.start() : match.end()] = _DIGIT.sub("*", match[0])
    return "".join(letters)


def _composed(path: str) -> str:
    """A Korean Windows share that is mounted with no character set gives its names in CP949."""
    if any("\udc80" <= c <= "\udcff" for c in path):
        steps = (step.encode(errors="surrogateescape") for step in path.split("/"))
        path = "/".join(map(unflagged_name, steps))
    return unicodedata.normalize("NFC", path)


@cache
def _rules() -> Pipeline:
    """It has no policy and all the usual types: no option of a scan may put a number on show."""
    return Pipeline().without_model()
