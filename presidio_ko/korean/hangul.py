"""Facts about Hangul syllables."""

from typing import Literal

FinalClass = Literal["none", "rieul", "other"]
_RIEUL = 8


def is_syllable(character: str) -> bool:
    return "가" <= character <= "힣"


def final_class(word: str) -> FinalClass | None:
    """The 받침 that decides the particle after `word`, or None if its sound is unknown."""
    last = word[-1:]
    if last.isascii() and last.isdigit():
        last = "영일이삼사오육칠팔구"[int(last)]
    if not is_syllable(last):
        return None
    final = (ord(last) - ord("가")) % 28
    return "none" if final == 0 else "rieul" if final == _RIEUL else "other"
