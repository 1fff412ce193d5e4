import json

import pytest
from typer.testing import CliRunner

from presidio_ko import InputError, Span
from presidio_ko.cli import app
from presidio_ko.evaluation.gold import LabelledText, read_gold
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


@pytest.mark.parametrize(
    "line",
    [
        '{"text": "한도윤"',
        '["한도윤"]',
        '{"text": "한도윤", "spans": [{"start": 0, "end": 9, "label": "PERSON"}]}',
    ],
)
def test_a_bad_line_is_named_and_not_quoted(tmp_path, line):
    path = tmp_path / "gold.jsonl"
    path.write_text(f"{json.dumps(ROW)}\n{line}\n", encoding="utf-8")
    with pytest.raises(InputError, match="Line 2") as raised:
        read_gold(path)
    assert "한도윤" not in str(raised.value)
