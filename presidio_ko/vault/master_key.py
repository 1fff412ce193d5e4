"""The master key and its file. It wraps the vault's other keys and is never stored there."""

import base64
import os
import re
from contextlib import ExitStack
from pathlib import Path

from presidio_ko._support.text_files import read_text
from presidio_ko.errors import ConfigurationError
from presidio_ko.vault.crypto import KEY_BYTES, Sealer, new_key, to_bytes
from presidio_ko.vault.errors import WrongKeyError

_BASE64_KEY = re.compile(r"[A-Za-z0-9+/_-]{43}=")
_HOW_TO_MAKE = "Make one with 'presidio-ko keys new master.key'."


class MasterKey:
    def __init__(self, *, key_file: str | os.PathLike[str] | None, key: bytes | None) -> None:
        if (key_file is None) == (key is None):
            raise ConfigurationError(
                f"Give either key_file or key; there is no default key. {_HOW_TO_MAKE}"
            )
        if key_file is not None:
            key = _read_key_file(key_file)
        if not isinstance(key, bytes) or len(key) != KEY_BYTES:
            raise ConfigurationError(f"A master key is {KEY_BYTES} random bytes.")
        self._sealer = Sealer(key, "wrap")
        #: Where the key was read from. None for one that was given as bytes.
        self.file = None if key_file is None else Path(key_file).absolute()

    def wrap(self, key: bytes, owner: str) -> bytes:
        return self._sealer.seal(key, bound_to=to_bytes(owner))

    def unwrap(self, wrapped: bytes, owner: str) -> bytes:
        key = self._sealer.open(wrapped, bound_to=to_bytes(owner))
        if key is None:
            raise WrongKeyError(
                "This master key does not open the vault. It is another vault's, or the vault's "
                "key was rotated: open the vault with its current key."
            )
        return key


def write_key_file(path: Path) -> None:
    """Write a new key that only its owner can read. An existing file is never replaced."""
    try:
        with ExitStack() as on_failure:
            with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                on_failure.callback(path.unlink)  # an empty file would block the next try
                file.write(base64.b64encode(new_key()) + b"\n")
                file.flush()
                os.fsync(file.fileno())
            _sync_folder(path.parent)
            on_failure.pop_all()
    except FileExistsError:
        raise ConfigurationError(f"{path} exists, and a key file is never overwritten.") from None
    except OSError as error:
        raise ConfigurationError(f"Cannot write the key file {path}: {error.strerror}.") from None


def _sync_folder(path: Path) -> None:
    """A vault is about to depend on a new file, so its name must survive a power cut too."""
    if os.name == "posix":
        folder = os.open(path, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _read_key_file(key_file: str | os.PathLike[str]) -> bytes:
    # The messages below show the path, so first make sure that it is not the key itself.
    if not isinstance(key_file, str | os.PathLike) or _BASE64_KEY.fullmatch(str(key_file)):
        raise ConfigurationError("The key file must be given as a path, not as the key itself.")
    text = read_text(Path(key_file), "key file").strip()
    if not _BASE64_KEY.fullmatch(text):
        raise ConfigurationError(
            f"{key_file} is not a key file, which is one line of {KEY_BYTES} bytes in base64. "
            f"{_HOW_TO_MAKE}"
        )
    return base64.b64decode(text.replace("-", "+").replace("_", "/"))
