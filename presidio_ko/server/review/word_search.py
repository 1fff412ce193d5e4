"""Find the values that a reviewer added, as a policy's deny list would find them."""

from collections import defaultdict

from presidio_ko.formats.known_values import KnownValues
from presidio_ko.korean.folding import Folded
from presidio_ko.korean.word_list import WordList
from presidio_ko.server.review import bodies


def occurrences(search: bodies.WordSearch) -> list[tuple[int, int, int, int]]:
    """Each whole-word match of `search`: which value, in which text, its start and its end."""
    bodies.check_limit(sum(map(len, search.texts)), bodies.MAX_CHARACTERS, "characters")
    words, distinctive = WordList(search.values), KnownValues()
    for value in search.values:
        distinctive.add(value, "GENERIC_ID")
    matches = defaultdict(list)
    for position, text in enumerate(search.texts):
        # A short word or number in markup is a coincidence, and replacing it would break the file.
        if position not in search.markup or any(distinctive.find(text)):
            for start, end in words.find(Folded(text)):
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
