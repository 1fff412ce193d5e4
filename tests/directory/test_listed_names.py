import pytest

from presidio_ko import Deidentifier, Policy, Span
from presidio_ko.directory.listed_names import with_listed_names
from presidio_ko.korean.word_list import WordList

NAMES = WordList(["김하늘", "이상", "정보", "조정은", "이수", "허준", "정보라", "유지한", "이견"])


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("김하늘이 허준에게 물었다", ["김하늘", "허준"]),
        ("이상 없음. 개인정보와 정보를 조정은 하되", []),
        ("이견이 없어 이견 대표적 사례는 뺀다", []),
        ("이견 과장입니다. 이견이 맡습니다", ["이견", "이견"]),
        ("정보라는 이유로 유지한다. 정보라가 유지한 것", ["정보라"]),
        ("이상 과장과 조정은 대리, 조정은이 왔다", ["이상", "조정은", "조정은"]),
    ],
)
def test_listed_names_are_found_and_ordinary_words_are_not(text, found):
    assert [text[s.start : s.end] for s in with_listed_names(text, [], NAMES)] == found


@pytest.mark.parametrize(("text", "end"), [("김하늘이", 3), ("이수아", 3)])
def test_only_a_full_name_takes_its_particle_out_of_a_finding(text, end):
    spans = with_listed_names(text, [Span(0, len(text), "PERSON", 0.9)], NAMES)
    assert [span[:2] for span in spans] == [(0, end)]


def test_the_pipeline_finds_listed_names_unless_allowed_or_switched_off(tmp_path):
    path = tmp_path / "staff.csv"
    path.write_text("name,team\nzzyx,보안팀\n", "utf-8")
    text = "The zzyx is here."
    names = {"directory": path, "entities": "PERSON"}
    assert Deidentifier(**names).anonymize(text).text == "The <PERSON> is here."
    assert Deidentifier(Policy(allow=["zzyx"]), **names).anonymize(text).text == text
    assert Deidentifier(directory=path, entities="KR_RRN").anonymize(text).text == text
