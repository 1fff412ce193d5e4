"""What a Korean full name looks like."""

import re

from presidio_ko.korean.field_names import kind_of_field
from presidio_ko.korean.surnames import SURNAME
from presidio_ko.korean.words import is_ordinary_word

_GIVEN_SYLLABLES = (
    "가갑강건겸경계곤관광교구국권귀규균근금기길나난남녀노누늘다단달담대덕도돈동두든라란람랑래련렬령례"
    "로록룡루름리린림만말명모목묵무문미민배백범별병보복봄봉분비빈빛산삼상새샘서석선설섭성세소솔솜송수"
    "숙순술슬승시식신실심아안애양언엽여연열영예오옥온완요용우욱운울웅원월유윤율은을음의이익인일임자장"
    "재전점정제조종주준중지진찬창채천철청초춘충치칠태택판평표필하학한해행향헌혁현형혜호홍화환회효후훈"
    "휘흥희결"
)
_FULL_NAME = re.compile(f"{SURNAME}[가-힣]{{1,3}}")
_USUAL_NAME = re.compile(f"{SURNAME}[{_GIVEN_SYLLABLES}]{{1,2}}")
# What is written in a name's box in place of a name.
_NOT_A_NAME = re.compile(
    r"""(?:성명|이름|서명|상동|동일|동상|전원|전체|공란|공석|기타|소계|가명|무명|익명|남성|여성|남자
        |여자
    |모름|정상|신규|한글|한자|국문|장남|장녀|차남|차녀|부친|모친|부모|형제|조모|조부|남편|가족
        |지인)님?
    |.*(?:없음|생략|불명|불상|미상|미정|기재|입력|확인|예정|공개|변경|필수|선택|참조|담당|고객|회원
        |직원
      |관리자|사용자|담당자|팀|[팀과부차실국사원점소]장님|센터|은행|회사|[공상]사|공단|구청|시청
        |하세요|니다)
    |[가-힣](?:모|모씨|씨|님|아무개)""",
    re.VERBOSE,
)


def may_be_name(word: str) -> bool:
    """Whether `word` has the shape of a name. That is enough where a field asks for one."""
    if not _FULL_NAME.fullmatch(word) or _NOT_A_NAME.fullmatch(word) or kind_of_field(word):
        return False
    if _USUAL_NAME.fullmatch(word):
        return len(word) > 2 or not is_ordinary_word(word)
    return len(word) == 3 and word[0] in "김박최" and not is_ordinary_word(word)


def is_surely_name(word: str) -> bool:
    """Whether `word` is a full name that no ordinary word is spelled like."""
    return len(word) > 2 and may_be_name(word) and not is_ordinary_word(word)
