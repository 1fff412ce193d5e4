"""A run writes over nothing that it needs, and leaves no original when it is stopped."""

import json
import multiprocessing
import os
import shutil
import signal
import sys
import time
from pathlib import Path

import pytest
from typer.testing import CliRunner

from presidio_ko import ConfigurationError, Vault, VaultError
from presidio_ko.cli import app, main
from presidio_ko.formats import text as text_format
from presidio_ko.ner.model_files import BUNDLED
from presidio_ko.runs import workers
from presidio_ko.runs.ledger import LEDGER_NAME

KEYED = "--vault v.db --key-file m.key"
NOTE = "연락처: 010-2345-6789\n"
forks = pytest.mark.skipif(workers.START_METHOD != "fork", reason="needs fork")
pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


def cli(command):
    return CliRunner().invoke(app, command.split(), catch_exceptions=False)


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def names_in(folder):
    return sorted(path.name for path in Path(folder).rglob("*") if path.name != LEDGER_NAME)


@pytest.fixture(autouse=True)
def _work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("in/a.txt", NOTE)
    write("in/b.txt", "전화 010-3456-7890\n")
    cli("keys new m.key")


@pytest.mark.parametrize("flag", ["-o", "-o out.txt --report"])
@pytest.mark.parametrize(
    "name", ["m.key", "link", "v.db", "v.db-wal", "v.db-journal", "p.yaml", "deny.txt", "staff.txt"]
)
def test_no_output_replaces_a_needed_file(flag, name):
    write("p.yaml", "extends: llm\ndeny: {PERSON: {file: deny.txt}}")
    write("deny.txt", "봄이")
    write("staff.txt", "이름,부서\n김하늘,재무팀")
    Path("link").symlink_to("m.key")
    before = {
        each: Path(each).read_bytes() for each in ("m.key", "p.yaml", "deny.txt", "staff.txt")
    }
    with pytest.raises(ConfigurationError, match="would replace"):
        cli(f"anonymize in/a.txt --policy p.yaml --directory staff.txt {KEYED} {flag} {name}")
    assert before == {each: Path(each).read_bytes() for each in before}
    assert cli(f"audit verify {KEYED}").exit_code == 0


def test_other_commands_and_folders_are_guarded_too():
    cli(f"anonymize in -o out --policy llm {KEYED}")
    shutil.copytree(BUNDLED, "model")
    write("p.yaml", "allow: {file: in/../allow.txt}")
    write("allow.txt", "봄이")
    write("second/allow.txt", NOTE)
    for command in (
        f"restore out/a.txt -o m.key {KEYED}",
        f"anonymize in -o out --report out/{LEDGER_NAME}",
        "anonymize in/a.txt -o model/config.json --format json --model model",
        "anonymize second -o . --policy p.yaml",
        "compare in --policy p.yaml --html allow.txt",
        "compare in --policy mask --model model --html model/config.json",
    ):
        with pytest.raises(ConfigurationError, match="would replace"):
            cli(command)


def test_a_key_among_the_documents_is_not_copied():
    shutil.move("m.key", "in/key.txt")
    result = cli("anonymize in -o out --vault v.db --key-file in/key.txt")
    assert (result.exit_code, names_in("out")) == (1, ["a.txt", "b.txt"])
    assert "It is the key file" in result.stderr


def test_a_file_is_done_again_if_a_recovered_vault_lacks_its_tokens():
    def run():
        return cli(f"anonymize in -o out --policy llm {KEYED} --jobs 2").stderr

    run()
    shutil.copy("v.db", "backup.db")  # whole, although worker processes wrote it
    write("in/c.txt", "휴대폰 010-4567-8901\n")
    assert "1 done, 2 unchanged" in run()
    shutil.copy("backup.db", "v.db")
    write("other.txt", "전화 010-5678-9012")
    cli(f"anonymize other.txt --policy llm {KEYED}")  # the log grows to the same length again
    Vault("v.db", key_file="m.key").close()
    assert "1 done, 2 unchanged" in run()
    cli(f"restore out -o back {KEYED}")
    assert all(
        Path("back", each).read_bytes() == Path("in", each).read_bytes() for each in names_in("in")
    )


def test_restore_refuses_a_tenant_that_does_not_exist():
    cli(f"anonymize in -o out --policy llm {KEYED} --tenant hr")
    for _ in range(2):
        with pytest.raises(VaultError, match="no tenant 'rh': it does not exist"):
            cli(f"restore out -o back {KEYED} --tenant rh")
    assert not Path("back").exists()


def start_stuck_restore(source, monkeypatch):
    """Starts `restore` in a process, and returns it once an original is in a partial file."""
    cli(f"anonymize in -o out --policy llm {KEYED}")
    real = text_format.rewrite_text

    def stuck(job):
        real(job)
        job.target.flush()
        time.sleep(60)

    with monkeypatch.context() as patch:
        patch.setattr(text_format, "rewrite_text", stuck)
        patch.setattr(sys, "argv", f"presidio-ko restore {source} -o back/ {KEYED} -j 2".split())
        process = multiprocessing.get_context("fork").Process(target=main)
        process.start()
    wait_until(lambda: any(b"010-" in each.read_bytes() for each in Path("back").glob(".*")))
    return process


def wait_until(condition):
    deadline = time.monotonic() + 45
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@forks
@pytest.mark.parametrize(
    ("source", "name"), [("out/a.txt", "SIGTERM"), ("out", "SIGTERM"), ("out", "SIGHUP")]
)
def test_a_signal_leaves_no_original(source, name, monkeypatch):
    process = start_stuck_restore(source, monkeypatch)
    os.kill(process.pid, signal.Signals[name])
    process.join()
    assert (process.exitcode, names_in("back")) == (-signal.Signals[name], [])


@forks
def test_a_rerun_clears_what_a_kill_left(monkeypatch):
    process = start_stuck_restore("out/a.txt", monkeypatch)
    process.kill()
    process.join()
    assert len(names_in("back")) == 1
    cli(f"restore out/a.txt -o back/ {KEYED}")
    assert names_in("back") == ["a.txt"]


@forks
def test_workers_end_with_a_killed_parent(monkeypatch):
    process = start_stuck_restore("out", monkeypatch)
    process.kill()
    process.join()
    wait_until(lambda: names_in("back") == [])


@forks
@pytest.mark.parametrize(
    ("trouble", "options", "cause"),
    [
        (lambda: os.kill(os.getpid(), signal.SIGKILL), "", "died"),
        (lambda: time.sleep(600), "--jobs 2 --timeout 4", "limit of 4 seconds"),
    ],
)
def test_a_crashing_or_slow_file_stops_no_other(trouble, options, cause, monkeypatch):
    real = text_format.rewrite_text
    monkeypatch.setattr(
        text_format,
        "rewrite_text",
        lambda job: trouble() if job.source.name.endswith("a.txt") else real(job),
    )
    result = cli(f"anonymize in -o out --report r.json {options}")
    failed, done = json.loads(Path("r.json").read_text())["files"]
    assert (result.exit_code, names_in("out")) == (1, ["b.txt"])
    assert (failed["name"], done["status"]) == ("a.txt", "done")
    assert cause in failed["error"]


def test_a_folder_runs_where_processes_are_spawned(monkeypatch):
    monkeypatch.setattr(workers, "START_METHOD", "spawn")
    assert "2 done" in cli(f"anonymize in -o out --policy llm {KEYED}").stderr
    assert cli(f"restore out/a.txt {KEYED}").stdout == NOTE
