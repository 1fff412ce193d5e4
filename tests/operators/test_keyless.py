import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from presidio_anonymizer import InvalidParamError

from presidio_ko.entities import ENTITIES

REMOVED = "[REMOVED]"


@pytest.mark.parametrize(
    ("entity", "value", "masked"),
    [
        ("PERSON", "홍길동", "홍*동"),
        ("PERSON", "허준", "허*"),
        ("PERSON", "남궁민수", "남**수"),
        ("PERSON", "조 복 례", "조 * 례"),
        ("PERSON", "\u1112\u1165\u110c\u116e\u11ab", "허*"),
        ("PERSON", "김철수 이영희", "김*수 이*희"),
        ("PERSON", unicodedata.normalize("NFD", "김철수 이영희"), "김*수 이*희"),
        ("KR_RRN", "900101-1234568", "900101-*******"),
        ("KR_RRN", "900101-1******", "900101-*******"),
        ("KR_FRN", "９００１０１５２３４５６８", "900101*******"),
        ("KR_RRN", "1234568", REMOVED),
        ("PHONE_NUMBER", "010-1234-5678", "010-****-5678"),
        ("PHONE_NUMBER", "01012345678", "010****5678"),
        ("PHONE_NUMBER", "+82 10 1234 5678", "+82 10 **** 5678"),
        ("PHONE_NUMBER", "02-123-4567", "02-***-4567"),
        ("PHONE_NUMBER", "(031) 123-4567", "(031) ***-4567"),
        ("PHONE_NUMBER", "0507-1234-5678", "0507-****-5678"),
        ("PHONE_NUMBER", "공일공 일이삼사 오육칠팔", "010 **** 5678"),
        ("PHONE_NUMBER", "내 번호 5678", REMOVED),
        ("CREDIT_CARD", "1234-5678-9012-3456", "1234-56**-****-3456"),
        ("CREDIT_CARD", "3456", REMOVED),
        ("LOCATION", "솔밭로 12 101동 1203호", "솔밭로 ** ***동 ****호"),
        ("LOCATION", "강남구 테헤란로 7길 22", "강남구 테헤란로 7길 **"),
        ("LOCATION", "강남구 역삼1동 737-2", "강남구 역삼1동 ***-*"),
        ("LOCATION", "서울 강남구 한빛아파트", "서울 강남구 *****"),
        ("LOCATION", "한빛아파트", REMOVED),
        ("EMAIL_ADDRESS", "hong12@example.com", "ho****@example.com"),
        ("EMAIL_ADDRESS", "ab@example.com", "a*@example.com"),
        ("EMAIL_ADDRESS", "hong 골뱅이 example 닷컴", REMOVED),
        ("IP_ADDRESS", "192.0.2.7", "192.0.***.7"),
        ("IP_ADDRESS", "2001:db8::8a2e:7334", "2001:db8::8a2e:****"),
        ("DATE_OF_BIRTH", "1985년 3월 12일", "1985년 *월 **일"),
        ("DATE_OF_BIRTH", "200312", "******"),
        ("KR_BANK_ACCOUNT", "110-123-456789", "110-1**-******"),
        ("SECRET", "hunter2", "********"),
    ],
)
def test_partial_masking(operate, entity, value, masked):
    assert operate("partial_masking", entity, value) == masked


def test_a_pattern_overrides_the_table_or_suppresses(operate):
    assert (
        operate("partial_masking", "KR_RRN", "9001011234568", pattern="######-#******")
        == "900101-1******"
    )
    assert operate("partial_masking", "KR_RRN", "900101", pattern="######-#******") == REMOVED


