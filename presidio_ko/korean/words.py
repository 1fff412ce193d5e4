"""Tell a name's mention from an ordinary word that is spelled the same."""

import re
from functools import cache
from importlib.resources import files

from presidio_ko.korean.particles import PARTICLE
from presidio_ko.korean.titles import TITLE

# The title must end there, since 양 and 형 also begin 양식 and 형태.
_ADDRESSED = re.compile(rf" ?{TITLE}(?:님|{PARTICLE}|(?![가-힣]))")
_PARTICLES = re.compile(f"(?:{PARTICLE})[가-힣]?")
_WORD_ENDS = re.compile(rf"(?![가-힣])|{PARTICLE}|{TITLE}")


@cache
def ordinary_words() -> frozenset[str]:
    return frozenset((files(__package__) / "ordinary_words.txt").read_text("utf-8").split())


def is_ordinary_word(word: str) -> bool:
    return word in ordinary_words()


def is_particle(word: str) -> bool:
    return bool(_PARTICLES.fullmatch(word))


def is_before_title(text: str, end: int) -> bool:
    """Whether the word that ends at `end` is followed by a title, such as 과장 or 씨."""
    return bool(_ADDRESSED.match(text, end))


def ends_word(text: str, position: int) -> bool:
    """Whether a word can end at `position`: a particle, a title or no Hangul follows."""
    return bool(_WORD_ENDS.match(text, position))


def is_mention(text: str, start: int, end: int) -> bool:
    """Whether `text[start:end]`, known to be somebody's name, names that person here.

    It must stand as a word, with at most a particle or title after it. A name that is also an
    ordinary word (하늘, 이상) counts only before a title or honorific.
    """
    name, before, after = text[start:end], text[start - 1 : start], text[end : end + 1]
    if name[-1].isascii() or name[0].isascii():
        return not any(edge.isascii() and edge.isalnum() for edge in (before, after))
    # Three syllables are seldom there by chance, so those count in text without spaces too.
    if (len(name) < 3 and before.isalpha()) or not ends_word(text, end):
        return False
    return not is_ordinary_word(name) or is_before_title(text, end)
