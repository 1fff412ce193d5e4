import csv

import pytest

from presidio_ko import Deidentifier, Policy, Span
from presidio_ko._support import limits
from presidio_ko.formats import row_reading
from presidio_ko.formats.columns import Columns
from presidio_ko.formats.tables import read_table


@pytest.mark.parametrize("title", ["", "3월 명단\n\n", "항목,고객1,고객2\n"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_transposed_table(anonymized, title, order):
    rows = ["성명,김하늘,한별\n", "아이디,dew90,star85\n", "수량,1,2\n", "비밀번호,apple,pear\n"]
    hidden = [
        "성명,<PERSON>,<PERSON>\n",
        "아이디,<USER_ID>,<USER_ID>\n",
        "수량,1,2\n",
        "비밀번호,<SECRET>,<SECRET>\n",
    ]
    assert anonymized(title + "".join(rows[::order]), "csv") == title + "".join(hidden[::order])


def test_a_form_is_not_a_transposed_table(anonymized):
    form = "성명,{},성별,여\n전화,{},취미,독서\n"
    assert anonymized(form.format("김하늘", "010-2345-6789"), "csv") == form.format(
        "<PERSON>", "<PHONE_NUMBER>"
    )


@pytest.mark.parametrize("gap", ["", "\n"])
def test_values_that_are_labels_do_not_turn_a_table(anonymized, gap):
    table = gap.join(["관계,성명\n", "배우자,{}\n", "보호자,{}\n", "자녀,{}\n"])
    output = anonymized(table.format("김하늘", "박서준", "알렉스"), "csv")
    assert output == table.format(*["<PERSON>"] * 3)


@pytest.mark.parametrize("sign", ["^", "~", "\x01", "\x1f", ":", "/", " ", "||", "|^|", "¦", "\\"])
def test_any_separator(anonymized, sign):
    table = "성명,생년월일,계좌번호,수량\n{},{},{},3\n".replace(",", sign)
    assert anonymized(table.format("김하늘", 900101, 110123456789), "csv") == table.format(
        "<PERSON>", "<DATE_OF_BIRTH>", "<KR_BANK_ACCOUNT>"
    )


@pytest.mark.parametrize("header", ["보호자 성명", "담당자/신청인 성명"])
def test_a_sign_in_the_only_header_separates_nothing(run, header):
    output, report = run(f"{header}\n알렉스\n봄이\n", "csv")
    assert (output.split("\n")[1:3], report.warnings) == (["<PERSON>"] * 2, [])


def test_a_header_that_nothing_splits_is_reported(run):
    report = run("성명    생년월일  계좌번호\n김하늘 900101 110123456789\n", "csv")[1]
    assert "Line 1 names several fields" in report.warnings[0]


@pytest.mark.parametrize("header", ["", "번호,가,나\n"])
def test_findings_type_the_rest_of_their_column(anonymized, header):
    table = header + "1,3,{}\n2,4,{}\n3,5,{}\n4,6,-\n"
    output = anonymized(table.format("010-2345-6789", 1034567890, "345-6789"), "csv")
    assert output == table.format(*["<PHONE_NUMBER>"] * 3)


def test_one_finding_does_not_type_a_column_of_amounts(anonymized):
    amounts = "".join(f"{n},{n}250000\n" for n in range(1, 9))
    assert anonymized(f"0,010-2345-6789\n{amounts}", "csv") == f"0,<PHONE_NUMBER>\n{amounts}"


@pytest.mark.parametrize("name", ["등록번호", "등록 No.", "진료번호", "reg_no", "PID"])
def test_a_number_beside_a_person_is_that_persons(anonymized, name):
    table = name + ",환자명\n{},{}\n"
    assert anonymized(table.format(20240117, "김하늘"), "csv") == table.format(
        "<GENERIC_ID>", "<PERSON>"
    )
    assert anonymized(f"{name},수량\n2401,3\n", "csv") == f"{name},수량\n2401,3\n"


@pytest.mark.parametrize(
    "formula",
    ['=HYPERLINK("mailto:{}")', '=IF(A1="{}",SUM(B1:B9),"x""y")', '=COUNTIF(Sheet1!A:A,"{}")'],
)
def test_only_the_strings_of_a_formula_change(anonymized, formula):
    def table(value):
        return '수량,링크\n1,"' + formula.format(value).replace('"', '""') + '"\n'

    assert anonymized(table("sky@example.com"), "csv") == table("<EMAIL_ADDRESS>")


def test_a_replacement_stays_inside_a_formulas_string(anonymized):
    deid = Deidentifier(Policy(operators={"DEFAULT": {"type": "replace", "new_value": '"&A1&"'}}))
    output = anonymized('휴대폰\n="01023456789"\n', "csv", using=deid)
    assert list(csv.reader(output.splitlines()))[1] == ['="""&A1&"""']


def test_json_in_a_cell_stays_valid(anonymized):
    table = '번호,내용\n1,"{{""tel"": {}}}"\n'
    assert anonymized(table.format(1023456789), "csv") == table.format('""<PHONE_NUMBER>""')


def test_a_cell_past_the_limit_is_called_that(refusal, monkeypatch):
    monkeypatch.setattr(limits, "MAX_RECORD_CHARACTERS", 100)
    before = csv.field_size_limit(100)
    try:
        message = refusal('번호,내용\n1,"' + "가나다\n" * 50 + '"\n', "csv")
    finally:
        csv.field_size_limit(before)
    assert "line 2 is longer than the limit of 100 characters" in message


class Guesser:
    """Stands in for the model: it takes two neighbouring cells for one name."""

    def analyze_many(self, texts):
        self.texts = texts
        start = texts[0].index("가람")
        return [[Span(start, start + len("가람\t나래"), "PERSON", 0.9)]]


def test_a_cell_is_read_in_its_row_and_a_finding_ends_at_its_edge():
    rows = [["수량", "갑", "을"], ["1", "가람", "나래"], ["2", "가람", "다솜\n외"]]
    table = read_table(((r, dict(enumerate(r))) for r in rows), Columns(Policy(), ()))
    pieces = [each.piece(at, ()) for each in table if not each.is_header for at in (1, 2)]
    model = Guesser()
    found = row_reading.read_in_rows(model, pieces)
    assert model.texts == ["수량\t갑\t을\n1\t가람\t나래\n2\t가람\t다솜 외"]
    assert [[span[:2] for span in spans] for spans in found] == [[(0, 2)]] * 3 + [[]]


@pytest.mark.parametrize(
    "table", ["{},아이디,{}\n{},비밀번호,{}\n", "{},{},아이디\n{},{},비밀번호\n"]
)
def test_a_transposed_table_whose_names_do_not_come_first(anonymized, table):
    assert anonymized(table.format("dew90", "star85", "apple", "pear"), "csv") == table.format(
        *["<USER_ID>"] * 2, *["<SECRET>"] * 2
    )
