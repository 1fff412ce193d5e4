import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from presidio_ko import Deidentifier, Policy

NAMES = ["생년월일", "계좌번호", "비밀번호", "수량"]
ROWS = [["1990-01-01", "110123456789", "apple12", 3], ["850312", 110987654321, "pear", 4]]
HIDDEN = [["<DATE_OF_BIRTH>", "<KR_BANK_ACCOUNT>", "<SECRET>", count] for count in (3, 4)]


def by_column(index):
    return lambda rows: {
        name: dict(zip(index, column, strict=True))
        for name, *column in zip(NAMES, *rows, strict=True)
    }


def records(wrap):
    return lambda rows: [dict(zip(NAMES, map(wrap, row), strict=True)) for row in rows]


def keyed(keys, row):
    return dict(zip(keys, row, strict=True))


LAYOUTS = {
    "pandas columns": by_column(["0", "1"]),
    "pandas columns, named index": by_column(["first_visit", "revisit"]),
    "pandas index": lambda rows: {str(n): keyed(NAMES, row) for n, row in enumerate(rows)},
    "pandas split": lambda rows: {"columns": NAMES, "index": [0, 1], "data": rows},
    "pandas split, transposed": lambda rows: {
        "columns": [0, 1],
        "index": NAMES,
        "data": [list(column) for column in zip(*rows, strict=True)],
    },
    "names after the rows": lambda rows: {"rows": rows, "header": NAMES},
    "one row": lambda rows: [{"fields": NAMES, "values": row} for row in rows],
    "lists by column": lambda rows: {n: c for n, *c in zip(NAMES, *rows, strict=True)},
    "header first": lambda rows: [NAMES, *rows],
    "title and header first": lambda rows: {"values": [["3월"], [], NAMES, *rows]},
    "header as a record": lambda rows: [keyed("ABCD", row) for row in [NAMES, *rows]],
    "pairs": lambda rows: [[list(pair) for pair in zip(NAMES, row, strict=True)] for row in rows],
    "bigquery": lambda rows: {
        "schema": {"fields": [{"name": name, "type": "STRING"} for name in NAMES]},
        "rows": [{"f": [{"v": cell} for cell in row]} for row in rows],
    },
    "mongodb": records(lambda cell: {"$date": {"$numberLong": cell}}),
    "dynamodb": records(lambda cell: {"S": cell}),
    "firestore": records(lambda cell: {"stringValue": cell}),
    "value before its name": lambda rows: [
        {"Value": cell, "Key": name} for row in rows for name, cell in zip(NAMES, row, strict=True)
    ],
    "json in a string": lambda rows: {
        "body": json.dumps([keyed(NAMES, row) for row in rows], ensure_ascii=False)
    },
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_field_names_are_found_in_any_layout(anonymized, deid, layout):
    assert json.loads(anonymized(json.dumps(layout(ROWS)), "json")) == layout(HIDDEN)
    assert list(deid.anonymize_records([{"x": layout(ROWS)}])) == [{"x": layout(HIDDEN)}]


def test_json_lines_with_the_header_first(anonymized):
    def lines(rows):
        return "".join(json.dumps(row) + "\n" for row in [NAMES, *rows])

    assert anonymized(lines(ROWS), "jsonl") == lines(HIDDEN)


def test_a_schema_describes_fields_and_holds_no_value(anonymized):
    field = {"type": "string", "minLength": 8, "format": "date"}
    schema = json.dumps({"properties": {"password": field, "birth_date": field}})
    assert anonymized(schema, "json") == schema


def test_a_policy_binds_keys_that_look_like_positions():
    deid = Deidentifier(Policy(fields={"col1": "PERSON"}))
    assert next(deid.anonymize_records([{"col1": "봄", "col2": 1}]))["col1"] == "<PERSON>"


def test_keys_that_are_people_are_hidden(anonymized):
    content = json.dumps(
        {"김민준": {"전화": "010-2345-6789", "성명": "김민준"}}, ensure_ascii=False
    )
    assert "김민준" not in anonymized(content, "json")


def test_a_number_that_identifies_a_patient(deid):
    patient, book = {"등록번호": 20240117, "환자명": "김하늘"}, {"등록번호": 240117, "수량": 1}
    hidden = {"등록번호": "<GENERIC_ID>", "환자명": "<PERSON>"}
    assert list(deid.anonymize_records([patient, book])) == [hidden, book]


def call(call_id, name, arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"role": "assistant", "tool_calls": [{"id": call_id, "function": function}]}


def test_json_inside_a_string_stays_valid(anonymized):
    nested = {"account_no": 1002345678901, "more": json.dumps({"tel": 1023456789})}
    hidden = {"account_no": "<KR_BANK_ACCOUNT>", "more": json.dumps({"tel": "<PHONE_NUMBER>"})}
    output = anonymized(json.dumps(call("call_1", "send", nested)), "jsonl")
    assert json.loads(output) == call("call_1", "send", hidden)


LETTERS = st.text("abcdefghijklmnopqrstuvwxyz", min_size=2, max_size=8)
IDENTIFIER = st.builds("x{}_{}x".format, LETTERS, LETTERS)
RANDOM = st.text("ABCDEFGHJKabcdefghjk019", min_size=1, max_size=24)
CALL_ID = st.builds("{}_x{}".format, st.sampled_from(["call", "toolu", "msg"]), RANDOM)
DATA = st.recursive(
    IDENTIFIER | CALL_ID | st.uuids().map(str) | st.integers(0, 999) | st.booleans() | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(IDENTIFIER, inner, max_size=3),
    max_leaves=8,
)


@settings(max_examples=30)
@given(CALL_ID, LETTERS, st.dictionaries(IDENTIFIER, DATA, max_size=3))
def test_a_file_without_personal_data_is_unchanged(anonymized, call_id, name, arguments):
    use = {"type": "tool_use", "id": call_id, "name": name, "input": arguments}
    content = json.dumps([call(call_id, name, arguments), use])
    assert anonymized(content, "json") == content


@settings(max_examples=20)
@given(DATA, DATA, st.sampled_from([None, 2]))
def test_a_file_with_personal_data_keeps_its_structure(anonymized, before, after, indent):
    def content(phone):
        inner = {"xa": before, "phone": phone, "xb": after}
        return json.dumps([inner, call("call_1", "send", inner)], indent=indent)

    assert anonymized(content(1023456789), "json") == content("<PHONE_NUMBER>")


def test_a_list_with_one_word_like_a_field_is_still_read(anonymized):
    notes = {
        "notes": ["전화", "어제 김민준 과장이 서류를 보냈다고 합니다."],
        "김민준에게 보낼 것": 1,
    }
    assert "김민준" not in anonymized(json.dumps(notes, ensure_ascii=False), "json")


def test_a_key_that_says_nothing_takes_the_field_above_it(deid):
    record = {"phone": {"mid": "2345", "last": "6789"}, "password": {"current": "apple"}}
    (hidden,) = deid.anonymize_records([record])
    assert hidden["phone"] == {"mid": "<PHONE_NUMBER>", "last": "<PHONE_NUMBER>"}
    assert hidden["password"] == {"current": "<SECRET>"}


def test_ids_that_a_program_counted_stay(deid):
    record = {"id": "sample_12", "fields": ["phone", "password"], "ids": [101, 102]}
    assert list(deid.anonymize_records([record])) == [record]


def test_a_table_inside_a_string_is_read_by_its_header(deid):
    (hidden,) = deid.anonymize_records([{"result": "생년월일,비밀번호\n900101,apple"}])
    assert hidden["result"] == "생년월일,비밀번호\n<DATE_OF_BIRTH>,<SECRET>"


def test_no_may_stand_for_the_last_word_of_a_field(deid):
    assert list(deid.anonymize_records([{"차트No.": "88213"}])) == [{"차트No.": "<GENERIC_ID>"}]
