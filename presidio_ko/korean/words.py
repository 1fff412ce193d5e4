"""Tell a name's mention from an ordinary word that is spelled the same."""

import re
from functools import cache
from importlib.resources import files

_TITLES = (
    "씨|님|군|양|고객|환자|학생|선생|선배|후배|언니|오빠|누나|형|사원|주임|대리|과장|차장|부장|팀장|실장"
    "|이사|상무|전무|사장|대표|회장|선임|책임|수석|매니저|주무관|사무관|교수|박사|변호사|간호사|드림|올림"
)
_ADDRESSED = re.compile(rf" ?(?:{_TITLES})(?:님|[은는이가을를과와의도에께한]|(?![가-힣]))")
PARTICLE = (
    "이?(?:은|는|가|을|를|과|와|의|도|만|네|랑|나|라|고|며|요|야|다|든|란)|이|아|으?로|에|한테|께|부터|까지"
    "|보다|처럼|마저|조차|밖에|뿐|입니|인데|인가|인지|이?었|였|예요|이에요|임"
)
_PARTICLES = re.compile(f"(?:{PARTICLE})[가-힣]?")
_WORD_ENDS = re.compile(rf"(?![가-힣])|{PARTICLE}|{_TITLES}")


@cache
def ordinary_words() -> frozenset[str]:
    return frozenset((files(__package__) / "ordinary_words.txt").read_text("utf-8").split())


def is_ordinary_word(word: str) -> bool:
    return word in ordinary_words()


def is_particle(word: str) -> bool:
    return bool(_PARTICLES.fullmatch(word))


def is_mention(text: str, start: int, end: int) -> bool:
    """Whether `text[start:end]`, known to be somebody's name, names that person here.

    It must stand as a word, with at most a particle or title after it. A name that is also an
    ordinary word (하늘, 이상) counts only before a title or honorific.
    """
    name, before, after = text[start:end], text[start - 1 : start], text[end : end + 1]
    if name[-1].isascii() or name[0].isascii():
        return not any(edge.isascii() and edge.isalnum() for edge in (before, after))
    # Three syllables are seldom there by chance, so those count in text without spaces too.
    if (len(name) < 3 and before.isalpha()) or not _WORD_ENDS.match(text, end):
        return False
    return not is_ordinary_word(name) or bool(_ADDRESSED.match(text, end))
