import datetime
import json
from itertools import count, islice

import pytest

from presidio_ko import Deidentifier, InputError, Policy


def one(deid, record):
    [result] = deid.anonymize_records([record])
    return result


@pytest.mark.parametrize(
    ("field", "value", "expected"),
    [
        ("성명", "봄", "<PERSON>"),
        ("성 명", " 남궁 민수 ", " <PERSON> "),
        ("성명", "알렉산드라", "<PERSON>"),
        ("성명", "김하늘 대리", "<PERSON> 대리"),
        ("성명", "김하늘님", "<PERSON>님"),
        ("성명", "김하늘 외 2명", "<PERSON> 외 2명"),
        ("성명", "김하늘, 박도윤", "<PERSON>, <PERSON>"),
        ("성명", "김하늘(010-2345-6789)", "<PERSON>(<PHONE_NUMBER>)"),
        ("성명", "1. 탁새롬", "1. <PERSON>"),
        ("아이디", "별빛 소녀 (휴면)", "<USER_ID> (휴면)"),
        ("FULL_NAME", "Nguyen Van An", "<PERSON>"),
        ("담당자", "박도윤", "<PERSON>"),
        ("휴대폰", 1023456789, "<PHONE_NUMBER>"),
        ("휴대폰", "2345-6789 (자택)", "<PHONE_NUMBER> (자택)"),
        ("휴대폰", "010-2345-6789 / 02-345-6789", "<PHONE_NUMBER> / <PHONE_NUMBER>"),
        ("연락처", "sky@example.com", "<EMAIL_ADDRESS>"),
        ("rrn", "9.00101E+12", "<KR_RRN>"),
        ("birth_date", datetime.date(1990, 1, 2), "<DATE_OF_BIRTH>"),
        ("birth_date", "2 Jan 1990", "<DATE_OF_BIRTH>"),
        ("birth_date", "1990-01-02T15:00:00.000Z", "<DATE_OF_BIRTH>"),
        ("주소", "필수", "필수"),
        ("생년월일", "1990. 1. 2.", "<DATE_OF_BIRTH>"),
        ("생년월일", "90년 1월 2일 (음력)", "<DATE_OF_BIRTH> (음력)"),
        ("주소", "한빛마을 가동 뒷집", "<LOCATION>"),
        ("주소", "서울 강남구 솔밭로 12 010-2345-6789", "<LOCATION> <PHONE_NUMBER>"),
        ("계좌번호", "국민 123456-01-234567", "국민 <KR_BANK_ACCOUNT>"),
        ("password", "!!!", "<SECRET>"),
    ],
)
def test_a_typed_cell_is_hidden_and_no_more(deid, field, value, expected):
    assert one(deid, {field: value}) == {field: expected}


@pytest.mark.parametrize(
    "value", ["-", "", "N/A", "없음", "(미정)", "해당 없음", None, True, float("nan")]
)
@pytest.mark.parametrize("field", ["성명", "휴대폰", "주소", "password"])
def test_a_placeholder_stays(deid, field, value):
    assert one(deid, {field: value})[field] is value


def test_other_values_keep_their_type(deid):
    record = {
        "수량": 3,
        "금액": 1250000.5,
        "담당자": "미배정",
        "tags": ("a", 1),
        "가입일": datetime.date(2024, 3, 1),
    }
    assert one(deid, record) == record


def test_nested_values_and_keys(deid):
    record = {
        "phone": {"home": 23456789},
        "by": {"010-2345-6789": 1, "010-3456-7890": [{"성명": "봄이"}]},
    }
    assert one(deid, record) == {
        "phone": {"home": "<PHONE_NUMBER>"},
        "by": {"<PHONE_NUMBER>": 1, "<PHONE_NUMBER> (2)": [{"성명": "<PERSON>"}]},
    }


