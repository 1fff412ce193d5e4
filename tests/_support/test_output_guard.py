import io
import os

import pytest

from presidio_ko import ConfigurationError
from presidio_ko._support.output_guard import OutputGuard
from presidio_ko._support.outputs import atomic_file


@pytest.fixture
def guard(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "m.key").write_text("key")
    (tmp_path / "sub").mkdir()
    (tmp_path / "here").symlink_to(tmp_path)
    (tmp_path / "soft").symlink_to("m.key")
    (tmp_path / "dangling").symlink_to("v.db-wal")
    os.link("m.key", "hard")
    return OutputGuard({tmp_path / "m.key": "the key file", tmp_path / "v.db-wal": "the vault"})


@pytest.mark.parametrize(
    "name", ["m.key", "sub/../m.key", "new/../m.key", "here/m.key", "soft", "hard"]
)
def test_a_file_is_known_by_any_path_or_link(guard, name):
    with pytest.raises(ConfigurationError, match="The report would replace the key file"):
        guard.claim(name, "the report")


@pytest.mark.parametrize("name", ["v.db-wal", "here/v.db-wal", "dangling"])
def test_a_file_is_protected_before_it_exists(guard, name):
    with pytest.raises(ConfigurationError, match="the vault"):
        guard.claim(name)


def test_a_stream_is_known_by_its_file(guard, tmp_path):
    with (tmp_path / "m.key").open("ab") as file, pytest.raises(ConfigurationError, match="key"):
        guard.claim(file)
    with open(os.devnull, "r+b") as device:  # noqa: PTH123
        guard.protect([device, io.BytesIO()], "an input")
        guard.claim(device)
        guard.claim(io.BytesIO())


def test_two_outputs_cannot_share_a_name(guard):
    guard.claim("out.json")
    with pytest.raises(ConfigurationError, match="The report would replace the output"):
        guard.claim("here/out.json", "the report")


def test_claiming_clears_what_a_kill_left_and_spares_a_running_command(guard, tmp_path):
    left = tmp_path / "sub/.presidio-ko-0123456789abcdef.partial"
    left.write_text("김하늘")
    with atomic_file(tmp_path / "sub/other.txt") as running:
        running.write(b"whole")
        guard.claim("sub/out.txt")
    assert [path.name for path in left.parent.iterdir()] == ["other.txt"]
    assert (tmp_path / "sub/other.txt").read_text() == "whole"