@pytest.mark.parametrize(
    ("address", "district", "province"),
    [
        ("서울특별시 강남구 테헤란로 152, 3층", "서울특별시 강남구", "서울특별시"),
        ("서울 강남구 역삼동 737", "서울특별시 강남구", "서울특별시"),
        ("(06236) 서울시강남구테헤란로152", "서울특별시 강남구", "서울특별시"),
        ("06236 서울 강남구", "서울특별시 강남구", "서울특별시"),
        ("강남구 테헤란로 152", "서울특별시 강남구", "서울특별시"),
        ("경기 성남시 분당구 판교역로 235", "경기도 성남시 분당구", "경기도"),
        ("수원 영통구 매탄동 416", "경기도 수원시 영통구", "경기도"),
        ("분당구 정자동 6", "경기도 성남시 분당구", "경기도"),
        ("광주시 오포읍 문형리 12", "경기도 광주시", "경기도"),
        ("광주시 북구 용봉로 77", "광주광역시 북구", "광주광역시"),
        ("강원도 춘천시 중앙로 1", "강원도 춘천시", "강원도"),
        ("제주시 첨단로 242", "제주특별자치도 제주시", "제주특별자치도"),
        ("부산진구 부전동 503", "부산광역시 부산진구", "부산광역시"),
        ("세종특별자치시 한누리대로 2130", "세종특별자치시", "세종특별자치시"),
        ("전남광주 순천시 장명로 30", "전남광주통합특별시 순천시", "전남광주통합특별시"),
        ("전남광주통합특별시 서구 내방로 111", "전남광주통합특별시 서구", "전남광주통합특별시"),
        ("인천 검단구 원당대로 5", "인천광역시 검단구", "인천광역시"),
        ("화성시 동탄구 동탄대로 537", "경기도 화성시 동탄구", "경기도"),
        ("경남 마산시 합성동 7", "경상남도 마산시", "경상남도"),
        ("부산 구포동 12", "부산광역시", "부산광역시"),
        ("중구 세종대로 110", "중구", REMOVED),
        ("서울 강남구", "서울 강남구", "서울특별시"),
        ("부산", "부산", "부산"),
        ("베트남", "베트남", "베트남"),
        ("세종대로 110", REMOVED, REMOVED),
        ("서울대입구역", REMOVED, REMOVED),
        ("남구로역", REMOVED, REMOVED),
        ("구리시장길 3", REMOVED, REMOVED),
        ("서울 남구로역", "서울특별시", "서울특별시"),
        ("강남구역삼동737", "서울특별시 강남구", "서울특별시"),
        ("152 Teheran-ro", REMOVED, REMOVED),
    ],
)
def test_generalization(operate, address, district, province):
    assert operate("generalization", "LOCATION", address) == district
    assert operate("generalization", "LOCATION", address, level=2) == province


@pytest.mark.parametrize(
    ("entity", "values", "options", "band"),
    [
        (
            "DATE_OF_BIRTH",
            "1985-03-12|1985년 3월|19850312|850312|85.3.12|85년생|March 12, 1985|팔오공삼일이|팔십오년 삼월",
            {},
            "1980s",
        ),
        ("DATE_OF_BIRTH", "030412|2003.4.12.|이천삼년", {}, "2000s"),
        ("DATE_OF_BIRTH", "1985-03-12", {"style": "korean"}, "1980년대"),
        ("DATE_OF_BIRTH", "1985-03-12", {"width": 5}, "1985-1989"),
        ("DATE_OF_BIRTH", "3월 12일|12/03/85|어제", {}, REMOVED),
        ("AGE", "만 34세|서른넷|서른네 살|삼십사 세|34|30대 초반", {}, "30-39"),
        ("AGE", "만 34세|서른", {"width": 5}, "30-34"),
        ("AGE", "서른넷|39살", {"style": "korean"}, "30대"),
        ("AGE", "세 살|7세|18개월", {}, "0-9"),
        ("AGE", "중년|1985|살", {}, REMOVED),
        (
            "SALARY",
            "연봉 5,200만 원|52,000,000원|오천이백만원|5천2백|연봉 5200|₩52,000,000",
            {},
            "5,000만-6,000만 원",
        ),
        ("SALARY", "1억 2천|1.2억 원", {}, "1억 2,000만-1억 3,000만 원"),
        ("SALARY", "월 320만원", {}, "300만-400만 원"),
        ("SALARY", "시급 9,860원", {}, "9,000-1만 원"),
        ("SALARY", "5,200만 원", {"width": 5_000_000}, "5,000만-5,500만 원"),
        ("SALARY", "회사 내규|$52,000|3,000~4,000만 원", {}, REMOVED),
        ("PERSON", "김철수", {}, REMOVED),
    ],
)
def test_range_generalization(operate, entity, values, options, band):
    assert {
        value: operate("range_generalization", entity, value, **options)
        for value in values.split("|")
    } == dict.fromkeys(values.split("|"), band)


@given(
    st.sampled_from(["partial_masking", "generalization", "range_generalization", "suppression"]),
    st.sampled_from(sorted(ENTITIES)),
    st.text("0129 -.,:@*만억천십년세살공일a", max_size=15) | st.text(max_size=8),
    st.text("0129 -.년세원", max_size=8),
)
def test_no_value_with_a_number_passes_through_or_breaks_an_operator(
    operate, operator, entity, start, end
):
    value = f"{start}7{end}".replace("*", "")
    assert operate(operator, entity, value) != value


@pytest.mark.parametrize(
    ("operator", "params", "message"),
    [
        ("generalization", {"level": 3}, "'level'"),
        ("generalization", {"levle": 2}, "Did you mean 'level'"),
        ("partial_masking", {"pattern": "####"}, "to hide"),
        ("range_generalization", {"width": 0}, "'width'"),
        ("suppression", {"scope": "x"}, "'scope'"),
    ],
)
def test_wrong_options_are_presidios_invalid_param_error(operate, operator, params, message):
    with pytest.raises(InvalidParamError, match=message):
        operate(operator, "LOCATION", "서울", **params)
