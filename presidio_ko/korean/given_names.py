"""Common given names, and which sex a given name suggests. It is a likelihood, never a fact."""

import re
from typing import Literal

from presidio_ko.korean.alternatives import listed

Sex = Literal["female", "male", "either"]

#: Each list has names that end in a vowel, in ㄹ and in another consonant.
GIVEN_NAMES: dict[Sex, tuple[str, ...]] = {
    "female": listed(
        """서연 서윤 지아 하은 수아 예린 유나 채원 소율 다은 은지 혜진 미경 미영 은주 선희 정아 영숙
        순자 현주 지혜 아름 나영 소연 윤아 미라 희정 보미 가을 이슬 은별 예솔 샛별 채율"""
    ),
    "male": listed(
        """민준 서준 도윤 예준 건우 준호 지훈 동현 성훈 태호 승준 재혁 현석 상민 영수 광호 종수 병철
        대성 기태 용식 창민 진욱 경태 동욱 민규 성철 영길 승일 종필 상열 재철 태일 동률"""
    ),
    "either": listed(
        """지우 지원 수현 지민 정민 시현 유진 재인 선우 연우 지안 정원 주현 승희 현서 재영 하늘 한결
        한솔 은결 지율"""
    ),
}
#: Characters that are usual in given names, for names in Hanja.
HANJA_SYLLABLES: dict[Sex, str] = {
    "female": "美淑姬順子玉惠恩娥妍珠香貞蘭花善雅媛",
    "male": "俊浩哲勳植東泰洙錫雄鎬根吉炳昌勇赫基",
    "either": "智賢珍正民英秀仁在延宣",
}

_SEX_OF_NAME = {name: sex for sex, names in GIVEN_NAMES.items() for name in names}
_SEX_OF_HANJA = {each: sex for sex, characters in HANJA_SYLLABLES.items() for each in characters}
# Only syllables that clearly lean one way. A wrong sex misleads more than none does.
_BEGINNINGS: dict[Sex, str] = {
    "female": "미혜소나숙옥애채",
    "male": "동철병종준광대상용창기석건범근만봉형홍",
}
_ENDINGS: dict[Sex, str] = {
    "female": "아나라리미희숙순자옥애혜은연린경선슬별름화향란례분녀임실빛비을",
    "male": (
        "준호훈우후철석식혁규태욱환길일필열렬근곤섭웅범복배갑택"
        "학국권기덕동록만모무봉삼성승용종찬창한헌형"
    ),
}
_ROMANIZED: dict[Sex, re.Pattern[str]] = {
    "female": re.compile(r"(?:h(?:ee|ui|ye)|s(?:oo|u)k|soon|mi|ja|ah|na|ra|ri|rin|eun|yeon|ae)$"),
    "male": re.compile(
        r"(?:j(?:oo|u)n|ho|h(?:oo|u)n|ch(?:eo|u)l|seok|sik|hy(?:eo|u)k|[gk]yu|tae|wook|hwan|s(?:oo|u))$"
    ),
}


def likely_sex(given: str) -> Sex:
    """What a Korean given name suggests, in Hangul, Hanja or lower-case Latin letters."""
    if given in _SEX_OF_NAME:
        return _SEX_OF_NAME[given]
    if given.isascii():
        return next((sex for sex, ending in _ROMANIZED.items() if ending.search(given)), "either")
    for character, usual in ((given[0], _BEGINNINGS), (given[-1], _ENDINGS)):
        if (sex := _SEX_OF_HANJA.get(character, "either")) != "either":
            return sex
        for sex, syllables in usual.items():
            if character in syllables:
                return sex
    return "either"
