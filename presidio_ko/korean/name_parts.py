"""The parts of a Korean name, and the rank that follows one."""

import re
from typing import NamedTuple

from presidio_ko.korean.alternatives import any_of
from presidio_ko.korean.particles import PARTICLE
from presidio_ko.korean.surnames import SURNAME
from presidio_ko.korean.titles import RANKS

_RANK = any_of(RANKS)
_WORD_ENDS = rf"(?![가-힣])|님|{PARTICLE}"
_RANK_AFTER = re.compile(rf" ?({_RANK})(?={_WORD_ENDS})")
_SURNAME = re.compile(SURNAME)
_FULL_NAME = re.compile(rf"({SURNAME})([가-힣]{{2}})")
#: A surname that stands for a person by itself, as in 김 과장 and 김씨.
SURNAME_WITH_TITLE = re.compile(
    rf"(?<![가-힣]){SURNAME}(?= ?(?:{_RANK}|씨|님|선생)(?:{_WORD_ENDS}))"
)


class NameParts(NamedTuple):
    """Either part is empty where the name does not show it."""

    surname: str
    given: str


def parts_of(name: str) -> NameParts:
    """The parts of `name`, which is written without spaces. Other names have neither part."""
    if full := _FULL_NAME.fullmatch(name):
        return NameParts(full[1], full[2])
    if _SURNAME.fullmatch(name):
        return NameParts(name, "")
    return NameParts("", name if re.fullmatch("[가-힣]{2}", name) else "")


def rank_after(text: str, position: int) -> str:
    """The rank, such as 과장, that follows a name which ends at `position`, or ""."""
    rank = _RANK_AFTER.match(text, position)
    return rank[1] if rank else ""
