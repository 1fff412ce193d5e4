"""Outputs that appear whole or not at all."""

import io
import os
import secrets
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from presidio_ko.errors import InputError

_SPOOLED_BYTES = 8_000_000
# Hidden, so that one left by a killed run is taken neither for a result nor for an input.
_PARTIAL = ".presidio-ko-*.partial"
#: The files that are being written, each with its process, since a fork copies this dict.
_unfinished: dict[Path, int] = {}


@contextmanager
def atomic_file(path: Path, *, private: bool = False) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once the block has ended well.

    Args:
        path: The output. Its folder is made if it is missing.
        private: Let only its owner read it.
    """
    if path.exists() and not path.is_file():
        raise InputError("The output's name is taken by a folder or a device.")
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(_PARTIAL.replace("*", secrets.token_hex(8)))
    mode = 0o600 if private else 0o666
    with ExitStack() as until_renamed:
        _unfinished[partial] = os.getpid()
        until_renamed.callback(_unfinished.pop, partial)
        until_renamed.callback(partial.unlink, missing_ok=True)
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            until_renamed.enter_context(_held(partial))
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)


def discard_unfinished() -> None:
    """Remove what this process is still writing, because it is about to end."""
    for partial, process in list(_unfinished.items()):
        if process == os.getpid():
            with suppress(OSError):
                partial.unlink()


def clear_partials(folder: Path, *, recursive: bool = False) -> None:
    """Remove the unfinished files that killed commands left. Those being written stay.

    Args:
        folder: An output folder. It need not exist.
        recursive: Look in the folders below it too.
    """
    for partial in folder.rglob(_PARTIAL) if recursive else folder.glob(_PARTIAL):
        with suppress(OSError):  # it is another user's, or its writer has just finished
            if partial.is_file():
                with _held(partial) as is_abandoned:
                    if is_abandoned:
                        partial.unlink()


@contextmanager
def _held(path: Path) -> Iterator[bool]:
    """Lock a file, and say whether it was free. The system frees the locks of a killed process."""
    if sys.platform == "win32":
        yield True  # Windows itself refuses to remove a file that is open
        return
    import fcntl

    with path.open("r+b") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            was_free = True
        except OSError as error:  # any other error comes from a file system without locks
            was_free = not isinstance(error, BlockingIOError)
        yield was_free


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
