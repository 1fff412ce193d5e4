import datetime
import io
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from presidio_ko import Deidentifier, Policy
from presidio_ko.runs.files import analyze_files

openpyxl = pytest.importorskip("openpyxl", reason="needs the 'files' extra")

STRINGS_ENTRIES = {
    "[Content_Types].xml": '<Override PartName="/xl/sharedStrings.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"/>',
    "xl/_rels/workbook.xml.rels": '<Relationship Id="rId99" Target="sharedStrings.xml" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/sharedStrings"/>',
}


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def saved(book):
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def opened(data):
    return openpyxl.load_workbook(io.BytesIO(data))


def values(data):
    return [list(row) for row in opened(data).active.values]


def test_numbers_dates_and_formatting(anonymized):
    born = datetime.datetime(1990, 1, 2)
    book = workbook(
        ["고객 연락처"],
        [],
        ["성명", "휴대폰", "생년월일", "가입일", "금액", "비고"],
        ["봄이", 1023456789, born, born, 1250000, 1034567890],
        ["알렉스", "-", 900102, None, "=E4*2", True],
    )
    book.active["F4"].number_format = r"000\-0000\-0000"
    book.active["A4"].font = openpyxl.styles.Font(bold=True)
    output = anonymized(saved(book), "xlsx", using=Deidentifier("mask"))
    assert values(output)[3][1].replace("-", "") == "010****6789"
    output = anonymized(saved(book), "xlsx")
    assert values(output)[2:] == [
        ["성명", "휴대폰", "생년월일", "가입일", "금액", "비고"],
        ["<PERSON>", "<PHONE_NUMBER>", "<DATE_OF_BIRTH>", born, 1250000, "<PHONE_NUMBER>"],
        ["<PERSON>", "-", "<DATE_OF_BIRTH>", None, "=E4*2", True],
    ]
    assert opened(output).active["A4"].font.bold


def test_no_value_survives_in_any_part(anonymized, unpack):
    from openpyxl.comments import Comment
    from openpyxl.workbook.defined_name import DefinedName
    from openpyxl.worksheet.datavalidation import DataValidation
    from openpyxl.worksheet.hyperlink import Hyperlink
    from openpyxl.worksheet.table import Table

    book = workbook(
        ["성명", "수량"],
        ["탁새롬", "=탁새롬!A1"],
        ["편도윤", '=COUNTIF(A2:A3,"탁새롬")'],
        [None, "=편도윤_몫"],
    )
    sheet = book.active
    hidden, other = book.create_sheet("탁새롬"), book.create_sheet("편도윤")
    hidden.sheet_state = "veryHidden"
    hidden["A1"] = "전화 010-2345-6789"
    other.append(["구분", "탁새롬"])
    other.append(["가", 1])
    other.add_table(Table(displayName="Shares", ref="A1:B2"))
    book.defined_names["편도윤_몫"] = DefinedName("편도윤_몫", attr_text="편도윤!$B$2")
    book.properties.creator = "writer7"
    sheet["A2"].comment = Comment("sky@example.com", "writer7")
    sheet["A2"].hyperlink = "mailto:sky@example.com"
    sheet["A3"].hyperlink = Hyperlink(ref="A3", location="편도윤!A1")
    sheet.oddFooter.center.text = "010-2345-6789"
    sheet.add_data_validation(DataValidation(type="list", formula1='"탁새롬,편도윤"', sqref="A2"))
    output = anonymized(saved(book), "xlsx")

    assert not re.search("탁새롬|편도윤|6789|sky|writer7|table1", str(unpack(output)))
    result = opened(output)
    assert result.sheetnames == ["Sheet", "<PERSON>", "<PERSON> (2)"]
    assert result["<PERSON>"].sheet_state == "veryHidden"
    assert [row[1] for row in values(output)[1:]] == [
        "='<PERSON>'!A1",
        '=COUNTIF(A2:A3,"<PERSON>")',
        None,
    ]
    assert result.active["A3"].hyperlink.location == "'<PERSON> (2)'!A1"