def test_typed_fields_skip_detection(monkeypatch):
    deid, scanned = Deidentifier(), []
    real = deid.analyze_many
    monkeypatch.setattr(deid, "analyze_many", lambda texts: real(scanned.extend(texts) or texts))
    record = {
        "성명": "김하늘",
        "phone": "010-2345-6789",
        "이메일": "sky@example.com",
        "rrn": "900102-1234567",
        "birth_date": "1990-01-02",
        "주소": "서울특별시 강남구 솔밭로 120, 101동 1502호 (역삼동, 한빛아파트)",
    }
    assert all(value.startswith("<") for value in one(deid, record).values())
    assert scanned == []


def test_a_column_that_starts_clean_is_still_scanned(deid):
    records = [{"비고": "정상"}] * 2500 + [{"비고": "010-2345-6789로 회신"}]
    assert list(deid.anonymize_records(records))[-1] == {"비고": "<PHONE_NUMBER>로 회신"}


def test_records_are_read_lazily_even_from_one_reused_dict(deid):
    def endless(record):
        for number in count():
            record.update(수량=number % 10, 성명="김하늘")
            yield record

    results = islice(deid.anonymize_records(endless({})), 3)
    assert [result["수량"] for result in results] == [0, 1, 2]


def test_a_policy_binds_keeps_and_allows():
    fields = {"코드": "EMPLOYEE_ID", "대표 전화": "keep", "메모": {"type": "suppression"}}
    deid = Deidentifier(Policy(fields=fields, allow=["이순신"]))
    record = {"코드": "가나", "대표전화": "02-345-6789", "메모": "아무 말", "성명": "이순신"}
    assert one(deid, record) == {**record, "코드": "<EMPLOYEE_ID>", "메모": "[REMOVED]"}


def test_a_type_that_is_switched_off_stays():
    record = {"성명": "김하늘", "전화": "010-2345-6789"}
    assert one(Deidentifier(entities="PHONE_NUMBER"), record) == {
        **record,
        "전화": "<PHONE_NUMBER>",
    }


def test_one_person_gets_one_token_and_a_second_run_changes_nothing(vault):
    deid = Deidentifier("rag", vault=vault)
    first, second = deid.anonymize_records(
        [
            {"성명": "탁새롬", "휴대폰": "010-2345-6789", "비고": "-"},
            {"성명": "탁 새 롬", "휴대폰": 1023456789, "비고": "탁새롬에게 전달"},
        ]
    )
    assert first["성명"].startswith("TOK:")
    assert first["성명"] == second["성명"] == second["비고"].removesuffix("에게 전달")
    assert first["휴대폰"] == "010-****-6789"
    assert first["휴대폰_search_token"] == second["휴대폰_search_token"] is not None
    assert one(deid, first) == first


def test_bad_records_are_refused_without_their_values(deid):
    loop = {}
    loop["again"] = loop
    for records, cause in [
        (["김하늘"], "must be a dict"),
        ([{"a": b"010"}], "bytes"),
        ([loop], "nested"),
    ]:
        with pytest.raises(InputError, match=cause):
            list(deid.anonymize_records(records))


def test_an_entry_names_its_neighbour_and_a_parent_its_parts(deid, anonymized):
    record = {
        "항목들": [{"항목": "휴대폰", "값": 1023456789}, {"항목": "수량", "값": 1200}],
        "생년월일": {"년": 1990, "월": 1},
    }
    expected = [
        [{"항목": "휴대폰", "값": "<PHONE_NUMBER>"}, {"항목": "수량", "값": 1200}],
        {"년": "<DATE_OF_BIRTH>", "월": "<DATE_OF_BIRTH>"},
    ]
    assert list(next(deid.anonymize_records([record])).values()) == expected
    assert list(json.loads(anonymized(json.dumps(record), "json")).values()) == expected


def test_missing_values_of_a_data_frame_stay(deid):
    pandas = pytest.importorskip("pandas")
    record = {"생년월일": pandas.NaT, "성명": pandas.NA, "휴대폰": pandas.Series([True]).iloc[0]}
    [result] = deid.anonymize_records([record])
    assert all(result[key] is value for key, value in record.items())
