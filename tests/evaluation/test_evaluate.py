import json
from unicodedata import normalize

import pytest
from typer.testing import CliRunner

from presidio_ko import InputError, Span
from presidio_ko.cli import app
from presidio_ko.evaluation.gold import LabelledText, read_gold, read_labelled
from presidio_ko.evaluation.scoring import score


def spans(*triples):
    return [Span(*triple, 1.0) for triple in triples]


def test_scores_a_case_worked_on_paper():
    documents = [
        LabelledText("joined", "서울 중구에", spans((0, 2, "LOCATION"), (3, 5, "LOCATION"))),
        LabelledText("wrong label", "한도윤 씨", spans((0, 3, "PERSON"))),
        LabelledText("half", "한도윤 씨", spans((0, 3, "PERSON"))),
        LabelledText("flagged", "하늘이 맑다", []),
        LabelledText("unscored", "어제", []),
    ]
    found = [
        (0, 5, "LOCATION"),
        (0, 3, "USER_ID"),
        (1, 3, "PERSON"),
        (0, 2, "PERSON"),
        (0, 2, "DATE_TIME"),
    ]
    report = score(documents, [spans(each) for each in found])
    assert vars(report.total) == {"gold": 3, "predicted": 3, "correct": 1}
    assert report.total.f1 == pytest.approx(1 / 3)
    assert (report.covered, report.flagged, report.clean_texts) == (2, 1, 2)
    assert [(m.id, m.kind) for m in report.mistakes] == [
        ("wrong label", "inexact"),
        ("half", "missed"),
        ("half", "false"),
        ("flagged", "false"),
    ]


ROW = {
    "text": "전화는 010-2345-6789, 담당은 없음",
    "spans": [
        {"start": 4, "end": 17, "label": "PHONE_NUMBER"},
        {"start": 23, "end": 25, "label": "PERSON"},
    ],
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
def test_command_prints_figures_and_misses(tmp_path, encoding):
    path = tmp_path / "gold.jsonl"
    path.write_bytes((json.dumps(ROW, ensure_ascii=False) + "\r\n\r\n").encode(encoding))
    lines = CliRunner().invoke(app, ["evaluate", str(path), "--errors"]).stdout.splitlines()
    assert json.loads(lines[0])["context"].endswith("«없음»")
    assert lines[-3].split() == ["all", "(micro)", "2", "1.000", "0.500", "0.667"]
    assert lines[-2] == "covered: 0.500 (1 of 2 spans)"


def with_span(**fields):
    spans = [{"start": 0, "end": 3, "label": "PERSON"} | each for each in ({}, fields)]
    return json.dumps({"text": "한도윤", "spans": spans}, ensure_ascii=False)


def saved(tmp_path, form, *rows):
    lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    (tmp_path / "gold.jsonl").write_text(normalize(form, "".join(lines)), encoding="utf-8")
    return read_gold(tmp_path / "gold.jsonl")


def labelled(text, value):
    start = text.index(value)
    return {"text": text, "spans": [{"start": start, "end": start + len(value), "label": "PERSON"}]}


@pytest.mark.parametrize("form_when_labelled", ["NFC", "NFD"])
@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("한도윤 씨 옴", "한도윤"),
        ("담당자는 한도윤입니다", "한도윤"),
        ("담당자는 한도윤\u1172", "한도윤"),
        ("전화는 010-2345-6789, 담당은 없음", "010-2345-6789"),
    ],
)
def test_a_decomposed_file_keeps_its_values(tmp_path, form_when_labelled, text, value):
    row = labelled(normalize(form_when_labelled, text), normalize(form_when_labelled, value))
    [document] = saved(tmp_path, "NFD", row)
    [span] = document.spans
    assert normalize("NFC", document.text[span.start : span.end]) == value


def test_offsets_that_fit_either_way_are_refused(tmp_path):
    row = labelled(normalize("NFD", "한도윤 씨가 어제 회의에 왔다"), normalize("NFD", "한도윤"))
    with pytest.raises(InputError, match=r"Line 2 .* decomposed Hangul \(NFD\)"):
        saved(tmp_path, "NFD", {"text": "없음", "spans": []}, row)


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ('{"text": "한도윤"', "not valid JSON: .* at character 15"),
        ('["한도윤"]', "not a JSON object"),
        ('{"txt": "한도윤"}', "no 'text' string"),
        ('{"text": "한도윤", "spans": 3}', "not a list"),
        ('{"text": "한도윤", "spans": [[0, 3]]}', r"\(number 1\): it is not an object"),
        (with_span(end=9), r"\(number 2\): its 'end' \(9\) is past the text's 3 characters"),
        (with_span(start=3), "not before its 'end'"),
        (with_span(start="한도윤"), "'start' is missing or not a number"),
        (with_span(label=None), "'label' is missing"),
    ],
)
def test_a_bad_line_is_named_with_its_fault_and_not_quoted(tmp_path, line, fault):
    path = tmp_path / "gold.jsonl"
    path.write_text(f"{json.dumps(ROW)}\n{line}\n", encoding="utf-8")
    with pytest.raises(InputError, match=f"Line 2 .*{fault}") as raised:
        read_gold(path)
    assert "한도윤" not in str(raised.value)


def test_a_line_without_spans_is_named_where_they_are_needed(tmp_path):
    path = tmp_path / "gold.jsonl"
    path.write_text('{"text": "a", "spans": []}\n\n{"id": 7, "text": "b"}\n')
    with pytest.raises(InputError, match=r"Line 3 .* needs 'spans'"):
        read_labelled(path)
