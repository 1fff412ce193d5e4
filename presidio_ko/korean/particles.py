"""Particles: which may follow a name, and which form fits the word before it."""

import re

from presidio_ko.korean.hangul import final_class

# The form after a 받침, and the form after a vowel.
_PAIRS = (("은", "는"), ("이", "가"), ("을", "를"), ("과", "와"), ("으로", "로"), ("아", "야"))
# Each way to write one of a pair, undecided ones such as 은(는) included.
_PAIR_OF = {
    "(으)로": ("으로", "로"),
    **{
        written: (closed, opened)
        for closed, opened in _PAIRS
        for written in (closed, opened, f"{closed}({opened})", f"{opened}({closed})")
    },
}
_CLOSERS = "*_`\"'”’)\\]」"
_PARTICLE = re.compile(
    f"([{_CLOSERS}]{{0,3}})"
    f"({'|'.join(map(re.escape, sorted(_PAIR_OF, key=len, reverse=True)))})"
    "(?=[^가-힣]|$|(?<=[과와로)])(?:[는도만의서써]|부터))"
)
#: Text at the very end of which `refit` cannot decide yet.
UNDECIDED = re.compile(f"[{_CLOSERS}]{{0,3}}[은는이가을를과와으로아야()부]{{0,6}}")

#: Titles, particles and forms of 이다 that are written right after a name.
AFTER_NAME = """님 씨 군 양 선생 고객 회원 환자 사원 주임 대리 과장 차장 부장 팀장 실장 이사
    상무 전무 대표 사장 회장 원장 선임 책임 수석 매니저 주무관 사무관 교수 박사 기자 변호사 간호사
    학생 선배 후배 언니 오빠 누나 형 여사 어르신 할머니 할아버지 어머니 아버지 귀하 드림 올림
    측 등 외 및 들 은 는 이 가 을 를 과 와 으로 로 아 야 의 에 에게 에서 께 께서 한테 더러
    도 만 뿐 랑 하고 보다 처럼 같이 부터 까지 조차 마저 밖에 나 나마 든 든지 서 써 라 라고 라는
    라면 란 며 고 다 요 네 죠 지만 니까 임 인 인데 인지 입니다 입니까 예요 에요
    였 었 던 음 는데 습니다 어요"""


def refit(word: str, text: str, position: int) -> tuple[str, int]:
    """The particle at `text[position:]` in the form that fits `word`, and where it ends.

    Closing quotes or Markdown may stand before it. Without a particle, or if we cannot tell how
    `word` is read, this is the empty string and `position`.
    """
    final, found = final_class(word), _PARTICLE.match(text, position)
    if final is None or found is None:
        return "", position
    closed, opened = _PAIR_OF[found[2]]
    after_vowel = final == "none" or (final == "rieul" and opened == "로")
    return found[1] + (opened if after_vowel else closed), found.end()
