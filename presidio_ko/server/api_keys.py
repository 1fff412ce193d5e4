"""The API key file: TOML that holds each key's SHA-256, never the key."""

import hashlib
import json
import re
import secrets
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field, StrictBool

from presidio_ko._support.text_files import MAX_FILE_BYTES
from presidio_ko._support.validation import StrictModel, validated
from presidio_ko.errors import ConfigurationError

FORMAT_VERSION = 1
#: Whom the audit log names for a request without a key.
ANONYMOUS = "anonymous"

_KIND = "API key file"
_HEADER = f"""\
# API keys for 'presidio-ko serve'. To revoke one, delete its [[keys]] block.
version = {FORMAT_VERSION}
"""


def _plain_name(name: str) -> str:
    if not name.isprintable() or name != name.strip():
        raise ValueError("use printable characters, with no space at either end")
    return name


def _digest(text: str) -> str:
    if not re.fullmatch("[0-9A-Fa-f]{64}", text.strip()):
        raise ValueError("give the key's SHA-256 as 64 hex digits, not the key")
    return text.strip().lower()


_Name = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(_plain_name)]


class ApiKey(StrictModel):
    name: _Name
    tenant: _Name
    sha256: Annotated[str, AfterValidator(_digest)]
    restore: StrictBool = False


class _Content(StrictModel):
    version: int
    keys: list[dict[str, Any]] = Field(default=[], fail_fast=True)


class ApiKeyFile:
    """The keys as the file has them now, so that adding or revoking one needs no restart."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._seen = self._stamp()
        self._keys: Mapping[str, ApiKey] | ConfigurationError = read_api_keys(path)

    def find(self, secret: str) -> ApiKey | None:
        """The entry for a key. While the file cannot be read, no key counts."""
        if (stamp := self._stamp()) != self._seen:
            self._seen = stamp
            try:
                self._keys = read_api_keys(self._path)
            except ConfigurationError as error:
                self._keys = error
        if isinstance(self._keys, ConfigurationError):
            raise ConfigurationError(str(self._keys))
        # Timing can tell only of the digest, which does not lead to a key.
        return self._keys.get(_sha256(secret))

    def _stamp(self) -> tuple[int, ...] | None:
        try:
            status = self._path.stat()
        except OSError:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def read_api_keys(path: Path) -> dict[str, ApiKey]:
    """The file's entries by their SHA-256."""
    return _parse(_read(path), path)


def add_api_key(path: Path, *, name: str, tenant: str, restore: bool) -> str:
    """Append an entry for a new key, making the file if need be, and return the key."""
    secret = f"pko_{secrets.token_urlsafe(32)}"
    entry = {"name": name, "tenant": tenant, "sha256": _sha256(secret), "restore": restore}
    validated(ApiKey, entry, kind="setting")
    before = _read(path) if path.exists() else ""
    lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in entry.items())
    addition = ("" if before.strip() else _HEADER) + "\n[[keys]]\n" + "".join(lines)
    _parse(before + addition, path)
    # Appending keeps the owner's comments, and a mount of this one file stays valid.
    with path.open("a", encoding="utf-8") as file:
        file.write(addition)
    return secret


def _sha256(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def _read(path: Path) -> str:
    # TOML is UTF-8. A guess at another encoding could misread a tenant's name as a new tenant.
    try:
        if path.stat().st_size <= MAX_FILE_BYTES:
            return path.read_text(encoding="utf-8-sig")
        problem = f"It is past the limit of {MAX_FILE_BYTES:,} bytes."
    except OSError as error:
        problem = f"{error.strerror}."
    except UnicodeDecodeError:
        problem = "It is not UTF-8. Save it as UTF-8."
    raise ConfigurationError(f"The {_KIND} {path}: {problem}")


def _parse(text: str, path: Path) -> dict[str, ApiKey]:
    try:
        return _entries(tomllib.loads(text))
    except ConfigurationError as error:
        problem = str(error)
    except (ValueError, RecursionError) as error:
        where = re.search(r"at line \d+", str(error))
        problem = f"It is not valid TOML{' ' + where[0] if where else ''}."
    raise ConfigurationError(f"The {_KIND} {path}: {problem}")


def _entries(content: dict[str, Any]) -> dict[str, ApiKey]:
    if "version" not in content:
        raise ConfigurationError(f"It must begin with 'version = {FORMAT_VERSION}'.")
    if content["version"] != FORMAT_VERSION:
        raise ConfigurationError(
            f"This release reads only 'version = {FORMAT_VERSION}'. Upgrade for a newer file."
        )
    entries: dict[str, ApiKey] = {}
    names = {ANONYMOUS}
    for number, given in enumerate(validated(_Content, content, kind="setting").keys, 1):
        try:
            entry = validated(ApiKey, given, kind="setting")
        except ConfigurationError as error:
            raise ConfigurationError(f"Entry {number}: {error}") from None
        if entry.name in names:
            raise ConfigurationError(
                f"Entry {number}: The name is taken. The audit log tells callers apart by it."
            )
        if entry.sha256 in entries:
            raise ConfigurationError(f"Entry {number}: An earlier entry has the same key.")
        names.add(entry.name)
        entries[entry.sha256] = entry
    return entries
