"""Which directory an operator in a Presidio engine may use.

In a stock REST app the params are request JSON, so a string is never taken for a path. No request
can carry a `Path` or an object.
"""

import os
import threading
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from presidio_ko._support import settings
from presidio_ko.directory.resolving import HOW_TO_GIVE_A_DIRECTORY, Directory
from presidio_ko.directory.staff_list import StaffList
from presidio_ko.errors import ConfigurationError

_opening = threading.Lock()


def directory_for(params: Mapping[str, Any]) -> Directory:
    """The caller's directory, or else the environment's."""
    if "directory" not in params:
        if (location := settings.read("DIRECTORY")) is None:
            raise ConfigurationError(f"This operator needs a directory. {HOW_TO_GIVE_A_DIRECTORY}")
        return read_current(Path(location))
    given = params["directory"]
    if isinstance(given, Directory):
        return given
    if isinstance(given, os.PathLike):
        return read_current(Path(given))
    raise ConfigurationError(
        "'directory' must be a pathlib.Path, or an object with lookup(name). "
        "A string cannot name a file, since it may come from a request."
    )


def read_current(path: Path) -> StaffList:
    """The staff list in a file. A process reads it once, and again only if it has changed."""
    try:
        status = path.stat()
    except OSError as error:
        raise ConfigurationError(f"Cannot read the directory {path}: {error.strerror}.") from None
    with _opening:
        return _read(path, (status.st_ino, status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=2)
def _read(path: Path, _version: object) -> StaffList:
    return StaffList(path)