def test_shared_strings_and_cached_results(run, pack, unpack):
    parts = unpack(saved(workbook(["x"])))
    cells = (
        '<row><c t="s"><v>0</v></c><c t="inlineStr"><is><t>대표 전화</t></is></c></row>'
        '<row><c t="s"><v>1</v></c><c t="s"><v>1</v></c></row>'
        '<row><c t="str"><f t="shared" si="0" ref="A3:A4">C3&amp;D3</f><v>010-3456-7890</v></c></row>'
        '<row><c t="str"><f t="shared" si="0"/><v>-</v></c></row>'
    )
    sheet = "xl/worksheets/sheet1.xml"
    parts[sheet] = re.sub("<dimension[^>]*>", "", re.sub("<row.*</row>", cells, parts[sheet]))
    strings = "<si><t>전화</t></si><si><r><t>02-345</t></r><r><t>-6789</t></r></si><si><t>지운 탁새롬</t></si>"
    parts["xl/sharedStrings.xml"] = (
        f'<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">{strings}</sst>'
    )
    if "sharedStrings" not in parts["[Content_Types].xml"]:
        for name, entry in STRINGS_ENTRIES.items():
            parts[name] = parts[name].replace("</", f"{entry}</")
    parts["xl/pivotCache/pivotCacheRecords1.xml"] = '<r><s v="알렉스"/></r>'
    output, report = run(
        pack(parts), "xlsx", using=Deidentifier(Policy(fields={"대표 전화": "keep"}))
    )
    assert values(output)[1:] == [
        ["<PHONE_NUMBER>", "02-345-6789"],
        ["<PHONE_NUMBER>", None],
        ["-", None],
    ]
    assert not re.search("탁새롬|7890|알렉스", str(unpack(output)))
    assert report.warnings == [
        "Formulas were replaced by their results (2).",
        "Dropped: pivot or slicer part (1).",
    ]


def test_markup_that_is_spelled_like_a_value_stays(anonymized):
    book = workbook(["사번", "성명"], ["A10000", "Normal"])
    book.active["A10000"] = "-"
    result = opened(anonymized(saved(book), "xlsx"))
    assert [cell.value for cell in result.active[2]] == ["<EMPLOYEE_ID>", "<PERSON>"]
    assert (result.active["A10000"].value, result.named_styles) == ("-", ["Normal"])


def test_a_replacement_is_never_a_formula(anonymized):
    deid = Deidentifier(Policy(operators={"DEFAULT": {"type": "replace", "new_value": "=1<2"}}))
    sheet = opened(
        anonymized(saved(workbook(["성명", "전화"], ["봄이", 1023456789])), "xlsx", using=deid)
    ).active
    assert [(cell.value, cell.data_type) for cell in sheet[2]] == [("=1<2", "s")] * 2


def test_search_tokens_get_a_column(anonymized, vault):
    book = workbook(["휴대폰", "수량"], ["010-2345-6789", 1], [1023456789])
    header, first, second = values(
        anonymized(saved(book), "xlsx", using=Deidentifier("rag", vault=vault))
    )
    assert header == ["휴대폰", "수량", "휴대폰_search_token"]
    assert first[2] == second[2] is not None


def test_findings_name_sheet_and_cell(deid):
    source = io.BytesIO(saved(workbook(["수량", "성명"], [1, "봄이"])))
    finding = analyze_files(deid, source, format="xlsx").files[0].findings[0]
    assert (finding["sheet"], finding["cell"]) == (1, "B2")


def test_round_trip(anonymized, encrypting, restored):
    rows = [["성명", "비고"], ["봄이", "전화 010-2345-6789 & <끝>"]]
    hidden = anonymized(saved(workbook(*rows)), "xlsx", using=encrypting)
    assert values(hidden)[1][0].startswith("ENC:")
    assert values(restored(hidden, "xlsx")) == rows


def test_a_chart_tab_is_counted_in_places(deid):
    book = workbook(["휴대폰"], [1023456789])
    book.create_chartsheet("Chart1", 0).add_chart(openpyxl.chart.BarChart())
    [report] = analyze_files(deid, io.BytesIO(saved(book)), format="xlsx").files
    phones = [each for each in report.findings if each["entity_type"] == "PHONE_NUMBER"]
    assert [(each["sheet"], each["cell"]) for each in phones] == [(2, "A2")]


def test_a_value_is_found_in_earlier_batches_and_sheets(anonymized, monkeypatch):
    monkeypatch.setattr("presidio_ko.formats.office.xlsx_sheet._BATCH_ROWS", 2)
    book = workbook(["코드"], ["ab/QZ7731X"], *([n] for n in range(5)))
    for row in (["사번", "수량"], *([None, n] for n in range(5)), ["QZ7731X", 1]):
        (book.worksheets[1:] or [book.create_sheet()])[0].append(row)
    deid = Deidentifier(entities="EMPLOYEE_ID")
    assert values(anonymized(saved(book), "xlsx", using=deid))[1:3] == [["ab/<EMPLOYEE_ID>"], [0]]


