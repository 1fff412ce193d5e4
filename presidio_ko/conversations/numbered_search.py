"""Finding numbered stand-ins such as `[인물1]`, in the spellings that models give them."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from presidio_ko.conversations.people import FORMS
from presidio_ko.korean.particles import UNDECIDED
from presidio_ko.korean.words import ends_word

_MARKUP = "[ *_`]{0,3}"
_OPENER = rf"(?P<backslashes>\\{{0,2}})[\[［【]{_MARKUP}"
_CLOSER = rf"{_MARKUP}(?P<escaped>\\{{0,2}})[\]］】]"
_OPENER_BEFORE = re.compile(rf"{_OPENER}\Z")
_LONGEST_OPENER = 6
_GAP = r"(?:[ ]{1,2}|[#-]|\\{0,2}_)?"
_FORM = "|".join(FORMS)
_FORM_JOINT = r"[ ]?(?:-|\\{0,2}_)?[ ]?"
# 전화번호1개 is a count, and 주소1-2 or URL1a another code.
_CONTINUES = re.compile(r"[A-Za-z개]|[.,-][0-9]")
# "전화번호1: [전화번호1]" labels a value, and a JSON key does too.
_LABELS_A_VALUE = re.compile(r'[*"]{0,2}[ ]?:')
_LONGEST_TAIL = 40


class Numbered(NamedTuple):
    """One numbered stand-in in a text."""

    start: int
    end: int
    label: str
    number: int
    #: Which part of a person's name it stands for, or "".
    form: str
    #: False if the model dropped the brackets, or if it is ordinary text such as 주소1.
    bracketed: bool
    spaced: bool


class NumberedSearch:
    """The patterns for one set of labels."""

    def __init__(self, labels: Iterable[str], person_label: str) -> None:
        self._labels = {label.replace(" ", ""): label for label in labels}
        self._person_label = person_label
        spellings = {*self._labels, *self._labels.values()}
        label = _any_word(spellings)
        self._stand_in = re.compile(
            rf"(?P<label>{label})(?P<gap>{_GAP})(?P<number>[1-9][0-9]{{0,8}})(?![0-9])"
            rf"(?:(?:{_FORM_JOINT}(?P<form>{_FORM}))?(?P<closer>{_CLOSER})|-(?P<bare_form>{_FORM}))?"
        )
        beginning = _any_word(each[:n] for each in spellings for n in range(1, len(each) + 1))
        # Up to a closing bracket only the particle is still open. Without one, the next word is.
        after_number = (
            rf"(?:{_FORM_JOINT}(?:{_FORM}))?(?:{_CLOSER}{UNDECIDED.pattern}"
            rf"|(?:[^\w\n\]］】]|_){{0,8}}[가-힣()]{{0,8}})"
        )
        self._unfinished = re.compile(
            rf"(?:{beginning}|{label}(?:\\{{1,2}}|{_GAP}(?:[0-9]{{1,9}}{after_number})?)|\\{{1,2}})?\Z"
        )
        self._reach = max(map(len, spellings)) + _LONGEST_TAIL

    def find(self, text: str, start: int = 0) -> Iterator[Numbered]:
        """Each stand-in that begins at or after `start`, in order."""
        for match in self._stand_in.finditer(text, start):
            label, number = self._labels[match["label"].replace(" ", "")], int(match["number"])
            opener = _opener_before(text, match.start(), start)
            if opener and match["closer"]:
                # Backslashes before only the first bracket are the text's own, as in a path.
                begin = opener.start() if match["escaped"] else opener.end("backslashes")
                yield Numbered(begin, match.end(), label, number, match["form"] or "", True, False)
                continue
            form = match["form"] or match["bare_form"] or ""
            end = match.end("form" if match["form"] else "bare_form" if form else "number")
            spaced = match["gap"].startswith(" ")
            if self._stands_alone(text, end, label, spaced):
                yield Numbered(match.start(), end, label, number, form, False, spaced)

    def open_from(self, text: str, start: int) -> int:
        """Where a stand-in may have begun that more text would change; else the text's length."""
        unfinished = self._unfinished.search(text, max(start, len(text) - self._reach))
        position = unfinished.start() if unfinished else len(text)
        opener = _opener_before(text, position, start)
        return opener.start() if opener else position

    def _stands_alone(self, text: str, end: int, label: str, spaced: bool) -> bool:
        if _CONTINUES.match(text, end) or (spaced and not ends_word(text, end)):
            return False
        # Before a colon, a person is the speaker of a line.
        return label == self._person_label or not _LABELS_A_VALUE.match(text, end)


@lru_cache(maxsize=32)
def search_for(labels: frozenset[str], person_label: str) -> NumberedSearch:
    """The search for `labels`. The gateway starts a conversation for every request."""
    return NumberedSearch(labels, person_label)


def _opener_before(text: str, position: int, start: int) -> re.Match[str] | None:
    return _OPENER_BEFORE.search(text, max(start, position - _LONGEST_OPENER), position)


def _any_word(words: Iterable[str]) -> str:
    """A pattern for the longest of `words` where a word begins: 등장인물1 holds no 인물1."""
    ordered = sorted(set(words), key=lambda word: (-len(word), word))
    latin = "|".join(re.escape(word) for word in ordered if word[0].isascii())
    hangul = "|".join(re.escape(word) for word in ordered if not word[0].isascii())
    return f"(?:(?<![A-Za-z])(?:{latin})|(?<![가-힣])(?:{hangul}))"
