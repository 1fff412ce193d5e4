"""Find the values that a reviewer added, as a policy's deny list would find them."""

import re
from collections import defaultdict
from collections.abc import Iterator

from presidio_ko.korean.folding import Folded
from presidio_ko.korean.word_list import WordList
from presidio_ko.server.review import bodies

# In markup such a word or number is a coincidence, and replacing it would break the file.
_SETTING = re.compile(r"[A-Za-z-]+\d{0,2}|\d{1,7}")
# Two syllables with a space between them are most often two words.
_SHORTEST_SPACED_VALUE = 3
_CONTEXT = 20


class _AddedValues:
    """A word list that also finds a value in which the layout broke a line or put a gap."""

    def __init__(self, values: list[str]) -> None:
        self._words = WordList(values)
        self._by_beginning: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for value in values:
            letters = "".join(value.split())
            self._by_beginning[letters[:2]][letters] = value.strip()

    def in_markup(self, text: str) -> list[tuple[int, int]]:
        return [
            each for each in self._words.find(Folded(text)) if not _SETTING.fullmatch(text, *each)
        ]

    def in_text(self, text: str) -> list[tuple[int, int]]:
        return sorted({*self._words.find(Folded(text)), *self._with_gaps(text)})

    def _with_gaps(self, text: str) -> Iterator[tuple[int, int]]:
        origins = [at for at, character in enumerate(text) if not character.isspace()]
        squeezed = "".join(text.split())
        for at, start in enumerate(origins):
            for letters, value in self._by_beginning.get(squeezed[at : at + 2], {}).items():
                if squeezed.startswith(letters, at):
                    end = origins[at + len(letters) - 1] + 1
                    may_be_one = len(letters) >= _SHORTEST_SPACED_VALUE or "\n" in text[start:end]
                    if may_be_one and self._is_whole_word(value, text, start, end):
                        yield start, end

    def _is_whole_word(self, value: str, text: str, start: int, end: int) -> bool:
        before = text[max(0, start - _CONTEXT) : start]
        closed_up = Folded(before + value + text[end : end + _CONTEXT])
        return (len(before), len(before) + len(value)) in self._words.find(closed_up)


def occurrences(search: bodies.WordSearch) -> list[tuple[int, int, int, int]]:
    """Each whole-word match of `search`: which value, in which text, its start and its end."""
    bodies.check_limit(sum(map(len, search.texts)), bodies.MAX_CHARACTERS, "characters")
    words = _AddedValues(search.values)
    matches = defaultdict(list)
    for position, text in enumerate(search.texts):
        find = words.in_markup if position in search.markup else words.in_text
        for start, end in find(text):
            matches[text[start:end]].append((position, start, end))
    bodies.check_limit(sum(map(len, matches.values())), bodies.MAX_FINDINGS, "findings")
    owners = _owners(search.values, list(matches))
    return [(owners[spelling], *each) for spelling in matches for each in matches[spelling]]


def _owners(values: list[str], spellings: list[str]) -> dict[str, int]:
    """For each spelling that matched, the position of the value that it is a spelling of."""
    positions = {_key(value): position for position, value in enumerate(values)}
    # Should folding differ out of context, the match is still hidden, as the first value.
    return {spelling: positions.get(_key(spelling), 0) for spelling in spellings}


def _key(value: str) -> str:
    return "".join(Folded(value).text.split()).casefold()
