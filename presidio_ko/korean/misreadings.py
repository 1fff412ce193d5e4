"""Undo what a scanner misread, or a writer disguised: 77O612-l538274, 주민둥록번호."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple
from unicodedata import normalize

from presidio_ko.korean.field_names import KOREAN_FIELDS, NOT_PERSONAL, VERSION, kind_of_field
from presidio_ko.korean.words import is_ordinary_word

_LOOK_ALIKES = {"0": "OoDQㅇ", "1": "lIi|!ㅣ", "2": "Zz", "5": "Ss", "6": "b", "8": "B", "9": "gq"}
_AS_DIGITS = {ord(letter): digit for digit, letters in _LOOK_ALIKES.items() for letter in letters}
_LETTER = f"[{''.join(_LOOK_ALIKES.values()).replace('|', '').replace('!', '')}]"
# A bar or an exclamation mark is punctuation, unless it stands inside a number.
_CHARACTER = rf"(?:[0-9]|{_LETTER}|(?<=[0-9-])[|!](?=[0-9]))"
# The capital in front is that of a passport number or a customs code.
_CHAIN = re.compile(
    rf"(?<![A-Za-z0-9])[MPRG]?(?P<digits>{_CHARACTER}++"
    rf"(?:(?:[ ]?[-.][ ]?|[ )/:]|[ ]?[가-힣][ ]?){_CHARACTER}++(?![A-Za-z]))*+)(?![A-Za-z])"
)
_SUSPECT = re.compile(
    rf"[0-9](?:{_LETTER}|[|!][0-9])|(?:{_LETTER}|-[|!])[0-9]|O[lI]O|[0-9][ .][Ol][ .][0-9]"
)
_GROUP = re.compile(f"{_CHARACTER}+")
_LEAST_DIGITS = 2
# How much text a rule may need on each side of a value, such as its label.
_MARGIN = 100


class Repair(NamedTuple):
    """A stretch of the text with its look-alike letters turned into digits, at the same offsets."""

    start: int
    text: str


def digit_repairs(text: str) -> Iterator[Repair]:
    """A second reading of each stretch in which letters stand among digits."""
    suspects = (suspect.span() for suspect in _SUSPECT.finditer(text))
    stretches: list[tuple[int, int]] = []
    for start, end in suspects:
        start = max(0, start - _MARGIN)
        if stretches and start <= stretches[-1][1]:
            start = stretches.pop()[0]
        stretches.append((start, end + _MARGIN))
    for start, end in stretches:
        repaired = _CHAIN.sub(_repair_chain, text[start:end])
        if repaired != text[start:end]:
            yield Repair(start, repaired)


def _repair_chain(chain: re.Match[str]) -> str:
    written = chain["digits"]
    if sum(map(str.isdigit, written)) < _LEAST_DIGITS:
        return chain[0]
    return chain[0].removesuffix(written) + _GROUP.sub(_repair_group, written)


def _repair_group(group: re.Match[str]) -> str:
    written = group[0]
    letters = re.sub("[0-9]", "", written)
    # O and l are misread so often that a group may have nothing else. Two other letters are a code.
    rare = sum(letter not in "OoㅇlIㅣ" for letter in letters)
    at_edge = group.start() == 0 or group.end() == len(group.string)
    if rare * 3 > len(written) or (letters == written and (rare or (len(written) < 2 and at_edge))):
        return written
    return written.translate(_AS_DIGITS)


def misread_label(word: str, *, before_colon: bool) -> str | None:
    """The kind of the label that `word` differs from by one letter of one syllable.

    Many words of two syllables differ so from a label, so those need a colon after them.
    """
    return _nearest_label(word) if len(word) > 2 or before_colon else None


@lru_cache(maxsize=4096)
def _nearest_label(word: str) -> str | None:
    for index, syllable in enumerate(word):
        for meant, kind in _labels_by_gap().get((word[:index], word[index + 1 :]), ()):
            if _differ_by_one_letter(syllable, meant):
                is_real = is_ordinary_word(word.removesuffix("번호")) or kind_of_field(word)
                return None if is_real else kind
    return None


def _differ_by_one_letter(one: str, other: str) -> bool:
    letters = (normalize("NFD", syllable).ljust(3) for syllable in (one, other))
    return sum(a != b for a, b in zip(*letters, strict=True)) == 1


@cache
def _labels_by_gap() -> dict[tuple[str, str], list[tuple[str, str]]]:
    """For what stands before and after each syllable of a label, that syllable and the kind."""
    index = defaultdict(list)
    for label in KOREAN_FIELDS:
        for word in (label, f"{label}번호") if len(label) <= 4 else (label,):
            # A guess at a label may hide a value, but never expose one.
            if (kind := kind_of_field(word)) not in (None, NOT_PERSONAL, VERSION):
                for at, syllable in enumerate(word):
                    index[word[:at], word[at + 1 :]].append((syllable, str(kind)))
    return dict(index)
