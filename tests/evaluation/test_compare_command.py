import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from presidio_ko import DetectionError, PresidioKoError
from presidio_ko.cli import app
from presidio_ko.recognizers.combined import KoreanPiiRecognizer

PHONES = [f"010-2345-67{n:02}" for n in range(10)]


def write_lines(name, rows):
    Path(name).write_text("".join(f"{json.dumps(row)}\n" for row in rows), "utf-8")


def write_corpus(kind="memo"):
    spans = [{"start": 3, "end": 16, "label": "PHONE_NUMBER"}]
    write_lines(
        "corpus.jsonl",
        ({"text": f"전화 {p}", "document_type": kind, "spans": spans} for p in PHONES),
    )


@pytest.fixture(autouse=True)
def _corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_corpus()


def compare(*options, corpus="corpus.jsonl"):
    policies = ["--policy", "placeholder", "--policy", "rag"]
    command = ["compare", corpus, *policies, "--jsonl", "out.jsonl", *options]
    return CliRunner().invoke(app, command, catch_exceptions=False)


def recorded(*fields):
    rows = map(json.loads, Path("out.jsonl").read_text("utf-8").splitlines())
    return [tuple(row[field] for field in fields) for row in rows]


def test_the_same_run_adds_no_duplicate_and_other_targets_do():
    table = compare().stdout.splitlines()
    assert table[1].split() == ["memo", "rag", "10", "0.00", "0.0%", "1.000", "0.0%", "yes"]
    assert "0 added" in compare().stderr
    Path("targets.yaml").write_text("default: {min_utility: 0.1}\nmemo: {weight: 2}\nmeno: {}")
    assert "'meno'" in compare("--targets", "targets.yaml").stderr
    assert recorded("policy_id", "approved") == [
        ("rag", True),
        ("placeholder", False),
        ("rag", True),
        ("placeholder", True),
    ]
    assert sorted(path.name for path in Path().iterdir()) == [
        "corpus.jsonl",
        "out.jsonl",
        "targets.yaml",
    ]


def test_a_folder_takes_its_types_from_subfolders():
    Path("texts/계약").mkdir(parents=True)
    Path("texts/계약/a.TXT").write_text(f"계약자의 전화 {PHONES[0]}", "cp949")
    Path("texts/b.md").write_text("")
    Path("texts/c.png").write_bytes(b"\x89PNG")
    assert "left out (1)" in compare(corpus="texts").stderr
    rows = set(recorded("document_type", "masking_strategy", "approved"))
    assert rows == {
        ("general", "", None),
        ("계약", "replace", None),
        ("계약", "partial_masking", None),
    }


def test_queries_are_anonymized_like_the_documents():
    pytest.importorskip("bm25s", reason="needs the 'search' extra")
    # A placeholder stands for any number, so it finds none.
    write_lines("queries.jsonl", ({"query": PHONES[n], "relevant_ids": [n + 1]} for n in (0, 9)))
    assert "Recall@5" in compare("--queries", "queries.jsonl").stdout
    assert recorded("policy_id", "recall_at_5") == [("rag", 1), ("placeholder", 0)]
    write_lines("queries.jsonl", [{"query": "전화", "relevant_ids": [11]}])
    with pytest.raises(PresidioKoError, match=r"Line 1 .* no document has"):
        compare("--queries", "queries.jsonl")


def test_the_page_holds_plots_and_no_value_or_markup_of_the_corpus():
    write_corpus("<script>alert(1)</script>")
    output = compare("--html", "page.html").output
    page = Path("page.html").read_text("utf-8")
    assert (page.count("<svg"), page.count("<circle")) == (2, 4)
    assert "&lt;script&gt;" in page
    assert not any(part in page for part in ("<script", "http:", "https:", "src=", "href="))
    assert "010-" not in page + output + Path("out.jsonl").read_text("utf-8")


@pytest.mark.parametrize(
    ("option", "content", "message"),
    [
        ("--targets", "memo: {min_utilty: 0.9}", "Did you mean 'min_utility'"),
        ("--targets", "memo: {max_residual: 5}", "max_residual"),
        ("--targets", "min_utility: 0.9", "each document type"),
        ("--jsonl", '{"text": "another file"}', "not a policy record"),
    ],
)
def test_a_wrong_file_is_refused_and_left_alone(option, content, message):
    Path("given").write_text(content)
    with pytest.raises(PresidioKoError, match=message):
        compare(option, "given")
    assert Path("given").read_text() == content


def test_an_output_never_replaces_the_corpus():
    with pytest.raises(PresidioKoError, match="would replace"):
        compare("--html", "corpus.jsonl")
    Path("memo.txt").write_text("memo")
    with pytest.raises(PresidioKoError, match="would replace"):
        compare("--html", "memo.txt", corpus=".")
    assert Path("memo.txt").read_text() == "memo"


def test_failed_detection_writes_nothing(monkeypatch):
    def fail(*_):
        raise DetectionError("The model failed.")

    monkeypatch.setattr(KoreanPiiRecognizer, "detect", fail)
    with pytest.raises(DetectionError):
        compare("--html", "page.html")
    assert [path.name for path in Path().iterdir()] == ["corpus.jsonl"]
