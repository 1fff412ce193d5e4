"""Outputs that appear whole or not at all."""

import io
import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from presidio_ko.errors import InputError

_SPOOLED_BYTES = 8_000_000


@contextmanager
def atomic_file(path: Path, *, private: bool = False) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once the block has ended well."""
    if path.exists() and not path.is_file():
        raise InputError("The output's name is taken by a folder or a device.")
    path.parent.mkdir(parents=True, exist_ok=True)
    # Hidden, so that one left by a killed run is taken neither for a result nor for an input.
    partial = path.with_name(f".presidio-ko-{secrets.token_hex(8)}.partial")
    mode = 0o600 if private else 0o666
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def atomic_stream(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """A file that is copied to `stream` once the block has ended well."""
    with tempfile.SpooledTemporaryFile(_SPOOLED_BYTES) as file:
        yield file
        file.seek(0)
        shutil.copyfileobj(file, stream)
        stream.flush()


class _Sink(io.RawIOBase):
    """Unlike the null device it admits that it cannot seek, which zipfile has to know."""

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        return len(data)


def nowhere() -> IO[bytes]:
    return io.BufferedWriter(_Sink())
