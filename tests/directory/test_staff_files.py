import csv
import datetime
import unicodedata

import pytest

from presidio_ko import ConfigurationError
from presidio_ko.directory.expiry import last_days

CLEAN = "name,team\n김하늘,보안팀\n박도윤,인사팀\n"
BOTH = "[이름:보안팀 보호],[이름:인사팀 보호]"


@pytest.fixture
def read(tmp_path, substitute):
    def run(content, names="김하늘,박도윤", **options):
        path = tmp_path / "staff.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return substitute(names, path, **options).text

    return run


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "직원 명부,,\r\n\r\n사번,성 명,부서\r\n1, 김 하 늘 ,보안팀\r\n,,\r\n2,박도윤, 인사팀\r\n".encode("cp949"),
        "sep=;\nTEAM;Name\n보안팀;김하늘\n인사팀;박도윤",
        unicodedata.normalize("NFD", "이름,부서,팀\n김하늘,기술부,보안팀\n박도윤,경영부,인사팀"),
        "성명(영문),성명(한글),Department\nKim,김하늘,보안팀\nPark,박도윤,인사팀",
        "성,이름,팀\n김,하늘,보안팀\n박,도윤,인사팀",
        "성명,소속,\n,본부,팀\n김하늘,기술본부,보안팀\n박도윤,경영본부,인사팀",
        'name,team,비고\n김하늘,보안팀,"두\n줄"\n박도윤,인사팀,',
    ],
)  # fmt: skip
def test_exports_read_like_the_clean_file(read, content):
    assert read(content) == BOTH


def test_marked_namesakes_are_namesakes(read):
    assert read(CLEAN + "김하늘B,인사팀\n", "김하늘,김하늘B") == "[인물1],[이름:인사팀 보호]"


def test_a_unit_named_after_a_colleague_is_not_shown(read):
    staff = "name,team\n김하늘,박도윤의원실\n박도윤,안전지원팀\n전지원,인사팀\n"
    assert read(staff) == "[인물1],[이름:안전지원팀 보호]"


def test_a_repeated_row_does_not_enlarge_its_team(read):
    assert read(CLEAN + "김하늘,보안팀\n", "김하늘", min_group_size=2) == "[인물1]"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("김하늘,보안팀\n박도윤,인사팀\n", "'name' column"),
        ("name,직급\n김하늘,보안팀\n", "no column 'team'"),
        ("name,team,Team\n김하늘,보안팀,인사팀\n", "two columns 'team'"),
        ("name,team\n", "lists nobody"),
        (CLEAN + "김하늘,보안팀,인사팀\n", "Row 4 .* more cells"),
        ('name,team\n김하늘,"보안팀\n박도윤,인사팀\n', "row 2 .* never closed"),
        ("name,team,valid_until\n김하늘,보안팀,03/04/2030\n", "row 2 .* YYYY-MM-DD"),
        ("name,team" + ",x" * 200, "limit"),
    ],
)
def test_a_wrong_file_is_refused_by_its_cause_and_without_a_cell(read, content, message):
    with pytest.raises(ConfigurationError, match=message) as caught:
        read(content)
    assert not any(cell in str(caught.value) for cell in ("김하늘", "보안팀", "2030"))


def test_a_closed_cell_past_the_limit_is_called_too_long(read):
    with pytest.raises(ConfigurationError, match=r"row 2 .* longer than the limit"):
        read(f'name,team,photo\n김하늘,보안팀,"{"A" * csv.field_size_limit()}=="\n')


@pytest.mark.parametrize(
    "written",
    ["2030-03-04", "2030. 3. 4.", "2030년 3월 4일(월)", "20300304", "2030-03-04T09:00:00Z", "4-Mar-2030", "March 4, 2030", "47546"],
)  # fmt: skip
def test_date_spellings(written):
    assert last_days([written]) == {written: datetime.date(2030, 3, 4)}


def test_other_dates_of_the_column_tell_the_order():
    assert last_days(["03/04/2030", "12/31/2030"])["03/04/2030"] == datetime.date(2030, 3, 4)
    assert last_days(["03/04/2030", "31/12/2030"])["03/04/2030"] == datetime.date(2030, 4, 3)


def test_a_row_is_valid_through_its_last_day(read):
    today = datetime.date.today()
    rows = f"김하늘,보안팀,{today}\n박도윤,인사팀,{today - datetime.timedelta(1)}"
    assert read(f"name,team,valid_until\n{rows}") == "[이름:보안팀 보호],[인물1]"


def test_a_workbook_with_a_title_merged_cells_and_several_sheets(tmp_path, substitute):
    openpyxl = pytest.importorskip("openpyxl", reason="needs the 'files' extra")
    book = openpyxl.Workbook()
    book.active.append(["표지"])
    sheets = {
        "본사": [["직원 명부"], [], ["팀", "성명", "유효기간"], ["보안팀", "김하늘"], [None, "이서연"], [None, "정수아", datetime.date(2020, 1, 31)]],
        "지사": [["성명", "팀"], ["박도윤", "인사팀"]],
        "숨김": [["성명", "팀"], ["박도윤", "총무팀"]],
    }  # fmt: skip
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book["본사"].merge_cells("A4:A6")
    book["숨김"].sheet_state = "hidden"
    book.save(path := tmp_path / "staff.XLSX")
    assert substitute("이서연,박도윤,정수아", path).text == f"{BOTH},[인물1]"
    path.write_text(CLEAN, "utf-8")
    with pytest.raises(ConfigurationError, match="XLSX archive"):
        substitute("김하늘", path)


def test_a_directory_of_100_000_rows(read):
    names = [f"김{chr(0xAC00 + n // 400)}{chr(0xB098 + n % 400)}" for n in range(100_000)]
    content = "name,team\n" + "".join(f"{name},{n // 10}팀\n" for n, name in enumerate(names))
    text = read(content, ",".join(names[::50]), min_group_size=10)
    assert text == ",".join(f"[이름:{n}팀 보호]" for n in range(0, 10_000, 5))
