"""The values that a conversation has hidden, to be found again wherever else they stand.

Detection alone would miss them: a value that was restored into an answer comes back with the next
turn, in other words and often without the label by which it was first found.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from presidio_ko.conversations.literals import Literals
from presidio_ko.korean.canonical import canonical, plain
from presidio_ko.korean.folding import Folded
from presidio_ko.korean.hangul import is_syllable
from presidio_ko.korean.name_parts import SURNAME_WITH_TITLE, parts_of
from presidio_ko.korean.words import ends_word, is_mention
from presidio_ko.spans import Span

# Above any detector's score, so that a known value keeps the type, and so the stand-in, it has.
_SCORE = 2.0
_PART_OF_NAME_SCORE = 0.6
# Shorter numbers and codes also occur inside other values by chance.
_DISTINCTIVE_DIGITS, _DISTINCTIVE_CODE, _DISTINCTIVE_SYLLABLES = 6, 8, 3
_NUMBER = re.compile(r"[0-9]+(?:[-. ()/]{1,2}[0-9]+)*")
_DIGITS = re.compile("[0-9]+")
_MOST_DIGITS = 20
_IN_AMOUNT_BEFORE = re.compile(r"[0-9][.,]\Z")
_IN_AMOUNT_AFTER = re.compile(r"[.,][0-9]")
_CAPITALS = re.compile("[A-Z]+")


class _Known(NamedTuple):
    entity_type: str
    #: A given name that was only taken from a full name. It may be an ordinary word here.
    is_derived: bool = False


class HiddenValues:
    """Finds known values in any letter case, and known numbers with any separators."""

    def __init__(self) -> None:
        self._literals: Literals[_Known] = Literals()
        self._type_of_number: dict[str, str] = {}
        self.surnames: set[str] = set()
        self._added: set[str] = set()

    def __len__(self) -> int:
        return len(self._added)

    def add(self, value: str, entity_type: str) -> None:
        """Look for `value` from now on, as a value of `entity_type`."""
        if value in self._added:
            return
        self._added.add(value)
        spelling = canonical(entity_type, value)
        for form in (plain(value), spelling):
            form = _lowered(form)
            if self._literals.meanings.get(form) == _Known("PERSON", is_derived=True):
                del self._literals.meanings[form]
            self._literals.add(form, _Known(entity_type))
            digits = "".join(_DIGITS.findall(form)) if _NUMBER.fullmatch(form) else ""
            if len(digits) > _DISTINCTIVE_DIGITS:
                self._type_of_number.setdefault(digits, entity_type)
        if entity_type == "PERSON":
            surname, given = parts_of(spelling)
            self.surnames.add(surname)
            self._literals.add(given, _Known(entity_type, is_derived=True))

    def find(self, text: str, *, by_model: bool) -> list[Span]:
        """Each mention of a known value in `text`. They may overlap.

        Args:
            text: Any text.
            by_model: Whether values may have been restored into it. A model writes a stand-in right
                beside other words, so less is asked of what surrounds a value.
        """
        if not self._added:
            return []
        folded = Folded(text)
        text = folded.text
        found = [*self._literals_in(text, by_model), *self._numbers_in(text)]
        if self.surnames:
            found += [
                Span(*match.span(), "PERSON", _PART_OF_NAME_SCORE)
                for match in SURNAME_WITH_TITLE.finditer(text)
                if match[0] in self.surnames
            ]
        return [Span(*folded.original_span(*span[:2]), *span[2:]) for span in found]

    def unknown_surnames(self, text: str) -> set[str]:
        """The surnames before a title in `text` that no known name has yet."""
        return {match[0] for match in SURNAME_WITH_TITLE.finditer(text)} - self.surnames

    def _literals_in(self, text: str, by_model: bool) -> Iterator[Span]:
        matches = list(self._literals.find(_lowered(text)))
        edges = {edge for start, end, _ in matches for edge in (start, end)}
        for start, end, known in matches:
            if known.is_derived:
                if is_mention(text, start, end):
                    yield Span(start, end, known.entity_type, _PART_OF_NAME_SCORE)
            elif _stands_apart(text, start, end, by_model, edges):
                yield Span(start, end, known.entity_type, _SCORE)

    def _numbers_in(self, text: str) -> Iterator[Span]:
        for number in _NUMBER.finditer(text) if self._type_of_number else ():
            groups = list(_DIGITS.finditer(text, *number.span()))
            for index, first in enumerate(groups):
                digits = ""
                for last in groups[index : index + _MOST_DIGITS]:
                    digits += last[0]
                    if entity_type := self._type_of_number.get(digits):
                        yield Span(first.start(), last.end(), entity_type, _SCORE)


def _lowered(text: str) -> str:
    """Only ASCII letters, since the lower case of some others has another length."""
    return _CAPITALS.sub(lambda capitals: capitals[0].lower(), text)


def _stands_apart(text: str, start: int, end: int, by_model: bool, edges: set[int]) -> bool:
    """Whether the match is the value, and not a part of another word or number."""
    value, before, after = text[start:end], text[start - 1 : start], text[end : end + 1]
    if value.isdecimal():
        if before.isdecimal() or after.isdecimal():
            return by_model and len(value) >= _DISTINCTIVE_DIGITS
        if len(value) >= _DISTINCTIVE_DIGITS:
            return True
        # 123 is no security code in 1,123 or 123.5, unless the neighbour is a known value too.
        joined_before = _IN_AMOUNT_BEFORE.search(text, max(0, start - 2), start)
        joined_after = _IN_AMOUNT_AFTER.match(text, end)
        return not (joined_before and start - 1 not in edges) and not (
            joined_after and end + 1 not in edges
        )
    if len(value) < _DISTINCTIVE_SYLLABLES and is_syllable(value[0]):
        return (any if by_model else all)((not is_syllable(before), ends_word(text, end)))
    if by_model and len(value) >= _DISTINCTIVE_CODE:
        return True
    return not (_same_kind(before, value[0]) or _same_kind(after, value[-1]))


def _same_kind(neighbour: str, edge: str) -> bool:
    """Two Latin letters or two digits in a row belong to one word or number."""
    pair = neighbour + edge
    return len(pair) == 2 and pair.isascii() and (pair.isalpha() or pair.isdecimal())
