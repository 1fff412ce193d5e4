import errno
import shutil
from pathlib import Path

import pytest

from presidio_ko import ConfigurationError
from presidio_ko.ner.new_folder import new_model_folder


def write_model(target, **options):
    with new_model_folder(target, **options) as scratch:
        for name in ("config.json", "model.onnx"):
            (scratch / name).write_text(name)


@pytest.mark.parametrize("name", ["gold.jsonl", "gold.jsonl/model", "link", "link/model", "."])
def test_a_folder_that_cannot_be_written_is_refused_before_the_work(tmp_path, name):
    (tmp_path / "gold.jsonl").write_text("{}")
    (tmp_path / "link").symlink_to("not-mounted")
    with pytest.raises(ConfigurationError), new_model_folder(tmp_path / name):
        pytest.fail("The work began.")


def test_a_private_model_leaves_the_folders_own_mode_alone(tmp_path):
    tmp_path.chmod(0o775)
    write_model(tmp_path, private=True)
    assert tmp_path.stat().st_mode & 0o777 == 0o775
    assert [file.stat().st_mode & 0o777 for file in tmp_path.iterdir()] == [0o600] * 2


def test_a_full_disk_leaves_nothing_that_blocks_the_next_try(tmp_path, monkeypatch):
    target = tmp_path / "models" / "ours"

    def full_at_the_second_file(made, copy):
        if any(target.glob("[!.]*")):
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(shutil, "copyfileobj", full_at_the_second_file)
        with pytest.raises(OSError, match="No space"):
            write_model(target)
    write_model(target)
    assert sorted(map(Path.read_text, target.iterdir())) == ["config.json", "model.onnx"]
