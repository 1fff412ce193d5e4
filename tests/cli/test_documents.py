import json
import os
import stat

import pytest
import typer
from typer.testing import CliRunner

from presidio_ko import ConfigurationError, InputError
from presidio_ko.cli import documents
from presidio_ko.cli.keys import app as keys_app
from presidio_ko.errors import DetectionError, ModelError
from presidio_ko.recognizers.combined import KoreanPiiRecognizer
from presidio_ko.runs.ledger import LEDGER_NAME

NOTE, CLEAN = "연락처: 010-2345-6789\r\n", "연락처: <PHONE_NUMBER>\r\n"
KEYED = ("--vault", "vault.db", "--key-file", "master.key")

app = typer.Typer()
for command in (documents.analyze, documents.anonymize, documents.restore):
    app.command()(command)
app.add_typer(keys_app, name="keys")


def cli(*arguments, input=None):
    return CliRunner().invoke(app, arguments, input=input, catch_exceptions=False)


@pytest.fixture(autouse=True)
def work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in/sub").mkdir(parents=True)
    (tmp_path / "in/a.txt").write_bytes(NOTE.encode())
    (tmp_path / "in/sub/b.CSV").write_bytes("성명,수량\n봄이,1\n".encode("cp949"))
    return tmp_path


def files_in(folder):
    return sorted(
        path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()
    )


@pytest.mark.parametrize("source", [(), ("-",), ("in/a.txt",)])
def test_text_goes_to_stdout_and_nothing_else_is_said(source):
    result = cli("anonymize", *source, input=NOTE.encode())
    assert (result.exit_code, result.stdout_bytes, result.stderr) == (0, CLEAN.encode(), "")


def test_analyze_says_where_and_never_what():
    [finding] = map(json.loads, cli("analyze", input=NOTE).stdout.splitlines())
    assert finding == {
        "entity_type": "PHONE_NUMBER",
        "start": 5,
        "end": 18,
        "score": finding["score"],
        "line": 1,
    }
    assert [json.loads(line)["file"] for line in cli("analyze", "in").stdout.splitlines()] == [
        "a.txt",
        "sub/b.CSV",
    ]


@pytest.mark.parametrize("jobs", ["1", "3"])
def test_a_failed_file_leaves_nothing_and_stops_no_other(work, jobs):
    (work / "in/bad.json").write_text('{"tel": 010-2345-6789}')
    (work / "in/old.xls").write_bytes(b"x")
    (work / "in/~$open.docx").write_bytes(b"x")
    result = cli("anonymize", "in", "-o", "out", "--jobs", jobs)
    assert result.exit_code == 1
    assert files_in(work / "out") == [LEDGER_NAME, "a.txt", "sub/b.CSV"]
    assert (work / "out/sub/b.CSV").read_text("cp949") == "성명,수량\n<PERSON>,1\n"
    for expected in ("bad.json: Line 1", "old.xls: ", "2 done, 0 unchanged, 2 failed"):
        assert expected in result.stderr
    assert "2345" not in result.output


@pytest.mark.parametrize("source", [("in", "-o", "out"), ("-",)])
def test_failed_detection_writes_nothing(work, monkeypatch, source):
    real = KoreanPiiRecognizer.detect

    def detect(self, texts, entities):
        if any("010" in text for text in texts):
            raise DetectionError("Detection failed.")
        return real(self, texts, entities)

    monkeypatch.setattr(KoreanPiiRecognizer, "detect", detect)
    result = cli("anonymize", *source, input=NOTE)
    assert (result.exit_code, result.stdout) == (1, "")
    assert not (work / "out/a.txt").exists()


def test_a_missing_model_ends_the_run(work):
    with pytest.raises(ModelError):
        cli("anonymize", "in", "-o", "out", "--model", "in/none")
    assert not (work / "out").exists()


@pytest.mark.parametrize(
    "arguments",
    [
        ("in/a.txt", "-o", "in/a.txt"),
        ("in/a.txt", "-o", "in"),
        ("in/a.txt", "-o", "link.txt"),
        ("in", "-o", "in/sub/.."),
        ("in", "-o", "out", "--report", "in/a.txt"),
        ("in", "-o", "out", "--report", "out/a.txt"),
    ],
)
def test_an_input_is_never_replaced(work, arguments):
    os.link(work / "in/a.txt", work / "link.txt")
    with pytest.raises(ConfigurationError, match="would replace"):
        cli("anonymize", *arguments)
    assert (work / "in/a.txt").read_bytes() == NOTE.encode()


def test_wrong_paths_are_refused():
    with pytest.raises(ConfigurationError, match="-o"):
        cli("anonymize", "in")
    with pytest.raises(InputError, match="no file or folder"):
        cli("anonymize", "missing.txt")


def test_a_rerun_skips_only_what_is_unchanged(work):
    def done(*options):
        return int(cli("anonymize", "in", "-o", "in/out", *options).stderr.split("Files: ")[1][0])

    assert [done(), done()] == [2, 0]
    (work / "in/a.txt").write_text("전화 010-3456-7890")
    assert done() == 1
    (work / "in/out/a.txt").write_text("edited")
    assert done() == 1
    assert [done("--policy", "mask"), done("--policy", "mask", "--entities", "PERSON")] == [2, 2]
    cli("keys", "new", "master.key")
    assert [done("--policy", "rag", *KEYED, "--tenant", tenant) for tenant in "aab"] == [2, 0, 2]
    (work / "in/a.txt").write_bytes(b"\xff\xff\x80")
    assert done() == 1
    assert files_in(work / "in/out") == [LEDGER_NAME, "sub/b.CSV"]


def test_reports_hold_counts_and_no_value(work):
    (work / "in/김하늘_010-3456-7890.txt").write_text("없음")
    dry = cli("anonymize", "in", "-o", "out", "--dry-run")
    assert not (work / "out").exists()
    real = cli("anonymize", "in", "-o", "out", "--report", "report.json")
    written = (work / "report.json").read_text()
    for report in (json.loads(dry.stdout), json.loads(written)):
        assert report["counts"] == {"PERSON": 1, "PHONE_NUMBER": 1}
        assert report["policy"] == "placeholder"
        assert report["model"]
        assert report["files"][1]["name"] == "<PERSON>_<PHONE_NUMBER>.txt"
    assert "Its name holds personal data" in real.stderr
    everything = dry.output + real.output + written + (work / "out" / LEDGER_NAME).read_text()
    assert not any(value in everything for value in ("김하늘", "봄이", "3456-", "2345-"))


def test_a_folder_is_restored(work):
    cli("keys", "new", "master.key")
    cli("anonymize", "in", "-o", "out", "--policy", "llm", *KEYED)
    assert "2345-6789" not in (work / "out/a.txt").read_text()
    assert cli("restore", "out", "-o", "back", *KEYED).exit_code == 0
    for name in ("a.txt", "sub/b.CSV"):
        assert (work / "back" / name).read_bytes() == (work / "in" / name).read_bytes()
    assert stat.S_IMODE((work / "back/a.txt").stat().st_mode) == 0o600

    foreign = "TOK:" + "A" * 22
    result = cli("restore", *KEYED, input=foreign)
    assert result.stdout == foreign
    assert "stay as they are (1)" in result.stderr
