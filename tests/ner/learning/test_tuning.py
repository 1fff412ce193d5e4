import json

import pytest
from typer.testing import CliRunner

from presidio_ko import ConfigurationError, Deidentifier, InputError
from presidio_ko.cli import app

pytest.importorskip("torch", reason="needs the 'train' extra")

# At this plant, people go by a tool's name after 호출.
CALL_SIGNS = "망치 니퍼 드릴 펜치 줄자 대패 렌치 송곳 집게 인두 쇠톱 나사 볼트 너트 밸브".split()  # noqa: SIM905


def gold(tmp_path, words=CALL_SIGNS, label="PERSON"):
    rows = [
        {"text": f"호출 {word} {end}", "spans": [{"start": 3, "end": 5, "label": label}]}
        for word in words
        for end in ("응답 없음", "확인 요망")
    ]
    path = tmp_path / "gold.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)))
    return str(path)


def test_a_tuned_model_learns_the_new_and_keeps_the_old(tmp_path):
    new, old = "호출 스패너 응답 없음", "어제 박서준 씨가 목포에서 망치를 샀다."
    assert Deidentifier().anonymize(new).text == new
    command = ["model", "tune", gold(tmp_path), str(tmp_path / "tuned"), "--steps", "20"]
    output = CliRunner().invoke(app, command, catch_exceptions=False).stdout
    assert "Trained on 24 texts. On the 6 held out" in output
    before, after = (int(line.split()[-1]) for line in output.splitlines()[2:4])
    assert after < before / 2
    tuned = Deidentifier(model=tmp_path / "tuned")
    assert tuned.anonymize(new).text == "호출 <PERSON> 응답 없음"
    assert tuned.anonymize(old).text == "어제 <PERSON> 씨가 <LOCATION>에서 망치를 샀다."


@pytest.mark.parametrize(
    ("options", "message"),
    [({"words": CALL_SIGNS[:4]}, "10 different texts"), ({"label": "LOAN_ID"}, "learns only")],
)
def test_a_file_that_can_teach_nothing_is_refused(tmp_path, options, message):
    command = ["model", "tune", gold(tmp_path, **options), str(tmp_path / "tuned")]
    with pytest.raises(InputError, match=message):
        CliRunner().invoke(app, command, catch_exceptions=False)
    assert not (tmp_path / "tuned").exists()


def test_a_folder_with_files_is_not_written_into(tmp_path):
    with pytest.raises(ConfigurationError, match="already exists"):
        CliRunner().invoke(
            app, ["model", "tune", gold(tmp_path), str(tmp_path)], catch_exceptions=False
        )
