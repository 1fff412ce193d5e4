import pytest

from presidio_ko.formats.editors import Analyzer
from presidio_ko.formats.pages.wrapping import breaks_inside_values


@pytest.mark.parametrize(
    "page",
    [
        "제목\n메일 sy.park@exampl|e.com\n끝",
        "연락처 010-23|45-6789\n주민등록번호 900102-12|34568",
        "성명: 김하|늘",
        "010-2345-6789\n010-3456-7890\n1",
        "메일\nsky@example.com\nNext",
        "생년월일 1990-01-02\n2. 계약",
        "참석자\n김하늘\n박서윤",
    ],
)
def test_only_a_break_inside_a_value_goes(deid, page):
    editor = Analyzer(deid, listing=False)
    inside = [at for at, character in enumerate(page) if character == "|"]
    assert breaks_inside_values([page.replace("|", "\n")], editor) == [inside]
