"""Find listed words in a text, at a cost that does not grow with the length of the list."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from presidio_ko.korean.alternatives import any_of
from presidio_ko.korean.folding import Folded, fold
from presidio_ko.korean.hangul import is_syllable
from presidio_ko.korean.particles import ENDINGS
from presidio_ko.korean.titles import TITLES

# A word begins where the script changes, or after a role that is often written without a space.
_WORD_START = re.compile(
    r"(?:(?<![가-힣])|(?<=고객|회원|환자|직원|담당|성명|이름)|(?<=담당자|작성자|신청인))[가-힣]"
    r"|(?<![a-z])[a-z]|(?<![0-9])[0-9]|[^\sa-z0-9가-힣]"
)
_ENDING = any_of([*TITLES, *ENDINGS, "측", "등", "외", "및", "들"])
_BEGINS_WITH_ENDING = re.compile(_ENDING)
_ONLY_ENDINGS = re.compile(f"{_ENDING}{{1,5}}(?![가-힣])")


class WordList:
    """Values to find as whole words, in any letter case, with or without particles attached."""

    def __init__(self, values: Iterable[str]) -> None:
        self._words = {_lowered(" ".join(fold(value).split())) for value in values} - {""}
        # An export may pad a name, as in `김 철수`.
        self._words |= {re.sub("(?<=[가-힣]) (?=[가-힣])", "", word) for word in self._words}
        lengths = defaultdict(set)
        for word in self._words:
            lengths[word[0]].add(len(word))
        self._lengths = {first: sorted(each, reverse=True) for first, each in lengths.items()}

    def find(
        self, folded: Folded, accept: Callable[[str, int, int], bool] | None = None
    ) -> Iterator[tuple[int, int]]:
        """The offsets, in the original text, of the longest value that begins at each word.

        `accept(text, start, end)` may turn a match in the folded text down.
        """
        text = _lowered(folded.text)
        for word in _WORD_START.finditer(text):
            start = word.start()
            for length in self._lengths.get(word[0], ()):
                end = start + length
                if end <= len(text) and text[start:end] in self._words and _ends(text, start, end):
                    if accept and not accept(text, start, end):
                        continue
                    yield folded.original_span(start, end)
                    break


def _lowered(text: str) -> str:
    return text.replace("İ", "I").lower()  # the one letter whose lower case is longer


def _ends(text: str, start: int, end: int) -> bool:
    last, following = text[end - 1], text[end : end + 1]
    if not is_syllable(last):
        return not (last.isalnum() and following.isascii() and following.isalnum())
    # Two syllables begin many ordinary words, so all the rest of the word must be particles.
    endings = _BEGINS_WITH_ENDING if end - start > 2 else _ONLY_ENDINGS
    return not is_syllable(following) or endings.match(text, end) is not None
