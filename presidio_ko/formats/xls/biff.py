"""What an XLS file holds besides its cells, as its records tell ([MS-XLS] section 2.3).

python-calamine passes over all of it without a word.
"""

import io
import re
import struct
from collections.abc import Iterator

import olefile

from presidio_ko.errors import InputError

_FILE_PASS, _HEADER, _FOOTER = 0x002F, 0x0014, 0x0015
# Formula, MulRk, LabelSst, Number, Label, BoolErr and RK begin with their row and column.
_CELLS = (0x0006, 0x00BD, 0x00FD, 0x0203, 0x0204, 0x0205, 0x027E)
_COLUMNS = 256
_RECORDS = {
    0x001C: "comments or text boxes",
    0x01B6: "comments or text boxes",
    0x01B8: "link targets",
    0x1002: "charts",
    0x005A: "copies of linked workbooks",
}
_STORAGES = {
    "_vba_project_cur": "macros",
    "_sx_db_cur": "pivot caches",
    "mbd": "embedded objects",
    "revision log": "tracked changes",
}
_OBJECT, _PICTURE = 0x005D, 8
# What a page header holds by default: codes for fonts and page numbers, and the word for a page.
_CODES = re.compile(r'&"[^"]*"|&K[0-9A-Fa-f]{6}|&\d{1,3}|&.|Page|페이지|쪽')


def parts_beside_cells(data: bytes) -> list[str]:
    """The kinds of part in the workbook `data` that may hold text and are no cells."""
    try:
        with olefile.OleFileIO(io.BytesIO(data)) as file:
            names = {path[0].lower() for path in file.listdir(storages=True)}
            if "encryptedpackage" in names:
                raise _encrypted()
            stream = file.openstream("Workbook" if "workbook" in names else "Book").read()
    except (OSError, struct.error, IndexError, RecursionError):
        raise InputError("It is damaged, no workbook, or locked by DRM software.") from None
    found = {kind for start, kind in _STORAGES.items() for name in names if name.startswith(start)}
    return sorted(found.union(_kinds_of_records(stream)))


def _kinds_of_records(stream: bytes) -> Iterator[str]:
    at = 0
    while at + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, at)
        body = stream[at + 4 : at + 4 + size]
        at += 4 + size
        if kind == _FILE_PASS:
            raise _encrypted()
        # A sheet is read into one rectangle, whose size a cell far out would decide.
        if kind in _CELLS and int.from_bytes(body[2:4], "little") >= _COLUMNS:
            raise InputError("It is damaged: a cell lies past the last column.")
        if kind in _RECORDS:
            yield _RECORDS[kind]
        elif kind in (_HEADER, _FOOTER) and _has_own_text(body):
            yield "page headers"
        elif kind == _OBJECT and body[4:5] == bytes([_PICTURE]):
            yield "pictures"


def _has_own_text(header: bytes) -> bool:
    """The record is a length, a byte that says whether UTF-16 follows, and the text."""
    text = header[3:].decode("utf-16-le" if header[2:3] == b"\1" else "latin-1", "replace")
    return any(map(str.isalnum, _CODES.sub("", text)))


def _encrypted() -> InputError:
    return InputError("It is encrypted. Save a copy without the password.")
