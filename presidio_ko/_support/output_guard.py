"""The check that a command writes over nothing that it reads or needs."""

import os
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from stat import S_ISREG
from typing import IO, Any

from presidio_ko._support.outputs import clear_partials
from presidio_ko.errors import ConfigurationError

File = str | os.PathLike[str] | IO[Any]


class OutputGuard:
    """Knows the files of one command under any path or link, and refuses an output that is one.

    Tell it what the command reads, then claim each output before any work begins.

    Args:
        needed: Files to protect, each with the words that name it in a message, such as
            "the vault".
    """

    def __init__(self, needed: Mapping[Path, str] | None = None) -> None:
        self._roles: dict[Hashable, str] = {}
        self._cleared: set[Path] = set()
        for path, role in (needed or {}).items():
            self.protect([path], role)

    def protect(self, files: Iterable[File | None], role: str) -> None:
        """Refuse from now on any output that is one of `files`. They need not exist yet.

        Args:
            files: Paths, or streams that a shell may have connected to files. None is skipped.
            role: What a message calls them, such as "an input".
        """
        for file in files:
            for identity in _identities(file):
                self._roles.setdefault(identity, role)

    def role_of(self, file: File | None) -> str | None:
        """The role under which `file` is protected, if it is."""
        return next(filter(None, map(self._roles.get, _identities(file))), None)

    def claim(self, output: File | None, role: str = "the output") -> None:
        """Reserve `output`, or raise `ConfigurationError` if it is protected or reserved.

        Unfinished files that a killed command left in its folder are removed.

        Args:
            output: A path or a stream. None is skipped.
            role: What a message calls it, such as "the report".
        """
        if taken := self.role_of(output):
            raise ConfigurationError(
                f"{role[0].upper()}{role[1:]} would replace {taken}. Give it another name."
            )
        if isinstance(output, str | os.PathLike):
            path = Path(output)
            # An output takes the place of its name. Two that are hard links today do not clash.
            self._roles[_real_name(path)] = role
            if path.parent not in self._cleared:
                self._cleared.add(path.parent)
                clear_partials(path.parent)
        else:
            self.protect([output], role)


def _identities(file: File | None) -> Iterator[Hashable]:
    """The real name, which a missing file has too, and the inode, which all hard links share."""
    if file is None:
        return
    if isinstance(file, str | os.PathLike):
        yield _real_name(file)
    with suppress(OSError, AttributeError):  # a missing file, or a stream in memory
        status = os.stat(file if isinstance(file, str | os.PathLike) else file.fileno())  # noqa: PTH116
        # A terminal may be both input and output, and some network drives number no inodes.
        if S_ISREG(status.st_mode) and status.st_ino:
            yield status.st_dev, status.st_ino


def _real_name(path: str | os.PathLike[str]) -> str:
    return os.path.normcase(os.path.realpath(path))
