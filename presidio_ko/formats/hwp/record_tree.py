"""The records of a stream, as a tree."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum

from presidio_ko._support import limits
from presidio_ko.formats.hwp.container import damaged

# A record of this size or more has its size in the four bytes after its header.
_LONG = 0xFFF


class Tag(IntEnum):
    """The kinds of record that are looked into, named as in the specification."""

    BIN_DATA = 18
    DOC_DATA = 27
    PARA_HEADER = 66
    PARA_TEXT = 67
    CTRL_HEADER = 71
    LIST_HEADER = 72
    TABLE = 77
    CTRL_DATA = 87
    EQEDIT = 88
    TEXTART = 90
    FORM_OBJECT = 91
    TRACK_CHANGE = 96
    TRACK_CHANGE_AUTHOR = 97


@dataclass(eq=False, repr=False, slots=True)
class Record:
    """A record. Its payload is a view of the stream, so writing to it changes the stream."""

    tag: int
    payload: memoryview
    children: list["Record"] = field(default_factory=list)

    @property
    def control(self) -> bytes:
        """The four letters that say which control it is, such as `tbl `, or none."""
        return bytes(self.payload[:4])[::-1] if self.tag == Tag.CTRL_HEADER else b""

    def number(self, at: int) -> int:
        """The 16-bit number at byte `at`, or 0 if the record is shorter."""
        return int.from_bytes(self.payload[at : at + 2], "little")


def read_records(data: bytearray) -> list[Record]:
    """The records at the top of a stream's `data`, each with those below it."""
    view, position = memoryview(data), 0
    # Zeros after the last record are padding.
    end = len(data.rstrip(b"\0"))
    top: list[Record] = []
    open_lists = [top]
    while position < end:
        try:
            (header,) = struct.unpack_from("<I", data, position)
            tag, level, size = header & 0x3FF, header >> 10 & 0x3FF, header >> 20
            position += 4
            if size == _LONG:
                (size,) = struct.unpack_from("<I", data, position)
                position += 4
        except struct.error:
            raise damaged() from None
        if position + size > len(data) or not tag:
            raise damaged()
        limits.check_nesting(level)
        record = Record(tag, view[position : position + size])
        position += size
        del open_lists[level + 1 :]
        open_lists[-1].append(record)
        open_lists.append(record.children)
    return top


def every(records: list[Record]) -> Iterator[Record]:
    """`records` and all below them, in the order of the stream."""
    waiting = records[::-1]
    while waiting:
        yield (record := waiting.pop())
        waiting += reversed(record.children)
