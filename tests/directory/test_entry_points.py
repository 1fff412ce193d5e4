import pytest
from presidio_anonymizer import AnonymizerEngine, OperatorConfig, RecognizerResult
from presidio_anonymizer.entities import InvalidParamError
from typer.testing import CliRunner

from presidio_ko import Deidentifier
from presidio_ko.cli import app
from presidio_ko.operators.registry import register_operators

SENTENCE = "김하늘이 배포 일정을 확인했습니다."


def in_engine(operator, **params):
    register_operators()
    findings = [RecognizerResult("PERSON", start, start + 3, 1.0) for start in (0, 4, 8)]
    operators = {"PERSON": OperatorConfig(operator, params)}
    return AnonymizerEngine().anonymize("김하늘,이서연,김하늘", findings, operators).text


def test_a_stock_engine_numbers_within_a_scope_and_else_marks():
    assert in_engine("pseudonym", scope={}) == "[인물1],[인물2],[인물1]"
    assert in_engine("pseudonym") == "[이름 보호],[이름 보호],[이름 보호]"


def test_a_stock_engine_takes_a_path_or_the_variable_but_never_a_string(staff, monkeypatch):
    expected = "[이름:플랫폼개발팀 보호],[이름 보호],[이름:플랫폼개발팀 보호]"
    assert in_engine("department", directory=staff) == expected
    with pytest.raises(InvalidParamError, match="needs a directory"):
        in_engine("department")
    monkeypatch.setenv("PRESIDIO_KO_DIRECTORY", str(staff))
    assert in_engine("department") == expected
    with pytest.raises(InvalidParamError, match="cannot name a file"):
        in_engine("department", directory=str(staff))
    staff.write_text("name,team\n김하늘,인사팀\n", "utf-8")
    assert in_engine("department").startswith("[이름:인사팀 보호]")


def test_params_without_a_directory_cannot_read_other_columns(staff, monkeypatch):
    staff.write_text("name,본부,평가등급\n김하늘,기술본부,C\n", "utf-8")
    monkeypatch.setenv("PRESIDIO_KO_DIRECTORY", str(staff))
    assert in_engine("department", level="본부").startswith("[이름:기술본부 보호]")
    with pytest.raises(InvalidParamError, match="team or division"):
        in_engine("department", level=["division", "평가등급"])
    assert in_engine("department", level="평가등급", directory=staff).startswith("[이름:C 보호]")


def test_a_rerun_notices_a_changed_directory(staff, tmp_path, monkeypatch):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/memo.txt").write_text(SENTENCE, "utf-8")
    monkeypatch.setenv("PRESIDIO_KO_DIRECTORY", str(staff))
    command = ["anonymize", f"{tmp_path}/in", "-o", f"{tmp_path}/out", "--policy", "department"]
    assert "1 done" in CliRunner().invoke(app, command).stderr
    assert "1 unchanged" in CliRunner().invoke(app, command).stderr
    staff.write_text("name,team\n김하늘,인사팀\n", "utf-8")
    assert "1 done" in CliRunner().invoke(app, command).stderr
    assert (tmp_path / "out/memo.txt").read_text("utf-8").startswith("[이름:인사팀 보호]이")


def test_the_command_prints_no_metadata(staff):
    command = ["anonymize", "--policy", "search", "--directory", str(staff)]
    result = CliRunner().invoke(app, command, input=SENTENCE)
    assert result.output == "<PERSON>이 배포 일정을 확인했습니다."


def test_the_server_offers_the_presets_and_sends_no_metadata(staff):
    pytest.importorskip("fastapi", reason="needs the 'server' extra")
    from fastapi.testclient import TestClient

    from presidio_ko.server.app import create_app
    from presidio_ko.server.gate import Limits

    server = create_app(
        Deidentifier("search", directory=staff),
        host="127.0.0.1",
        api_keys=None,
        allow_anonymous=False,
        limits=Limits(10_000, 8),
    )
    with TestClient(server, base_url="http://127.0.0.1") as client:
        own = client.post("/v1/anonymize", json={"text": SENTENCE})
        shown = client.post("/v1/anonymize", json={"text": SENTENCE, "policy": "department"})
    assert own.json()["text"].startswith("<PERSON>이")
    assert "플랫폼" not in str(own.json())
    assert shown.json()["text"].startswith("[이름:플랫폼개발팀 보호]이")
