import errno
import json
import os

import pytest
from typer import Typer
from typer.testing import CliRunner

from presidio_ko import ConfigurationError, InputError, Vault
from presidio_ko.cli import audit, keys, vault_commands
from presidio_ko.vault.errors import VaultError, WrongKeyError

OPEN = "--vault vault.db --key-file master.key"
app = Typer()
for name, module in {"audit": audit, "keys": keys, "vault": vault_commands}.items():
    app.add_typer(module.app, name=name)


def run(command, **options):
    return CliRunner().invoke(app, command.split(), catch_exceptions=False, **options)


@pytest.fixture
def hr(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("keys new master.key")
    return Vault("vault.db", key_file="master.key", tenant="hr")


def test_rotate_makes_the_new_key_and_can_be_run_again(hr, hide, restore):
    tokens = hide(hr, "김철수")
    for _ in range(2):
        assert run(f"keys rotate {OPEN} --new-key-file new.key").exit_code == 0
    assert restore(Vault("vault.db", key_file="new.key", tenant="hr"), tokens) == ["김철수"]
    with pytest.raises(WrongKeyError):
        run(f"keys rotate {OPEN} --new-key-file third.key")
    with pytest.raises(ConfigurationError, match="current key"):
        run("keys rotate --vault vault.db --key-file new.key --new-key-file new.key")


def test_erase_values_says_what_remains(hr, hide, restore, tmp_path):
    tokens = hide(hr, "김철수", "이영희", "박민수")
    (tmp_path / "requests.txt").write_bytes("이영희\r\n\r\n".encode("cp949"))
    result = run(f"vault erase 김철수 --from-file requests.txt {OPEN} --tenant hr")
    assert "Erased 2" in result.stderr
    assert "ENC:" in result.stderr
    assert "김철수" not in result.output
    assert restore(hr, tokens) == [*tokens[:2], "박민수"]
    with pytest.raises(InputError, match="Nothing matched"):
        run(f"vault erase 조복례 {OPEN} --tenant hr")


def test_erasing_a_tenant_needs_its_name_and_a_yes(hr, hide, restore):
    encrypted = hide(hr, "김철수", operator="encryption")
    with pytest.raises(ConfigurationError, match="--tenant"):
        run(f"vault erase --whole-tenant --yes {OPEN}")
    assert run(f"vault erase --whole-tenant {OPEN} --tenant hr", input="n\n").exit_code == 1
    assert restore(hr, encrypted) == ["김철수"]
    assert run(f"vault erase --whole-tenant --yes {OPEN} --tenant hr").exit_code == 0
    assert restore(hr, encrypted) == encrypted


def test_audit_commands_read_the_variables(hr, hide, monkeypatch):
    hide(hr, "김철수")
    with pytest.raises(ConfigurationError, match="--vault"):
        run("audit verify")
    monkeypatch.setenv("PRESIDIO_KO_VAULT", "vault.db")
    monkeypatch.setenv("PRESIDIO_KO_KEY_FILE", "master.key")
    assert "intact: 2" in run("audit verify").stdout
    assert [json.loads(line) for line in run("audit export").stdout.splitlines()] == list(
        hr.audit_records()
    )
    with pytest.raises(VaultError, match="no vault"):
        run("audit verify --vault mistyped.db")


def test_a_key_that_cannot_be_written_leaves_no_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.chdir(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        with pytest.raises(ConfigurationError, match="No space left"):
            run("keys new master.key")
    assert not list(tmp_path.iterdir())
    assert run("keys new master.key").exit_code == 0


def test_a_new_key_never_takes_the_name_of_the_journal(hr):
    with pytest.raises(ConfigurationError, match="would replace the vault"):
        run(f"keys rotate {OPEN} --new-key-file vault.db-journal")


def test_each_value_that_matched_nothing_is_named_by_its_position(hr, hide, restore, tmp_path):
    tokens = hide(hr, "김철수", "이영희")
    (tmp_path / "requests.txt").write_text("이영희\n\n박민수\n", encoding="utf-8")
    for _ in range(2):  # a value that is already erased is no mismatch
        with pytest.raises(InputError, match=r"^Nothing matched value 2, line 3\. ") as failure:
            run(f"vault erase 김철수 조복례 --from-file requests.txt {OPEN} --tenant hr")
    assert "조복례" not in str(failure.value)
    assert restore(hr, tokens) == tokens
