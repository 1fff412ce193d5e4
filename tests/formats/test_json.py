import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from presidio_ko import Deidentifier


def test_only_the_findings_change(anonymized):
    template = '{\r\n  "n": [1.50, 1e3, null],\t"phone" : %s,\r\n  "a": {"\\uc131\\uba85": %s}\r\n}'
    output = anonymized(template % (1023456789, '"\\ubd04\\uc774"'), "json")
    assert output == template % ('"<PHONE_NUMBER>"', '"<PERSON>"')


def test_keys_that_become_equal_stay_apart(anonymized):
    content = '{"010-2345-6789": 1, "010-3456-7890": 2, "<PHONE_NUMBER>": 3}'
    output = anonymized(content, "json")
    assert "010" not in output
    assert list(json.loads(output).values()) == [1, 2, 3]


def test_both_values_of_a_repeated_key_are_hidden(anonymized):
    assert (
        anonymized('{"성명":"봄이","성명":"알렉스"}', "json")
        == '{"성명":"<PERSON>","성명":"<PERSON>"}'
    )


@pytest.mark.parametrize("format", ["json", "jsonl"])
def test_lines_with_empty_ones_between(anonymized, format):
    template = '{"tel": ["%s"]}\n\n"전화 %s \\ud83d"\n'
    assert anonymized(template % ("345-6789", "010-2345-6789"), format) == template % (
        ("<PHONE_NUMBER>",) * 2
    )


@pytest.mark.parametrize("format", ["json", "jsonl"])
def test_invalid_json_names_the_line_alone(refusal, format):
    message = refusal('{"a": 1}\n{"성명": 김하늘}\n', format)
    assert "Line 2" in message
    assert "김하늘" not in message


@pytest.mark.parametrize("depth", [101, 100_000])
def test_deep_nesting_is_refused(refusal, depth):
    assert "100 levels" in refusal("[" * depth + "]" * depth, "json")


def test_search_tokens_equal_those_of_records(anonymized, vault):
    deid, record = Deidentifier("rag", vault=vault), {"phone": "010-2345-6789", "n": 1}
    output = json.loads(anonymized(json.dumps(record), "json", using=deid))
    assert "phone_search_token" in output
    assert [output] == list(deid.anonymize_records([record]))


TEXT = st.lists(st.sampled_from(["010-2345-6789", '"', "\\", "\n", "똠", "😀"]), max_size=3).map(
    " ".join
)
VALUE = st.recursive(
    TEXT | st.integers(0, 99) | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=20)
@given(VALUE, st.booleans())
def test_round_trip(anonymized, encrypting, restored, value, escaped):
    hidden = anonymized(json.dumps(value, ensure_ascii=escaped), "json", using=encrypting)
    assert "2345-6789" not in hidden
    assert json.loads(restored(hidden, "json")) == value
