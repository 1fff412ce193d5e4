"""Find the values that a reviewer added, as a policy's deny list would find them."""

import re
from collections import defaultdict

from presidio_ko.korean.folding import Folded
from presidio_ko.korean.word_list import WordList
from presidio_ko.server.review import bodies

# In markup such a word or number is a coincidence, and replacing it would break the file.
_SETTING = re.compile(r"[A-Za-z-]+\d{0,2}|\d{1,7}")


def occurrences(search: bodies.WordSearch) -> list[tuple[int, int, int, int]]:
    """Each whole-word match of `search`: which value, in which text, its start and its end."""
    bodies.check_limit(sum(map(len, search.texts)), bodies.MAX_CHARACTERS, "characters")
    words = WordList(search.values)
    matches = defaultdict(list)
    for position, text in enumerate(search.texts):
        for start, end in words.find(Folded(text)):
            if not (position in search.markup and _SETTING.fullmatch(text, start, end)):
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
