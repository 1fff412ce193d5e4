"""Bytes as text, and the small text files that configure a run: policies and lists of values."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from presidio_ko.errors import ConfigurationError

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

MAX_FILE_BYTES = 32_000_000
# A spreadsheet may save a single column with quotes.
_ONE_CELL = re.compile(r'"([^"]*)"|([^,;\t]*)')


def decoded(data: bytes) -> "CharsetMatch | None":
    """All of a file's bytes as UTF-8, UTF-16 or CP949, or None if they are none of these."""
    from charset_normalizer import from_bytes

    # The default threshold rejects forms that are drawn with box characters.
    return from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp949"], threshold=100).best()


def read_text(path: Path, kind: str) -> str:
    """The text of a file in UTF-8, UTF-16 or CP949. `kind` says what it is, for messages."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise ConfigurationError(f"Cannot read the {kind} {path}: {error.strerror}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise ConfigurationError(
            f"The {kind} {path} is past the limit of {MAX_FILE_BYTES:,} bytes."
        )
    match = decoded(data)
    if match is None:
        raise ConfigurationError(
            f"The {kind} {path} is not UTF-8, UTF-16 or CP949. Save it as UTF-8."
        )
    return str(match)


def read_values(path: Path, kind: str) -> list[str]:
    """The values of a file that has one on each line."""
    return list(read_values_by_line(path, kind).values())


def read_values_by_line(path: Path, kind: str) -> dict[int, str]:
    """As `read_values`, by the number of each value's line."""
    values = {}
    for number, line in enumerate(read_text(path, kind).splitlines(), 1):
        cell = _ONE_CELL.fullmatch(line.strip().rstrip(",;\t "))
        if cell is None:
            raise ConfigurationError(
                f"Line {number} of the {kind} {path} has several columns. Give one value on "
                "each line, in double quotes if it holds a comma or a semicolon."
            )
        value = (cell[1] or cell[2] or "").strip()
        if value:
            values[number] = value
    if not values:
        raise ConfigurationError(f"The {kind} {path} is empty.")
    return values
