"""Writing a new compound file, as [MS-CFB] version 3 describes it.

olefile only overwrites streams in place, which would keep the old file's free sectors and the
earlier text in them.
"""

import struct
from collections.abc import Mapping
from dataclasses import dataclass

SIGNATURE = bytes.fromhex("d0cf11e0a1b11ae1")
_SECTOR, _MINI_SECTOR, _SMALLEST_OWN_STREAM = 512, 64, 4096
_LINKS_IN_A_SECTOR, _TABLE_SECTORS_IN_HEADER = 128, 109
_INDEX_SECTOR, _TABLE_SECTOR, _END, _FREE = 0xFFFFFFFC, 0xFFFFFFFD, 0xFFFFFFFE, 0xFFFFFFFF
_UNUSED, _STORAGE, _STREAM, _ROOT = 0, 1, 2, 5
_BLACK = 1


@dataclass
class _Entry:
    name: str
    kind: int
    start: int = 0
    size: int = 0
    left: int = _FREE
    right: int = _FREE
    child: int = _FREE

    def packed(self) -> bytes:
        name = self.name.encode("utf-16-le")
        length, colour = (len(name) + 2, _BLACK) if name else (0, 0)
        tree = (self.kind, colour, self.left, self.right, self.child)
        return struct.pack("<64sHBB3I36xIQ", name, length, *tree, self.start, self.size)


class _Sectors:
    """Sectors of one size, and the table that links each to the next of its stream."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.data = bytearray()
        self.links: list[int] = []

    def add(self, stream: bytes | bytearray) -> int:
        first, count = len(self.links), -(-len(stream) // self.size)
        if not count:
            return _END
        self.links += [*range(first + 1, first + count), _END]
        self.data += stream + bytes(-len(stream) % self.size)
        return first


def compound_file(streams: Mapping[str, bytes]) -> bytes:
    """A file of `streams`, each by its path, such as `BodyText/Section0`."""
    sectors, mini = _Sectors(_SECTOR), _Sectors(_MINI_SECTOR)
    entries = {"": _Entry("Root Entry", _ROOT)}
    for path, data in streams.items():
        *storages, name = path.split("/")
        for depth, storage in enumerate(storages, 1):
            entries.setdefault("/".join(storages[:depth]), _Entry(storage, _STORAGE))
        home = mini if len(data) < _SMALLEST_OWN_STREAM else sectors
        entries[path] = _Entry(name, _STREAM, home.add(data), len(data))
    entries[""].start, entries[""].size = sectors.add(mini.data), len(mini.data)
    mini_table = _table(mini.links)
    mini_table_start = sectors.add(mini_table)
    directory_start = sectors.add(_directory(entries))

    # The table lists its own sectors too, and those of its index once the header's is full.
    first, tables, indexes = len(sectors.links), 0, 0
    while tables * _LINKS_IN_A_SECTOR < first + tables + indexes:
        tables += 1
        indexes = -(-max(0, tables - _TABLE_SECTORS_IN_HEADER) // (_LINKS_IN_A_SECTOR - 1))
    table = _table(sectors.links + [_TABLE_SECTOR] * tables + [_INDEX_SECTOR] * indexes)
    listed = list(range(first, first + tables))
    header = struct.pack(
        "<8s16x5H10x8I",
        *(SIGNATURE, 0x3E, 3, 0xFFFE, 9, 6, tables, directory_start, 0, _SMALLEST_OWN_STREAM),
        *(mini_table_start, len(mini_table) // _SECTOR),
        *(first + tables if indexes else _END, indexes),
    )
    header += _table(listed[:_TABLE_SECTORS_IN_HEADER])[: _SECTOR - len(header)]
    index = _index(listed[_TABLE_SECTORS_IN_HEADER:], first + tables)
    return b"".join((header, sectors.data, table, index))


def _table(numbers: list[int]) -> bytes:
    padded = numbers + [_FREE] * (-len(numbers) % _LINKS_IN_A_SECTOR)
    return struct.pack(f"<{len(padded)}I", *padded)


def _index(table_sectors: list[int], first: int) -> bytes:
    """The sectors, from number `first` on, that list `table_sectors`. Each ends with the next."""
    step, sectors = _LINKS_IN_A_SECTOR - 1, []
    for following, start in enumerate(range(0, len(table_sectors), step), first + 1):
        link = following if start + step < len(table_sectors) else _END
        sectors.append(_table(table_sectors[start : start + step])[:-4] + struct.pack("<I", link))
    return b"".join(sectors)


def _directory(entries: dict[str, _Entry]) -> bytes:
    ordered = list(entries.values())
    children: dict[str, list[int]] = {}
    for number, path in enumerate(entries):
        if path:
            children.setdefault(path.rpartition("/")[0], []).append(number)

    def tree(numbers: list[int]) -> int:
        """A binary tree whose nodes are all black, which the specification allows."""
        if not numbers:
            return _FREE
        middle = len(numbers) // 2
        entry = ordered[numbers[middle]]
        entry.left, entry.right = tree(numbers[:middle]), tree(numbers[middle + 1 :])
        return numbers[middle]

    for path, numbers in children.items():
        numbers.sort(key=lambda number: (len(ordered[number].name), ordered[number].name.upper()))
        entries[path].child = tree(numbers)
    ordered += [_Entry("", _UNUSED)] * (-len(ordered) % 4)
    return b"".join(entry.packed() for entry in ordered)
