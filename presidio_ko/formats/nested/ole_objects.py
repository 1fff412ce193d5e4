"""The file inside an OLE object, which is how Office and Hancom embed one in a document."""

import io
import struct

import olefile

# What an embedded Office file is, by the folder of its main part.
_OFFICE_FOLDERS = {b"xl/workbook": ".xlsx", b"word/document": ".docx", b"ppt/presentation": ".pptx"}


def unwrapped(data: bytes) -> tuple[str, bytes] | None:
    """The name and the content of the file in the object `data`, or None if it holds none."""
    # Hancom puts the object's length before it.
    data = data[4:] if data.startswith(olefile.MAGIC, 4) else data
    if not data.startswith(olefile.MAGIC):
        return None
    try:
        with olefile.OleFileIO(io.BytesIO(data)) as file:
            if file.exists("Workbook"):
                return "object.xls", data
            if file.exists("FileHeader"):
                return "object.hwp", data
            if file.exists("\1Ole10Native"):
                return _packaged(file.openstream("\1Ole10Native").read())
            for stream in filter(file.exists, ("Package", "CONTENTS")):
                return _named(file.openstream(stream).read())
    except (OSError, ValueError, IndexError, struct.error):
        pass  # the caller reports it as an object that was not read
    return None


def _named(data: bytes) -> tuple[str, bytes] | None:
    suffixes = (suffix for folder, suffix in _OFFICE_FOLDERS.items() if folder in data)
    suffix = ".pdf" if data.startswith(b"%PDF") else next(suffixes, None)
    return (f"object{suffix}", data) if suffix else None


def _packaged(stream: bytes) -> tuple[str, bytes]:
    """A file dropped on the page: its label, its path, a temporary path, and then its content."""
    name, _path, rest = stream[6:].split(b"\0", 2)
    [skipped] = struct.unpack_from("<I", rest, 4)
    [size] = struct.unpack_from("<I", rest, 8 + skipped)
    return name.decode("cp949", "replace"), rest[12 + skipped : 12 + skipped + size]
