import base64

import pytest

from presidio_ko import ConfigurationError, Vault
from presidio_ko.vault.errors import WrongKeyError
from presidio_ko.vault.master_key import MasterKey, write_key_file

NEW_KEY = b"n" * 32


def test_a_key_file_is_private_and_never_overwritten(tmp_path):
    write_key_file(path := tmp_path / "master.key")
    written = path.read_bytes()
    assert path.stat().st_mode & 0o777 == 0o600
    with pytest.raises(ConfigurationError, match="never overwritten"):
        write_key_file(path)
    assert path.read_bytes() == written


@pytest.mark.parametrize("encoding", ["ascii", "utf-8-sig", "utf-16"])
def test_a_key_file_saved_again_by_an_editor_holds_the_same_key(encoding, key, tmp_path, hide):
    (tmp_path / "k").write_bytes(f"{base64.b64encode(key).decode()} \r\n".encode(encoding))
    by_file = hide(Vault(tmp_path / "v.db", key_file=tmp_path / "k"), "김철수")
    assert by_file == hide(Vault(tmp_path / "v.db", key=key), "김철수")


def test_there_is_no_default_key_and_no_weak_one(key, tmp_path):
    (tmp_path / "short").write_text("hunter2")
    key_text = base64.b64encode(key).decode()
    for options, message in [
        ({}, "no default key"),
        ({"key": b"hunter2"}, "32 random bytes"),
        ({"key_file": tmp_path / "short"}, "not a key file"),
        ({"key_file": tmp_path / "missing"}, "No such file"),
        ({"key_file": key_text}, "not as the key itself"),
    ]:
        with pytest.raises(ConfigurationError, match=message) as failure:
            Vault(tmp_path / "vault.db", **options)
        assert "hunter2" not in str(failure.value)
        assert key_text not in str(failure.value)
    assert not (tmp_path / "vault.db").exists()


def test_a_wrong_key_is_refused_on_opening(vault, location):
    with pytest.raises(WrongKeyError):
        Vault(location, key=NEW_KEY, tenant="not yet used")


def test_rotation_changes_no_token(vault, location, key, hide, restore):
    tokens = hide(vault, "김철수") + hide(vault, "이영희", operator="encryption")
    theirs = hide(vault.using(tenant="sales"), "박민수")
    vault.rotate_key(key=NEW_KEY)
    rotated = Vault(location, key=NEW_KEY, tenant="hr")
    assert hide(rotated, "김철수") == tokens[:1]
    assert restore(rotated, tokens) == ["김철수", "이영희"]
    assert restore(rotated.using(tenant="sales"), theirs) == ["박민수"]
    assert rotated.verify_audit() > 0
    with pytest.raises(WrongKeyError):
        Vault(location, key=key)


def test_an_interrupted_rotation_loses_nothing(vault, location, key, hide, restore, monkeypatch):
    tokens = {name: hide(vault.using(tenant=name), "김철수") for name in ("a", "b", "c")}
    wrap, calls = MasterKey.wrap, iter(range(3))

    def wrap_until_interrupted(self, *arguments):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        return wrap(self, *arguments)

    monkeypatch.setattr(MasterKey, "wrap", wrap_until_interrupted)
    with pytest.raises(KeyboardInterrupt):
        vault.rotate_key(key=NEW_KEY)
    for name, token in tokens.items():
        assert restore(Vault(location, key=key, tenant=name), token) == ["김철수"]


def test_a_process_with_the_old_key_goes_on_but_wraps_nothing_new(vault, location, key, hide, sql):
    tokens = hide(vault, "김철수")
    Vault(location, key=key).rotate_key(key=NEW_KEY)
    assert hide(vault, "김철수", "이영희")[:1] == tokens
    with pytest.raises(WrongKeyError, match="rotated"):
        hide(vault.using(tenant="new"), "김철수")
    assert sql("SELECT name FROM presidio_ko_tenants") == [("hr",)]
