import hashlib

import pytest
from typer.testing import CliRunner

from presidio_ko import ConfigurationError
from presidio_ko.cli import app
from presidio_ko.server.api_keys import ApiKeyFile, add_api_key, read_api_keys

DIGEST = hashlib.sha256(b"pko_example").hexdigest()
ENTRY = f'[[keys]]\nname = "인사팀"\ntenant = "hr"\nsha256 = "{DIGEST}"\n'
# Files of version 1 must open in every later release.
VERSION_1 = f"version = 1\n{ENTRY}restore = true\n"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "keys.toml"


def test_the_command_prints_the_key_and_stores_only_its_digest(path, monkeypatch):
    monkeypatch.setenv("PRESIDIO_KO_API_KEYS", str(path))
    keys = [
        CliRunner().invoke(app, ["api-keys", "new", *arguments]).stdout.strip()
        for arguments in (['a "b"', "--tenant", "hr", "--restore"], ["인덱서"])
    ]
    entries = [ApiKeyFile(path).find(key) for key in keys]
    assert [(each.name, each.tenant, each.restore) for each in entries] == [
        ('a "b"', "hr", True),
        ("인덱서", "default", False),
    ]
    assert not any(key in path.read_text("utf-8") for key in keys)


@pytest.mark.parametrize("name", ["인사팀", "anonymous", "", "two\nlines"])
def test_a_taken_or_odd_name_changes_nothing(path, name):
    path.write_text(VERSION_1, "utf-8")
    with pytest.raises(ConfigurationError, match="name"):
        add_api_key(path, name=name, tenant="hr", restore=False)
    assert path.read_text("utf-8") == VERSION_1


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (VERSION_1, "utf-8"),
        (VERSION_1.replace("\n", "\r\n\r\n"), "utf-8-sig"),
        (VERSION_1.replace(DIGEST, DIGEST.upper()), "utf-8"),
        (VERSION_1.rstrip() + "  # 메모", "utf-8"),
    ],
)
def test_files_as_editors_save_them(path, text, encoding):
    path.write_bytes(text.encode(encoding))
    add_api_key(path, name="second", tenant="hr", restore=False)
    entry = ApiKeyFile(path).find("pko_example")
    assert (entry.name, entry.tenant, entry.restore) == ("인사팀", "hr", True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "must begin with 'version = 1'"),
        ("version = 2\nfuture = 1", "Upgrade"),
        ("version = 1\npko_example", "not valid TOML"),
        (VERSION_1 + "name = pko_example\n", "at line 7"),
        (VERSION_1.replace("restore", "restroe"), "Did you mean 'restore'"),
        (VERSION_1.replace("true", '"no"'), "Entry 1: Wrong setting 'restore'"),
        (VERSION_1.replace(DIGEST, "pko_example"), "not the key"),
        (VERSION_1.replace('tenant = "hr"', ""), "'tenant'"),
        (VERSION_1 + ENTRY.replace("인사팀", "other"), "Entry 2: An earlier entry"),
        ("version = " + "[" * 5000, "not valid TOML"),
    ],
    ids=range(10),
)
def test_a_wrong_file_is_refused_with_its_cause(path, text, message):
    path.write_text(text, "utf-8")
    with pytest.raises(ConfigurationError, match=message) as raised:
        read_api_keys(path)
    assert "pko_example" not in str(raised.value)


@pytest.mark.parametrize("encoding", ["utf-16", "cp949"])
def test_another_encoding_is_refused_by_name(path, encoding):
    path.write_bytes(VERSION_1.encode(encoding))
    with pytest.raises(ConfigurationError, match="Save it as UTF-8"):
        read_api_keys(path)
