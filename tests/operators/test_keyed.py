import base64
import re
import unicodedata

import pytest
from presidio_anonymizer import DeanonymizeEngine, OperatorConfig, RecognizerResult

from presidio_ko.korean.hangul import final_class
from presidio_ko.operators.partial_masking import PartialMasking

TOKEN = r"TOK:[\w-]{22}"


@pytest.mark.parametrize(
    ("operator", "shape"),
    [
        ("deterministic_tokenization", TOKEN),
        ("faker_rewrite", r"\w+@example\.com_[\w-]{6}"),
        ("fpe_email", r"user\.[a-z2-7]{12}@hanbit\.example"),
        ("encryption", r"ENC:[\w-]+"),
    ],
)
def test_round_trip_through_presidios_two_engines(engine, vault, operator, shape):
    text = "메일은 Sky.Kim@Hanbit.example로 주세요"
    config = {"DEFAULT": OperatorConfig(operator, {"vault": vault})}
    result = engine.anonymize(text, [RecognizerResult("EMAIL_ADDRESS", 4, 26, 1.0)], config)
    assert re.fullmatch(shape, result.items[0].text)
    assert DeanonymizeEngine().deanonymize(result.text, result.items, config).text == text


@pytest.mark.parametrize("operator", ["deterministic_tokenization", "hmac_sha256"])
@pytest.mark.parametrize(
    ("entity", "same", "other"),
    [
        (
            "PHONE_NUMBER",
            "010-1234-5678|01012345678|+82 10 1234 5678|+82 (0)10-1234-5678|82-10-1234-5678|０１０－１２３４－５６７８|공일공 일이삼사 오육칠팔",
            "010-1234-5679",
        ),
        (
            "PERSON",
            "조복례|조 복 례|조\u200b복례|" + unicodedata.normalize("NFD", "조복례"),
            "조복레",
        ),
        ("KR_RRN", "900101-1234568|9001011234568|900101 – 1234568", "900101-2234568"),
        ("EMAIL_ADDRESS", "Sky@Hanbit.example|sky@hanbit.example", "s.ky@hanbit.example"),
        ("DATE_OF_BIRTH", "1985-03-02|19850302|1985년 3월 2일|1985. 3. 2.", "1985-02-03"),
        ("LOCATION", "솔밭로 1 23호|솔밭로1 23호", "솔밭로 12 3호"),
        ("IP_ADDRESS", "2001:DB8::1|2001:db8:0:0:0:0:0:1", "2001:db8::2"),
        ("SECRET", "Hunter2", "hunter2"),
    ],
)
def test_spellings_of_one_value_agree(operate, vault, operator, entity, same, other):
    results = {operate(operator, entity, value, vault=vault) for value in same.split("|")}
    assert len(results) == 1
    assert operate(operator, entity, other, vault=vault) not in results


def test_hmac_shape(operate, vault):
    assert re.fullmatch(
        "HMAC:[0-9a-f]{64}", operate("hmac_sha256", "KR_RRN", "900101-1234568", vault=vault)
    )


def test_encryption_layout_and_limit(operate, vault):
    first, second = (operate("encryption", "PERSON", "김철수", vault=vault) for _ in range(2))
    data = base64.urlsafe_b64decode(first[4:] + "==")
    assert first != second
    assert (data[0], len(data)) == (1, 3 + 12 + int.from_bytes(data[1:3]) + 16)
    assert operate("encryption", "SECRET", "x" * 70_000, vault=vault) == "[REMOVED]"


@pytest.mark.parametrize(
    ("entity", "value", "shape"),
    [
        ("PERSON", "김철수", "[가-힣]{2,4}"),
        ("PERSON", "김민준", "[가-힣]{2,4}"),
        ("PERSON", "김하늘", "[가-힣]{2,4}"),
        ("LOCATION", "서울", "[가-힣]+마을"),
        ("LOCATION", "부산", "[가-힣]+군"),
        ("LOCATION", "솔밭로 12 101동 1203호", r"서울특별시 \w+구 \w+로 \d+"),
        ("PHONE_NUMBER", "010-1234-5678", r"010-0\d{3}-\d{4}"),
        ("ORGANIZATION", "한빛물산", "[가-힣]+"),
        ("KR_PASSPORT", "M12345673", r"[A-Z]\d{8}"),
        ("DATE_OF_BIRTH", "1985년 3월 2일", r"\d{4}-\d\d-\d\d"),
    ],
)
def test_a_fake_is_natural_stable_and_takes_the_same_particle(operate, vault, entity, value, shape):
    alias = operate("faker_rewrite", entity, value, vault=vault)
    fake, anchor = alias[:-7], alias[-7:]
    assert re.fullmatch(shape, fake)
    assert final_class(fake) == final_class(value)
    assert anchor == "_" + operate("deterministic_tokenization", entity, value, vault=vault)[4:10]
    assert operate("faker_rewrite", entity, value, vault=vault) == alias


def test_a_fake_is_never_the_original(operate, vault):
    # Faker has few names in ㄹ, so chance alone would give this one back within these tenants.
    for tenant in range(40):
        alias = operate("faker_rewrite", "PERSON", "김영철", vault=vault.using(tenant=str(tenant)))
        assert "영철" not in alias


def test_a_value_with_no_natural_fake_gets_a_token_and_a_broken_address_is_removed(operate, vault):
    assert re.fullmatch(
        TOKEN, operate("faker_rewrite", "KR_VEHICLE_PLATE", "12가3456", vault=vault)
    )
    assert operate("fpe_email", "EMAIL_ADDRESS", "sky 골뱅이 hanbit", vault=vault) == "[REMOVED]"


def test_names_that_the_engine_merged_get_a_token_each(engine, operate, vault):
    config = {"DEFAULT": OperatorConfig("deterministic_tokenization", {"vault": vault})}
    findings = [RecognizerResult("PERSON", 0, 3, 1.0), RecognizerResult("PERSON", 4, 7, 1.0)]
    result = engine.anonymize("김철수 이영희", findings, config)
    alone = [
        operate("deterministic_tokenization", "PERSON", name, vault=vault)
        for name in ("김철수", "이영희", "남궁 민수")
    ]
    assert (len(result.items), result.text) == (1, " ".join(alone[:2]))
    assert re.fullmatch(TOKEN, alone[2])
    assert (
        DeanonymizeEngine().deanonymize(result.text, result.items, config).text == "김철수 이영희"
    )


def test_raw_cells_without_an_entity_as_presidio_structured_passes_them():
    assert [PartialMasking().operate(cell, {}) for cell in (123456, "", None)] == ["12****", "", ""]
