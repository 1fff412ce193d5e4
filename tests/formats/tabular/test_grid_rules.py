import csv
import io
from collections import Counter
from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from presidio_ko import Deidentifier, Policy
from presidio_ko.formats.column_anonymizer import ColumnAnonymizer


def as_csv(records, delimiter=","):
    text = io.StringIO()
    writer = csv.DictWriter(text, records[0], delimiter=delimiter, lineterminator="\n")
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize("title", ["", "입원 현황\n\n", "성별\n"])
def test_a_csv_table_is_released(run, research, patients, released, delimiter, title):
    output, report = run(title + as_csv(patients, delimiter), "csv", using=research)
    assert output == title + as_csv(released, delimiter)
    assert report.warnings == [
        "k_anonymity left out 1 of 4 rows, which were in groups of fewer than 2."
    ]


def test_names_match_in_any_case_and_empty_rows_and_repeated_headers_are_no_data(anonymized):
    policy = Policy(
        fields={"full_name": "drop", "sex": "keep"}, k_anonymity={"k": 2, "quasi": ["sex"]}
    )
    table = "Full Name,SEX\nAnn,F\n\n,\nFull Name,SEX\nBob,M\nEve,F\n"
    assert anonymized(table, "csv", using=Deidentifier(policy)) == "SEX\nF\nSEX\nF\n"


def test_a_dropped_name_is_still_hidden_where_a_note_repeats_it(anonymized, ruled):
    output = anonymized("성명,비고\n남궁솔,남궁솔 재방문\n", "csv", using=ruled())
    assert output == "비고\n<PERSON> 재방문\n"


def test_a_cell_that_spells_a_field_does_not_start_a_new_table(anonymized):
    deid = Deidentifier(Policy(fields={"성명": "drop", "이메일": "drop"}))
    table = "성명,연락방법,이메일\n알렉스,이메일,\n샘,이메일,\n"
    assert anonymized(table, "csv", using=deid) == "연락방법\n이메일\n이메일\n"


def test_a_second_table_has_its_own_columns(anonymized, ruled):
    output = anonymized("성명,나이\n김하늘,34\n\n나이,성명\n0,박서준\n", "csv", using=ruled())
    assert output == "나이\n30-39\n\n나이\n0-9\n"


def test_what_a_rule_cannot_read_is_removed_and_reported(run, ruled):
    table = "환자번호,나이,입원일\n,모름,2026-03-02\nP1,34,03/04/2026\n"
    output, report = run(table, "csv", using=ruled())
    assert [row[1:] for row in csv.reader(io.StringIO(output))][1:] == [
        ["[REMOVED]"] * 2,
        ["30-39", "[REMOVED]"],
    ]
    warnings = " ".join(report.warnings)
    assert "'입원일', 2 of 2" in warnings
    assert "order: dmy" in warnings
    assert "column '성명', and there is no such column" in warnings


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("성명,나이\n김하늘,34\n", "no column '성별'"),
        ("가,나\n1,2\n", "no column '나이'"),
        ("나이,성별,성별\n34,여,여\n", "Several columns"),
        ("성명,나이,성별\n김,하늘,34,여\n", "Line 2 has more cells"),
    ],
)
def test_a_table_that_cannot_be_judged_is_refused(refusal, research, table, message):
    assert message in refusal(table, "csv", using=research)


def test_k_anonymity_refuses_what_is_no_table(refusal, research):
    assert "k_anonymity" in refusal("김하늘 34세", "text", using=research)


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.integers(0, 110), st.sampled_from(["남", "여", ""])), min_size=1),
    st.integers(2, 4),
)
def test_exactly_the_rows_of_small_groups_are_left_out(anonymized, ruled, rows, k):
    table = "나이,성별\n" + "".join(f"{age},{sex}\n" for age, sex in rows)
    banded = [
        ("80+" if age >= 80 else f"{age // 10 * 10}-{age // 10 * 10 + 9}", sex) for age, sex in rows
    ]
    output = anonymized(table, "csv", using=ruled(k_anonymity={"k": k, "quasi": ["나이", "성별"]}))
    assert output.splitlines()[1:] == [",".join(row) for row in banded if Counter(banded)[row] >= k]


