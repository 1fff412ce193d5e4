"""Every file below a folder, hidden ones too, without holding the list of all of them."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from presidio_ko.errors import InputError
from presidio_ko.runs.run import failure_message


class Entry(NamedTuple):
    """A file to read, with its status, or something that cannot be read, with the cause."""

    path: Path
    name: str
    status: os.stat_result | None = None
    cause: str | None = None


def walk(top: Path) -> Iterator[Entry]:
    """The entries below `top` in the order of their names, or `top` itself if it is a file."""
    if not top.exists():
        raise InputError("There is no file or folder at the input path.")
    real_top = top.resolve()
    # Names alone are held, since one folder may have a great many files.
    waiting = [""]
    while waiting:
        name = waiting.pop()
        path = top / name
        try:
            status = path.stat()
            if stat.S_ISREG(status.st_mode):
                yield Entry(path, name or top.name, status)
            elif not stat.S_ISDIR(status.st_mode):
                yield Entry(path, name or top.name, cause="It is a device, a pipe or a socket.")
            elif not name or not path.is_symlink():
                names = sorted(os.listdir(path), reverse=True)  # noqa: PTH208
                waiting += (f"{name}/{each}".lstrip("/") for each in names)
            elif not path.resolve().is_relative_to(real_top):  # or it is read under its own name
                yield Entry(path, name, cause="It links to a folder outside. Scan that folder too.")
        except OSError as error:
            yield Entry(path, name or ".", cause=failure_message(error))
