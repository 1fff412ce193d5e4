"""Particles: which may follow a noun, and which form fits the word before it."""

import re

from presidio_ko.korean.alternatives import any_of, listed
from presidio_ko.korean.hangul import final_class

_PARTICLES = listed(
    """은 는 이 가 을 를 과 와 으로 로 아 야 의 에 에게 에서 께 께서 한테 더러 도 만 뿐 랑 하고 보다
    처럼 같이 부터 까지 조차 마저 밖에 나 나마 든 든지"""
)
# How the forms of 이다 begin. The 이 itself is left out after a vowel.
_COPULAS = listed("라 란 며 고 다 요 네 죠 지만 니까 였 었 예요 에요 임 입니 인데 인가 인지")
# These follow only another particle or a form of 이다: 로서, 였는데, 입니까.
_LAST_ENDINGS = listed("서 써 라고 라는 라면 인 입니다 입니까 던 음 는데 습니다 어요")

#: Every particle and ending. Several may follow one another.
ENDINGS = _PARTICLES + _COPULAS + _LAST_ENDINGS
#: A pattern for the first particle or form of 이다 after a noun. More syllables may follow it.
PARTICLE = any_of(
    [*_PARTICLES, *_COPULAS, *(f"이{each}" for each in _PARTICLES + _COPULAS if each != "이")]
)
#: A pattern for a particle that marks a subject, a topic, an object, a companion or an owner.
CASE_PARTICLE = "[은는이가을를과와의]"
#: A pattern for the ending with which a speaker gives a value: 4821이요, 김하늘입니다.
ANSWER_ENDING = "(?:입니다|이?에요|예요|이?[고구]요|인데요?|이?요|이?야|이?고)"
#: A pattern for the commonest endings, up to the end of the word. It tells where a name of any
#: length stops, which the rarer particles, being syllables of many names, would not.
WORD_ENDING = f"(?:(?:에서?|으?로|까지)[는도]?|{ANSWER_ENDING}|{CASE_PARTICLE})(?![가-힣])"

# The form after a 받침, the form after a vowel, and what may follow either in the same word.
_PAIRS = (
    ("은", "는", "요"),
    ("이", "가", ""),
    ("을", "를", "요"),
    ("과", "와", "는 도 만 의"),
    ("으로", "로", "는 도 만 의 서 써 부터 요"),
    ("아", "야", ""),
    ("이랑", "랑", "은 도"),
    ("이나", "나", ""),
    ("이며", "며", ""),
    ("이라", "라", "고 는 면 서 도"),
    ("이에요", "예요", ""),
    ("이었", "였", "다 고 던 습 어 는 으 지 을 음 네 죠 나"),
)


def _spellings(closed: str, opened: str) -> list[str]:
    """Each way to write one of a pair, undecided ones such as 은(는) and (으)로 included."""
    optional = closed.removesuffix(opened)
    return [closed, opened, f"{closed}({opened})", f"{opened}({closed})", f"({optional}){opened}"]


_PAIR_OF = {written: pair[:2] for pair in _PAIRS for written in _spellings(*pair[:2])}
# Not a parenthesis: in 김하늘(010-2345-6782)은, the particle belongs to the name.
_CLOSERS = "*_`\"'”’\\]」"
_WHOLE_PARTICLE = "|".join(
    f"{any_of(_spellings(closed, opened))}(?={'|'.join(['[^가-힣]', '$', *then.split()])})"
    for closed, opened, then in _PAIRS
)
_PAIRED_PARTICLE = re.compile(f"([{_CLOSERS}]{{0,3}})({_WHOLE_PARTICLE})")
_BEGINNINGS = {
    written[:length]
    for closed, opened, then in _PAIRS
    for spelling in _spellings(closed, opened)
    for written in (spelling, *(spelling + each[:-1] for each in then.split()))
    for length in range(1, len(written) + 1)
}
#: Text at the very end of which `refit` cannot decide yet.
UNDECIDED = re.compile(f"[{_CLOSERS}]{{0,3}}(?:{any_of(sorted(_BEGINNINGS))})?")


def refit(word: str, text: str, position: int) -> tuple[str, int]:
    """The particle at `text[position:]` in the form that fits `word`, and where it ends.

    Closing quotes or Markdown may stand before it. Without a particle, or if we cannot tell how
    `word` is read, this is the empty string and `position`.
    """
    final, found = final_class(word), _PAIRED_PARTICLE.match(text, position)
    if final is None or found is None:
        return "", position
    closed, opened = _PAIR_OF[found[2]]
    after_vowel = final == "none" or (final == "rieul" and opened == "로")
    return found[1] + (opened if after_vowel else closed), found.end()