def test_a_workbook_keeps_its_types_and_no_copy_of_what_went(
    run, research, patients, released, unpack
):
    openpyxl = pytest.importorskip("openpyxl")
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(["입원 현황"])
    sheet.append([])
    sheet.append([*patients[0], "식"])
    for row in patients:
        sheet.append([*row.values(), "=1+1"])
        sheet.cell(sheet.max_row, 5).number_format = "yyyy.mm.dd"
        sheet.cell(sheet.max_row, 7).data_type = "s"
    sheet["A4"].comment = openpyxl.comments.Comment("조복례 참고", "x")
    book.save(source := io.BytesIO())

    output, report = run(source.getvalue(), "xlsx", using=research)

    assert report.error is None
    sheet = openpyxl.load_workbook(io.BytesIO(output)).active
    title, _, header, *rows = sheet.values
    assert (title[0], header) == ("입원 현황", (*released[0], "식"))
    midnight = datetime.min.time()
    assert rows == [
        (
            *(datetime.combine(v, midnight) if isinstance(v, date) else v for v in row.values()),
            "=1+1",
        )
        for row in released
    ]
    assert (sheet["D4"].number_format, sheet["F4"].data_type) == ("yyyy.mm.dd", "s")
    assert "조복례" not in "".join(unpack(output).values())


def test_a_treated_date_or_category_is_no_personal_value_in_other_columns(anonymized, ruled):
    deid = ruled(fields={"입원일": {"type": "date_shift", "subject": "번호"}, "분류": "drop"})
    output = anonymized(
        "번호,입원일,분류,비고\n1,2026-03-02,고혈압,2026-03-02 개정 고혈압 지침\n",
        "csv",
        using=deid,
    )
    assert "<GENERIC_ID>" not in output


def test_truth_values_tell_the_rows_of_a_sheet_apart(anonymized):
    openpyxl = pytest.importorskip("openpyxl")
    book = openpyxl.Workbook()
    for row in ["흡연", "수량"], [True, 1], [False, 2], [True, 3]:
        book.active.append(row)
    book.save(source := io.BytesIO())
    deid = Deidentifier(Policy(fields={"흡연": "keep"}, k_anonymity={"k": 2, "quasi": ["흡연"]}))
    output = anonymized(source.getvalue(), "xlsx", using=deid)
    assert list(openpyxl.load_workbook(io.BytesIO(output)).active.values)[1:] == [
        (True, 1),
        (True, 3),
    ]


def test_a_cover_sheet_stays_but_a_workbook_needs_a_table_to_judge(run, refusal, research):
    openpyxl = pytest.importorskip("openpyxl")
    book = openpyxl.Workbook()
    book.active.append(["입원 현황"])
    book.save(cover := io.BytesIO())
    assert "no column '나이'" in refusal(cover.getvalue(), "xlsx", using=research)
    sheet = book.create_sheet()
    for row in ["나이", "성별"], [34, "여"]:
        sheet.append(row)
    book.save(both := io.BytesIO())
    output, report = run(both.getvalue(), "xlsx", using=research)
    assert [list(each.values) for each in openpyxl.load_workbook(io.BytesIO(output))] == [
        [("입원 현황",)],
        [("나이", "성별")],
    ]
    assert "Sheet 1 has no column of the policy" in report.warnings[0]


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_whole_columns_give_what_single_cells_give(run, monkeypatch, format):
    pandas = pytest.importorskip("pandas")
    rules = {"나이": {"width": 10}, "체중": {"round": 5}, "키": {"top": 190}}
    fields = {name: {"type": "number_generalization", **rule} for name, rule in rules.items()}
    judged = {"k": 30, "quasi": ["나이", "성별"]}
    deid = Deidentifier(
        Policy(fields={**fields, "성명": "drop", "성별": "keep"}, k_anonymity=judged)
    )
    rows = [
        ("김하늘", n % 83 or "모름", n % 70 or None, 150 + n % 50, "남여"[n % 2], "010-2345-6789")
        for n in range(600)
    ]
    frame, data = pandas.DataFrame(rows, columns=["성명", *rules, "성별", "전화"]), io.BytesIO()
    (frame.to_csv if format == "csv" else frame.to_excel)(data, index=False)

    def outcome():
        output, report = run(data.getvalue(), format, using=deid)
        if format == "xlsx":
            output = pandas.read_excel(
                io.BytesIO(output), dtype=object, engine="openpyxl"
            ).to_json()
        return output, report.counts, report.warnings

    results, replace = [], ColumnAnonymizer.replace_columns

    def recorded(*arguments):
        results.append(replace(*arguments))
        return results[-1]

    monkeypatch.setattr(ColumnAnonymizer, "replace_columns", recorded)
    by_columns = outcome()
    assert any(results)
    monkeypatch.setattr(ColumnAnonymizer, "replace_columns", lambda *_: None)
    assert by_columns == outcome()


def test_another_table_below_the_ruled_one_is_reported(run, ruled):
    first = "성명,나이\n김하늘,34\n"
    _, report = run(f"{first}\n보호자,연락처\n박서준,010-2345-6789\n", "csv", using=ruled())
    assert "another table" in " ".join(report.warnings)
    _, report = run(f"{first}\n{first}", "csv", using=ruled())
    assert "another table" not in " ".join(report.warnings)