def test_a_filter_on_an_edited_column_goes(anonymized):
    from openpyxl.worksheet.filters import DateGroupItem, FilterColumn, Filters

    book = workbook(["수량", "생년월일"], [1, datetime.date(1987, 6, 17)])
    filters = book.active.auto_filter
    filters.ref = "A1:B2"
    filters.add_filter_column(0, ["1"])
    day = DateGroupItem(year=1987, month=6, day=17, dateTimeGrouping="day")
    filters.filterColumn.append(FilterColumn(colId=1, filters=Filters(dateGroupItem=[day])))
    result = opened(anonymized(saved(book), "xlsx")).active
    assert [each.colId for each in result.auto_filter.filterColumn] == [0]


def test_a_shared_string_keeps_its_styles_edited_or_not(anonymized, pack, unpack):
    parts = unpack(saved(workbook(["x"])))
    sheet, bold = "xl/worksheets/sheet1.xml", "<r><rPr><b/></rPr><t>안내</t></r>"
    cells = '<row><c t="s"><v>0</v></c></row><row><c t="s"><v>1</v></c></row>'
    parts[sheet] = re.sub("<row.*</row>", cells, parts[sheet])
    strings = f"<si>{bold}<r><t>: 010-2345-6789</t></r></si><si>{bold}<rPh><t>읽기</t></rPh></si>"
    parts["xl/sharedStrings.xml"] = (
        f'<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">{strings}</sst>'
    )
    if "sharedStrings" not in parts["[Content_Types].xml"]:
        for name, entry in STRINGS_ENTRIES.items():
            parts[name] = parts[name].replace("</", f"{entry}</")
    output = anonymized(pack(parts), "xlsx")
    assert values(output) == [["안내: <PHONE_NUMBER>"], ["안내"]]
    assert bold in unpack(output)[sheet]
    assert f"<si>{bold}</si></sst>" in unpack(output)["xl/sharedStrings.xml"]


def test_a_streamed_sheet_is_refused_by_cause(refusal, pack, unpack):
    parts, sheet = unpack(saved(workbook(["x"], ["y"]))), "xl/worksheets/sheet1.xml"
    with_dtd = '<!DOCTYPE a [<!ENTITY e "x">]>' + parts[sheet].replace(">y<", ">&e;<")
    assert "DTD" in refusal(pack({**parts, sheet: with_dtd}), "xlsx")
    assert "is damaged" in refusal(pack({**parts, sheet: parts[sheet][:-30]}), "xlsx")
    assert "row is damaged" in refusal(
        pack({**parts, sheet: parts[sheet].replace('r="2"', 'r="two"')}), "xlsx"
    )


PLAIN_CELL = (
    st.none()
    | st.integers(-999, 99_999)
    | st.booleans()
    | st.sampled_from(["정상", " 합계 ", "a & <b>", "=SUM(A1:A2)", '=TEXT(A1,"yyyy")', 0.25])
)


@settings(max_examples=20)
@given(st.lists(st.tuples(PLAIN_CELL, PLAIN_CELL, st.booleans()), max_size=6))
def test_only_a_value_changes_whatever_the_cells(anonymized, rows):
    def book(phone):
        body = ([a, b, phone if has_value else None] for a, b, has_value in rows)
        return saved(workbook(["수량", "금액", "휴대폰"], *body))

    assert values(anonymized(book(1023456789), "xlsx")) == values(book("<PHONE_NUMBER>"))


def test_a_formula_loses_a_phone_number_that_lost_its_zero(anonymized):
    book = workbook(["휴대폰", "수량"], [1023456789, "=IF(A2=1023456789,1,0)"])
    assert values(anonymized(saved(book), "xlsx"))[1][1] == '=IF(A2="<PHONE_NUMBER>",1,0)'


def test_a_name_in_a_number_format_is_hidden(anonymized):
    book = workbook([1, 2])
    book.active["A1"].number_format = '0" 김민수 과장 확인"'
    book.active["B1"].number_format = '[빨강]0"개"'
    formats = [cell.number_format for cell in opened(anonymized(saved(book), "xlsx")).active[1]]
    assert formats == ['0" <PERSON> 과장 확인"', '[빨강]0"개"']
