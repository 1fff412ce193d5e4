import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from presidio_ko import Deidentifier, Policy
from presidio_ko.runs.files import analyze_files

TABLE = "번호,성명,휴대폰,수량\n007,봄이,1023456789,01\n008,알렉스,-,2\n"
CLEAN = "번호,성명,휴대폰,수량\n007,<PERSON>,<PHONE_NUMBER>,01\n008,<PERSON>,-,2\n"
VARIANTS = {
    "plain": lambda text: text,
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "hint": lambda text: "sep=;\n" + text.replace(",", ";"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no final line end": str.rstrip,
    "spaces": lambda text: text.replace(",", ", "),
    "titles": lambda text: "3월 고객 연락처\n\n" + text,
    "padded title": lambda text: "참석자 이름,,,\n,,,\n" + text,
    "empty rows": lambda text: text.replace("\n", "\n,,,\n\n"),
    "two tables": lambda text: text + "\n휴대폰,수량\n-,3\n\n" + text,
    "quoted": lambda text: "".join(
        '"' + line.replace(",", '","') + '"\n' for line in text.splitlines()
    ),
    "english": lambda text: text.replace("성명", "FULL NAME").replace("휴대폰", "Mobile No."),
}


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_variants_give_the_clean_result(anonymized, variant):
    assert anonymized(variant(TABLE), "csv") == variant(CLEAN)


@pytest.mark.parametrize(
    "expected",
    [
        pytest.param(
            "성명,관계,연락방법\n@,배우자,이메일\n@,보호자,전화\n", id="values that are also labels"
        ),
        pytest.param("성명,연락처,\n,자택,휴대폰\n@,-,-\n", id="header of two rows"),
        pytest.param(
            "성명,관계,연락방법\n@,배우자,이메일\n\n@,보호자,전화\n\n@,-,-\n", id="and empty rows"
        ),
        pytest.param("성명,생년월일,2024,2025\n@,-,1,2\n", id="years in the header"),
        pytest.param("성명\n@\n\n@\n", id="one column"),
        pytest.param('메모;성명\n"하나,\n둘,셋";@\n', id="quoted line break"),
        pytest.param("성명,수량\n@,1\n합계,1\n", id="total"),
        pytest.param("성명,@\n전화,-\n취미,독서\n", id="form"),
    ],
)
def test_layouts(anonymized, expected):
    assert anonymized(expected.replace("@", "알렉스"), "csv") == expected.replace("@", "<PERSON>")


def test_rows_without_a_header_are_scanned(anonymized):
    assert anonymized("1,010-2345-6789\n", "csv") == "1,<PHONE_NUMBER>\n"


def test_an_unclosed_quote_names_its_line(refusal):
    assert "line 2" in refusal('성명,메모\n봄이,"하나\n알렉스,둘\n', "csv")


def test_a_row_wider_than_its_header_is_reported(run):
    assert "Line 2" in run("메모,성명\n하나,둘,봄이\n", "csv")[1].warnings[0]


def test_a_replacement_is_never_a_formula(anonymized):
    deid = Deidentifier(Policy(operators={"PERSON": {"type": "replace", "new_value": '=A1&","'}}))
    assert anonymized("성명,값\n봄이,=1+1\n", "csv", using=deid) == '성명,값\n"\'=A1&"",""",=1+1\n'


def test_search_tokens_get_a_column(anonymized, vault):
    content = "휴대폰,수량\n010-2345-6789,1\n1023456789\n-,3\n"
    deid = Deidentifier("rag", vault=vault)
    output = anonymized(content, "csv", using=deid)
    tokens = [row["휴대폰_search_token"] for row in csv.DictReader(io.StringIO(output))]
    assert tokens[0] == tokens[1] != tokens[2] == ""
    assert anonymized(output, "csv", using=deid) == output


def test_a_file_is_one_document_however_long(anonymized):
    deid = Deidentifier(Policy(operators={"PERSON": "pseudonym"}))
    output = anonymized("성명\n" + "봄이\n" * 600 + "알렉스\n봄이\n", "csv", using=deid)
    assert output.split()[-2:] == ["[인물2]", "[인물1]"]


def test_findings_name_line_and_column(deid):
    [report] = analyze_files(deid, io.BytesIO(TABLE.encode()), format="csv").files
    assert [(f["line"], f["column"]) for f in report.findings] == [(2, 2), (2, 3), (3, 2)]


CELL = st.lists(st.sampled_from(["010-2345-6789", '"', ",", ";", "\n", "똠", "0"]), max_size=4).map(
    " ".join
)


@settings(max_examples=20)
@given(st.lists(st.tuples(CELL, CELL), max_size=4), st.sampled_from(",;\t"))
def test_round_trip(anonymized, encrypting, restored, rows, delimiter):
    content = io.StringIO()
    csv.writer(content, delimiter=delimiter).writerows([("성명", "휴대폰"), *rows])
    hidden = anonymized(content.getvalue(), "csv", using=encrypting)
    assert "2345-6789" not in hidden
    assert restored(hidden, "csv") == content.getvalue()


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        pytest.param(
            "성명,연락처,,수량\n봄이,1023456789,27654321,1200\n",
            "성명,연락처,,수량\n<PERSON>,<PHONE_NUMBER>,<PHONE_NUMBER>,1200\n",
            id="merged header",
        ),
        pytest.param(
            "성명,연락처,\n,자택,기타\n봄이,27654321,1023456789\n",
            "성명,연락처,\n,자택,기타\n<PERSON>,<PHONE_NUMBER>,<PHONE_NUMBER>\n",
            id="merged header over a second row",
        ),
        pytest.param(
            "성명,김하늘,박서윤\n휴대폰,1023456789,1034567890\n",
            "성명,<PERSON>,<PERSON>\n휴대폰,<PHONE_NUMBER>,<PHONE_NUMBER>\n",
            id="table on its side",
        ),
        pytest.param(
            "연락처,010,2345,6789\n성명,김하늘,1200\n",
            "연락처,<PHONE_NUMBER>,<PHONE_NUMBER>,<PHONE_NUMBER>\n성명,<PERSON>,1200\n",
            id="number in boxes",
        ),
        pytest.param(
            "성명,생년월일,\n,년,월\n봄이,1990,1\n",
            "성명,생년월일,\n,년,월\n<PERSON>,<DATE_OF_BIRTH>,<DATE_OF_BIRTH>\n",
            id="date in boxes",
        ),
    ],
)
def test_a_field_goes_on_to_the_right(anonymized, table, expected):
    assert anonymized(table, "csv") == expected


def test_a_quote_left_open_on_the_last_line_is_refused(refusal):
    assert "line 2 is never closed" in refusal('성명,메모,휴대폰\n봄이,"5인치,1023456789\n', "csv")
